//! The `queue` and `naive` engines: every placement, one after another, with no bound and no symmetry.

use std::ops::ControlFlow;

use gridwave_core::Garden;

use crate::best::{Best, Coloured};
use crate::pace::Pace;
use crate::prover::{Prover, Work};
use crate::sizes::Sizes;
use crate::subset::{Subset, colours_of};
use crate::task::Task;

pub(crate) struct Plain<F> {
    sizes: Sizes,
    cells: usize,
    /// Counts the flowers of one placement.
    flowers: F,
    work: Work,
}

impl<F: FnMut(&Coloured) -> u32> Plain<F> {
    pub(crate) fn new(garden: &Garden, flowers: F) -> Self {
        Self { sizes: Sizes::of(garden), cells: garden.rows() * garden.cols(), flowers, work: Work::default() }
    }
}

impl<F: FnMut(&Coloured) -> u32 + Send> Prover for Plain<F> {
    fn search(&mut self, task: &Task, best: &mut Best, pace: &mut Pace) -> Vec<Task> {
        let (sizes, colours) = (self.sizes, colours_of(task));
        let (mut subset, mut coloured) = (Subset::default(), Coloured::default());
        task.walk(&sizes, |sites| {
            subset.set(&sizes, sites, &colours);
            self.work.simulated += u64::from(colours.is_empty());
            subset.each_group(&sizes, 1, |only, is_group| {
                if !is_group {
                    return ControlFlow::Continue(true);
                }
                // The sites that are still open all have one colour.
                coloured.split(&only.sites, |position| {
                    only.is_green(position) || only.greens_left > 0 && only.is_open(position)
                });
                for _ in 0..sizes.placements_per_colouring() {
                    best.offer((self.flowers)(&coloured), 1, &coloured.green, &coloured.red);
                    std::mem::swap(&mut coloured.green, &mut coloured.red);
                }
                pace.spend(10 * self.cells);
                pace.flow().map_continue(|()| false)
            })
        })
    }

    fn take_work(&mut self) -> Work {
        std::mem::take(&mut self.work)
    }
}
