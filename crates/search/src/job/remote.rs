//! A search's pieces on other machines: what the driver sends, and how a worker does it. A change to a message needs a new
//! protocol number.

use std::sync::Arc;
use std::time::Duration;

use gridwave_core::{Count, Engine, Garden, Settings};
use gridwave_host::{seal, unseal};
use gridwave_prover::{Anneal, Plan, Sizes, Task, Work};
use gridwave_runtime::{Briefing, Piece, Portable, Threads, worker_memory};
use serde::{Deserialize, Serialize};

use super::annealing::Annealing;
use super::objective::Objective;
use super::piece::{Order, SearchPiece, Step};
use super::search_job::{SearchJob, Tables};
use crate::partial::Partial;
use crate::shard::Shard;

/// What a worker of a cluster is told first.
#[derive(Debug, Serialize, Deserialize)]
pub struct Brief {
    engine: String,
    /// The garden that its pieces are of. Without one, they are whole cases.
    garden: Option<String>,
}

impl Brief {
    /// For the pieces of a search of `garden`, or else for whole cases.
    pub fn sealed(settings: &Settings, garden: Option<&Garden>) -> Briefing {
        Briefing::new(&Self { engine: settings.engine.name().into(), garden: garden.map(Garden::to_string) })
    }

    /// The worker's `own` settings with the driver's engine, and the search that it is to help with, if any. Nothing, if
    /// it makes no sense.
    pub fn open(self, own: &Settings) -> Option<(Settings, Option<RemoteSearch>)> {
        let settings = own.clone().with_engine(Engine::named(&self.engine)?);
        let garden = self.garden.map(|text| text.parse::<Garden>()).transpose().ok()?;
        let search = garden.map(|garden| RemoteSearch(Plan::new(&garden, &settings, worker_memory()).into()));
        Some((settings, search))
    }
}

impl Portable for SearchJob {
    fn request(&mut self, piece: &SearchPiece) -> (Briefing, String) {
        let briefing = self.briefing.get_or_insert_with(|| Brief::sealed(&self.plan.settings, Some(&self.plan.garden)));
        (briefing.clone(), seal(&piece.order))
    }

    fn accept(piece: &mut SearchPiece, reply: &str) -> bool {
        let Some(reply) = unseal::<Order>(reply).filter(|reply| reply.fits(&piece.plan.sizes)) else { return false };
        let [asked, left] = [&piece.order, &reply].map(|order| Task::count(&piece.plan.sizes, &order.tasks));
        let is_reply = match (&piece.order.step, &reply.step) {
            (Step::Search, Step::Search) => left <= asked,
            (Step::Prepare { .. }, Step::Prepare { .. }) => left == asked,
            (Step::WarmUp(asked), Step::WarmUp(left)) | (Step::Anneal(asked), Step::Anneal(left)) => {
                left.work <= asked.work
            }
            _ => false,
        };
        if is_reply {
            piece.decided = if asked > left { &asked - &left } else { Count::default() };
            piece.order = reply;
        }
        is_reply
    }
}

impl SearchJob {
    /// Whether a worker that has this `briefing` has its garden.
    pub fn is_known_by(&self, briefing: Option<&Briefing>) -> bool {
        briefing.is_some() && self.briefing.as_ref() == briefing
    }
}

impl Order {
    /// Whether it can be of a garden of these `sizes`, as one from outside may not.
    fn fits(&self, sizes: &Sizes) -> bool {
        self.tasks.iter().all(|task| task.fits(sizes)) && (self.best.firsts.is_empty() || self.best.fits(sizes))
    }
}

/// A worker's end of a search. Its tables are made once, for all the pieces.
pub struct RemoteSearch(Arc<Plan>);

impl RemoteSearch {
    /// Works on the piece of a sealed `request` with all its `threads`, for about this `time`, and gives the sealed reply.
    /// Nothing, if it cannot be a piece of this search.
    pub fn reply(&self, request: &str, threads: &Threads, time: Duration) -> Option<String> {
        let (plan, stop) = (&self.0, &self.0.settings.stop);
        let order = unseal::<Order>(request).filter(|order| order.fits(&plan.sizes))?;
        let done = match order.step {
            Step::WarmUp(anneal) | Step::Anneal(anneal) => self.work(order, Some(anneal), threads, time)?,
            Step::Search | Step::SearchPlainly { .. } => {
                threads.install(|crew| plan.prepare(crew, stop))?;
                self.work(order, None, threads, time)?
            }
            Step::Prepare { .. } | Step::Cut(..) => threads.install(|threads| {
                let mut piece = SearchPiece::new(plan, stop, threads, order, None);
                piece.run();
                piece.order
            }),
        };
        Some(seal(&done))
    }

    /// Makes a job of its own out of `order`, which is local search if it has an `anneal`.
    fn work(&self, mut order: Order, anneal: Option<Anneal>, threads: &Threads, time: Duration) -> Option<Order> {
        let mut known = Partial::start(&self.0.garden, Shard::WHOLE, std::mem::take(&mut order.best));
        if anneal.is_none() {
            known.leave_only(&self.0.sizes, order.tasks.clone())?;
        }
        let annealing = anneal.map(|anneal| Annealing::alone(Anneal { seed: anneal.seed.rotate_left(24), ..anneal }));
        let objective = Objective { is_heuristic: anneal.is_some(), ..Objective::default() };
        let mut job = SearchJob::new(self.0.clone(), known, objective, annealing);
        job.tables = Tables::Made { has_probes: false };
        // The tables keep their own stop, so that a pocket which is being opened is finished.
        job.stop = job.stop.within(Some(time));
        threads.run(&mut job, |_| Ok(())).ok()?;

        let Partial { left, best, .. } = job.frontier.partial;
        (order.best, order.work) = (best, Work { nodes: job.effort.nodes, simulated: job.effort.simulated });
        match (&mut order.step, job.annealing) {
            (Step::WarmUp(anneal) | Step::Anneal(anneal), Some(annealing)) => anneal.work = annealing.warm_up,
            _ => order.tasks = left,
        }
        Some(order)
    }
}
