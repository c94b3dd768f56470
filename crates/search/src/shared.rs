//! One search shared among machines: the same ledger as for threads, with pieces that can travel.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use gridwave_core::{Engine, Garden, Settings};
use gridwave_prover::{Best, Goal, Plan, Sizes, Work};

use crate::climbing::Climbing;
use crate::effort::Effort;
use crate::findings::Findings;
use crate::ledger::{Ledger, Piece, Reply, Ticket, Wish};
use crate::partial::Partial;
use crate::saved::Saved;
use crate::search::Search;
use crate::shard::Shard;
use crate::slurm::Answer;
use crate::team::{self, Assignment};

/// A search whose pieces are done by [`Helper`]s, wherever they run.
#[derive(Debug)]
pub struct SharedSearch {
    garden: Garden,
    ledger: Ledger,
    started: Instant,
}

impl Search<'_> {
    /// Does what comes before the exact search, on this thread, and leaves that to helpers.
    pub(crate) fn share(self) -> SharedSearch {
        let (garden, started) = (self.garden.clone(), Instant::now());
        SharedSearch { garden, ledger: self.threads(NonZeroUsize::MIN).work(false, |_| (), |()| ()), started }
    }
}

impl SharedSearch {
    /// Goes on from a search that has run, with these `settings`, to reach at least `goal`, or to
    /// show that the answer is not `expected`.
    pub fn resume(Saved { garden, record }: Saved, goal: Goal, expected: Option<u64>, settings: &Settings) -> Self {
        let partial = Partial { engine: Some(settings.engine), ..Partial::resuming(&garden, &record, goal, goal) };
        let (has_bounds, seed) = (settings.engine == Engine::Bits, partial.best.flowers.into());
        let mut ledger = Ledger::new(Sizes::of(&garden), partial);
        ledger.wish = Wish { goal, expected, may_pass_ties: has_bounds, ..Wish::default() };
        if has_bounds {
            ledger.climbing = Some(Climbing::beside(&garden, seed).warm());
            ledger.start_surveys();
        }
        Self { garden, ledger, started: Instant::now() }
    }

    /// A fair share of the work for one of so many `helpers`, unless all of it is out or done.
    pub fn lend(&mut self, helpers: usize) -> Option<(Ticket, Piece)> {
        self.ledger.lend(helpers.max(1).saturating_mul(2))
    }

    /// Takes in what a piece came back as, and says whether it could be its reply. If not, the piece is recalled.
    pub fn hand_in<B>(&mut self, ticket: Ticket, answer: Answer<B>, took: Duration) -> bool {
        match answer {
            Answer::Piece(reply) if self.ledger.fits(&ticket, &reply) => {
                self.ledger.hand_in(ticket, reply, took);
                true
            }
            _ => {
                self.recall(ticket);
                false
            }
        }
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
        Findings { garden: &self.garden, partial: self.ledger.partial(), effort }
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
    pub fn work(&self, Piece { tasks, climb, best }: Piece, time: Duration) -> Option<Reply> {
        let mut partial = Partial::start(self.plan.garden, Shard::WHOLE, Best::default());
        if climb.is_none() {
            partial.leave_only(&self.plan.sizes, tasks)?;
        }
        (best.firsts.is_empty() || best.fits(&self.plan.sizes)).then_some(())?;
        let mut ledger = Ledger::new(self.plan.sizes, Partial { best, ..partial });
        ledger.climbing = climb.map(|climb| Climbing::alone(climb.seed.rotate_left(24)));
        let assignment = Assignment { searches: climb.is_none(), threads: Some(self.threads), spreads: false };
        let ledger = team::run(&self.plan, ledger, assignment, &self.settings.stop.within(Some(time)), |_| (), |()| ());
        let Partial { left, best, .. } = ledger.partial();
        let Effort { nodes, simulated, .. } = ledger.effort;
        Some(Reply {
            left: if climb.is_some() { Vec::new() } else { left },
            best,
            work: Work { nodes, simulated },
            climbed: 0,
        })
    }
}
