//! One search shared among machines: the same ledger as for threads, with pieces that can travel.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use gridwave_core::{Garden, Settings};

use crate::findings::Findings;
use crate::ledger::{Ledger, Piece, Reply, Ticket};
use crate::order::Order;
use crate::partial::Partial;
use crate::plan::Plan;
use crate::saved::Saved;
use crate::search::Search;
use crate::shard::Shard;
use crate::task::{self, Task};
use crate::team::{self, Assignment};

/// A search whose pieces are done by [`Helper`]s, wherever they run.
///
/// ```
/// use std::time::Duration;
///
/// use gridwave_core::{Problem, Settings};
/// use gridwave_search::{Helper, Search};
///
/// let Problem::Garden(garden) = "2 3 1 1\n2 1 2\n1 2 1\n".parse()? else { unreachable!() };
/// let (mut search, helper) = (Search::new(&garden).share(), Helper::new(&garden, Settings::default(), 1.try_into()?));
/// while let Some((ticket, piece)) = search.lend(1) {
///     let time = Duration::from_millis(500);
///     assert!(search.hand_in(ticket, helper.work(piece, time).unwrap(), time));
/// }
/// assert_eq!(search.findings().optimal(), Some(6));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct SharedSearch {
    garden: Garden,
    shard: Shard,
    ledger: Ledger,
    started: Instant,
}

impl Search<'_> {
    /// Does what comes before the exact search, on this thread, and leaves that to helpers.
    pub fn share(self) -> SharedSearch {
        let (garden, shard, started) = (self.garden.clone(), self.shard, Instant::now());
        SharedSearch { garden, shard, ledger: self.threads(NonZeroUsize::MIN).work(false, |_| (), |()| ()), started }
    }
}

impl From<Saved> for SharedSearch {
    /// Goes on from a search that has run, with no more local search.
    fn from(Saved { garden, shard, partial }: Saved) -> Self {
        let ceiling = partial.ceiling.filter(|_| shard == Shard::WHOLE);
        let mut ledger = Ledger::new(partial);
        if let Some(ceiling) = ceiling {
            ledger.start_surveys(Task::of_steps(0..Order::of(&garden).steps()), ceiling);
        }
        Self { garden, shard, ledger, started: Instant::now() }
    }
}

impl SharedSearch {
    /// A fair share of the work for one of so many `helpers`, unless all of it is out or done.
    pub fn lend(&mut self, helpers: usize) -> Option<(Ticket, Piece)> {
        self.ledger.lend(helpers.max(1).saturating_mul(2))
    }

    /// Takes in what a piece came back as, and says whether it could be its reply. If not, the piece is recalled.
    pub fn hand_in(&mut self, ticket: Ticket, reply: Reply, took: Duration) -> bool {
        let order = Order::of(&self.garden);
        let fits = reply.left.iter().all(|task| task.fits(&order))
            && task::count(&reply.left) <= self.ledger.steps_of(&ticket)
            && (reply.best.firsts.is_empty() || reply.best.fits(&order));
        if fits {
            self.ledger.hand_in(ticket, reply, took)
        } else {
            self.recall(ticket)
        }
        fits
    }

    /// Takes back a piece that was lost, to be lent again.
    pub fn recall(&mut self, ticket: Ticket) {
        self.ledger.recall(ticket);
    }

    /// Whether all of its work is done.
    pub fn is_finished(&self) -> bool {
        self.ledger.is_finished()
    }

    /// What has been handed in.
    pub fn findings(&self) -> Findings<'_> {
        let effort = self.ledger.effort.after(self.started.elapsed());
        Findings { garden: &self.garden, shard: self.shard, partial: self.ledger.partial(), effort }
    }
}

/// A garden prepared for working on the pieces of a [`SharedSearch`].
pub struct Helper<'g> {
    plan: Plan<'g>,
    settings: Settings,
    threads: NonZeroUsize,
}

impl<'g> Helper<'g> {
    /// Its tables are made once, for all the pieces.
    pub fn new(garden: &'g Garden, settings: Settings, threads: NonZeroUsize) -> Self {
        Self { plan: Plan::new(garden, &settings), settings, threads }
    }

    /// Works on `piece` for about `time`, unless it cannot be of this garden.
    pub fn work(&self, Piece { tasks, best }: Piece, time: Duration) -> Option<Reply> {
        tasks.iter().all(|task| task.fits(&self.plan.order)).then_some(())?;
        let ledger = Ledger::new(Partial { left: tasks, best, ceiling: None });
        let assignment = Assignment { searches: true, threads: Some(self.threads), ..Assignment::default() };
        let ledger = team::run(&self.plan, ledger, assignment, &self.settings.stop.within(Some(time)), |_| (), |()| ());
        let Partial { left, best, .. } = ledger.partial();
        Some(Reply { left, best, simulated: ledger.effort.simulated })
    }
}
