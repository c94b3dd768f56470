//! The `queue` and `naive` engines: every placement, one after another, with no bound and no symmetry.
//! They fold no task, but one that `bits` has folded keeps its meaning.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use gridwave_core::Garden;

use crate::best::{Best, Coloured};
use crate::pace::Pace;
use crate::prover::{Prover, Work};
use crate::sizes::Sizes;
use crate::subset::{Subset, colours_of};
use crate::symmetry::{Orbits, Symmetries};
use crate::task::Task;

pub(crate) struct Plain<F> {
    sizes: Sizes,
    garden: Garden,
    symmetries: OnceLock<Symmetries>,
    /// Counts the flowers of one placement.
    flowers: F,
    work: Work,
}

impl<F: FnMut(&Coloured) -> u32> Plain<F> {
    pub(crate) fn new(garden: &Garden, flowers: F) -> Self {
        Self {
            sizes: Sizes::of(garden),
            garden: garden.clone(),
            symmetries: OnceLock::new(),
            flowers,
            work: Work::default(),
        }
    }
}

impl<F: FnMut(&Coloured) -> u32 + Send> Prover for Plain<F> {
    fn search(&mut self, task: &Task, best: &mut Best, pace: &mut Pace) -> Vec<Task> {
        let (sizes, colours) = (&self.sizes, colours_of(task));
        let (mut subset, mut coloured) = (Subset::default(), Coloured::default());
        let symmetries = || self.symmetries.get_or_init(|| Symmetries::of(&self.garden));
        let Some(mut orbits) = Orbits::of(task, sizes, symmetries) else { return Vec::new() };
        let left = task.walk(sizes, |sites| {
            if !orbits.start_subset(sites) {
                pace.spend(100);
                return pace.flow().map_break(|()| Vec::new());
            }
            subset.set(sizes, sites, &colours);
            self.work.simulated += u64::from(colours.is_empty());
            subset.each_group(sizes, 1, |only, is_group| {
                if !is_group {
                    return ControlFlow::Continue(true);
                }
                // The sites that are still open all have one colour.
                coloured.split(&only.sites, |position| {
                    only.is_green(position) || only.greens_left > 0 && only.is_open(position)
                });
                for _ in 0..sizes.placements_per_colouring() {
                    orbits.offer(best, (self.flowers)(&coloured), &coloured.green, &coloured.red);
                    std::mem::swap(&mut coloured.green, &mut coloured.red);
                }
                pace.spend(10 * self.garden.rows() * self.garden.cols());
                pace.flow().map_continue(|()| false)
            })
        });
        left.into_iter().map(|left| left.folded(task.is_folded())).collect()
    }

    fn take_work(&mut self) -> Work {
        std::mem::take(&mut self.work)
    }
}
