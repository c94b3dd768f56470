//! What the threads share.

use fearless_simd::Level;
use gridwave_base::dispatch;
use gridwave_core::{Garden, Settings, Stop};

use super::claims::{ClaimsTable, MOST_SITES, building_bytes};
use super::land::Land;
use super::territory::Distances;
use super::ties;
use super::tree::Tree;
use super::trios::{Counts, Trios};
use super::tuning::{Tuning, level_of};
use super::waves::{FEW_COLOURINGS, Waves};
use crate::ceiling::Ceiling;
use crate::sizes::Sizes;
use crate::split::Split;
use crate::symmetry::Symmetries;
use crate::task::Task;

pub(crate) struct Tables {
    pub(super) sizes: Sizes,
    pub(super) level: Level,
    pub(super) tuning: Tuning,
    pub(super) land: Land,
    pub(super) waves: Option<Waves>,
    pub(super) symmetries: Symmetries,
    pub(super) distances: Option<Distances>,
    bounds: Bounds,
}

enum Bounds {
    None,
    Trios(Trios),
    Claims(Box<ClaimsTable>, Ceiling),
}

impl Tables {
    /// Makes them on so many `threads`, unless `settings` stops that. `ceiling` gives that of the garden.
    pub(crate) fn new(
        garden: &Garden,
        settings: &Settings,
        tuning: Tuning,
        ceiling: impl FnOnce() -> Ceiling,
        threads: usize,
    ) -> Option<Self> {
        let (sizes, land, level) = (Sizes::of(garden), Land::of(garden), level_of(settings));
        let waves = Waves::of(garden);
        let waves_suffice = waves.is_some()
            && sizes.colourings <= FEW_COLOURINGS as u128
            && !tuning.has_bounds
            && !tuning.backs_up_waves;
        let wanted = !waves_suffice && Distances::bytes(&land) <= tuning.table_bytes;
        let distances = if wanted { Some(Distances::new(&land, threads, &settings.stop)?) } else { None };
        let bytes = tuning.table_bytes.saturating_sub(Distances::bytes(&land));
        let has_trios = sizes.fluids == 3 && tuning.has_trios && Trios::bytes(&land).is_some_and(|need| need <= bytes);
        let bounds = match distances.as_ref().filter(|_| tuning.has_bounds) {
            Some(distances) if has_trios => Bounds::Trios(Trios::new(&land, distances, threads)),
            Some(distances) if sizes.sites <= MOST_SITES => {
                let threads = threads.min(tuning.spare_bytes / building_bytes(&land));
                match ClaimsTable::new((&land, distances, &sizes), settings, tuning, bytes, threads) {
                    Some(claims) => Bounds::Claims(claims.into(), ceiling()),
                    None => settings.stop.check().ok().map(|()| Bounds::None)?,
                }
            }
            _ => Bounds::None,
        };
        let symmetries = Symmetries::of(garden);
        Some(Self { sizes, level, tuning, land, waves, symmetries, distances, bounds })
    }

    /// What making them takes for a garden of so many `cells`, in very rough nanoseconds.
    pub(crate) fn likely_work(sizes: &Sizes, cells: usize, tuning: &Tuning) -> usize {
        let distances = sizes.sites * cells;
        let has_claims = tuning.has_bounds && sizes.fluids > 3 && sizes.sites <= MOST_SITES;
        // A flood takes a few for each cell, and the claims look at each cell for each two sites.
        let each = 4 + if has_claims { sizes.sites } else { 0 };
        if distances * size_of::<u32>() <= tuning.table_bytes { distances * each } else { 0 }
    }

    pub(crate) fn stop_at(&self, stop: &Stop) {
        if let Bounds::Claims(claims, _) = &self.bounds {
            *claims.allowance.stop() = stop.clone();
        }
    }

    /// What they take now.
    pub(crate) fn bytes(&self) -> usize {
        let of_bounds = match &self.bounds {
            Bounds::None => 0,
            Bounds::Trios(_) => Trios::bytes(&self.land).unwrap_or(0),
            Bounds::Claims(claims, _) => claims.bytes(&self.land),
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
                Bounds::Claims(claims, _) => claims.allowance.thread_bytes(),
            }
    }

    /// Nothing, if narrow lanes are to be used.
    pub(super) fn wide_lane_bytes(&self) -> Option<usize> {
        let bytes = ties::Simulation::<8>::bytes(&self.land);
        (self.sizes.colourings > 256 && bytes <= self.tuning.spare_bytes / 6).then_some(bytes)
    }

    /// Cuts `task` where the tree would branch, if there is one.
    pub(crate) fn split(&self, task: &Task, parts: usize, stop: &Stop) -> Option<Split> {
        let parts = (parts, self.symmetries.count());
        match self.tree() {
            Some(mut tree) => dispatch!(self.level, simd => tree.split(simd, task, parts, &self.symmetries, stop)),
            None => Split::in_order(&self.sizes, task, parts, stop),
        }
    }

    pub(crate) fn has_bounds(&self) -> bool {
        !matches!(self.bounds, Bounds::None)
    }

    pub(crate) fn has_tree(&self) -> bool {
        matches!(self.bounds, Bounds::Claims(..))
    }

    pub(super) fn tree(&self) -> Option<Tree<'_>> {
        let Bounds::Claims(claims, ceiling) = &self.bounds else { return None };
        let context = claims.context(&self.land, self.distances.as_ref()?);
        Some(Tree::new(claims, context, &self.sizes, *ceiling))
    }

    pub(super) fn counts(&self) -> Option<Counts<'_>> {
        let Bounds::Trios(trios) = &self.bounds else { return None };
        Some(Counts::new(trios, &self.land, self.distances.as_ref()?))
    }
}
