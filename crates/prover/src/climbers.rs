//! The annealers of one garden. Any thread takes up one that is idle, so no episode is lost between pieces of work.

use std::sync::{Mutex, MutexGuard, PoisonError};

use fearless_simd::Level;
use gridwave_annealer::{Annealer, Found};
use gridwave_base::Random;
use gridwave_core::{Garden, Settings};
use serde::{Deserialize, Serialize};

use crate::best::Best;
use crate::bits::level_of;
use crate::pace::Pace;
use crate::worker::Work;

/// A piece of local search.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Climb {
    /// Decides the choices of an annealer, if a new one is needed.
    pub seed: u64,
    /// The most work to do, in very rough nanoseconds.
    pub work: usize,
}

/// The annealers that no thread is using. There are only as many as have ever worked at once.
pub struct Climbers<'g> {
    garden: &'g Garden,
    level: Level,
    idle: Mutex<Vec<Annealer<'g>>>,
}

impl<'g> Climbers<'g> {
    pub(crate) fn new(garden: &'g Garden, settings: &Settings) -> Self {
        Self { garden, level: level_of(settings), idle: Mutex::default() }
    }

    fn idle(&self) -> MutexGuard<'_, Vec<Annealer<'g>>> {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tries to improve on `best`, until `pace` is over. The work that it does is taken from `climb`.
    pub fn climb(&self, climb: &mut Climb, best: &mut Best, pace: &mut Pace) -> Work {
        let idle = self.idle().pop();
        let mut annealer =
            idle.unwrap_or_else(|| Annealer::new(self.garden, self.level, Random::new(climb.seed).seed()));
        if let Some(known) = best.firsts.first() {
            annealer.offer(Found { flowers: best.flowers, sites: [&*known.green, &known.red].concat() });
        }
        let tried = annealer.tried();
        while climb.work > 0 && !pace.is_over() {
            let work = annealer.step();
            pace.spend(work);
            climb.work = climb.work.saturating_sub(work);
        }
        let Found { flowers, sites } = annealer.best();
        if *flowers > best.flowers {
            let mut sites = sites.clone();
            let (green, red) = sites.split_at_mut(self.garden.green());
            green.sort_unstable();
            red.sort_unstable();
            best.offer(*flowers, 0, green, red);
        }
        let work = Work { nodes: 0, simulated: annealer.tried() - tried };
        self.idle().push(annealer);
        work
    }
}
