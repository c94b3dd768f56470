//! The state of a search as it runs, and what its owner may ask of it.

use std::sync::Arc;
use std::time::Duration;

use gridwave_core::{Garden, Stop};
use gridwave_prover::{Plan, likely_time};
use gridwave_runtime::Briefing;

use super::annealing::Annealing;
use super::frontier::Frontier;
use super::objective::Objective;
use super::race::Race;
use super::snapshot::Snapshot;
use crate::effort::Effort;
use crate::partial::Partial;

/// A search that is likely to end sooner is begun on the calling thread.
const QUICK: Duration = Duration::from_millis(10);

/// A [`Search`](crate::Search) as a job, for a program that shares its workers among several.
pub struct SearchJob {
    pub(super) plan: Arc<Plan>,
    pub(super) frontier: Frontier,
    pub(super) annealing: Option<Annealing>,
    pub(super) tables: Tables,
    pub(super) race: Race,
    pub(super) briefing: Option<Briefing>,
    pub(super) objective: Objective,
    /// It is cancelled when the job is over, which ends the long pieces that are still out.
    pub(super) stop: Stop,
    pub(super) is_quick: bool,
    /// The share that was decided before this run.
    pub(super) share_before: f64,
    pub(super) effort: Effort,
    /// When the last piece ended, by the clock of whatever runs the job.
    pub(super) last_end: Duration,
    /// The effort's time when the count of the optima began.
    pub(super) counting_since: Option<Duration>,
    pub(super) set_up_time: Duration,
    pub(super) pieces_out: usize,
    /// The time of the finished pieces that were neither local search nor probes.
    pub(super) on_main: Duration,
    pub(super) on_annealing: Spending,
    pub(super) on_probes: Spending,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tables {
    Missing,
    BeingMade,
    Made { has_probes: bool },
}

/// The time that some pieces take together.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spending {
    pub(super) finished: Duration,
    last: Duration,
    pub(super) out: usize,
}

impl Spending {
    /// A piece that is out counts as taking as long as the last. Otherwise every worker would take the one that is due.
    pub(super) fn time(&self) -> Duration {
        self.finished + self.last * self.out as u32
    }

    pub(super) fn finish(&mut self, took: Duration) {
        *self = Self { finished: self.finished + took, last: took, out: self.out - 1 };
    }
}

impl SearchJob {
    pub(crate) fn new(plan: Arc<Plan>, known: Partial, objective: Objective, annealing: Option<Annealing>) -> Self {
        let (briefing, effort, last_end, counting_since, set_up_time, pieces_out, on_main) = Default::default();
        let [on_annealing, on_probes] = [Spending { finished: Duration::ZERO, last: plan.slice(), out: 0 }; 2];
        Self {
            stop: plan.settings.stop.child(),
            is_quick: likely_time(&plan.garden, plan.settings.engine) < QUICK,
            race: Race::new(&plan.garden, known.scope.placements.to_f64() * (1.0 - known.share_decided())),
            share_before: known.share_decided(),
            frontier: Frontier::new(known),
            tables: Tables::Missing,
            plan,
            annealing,
            briefing,
            objective,
            effort,
            last_end,
            counting_since,
            set_up_time,
            pieces_out,
            on_main,
            on_annealing,
            on_probes,
        }
    }

    /// The garden that it searches.
    pub fn garden(&self) -> &Garden {
        &self.plan.garden
    }

    /// Where it stands, with the pieces that are out as not done.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { plan: self.plan.clone(), partial: self.frontier.with_all_tasks(), effort: self.effort.clone() }
    }

    /// The most flowers found, and what no placement exceeds.
    pub fn bounds(&self) -> [u32; 2] {
        let known = &self.frontier.partial;
        [known.best.flowers, known.upper_bound(|| self.plan.ceiling())]
    }

    /// The share of its placements that is decided, from 0 to 1.
    pub fn share_decided(&self) -> f64 {
        self.frontier.partial.share_decided()
    }

    /// The time for which any worker has worked on it.
    pub fn elapsed(&self) -> Duration {
        self.effort.elapsed
    }

    /// How much of that went on its tables.
    pub fn set_up_time(&self) -> Duration {
        self.set_up_time
    }

    /// Sets what stops it from now on.
    pub fn stop_at(&mut self, stop: Stop) {
        self.stop = stop.child();
        self.plan.stop_at(&self.stop);
    }

    /// About the most bytes that each of its threads takes.
    pub fn thread_bytes(&self) -> usize {
        self.plan.thread_bytes()
    }

    /// Frees the buffers of its threads, and gives the bytes that it still takes. Its tables stay.
    pub fn rest(&self) -> usize {
        self.plan.rest()
    }
}
