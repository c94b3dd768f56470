//! The turns of the hard gardens. One rule decides: **the garden that has had least time, over all runs, goes next.**
//!
//! As many gardens have a turn at once as there are workers, if memory allows. A worker that has none helps with another's.
//! A turn is half as long as all before it, and ends then only if a garden that waits has had less.

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::time::Duration;

use gridwave_runtime::{Job, Role, Worker};
use gridwave_search::{SearchJob, SearchPiece};

use super::rows::Position;
use super::waiting::{Fate, Hard, Waiting, WaitingRoom};
use crate::batch::Batch;
use crate::event::Standing;
use crate::unsolved::Saver;

/// The first turn, unless a budget is too small to give each garden one. With less, its start would be most of it.
const FIRST_TURN: Range<Duration> = Duration::from_millis(10)..Duration::from_millis(500);
/// A turn lasts at least this many times as long as making its tables did, in case there is no room to keep them.
const LEAST_TIMES_SET_UP: u32 = 4;
/// How often a search is written to the journal.
const SAVE_EVERY: Duration = Duration::from_millis(900);
/// The gardens that wait keep their tables in a quarter of the memory, and in at most this much.
const MOST_KEPT: usize = 512 << 20;

#[allow(clippy::large_enum_variant, reason = "there is one piece for each worker")]
pub(super) enum TurnPiece<'j> {
    /// With the position of its garden.
    Search(Position, SearchPiece),
    /// Work that stays on this machine, and then what it came to.
    Chore(Option<Box<dyn FnOnce() -> ChoreResult<'j> + Send + 'j>>, Option<ChoreResult<'j>>),
}

