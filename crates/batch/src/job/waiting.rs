//! A hard garden between its turns. While there is room, it keeps its search in memory, with all its tables.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use gridwave_core::Garden;
use gridwave_search::{Findings, Saved, SearchJob};

use super::shelf::Shelf;
use crate::done::Done;
use crate::unsolved::Unsolved;

/// Where the searches of the gardens that wait are.
#[derive(Default)]
pub(super) struct WaitingRoom {
    shelf: Shelf,
    /// The bytes of those in memory.
    kept: AtomicUsize,
}

/// A garden that takes turns.
pub(super) struct Hard<'j> {
    pub(super) case: Unsolved<'j>,
    /// What its search is likely to take, and the most memory that it takes on one thread.
    pub(super) likely_time: Duration,
    pub(super) bytes: usize,
}

pub(super) struct Waiting<'j> {
    pub(super) hard: Hard<'j>,
    search: Kept,
}

enum Kept {
    /// With its bytes.
    InMemory(Box<SearchJob>, usize),
    /// The place on the shelf of a garden whose search has not begun, or of one whose search has.
    Garden(u64),
    Search(u64),
}

/// What a case has come to.
#[allow(clippy::large_enum_variant, reason = "nearly every case is done at once")]
pub(super) enum Fate<'j> {
    Done(Done),
    Waits(Box<Waiting<'j>>),
}

impl WaitingRoom {
    /// Takes a `garden` that has had no turn in this run, with all that is `saved` of its search.
    pub(super) fn admit<'j>(&self, case: Unsolved<'j>, garden: &Garden, saved: Option<Saved>) -> io::Result<Fate<'j>> {
        let search = case.search(garden, None);
        let hard = Hard { likely_time: search.likely_time(), bytes: search.least_memory(), case };
        let search = match saved {
            Some(saved) => Kept::Search(self.shelf.add(&saved.to_string())?),
            None => Kept::Garden(self.shelf.add(&garden.to_string())?),
        };
        Ok(Fate::Waits(Waiting { hard, search }.into()))
    }

    /// Takes a case after a turn whose search is gone, with its `findings`. It has its row, if it needs no other turn.
    pub(super) fn after<'j>(&self, case: Unsolved<'j>, findings: Findings) -> io::Result<Fate<'j>> {
        case.note(&findings);
        if !case.needs_more(&findings) {
            return Ok(Fate::Done(case.conclude_search(findings)));
        }
        let saved = findings.save().having_taken(case.spent);
        self.admit(case, findings.garden(), Some(saved))
    }

    /// Takes a garden that is to have another turn. Its `search` stays in memory, if all that do fit in so many `bytes`.
    pub(super) fn keep<'j>(&self, hard: Hard<'j>, search: Box<SearchJob>, bytes: usize) -> io::Result<Fate<'j>> {
        let (own, garden) = (search.rest(), search.garden().clone());
        let findings = search.snapshot().findings(&garden);
        if self.kept.try_update(Relaxed, Relaxed, |kept| Some(kept + own).filter(|&all| all <= bytes)).is_err() {
            return self.after(hard.case, findings);
        }
        hard.case.note(&findings);
        Ok(Fate::Waits(Waiting { hard, search: Kept::InMemory(search, own) }.into()))
    }

    /// Gives a garden its search again.
    pub(super) fn call<'j>(&self, Waiting { hard, search }: Waiting<'j>) -> io::Result<(Hard<'j>, Box<SearchJob>)> {
        let text = |place| self.shelf.read::<String>(place).map(|(text, _)| text);
        let search = match search {
            Kept::InMemory(search, bytes) => {
                self.kept.fetch_sub(bytes, Relaxed);
                search
            }
            Kept::Garden(place) => {
                hard.case.search(&text(place)?.parse().map_err(io::Error::other)?, None).job().into()
            }
            Kept::Search(place) => {
                let saved: Saved = text(place)?.parse().map_err(io::Error::other)?;
                hard.case.search(&saved.garden().clone(), Some(saved)).job().into()
            }
        };
        Ok((hard, search))
    }

    /// The row of a garden that gets no further turn.
    pub(super) fn dismiss(&self, waiting: Waiting) -> io::Result<Done> {
        if matches!(waiting.search, Kept::Garden(_)) {
            return Ok(waiting.hard.case.done);
        }
        let (hard, search) = self.call(waiting)?;
        Ok(hard.case.conclude_search(search.snapshot().findings(search.garden())))
    }
}
