//! What the threads share.

use fearless_simd::Level;
use gridwave_base::dispatch;
use gridwave_core::{Garden, Settings, Stop};

use super::claims::{Allowance, Claims, Context, MOST_SITES, Precedence};
use super::land::Land;
use super::territory::{Distances, MOST_LOOKED_UP};
use super::ties;
use super::tree::Tree;
use super::trios::{Counts, Trios};
use super::tuning::{Tuning, level_of};
use super::waves::{FEW_COLOURINGS, Waves};
use crate::combination::Combination;
use crate::sizes::Sizes;
use crate::split::Split;
use crate::task::Task;

pub(crate) struct Tables {
    pub(super) sizes: Sizes,
    pub(super) level: Level,
    pub(super) tuning: Tuning,
    /// No placement grows more.
    ceiling: u32,
    pub(super) land: Land,
    pub(super) waves: Option<Waves>,
    /// A bit for each green position of each colouring, if those are few.
    pub(super) few_colourings: Vec<u16>,
    pub(super) distances: Option<Distances>,
    bounds: Bounds,
}

enum Bounds {
    None,
    Trios(Trios),
    Claims(Allowance, Claims, Precedence),
}

impl Tables {
    /// The most that each thread takes for each cell while it makes them.
    pub(crate) const BUILDING_BYTES: usize = 400;

    /// Makes them on so many `threads`, unless `settings` stops that. `ceiling` gives that of the garden.
    pub(crate) fn new(
        garden: &Garden,
        settings: &Settings,
        tuning: Tuning,
        ceiling: impl FnOnce() -> u32,
        threads: usize,
    ) -> Option<Self> {
        let (sizes, land, level) = (Sizes::of(garden), Land::of(garden), level_of(settings));
        let waves = Waves::of(garden);
        let few = if sizes.colourings <= FEW_COLOURINGS as u128 { sizes.colourings as usize } else { 0 };
        let waves_suffice = waves.is_some() && few > 0 && tuning.table_bytes == 0 && sizes.is_small();
        let wanted =
            !waves_suffice && sizes.fluids <= MOST_LOOKED_UP && Distances::bytes(&land) <= tuning.distance_bytes;
        let distances = if wanted { Some(Distances::new(&land, threads, &settings.stop)?) } else { None };
        let bytes = tuning.table_bytes.saturating_sub(Distances::bytes(&land));
        let has_trios = sizes.fluids == 3 && tuning.has_trios && Trios::bytes(&land).is_some_and(|need| need <= bytes);
        let bounds = match distances.as_ref().filter(|_| bytes > 0) {
            Some(distances) if has_trios => Bounds::Trios(Trios::new(&land, distances, threads)),
            Some(distances) if sizes.sites <= MOST_SITES => {
                let allowance = Allowance::new(&sizes, settings, bytes, tuning);
                match Claims::new(&land, distances, &allowance, threads) {
                    Some((claims, precedence)) => Bounds::Claims(allowance, claims, precedence),
                    None => settings.stop.check().ok().map(|()| Bounds::None)?,
                }
            }
            _ => Bounds::None,
        };
        let ceiling = if tuning.has_ceiling && matches!(bounds, Bounds::Claims(..)) { ceiling() } else { u32::MAX };
        let as_bits = |greens: Vec<usize>| greens.iter().map(|position| 1 << position).sum();
        let few_colourings = Combination::all(sizes.fluids, sizes.green).take(few).map(as_bits).collect();
        Some(Self { sizes, level, tuning, ceiling, land, waves, few_colourings, distances, bounds })
    }

    pub(crate) fn stop_at(&self, stop: &Stop) {
        if let Bounds::Claims(allowance, ..) = &self.bounds {
            *allowance.stop() = stop.clone();
        }
    }

    /// What they take now.
    pub(crate) fn bytes(&self) -> usize {
        let of_bounds = match &self.bounds {
            Bounds::None => 0,
            Bounds::Trios(_) => Trios::bytes(&self.land).unwrap_or(0),
            Bounds::Claims(allowance, ..) => allowance.taken(),
        };
        size_of_val(&*self.land.neighbours)
            + self.distances.as_ref().map_or(0, |_| Distances::bytes(&self.land))
            + of_bounds
    }

    /// The most that a thread takes for its bounds and its wide lanes.
    pub(crate) fn thread_bytes(&self) -> usize {
        self.wide_lane_bytes().unwrap_or(0)
            + match &self.bounds {
                Bounds::None => 0,
                Bounds::Trios(_) => Trios::thread_bytes(&self.land),
                Bounds::Claims(allowance, ..) => allowance.thread_bytes(),
            }
    }

    /// Nothing, if narrow lanes are to be used.
    pub(super) fn wide_lane_bytes(&self) -> Option<usize> {
        let bytes = ties::Simulation::<8>::bytes(&self.land);
        (self.sizes.colourings > 256 && bytes <= self.tuning.thread_bytes).then_some(bytes)
    }

    /// Cuts `task` where the tree would branch, if there is one.
    pub(crate) fn split(&self, task: &Task, parts: usize, stop: &Stop) -> Option<Split> {
        match self.tree() {
            Some(mut tree) => dispatch!(self.level, simd => tree.split(simd, task, parts, stop)),
            None => Split::of(&self.sizes, task, parts, stop, |_, _| None),
        }
    }

    pub(crate) fn has_bounds(&self) -> bool {
        !matches!(self.bounds, Bounds::None)
    }

    pub(crate) fn has_tree(&self) -> bool {
        matches!(self.bounds, Bounds::Claims(..))
    }

    pub(super) fn tree(&self) -> Option<Tree<'_>> {
        let Bounds::Claims(allowance, claims, precedence) = &self.bounds else { return None };
        let context = Context { land: &self.land, distances: self.distances.as_ref()?, precedence, allowance };
        Some(Tree::new(claims, context, self.sizes, self.ceiling))
    }

    pub(super) fn counts(&self) -> Option<Counts<'_>> {
        let Bounds::Trios(trios) = &self.bounds else { return None };
        Some(Counts::new(trios, &self.land, self.distances.as_ref()?))
    }
}
