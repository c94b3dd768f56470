//! What the annealers of one garden share, so that none repeats another's work.

use std::sync::{Mutex, MutexGuard};

use fearless_simd::Level;
use gridwave_base::{Random, locked};
use gridwave_core::Garden;

use crate::fixed::Fixed;
use crate::lattice::Lattice;
use crate::map::Maps;

/// The annealers of one garden.
#[derive(Debug)]
pub struct Team {
    pub(crate) garden: Garden,
    pub(crate) level: Level,
    pub(crate) maps: Maps,
    pub(crate) fixed: Fixed,
    notes: Mutex<Notes>,
}

#[derive(Debug)]
pub(crate) struct Notes {
    /// The lattices that no annealer has grown yet. Each one's first episode waits until there are none.
    pub(crate) untried: Vec<Lattice>,
    /// The start that has led to the most flowers, with those.
    pub(crate) best_start: (Lattice, u32),
    /// The moves of all the episodes that have ended.
    pub(crate) moves: usize,
}

impl Team {
    /// One that has tried nothing yet.
    pub fn new(garden: &Garden, level: Level) -> Self {
        let untried = Lattice::all(garden);
        let notes = Notes { best_start: (untried[0], 0), untried, moves: 0 }.into();
        Self { garden: garden.clone(), level, maps: Maps::of(garden), fixed: Fixed::of(garden), notes }
    }

    /// A placement near the points of `lattice`, with the green sites first.
    pub(crate) fn start_on(&self, lattice: Lattice, random: &mut Random) -> Vec<usize> {
        self.fixed.imposed_on(&self.garden, lattice.sites(&self.garden, &self.maps, random))
    }

    pub(crate) fn notes(&self) -> MutexGuard<'_, Notes> {
        locked(&self.notes)
    }
}