pub(super) enum ChoreResult<'j> {
    Opened(io::Result<(Hard<'j>, Box<SearchJob>)>),
    Saved(Position, Box<Saver<'j>>),
    /// With the memory that its turn had, if it had one.
    Closed(Option<usize>, io::Result<Fate<'j>>),
}

fn chore<'j>(work: impl FnOnce() -> ChoreResult<'j> + Send + 'j) -> TurnPiece<'j> {
    TurnPiece::Chore(Some(Box::new(work)), None)
}

struct Turn<'j> {
    hard: Hard<'j>,
    search: Box<SearchJob>,
    pieces_out: usize,
    /// Whether a worker has taken it up, and has not been lost. One that has just replied will come back to it.
    has_worker: bool,
    /// What its garden had had when it began, and when it was last saved.
    began: Duration,
    saved: Duration,
    /// Why it is to end when its pieces are back, if it is.
    ending: Option<Reason>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Reason {
    /// Its garden is to get no more time.
    Last,
    /// Another garden has had less.
    Yields,
}

pub(super) struct Turns<'j> {
    batch: &'j Batch,
    room: &'j WaitingRoom,
    /// Whether searches run here, and so take memory and are stopped by their time limits.
    pub(super) is_local: bool,
    pub(super) is_abandoned: bool,
    /// By the time that they have had, and then by the time that they are likely to take.
    waiting: BTreeMap<(Duration, Duration, Position), Box<Waiting<'j>>>,
    /// The seconds that those have left of their time limits.
    waiting_seconds: f64,
    in_hand: BTreeMap<Position, Turn<'j>>,
    /// The turns that are in hand, or are being opened or closed, and the memory that they take on one thread each.
    open: usize,
    bytes: usize,
    /// The gardens that have no row yet.
    unfinished: usize,
    crew: usize,
}

impl<'j> Turns<'j> {
    pub(super) fn new(batch: &'j Batch, room: &'j WaitingRoom, is_local: bool) -> Self {
        let (is_abandoned, waiting, waiting_seconds, in_hand, open, bytes, unfinished) = Default::default();
        Self {
            batch,
            room,
            is_local,
            is_abandoned,
            waiting,
            waiting_seconds,
            in_hand,
            open,
            bytes,
            unfinished,
            crew: 1,
        }
    }

    pub(super) fn unfinished(&self) -> usize {
        self.unfinished
    }

    /// Gives its position.
    pub(super) fn add(&mut self, waiting: Box<Waiting<'j>>) -> Position {
        let Hard { case, likely_time, .. } = &waiting.hard;
        self.unfinished += 1;
        self.waiting_seconds += case.time_left().unwrap_or_default().as_secs_f64();
        let rank = (case.spent, *likely_time, case.position());
        self.waiting.insert(rank, waiting);
        rank.2
    }

    pub(super) fn search_at(&mut self, position: Position) -> &mut SearchJob {
        &mut self.in_hand.get_mut(&position).expect("a turn lasts until its pieces are back").search
    }

    pub(super) fn standings(&self) -> Vec<Standing> {
        let standing = |Turn { hard, search, .. }: &Turn| {
            let ([best, upper_bound], case) = (search.bounds(), hard.case.done.record.title());
            Standing { case, best, upper_bound, share_decided: search.share_decided() }
        };
        self.in_hand.values().map(standing).collect()
    }

    /// The longest that the time limits let it go on, if that is known at this moment.
    pub(super) fn most_time_left(&self) -> Option<Duration> {
        (self.is_local && self.in_hand.len() + self.waiting.len() == self.unfinished).then_some(())?;
        let longest = self.in_hand.values().map(|turn| turn.hard.case.time_left()).max()??;
        longest
            .checked_add(Duration::try_from_secs_f64(self.waiting_seconds.max(0.0) / self.in_hand.len() as f64).ok()?)
    }

    pub(super) fn next(&mut self, worker: Worker) -> Option<TurnPiece<'j>> {
        self.crew = worker.crew;
        let is_stopped = self.is_abandoned || self.batch.settings.stop.check().is_err();
        match worker.role {
            Role::Thread | Role::Driver if is_stopped => self.close(true).or_else(|| self.dismiss()),
            Role::Thread => (self.close(false).or_else(|| self.save()))
                .or_else(|| self.search(worker, |turn| turn.pieces_out == 0))
                .or_else(|| self.open())
                .or_else(|| self.search(worker, |_| true))
                // A search may have found itself out of time just now.
                .or_else(|| self.close(false)),
            Role::Driver => self.close(false).or_else(|| self.save()).or_else(|| self.open()),
            // Making a garden's tables takes a worker some time, so it leaves its own only for one that has no worker.
            Role::Remote(briefing) => self
                .search(worker, |turn| turn.pieces_out == 0 && turn.search.is_known_by(briefing))
                .or_else(|| self.search(worker, |turn| !turn.has_worker))
                .or_else(|| self.search(worker, |turn| turn.search.is_known_by(briefing)))
                .or_else(|| self.search(worker, |_| true)),
            Role::Caller => None,
        }
    }

    /// The memory for searches that no turn has taken.
    fn spare_bytes(&self) -> usize {
        let budget = self.batch.memory_budget();
        (budget - budget / 4).saturating_sub(self.bytes)
    }

    /// A piece of the wanted turn that has the fewest out.
    fn search(&mut self, worker: Worker, is_wanted: impl Fn(&Turn) -> bool) -> Option<TurnPiece<'j>> {
        let room = if self.is_local { self.spare_bytes() / self.open.max(1) } else { usize::MAX };
        let has_room = |turn: &Turn| turn.pieces_out == 0 || turn.pieces_out * turn.search.thread_bytes() <= room;
        let mut wanted: Vec<_> = self
            .in_hand
            .iter_mut()
            .filter(|(_, turn)| turn.ending.is_none() && is_wanted(turn) && has_room(turn))
            .collect();
        wanted.sort_by_key(|(_, turn)| turn.pieces_out);
        wanted.into_iter().find_map(|(&position, turn)| {
            let piece = turn.search.next(worker);
            turn.pieces_out += usize::from(piece.is_some());
            turn.has_worker |= piece.is_some();
            turn.ending = (piece.is_none() && turn.search.is_over()).then_some(Reason::Last);
            Some(TurnPiece::Search(position, piece?))
        })
    }

    fn take_waiting(&mut self) -> Option<Box<Waiting<'j>>> {
        let (_, waiting) = self.waiting.pop_first()?;
        self.waiting_seconds -= waiting.hard.case.time_left().unwrap_or_default().as_secs_f64();
        Some(waiting)
    }

    fn open(&mut self) -> Option<TurnPiece<'j>> {
        let (bytes, room, is_local) = (self.waiting.values().next()?.hard.bytes, self.room, self.is_local);
        (self.open == 0 || self.open < self.crew && (!is_local || bytes <= self.spare_bytes())).then_some(())?;
        let waiting = self.take_waiting()?;
        (self.open, self.bytes) = (self.open + 1, self.bytes + bytes);
        Some(chore(move || {
            ChoreResult::Opened(room.call(*waiting).map(|(hard, mut search)| {
                if is_local {
                    search.stop_at(hard.case.settings().stop);
                }
                // The first time, this takes a look at every cell.
                search.bounds();
                (hard, search)
            }))
        }))
    }

    fn save(&mut self) -> Option<TurnPiece<'j>> {
        let is_due = |turn: &Turn| turn.ending.is_none() && turn.hard.case.spent >= turn.saved + SAVE_EVERY;
        let (&position, turn) =
            self.in_hand.iter_mut().find(|(_, turn)| is_due(turn) && turn.hard.case.saver.is_some())?;
        let (mut saver, spent) = (turn.hard.case.saver.take()?, turn.hard.case.spent);
        let (snapshot, garden) = (turn.search.snapshot(), turn.search.garden().clone());
        (turn.saved, turn.pieces_out) = (spent, turn.pieces_out + 1);
        Some(chore(move || {
            saver.save(&snapshot.findings(&garden), spent);
            ChoreResult::Saved(position, saver)
        }))
    }

    /// Ends a turn that is due to end, or any that can if the run `is_stopped`.
    fn close(&mut self, is_stopped: bool) -> Option<TurnPiece<'j>> {
        let is_due = |_: &Position, turn: &mut Turn| turn.pieces_out == 0 && (is_stopped || turn.ending.is_some());
        let (_, Turn { hard, search, ending, .. }) = self.in_hand.extract_if(.., is_due).next()?;
        let (room, bytes, most_kept) = (self.room, hard.bytes, (self.batch.memory_budget() / 4).min(MOST_KEPT));
        Some(chore(move || {
            if !is_stopped && ending == Some(Reason::Yields) {
                return ChoreResult::Closed(Some(bytes), room.keep(hard, search, most_kept));
            }
            let findings = search.snapshot().findings(search.garden());
            hard.case.note(&findings);
            ChoreResult::Closed(Some(bytes), Ok(Fate::Done(hard.case.conclude_search(findings))))
        }))
    }

    fn dismiss(&mut self) -> Option<TurnPiece<'j>> {
        let (waiting, room) = (self.take_waiting()?, self.room);
        Some(chore(move || ChoreResult::Closed(None, room.dismiss(*waiting).map(Fate::Done))))
    }

    /// Takes back a piece. If that ends a turn, it gives what the garden has come to, which is no longer its own.
    pub(super) fn finish(&mut self, piece: TurnPiece<'j>, time: Range<Duration>) -> Option<io::Result<Fate<'j>>> {
        let position = match piece {
            TurnPiece::Search(position, piece) => {
                let Turn { hard, search, has_worker, pieces_out, .. } = self.in_hand.get_mut(&position)?;
                *has_worker = !time.is_empty() || *pieces_out > 1;
                let before = search.elapsed();
                search.finish(piece, time);
                hard.case.spent += search.elapsed() - before;
                position
            }
            TurnPiece::Chore(_, outcome) => match outcome.expect("a chore is never lost") {
                ChoreResult::Opened(Ok((hard, search))) => {
                    let (position, spent) = (hard.case.position(), hard.case.spent);
                    let (began, saved) = (spent, spent);
                    let turn = Turn { hard, search, pieces_out: 1, has_worker: false, began, saved, ending: None };
                    self.in_hand.insert(position, turn);
                    position
                }
                ChoreResult::Saved(position, saver) => {
                    self.in_hand.get_mut(&position)?.hard.case.saver = Some(saver);
                    position
                }
                ChoreResult::Opened(Err(failure)) => return Some(self.forget(Some(0), Err(failure))),
                ChoreResult::Closed(bytes, fate) => return Some(self.forget(bytes, fate)),
            },
        };
        let ending = self.ending(&self.in_hand[&position]);
        self.in_hand.entry(position).and_modify(|turn| (turn.pieces_out, turn.ending) = (turn.pieces_out - 1, ending));
        None
    }

    /// Lets go of a garden, and of the `bytes` of its turn if it had one.
    fn forget(&mut self, bytes: Option<usize>, fate: io::Result<Fate<'j>>) -> io::Result<Fate<'j>> {
        self.unfinished -= 1;
        self.open -= usize::from(bytes.is_some());
        self.bytes -= bytes.unwrap_or(0);
        fate
    }

    fn ending(&self, Turn { hard: Hard { case, likely_time, .. }, search, began, .. }: &Turn) -> Option<Reason> {
        if search.is_over() || case.has_had_enough(search.bounds()) {
            return Some(Reason::Last);
        }
        // However many wait, a garden that is likely to end within a first turn gets the time for that.
        let to_finish = if *likely_time < FIRST_TURN.end { 2 * *likely_time } else { Duration::ZERO };
        let first =
            self.batch.fair_share(self.unfinished, self.crew).max(to_finish).clamp(FIRST_TURN.start, FIRST_TURN.end);
        let length = first.max(*began / 2).max(LEAST_TIMES_SET_UP * search.set_up_time());
        let is_behind = |(spent, ..): &(Duration, Duration, Position)| *spent < case.spent;
        (case.spent >= *began + length && self.waiting.keys().next().is_some_and(is_behind)).then_some(Reason::Yields)
    }
}
