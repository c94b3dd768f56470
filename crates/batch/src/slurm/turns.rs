//! The later turns of hard gardens, on a cluster. Each garden in hand has at least one worker.

use std::collections::BTreeMap;
use std::io;
use std::time::{Duration, Instant};

use gridwave_runtime::Briefing;
use gridwave_search::Goal;
use gridwave_search::internal::{self, Piece, SharedSearch, briefing};

use super::Reply;
use crate::backlog::{Backlog, Hard, Lent};
use crate::batch::Batch;
use crate::event::Standing;
use crate::task::Task;

/// The number of a turn, and the ticket of a piece of it.
pub(super) struct Ticket(usize, internal::Ticket);

struct InHand<'j> {
    /// Its number in the backlog.
    number: usize,
    task: Task<'j>,
    search: SharedSearch,
    briefing: Briefing,
    standing: Standing,
    pieces_out: usize,
    /// The time for which any worker has worked on it, up to `counted`. A queue or an outage adds none.
    taken: Duration,
    counted: Instant,
    time: Option<Duration>,
}

impl InHand<'_> {
    fn is_due_to_end(&self) -> bool {
        self.search.is_finished() || self.time.is_some_and(|time| self.taken >= time)
    }
}

pub(super) struct Turns<'j> {
    batch: &'j Batch,
    workers: usize,
    pub(super) backlog: Backlog<'j>,
    /// By the number of the turn.
    in_hand: BTreeMap<usize, InHand<'j>>,
    turns: usize,
    /// One of the backlog's, which ends the run.
    pub(super) failure: Option<io::Error>,
}

impl<'j> Turns<'j> {
    pub(super) fn new(batch: &'j Batch, workers: usize) -> Self {
        let backlog = Backlog::new(batch.budget.is_some());
        Self { batch, workers, backlog, in_hand: BTreeMap::new(), turns: 0, failure: None }
    }

    pub(super) fn standings(&self) -> Vec<Standing> {
        self.in_hand.values().map(|garden| garden.standing.clone()).collect()
    }

    /// Preparing for a garden takes a worker some time, so one helps with another's only when there is nothing else.
    pub(super) fn lend(&mut self, known: Option<&Briefing>) -> Option<(Ticket, Briefing, Piece)> {
        (self.lend_of(|garden| Some(&garden.briefing) == known))
            .or_else(|| self.lend_of(|garden| garden.pieces_out == 0))
            .or_else(|| self.start_turn().and_then(|()| self.lend_of(|garden| garden.pieces_out == 0)))
            .or_else(|| self.lend_of(|_| true))
    }

    fn lend_of(&mut self, is_wanted: impl Fn(&InHand) -> bool) -> Option<(Ticket, Briefing, Piece)> {
        let mut wanted: Vec<_> =
            self.in_hand.iter_mut().filter(|(_, garden)| is_wanted(garden) && !garden.is_due_to_end()).collect();
        wanted.sort_by_key(|(_, garden)| garden.pieces_out);
        wanted.into_iter().find_map(|(&turn, garden)| {
            let (ticket, piece) = garden.search.lend(self.workers)?;
            garden.pieces_out += 1;
            Some((Ticket(turn, ticket), garden.briefing.clone(), piece))
        })
    }

    fn start_turn(&mut self) -> Option<()> {
        let Lent { number, hard: Hard { task, saved }, time } =
            self.backlog.take(self.workers).map_err(|error| self.failure = Some(error)).ok()??;
        let (settings, record) = (&self.batch.settings, &task.done.record);
        let (briefing, standing) =
            (briefing(settings, Some(saved.garden())), Standing::of(&record.case, &saved.findings()));
        let search = SharedSearch::resume(saved, Goal::FirstPlacement, record.expected, settings);
        let (time, counted) = (time.into_iter().chain(task.time_left()).min(), Instant::now());
        self.turns += 1;
        let garden =
            InHand { number, task, search, briefing, standing, pieces_out: 0, taken: Duration::ZERO, counted, time };
        self.in_hand.insert(self.turns, garden);
        self.end_if_due(self.turns);
        Some(())
    }

    pub(super) fn hand_in(&mut self, Ticket(turn, ticket): Ticket, reply: Reply, took: Duration) -> bool {
        // A proof may have ended its turn while this piece was out.
        let Some(garden) = self.in_hand.get_mut(&turn) else { return true };
        garden.pieces_out -= 1;
        let fits = garden.search.hand_in(ticket, reply, took);
        if fits {
            garden.taken += took.min(std::mem::replace(&mut garden.counted, Instant::now()).elapsed());
            let so_far = garden.search.findings();
            garden.task.save_now_and_then(garden.taken, &so_far);
            garden.standing = Standing::of(&garden.standing.case, &so_far);
            self.backlog.note_share(garden.number, garden.standing.share_decided);
        }
        self.end_if_due(turn);
        fits
    }

    pub(super) fn recall(&mut self, Ticket(turn, ticket): Ticket) {
        if let Some(garden) = self.in_hand.get_mut(&turn) {
            garden.pieces_out -= 1;
            garden.search.recall(ticket);
            self.end_if_due(turn);
        }
    }

    /// An unfinished turn waits for its pieces, so that no work is lost.
    fn end_if_due(&mut self, turn: usize) {
        let garden = &self.in_hand[&turn];
        if garden.search.is_finished() || garden.is_due_to_end() && garden.pieces_out == 0 {
            self.failure = self.end(turn).err().or(self.failure.take());
        }
    }

    fn end(&mut self, turn: usize) -> io::Result<()> {
        let InHand { number, task, search, taken, .. } = self.in_hand.remove(&turn).expect("a turn ends once");
        self.backlog.hand_in(number, task.end_turn(taken, search.findings()))
    }

    pub(super) fn end_all(&mut self) -> io::Result<()> {
        self.in_hand.keys().copied().collect::<Vec<_>>().into_iter().try_for_each(|turn| self.end(turn))
    }
}
