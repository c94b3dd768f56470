//! The annealers of one garden. Any thread takes up one that is idle, so no episode is lost between pieces of work.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use fearless_simd::Level;
use gridwave_annealer::{Annealer, Found, Team};
use gridwave_base::{Random, locked};
use gridwave_core::{Garden, Stop};
use serde::{Deserialize, Serialize};

use crate::best::Best;
use crate::pace::Pace;
use crate::prover::Work;

/// A piece of local search.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Anneal {
    /// Decides the choices of an annealer, if a new one is needed.
    pub seed: u64,
    /// The most work to do, in very rough nanoseconds.
    pub work: usize,
}

/// The annealers that no thread is using. There are only as many as have ever worked at once.
#[derive(Default)]
pub(crate) struct Annealers {
    team: OnceLock<Arc<Team>>,
    idle: Mutex<Vec<Annealer>>,
}

impl Annealers {
    pub(crate) fn idle(&self) -> MutexGuard<'_, Vec<Annealer>> {
        locked(&self.idle)
    }

    pub(crate) fn run(
        &self,
        garden: &Garden,
        level: Level,
        anneal: &mut Anneal,
        best: &mut Best,
        pace: &mut Pace,
        stop: &Stop,
    ) -> Work {
        let (team, idle) = (self.team.get_or_init(|| Team::new(garden, level).into()), self.idle().pop());
        let mut annealer = idle.unwrap_or_else(|| Annealer::new(team.clone(), Random::new(anneal.seed).seed()));
        if let Some(known) = best.firsts.first() {
            annealer.offer(Found { flowers: best.flowers, sites: [&*known.green, &known.red].concat() });
        }
        let (tried, mut is_stopped) = (annealer.tried(), false);
        while anneal.work > 0 && !pace.is_over() {
            let Some(work) = annealer.step(stop) else {
                is_stopped = true;
                break;
            };
            pace.spend(work);
            anneal.work = anneal.work.saturating_sub(work);
        }
        let Found { flowers, sites } = annealer.best();
        if *flowers > best.flowers {
            let mut sites = sites.clone();
            let (green, red) = sites.split_at_mut(garden.green());
            green.sort_unstable();
            red.sort_unstable();
            best.offer(*flowers, 0, green, red);
        }
        let work = Work { nodes: 0, simulated: annealer.tried() - tried };
        self.idle().extend((!is_stopped).then_some(annealer));
        work
    }
}
