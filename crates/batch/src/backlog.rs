//! The gardens that their first turn did not prove, and the rows that wait for them.
//!
//! Every case has a short turn first, so no easy case waits for a hard one. Without a budget, the hard ones then take the
//! rest of their time limit, in order. With one, they take turns that double in length, the nearest to a proof first.

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use gridwave_search::Saved;

use crate::spool::{Spool, Spooled};
use crate::task::{Done, Task, Turn};

/// A garden that seems far from a proof counts as needing only this many times what it has had. So it gets a turn now and
/// then, and an estimate that is wrong does not shut it out.
const MOST_TIMES_SPENT: f64 = 30.0;

/// A garden that has had a turn, and is to have another.
pub(crate) struct Hard<'j> {
    pub(crate) task: Task<'j>,
    pub(crate) saved: Saved,
}

/// A garden that is taken for a turn.
pub(crate) struct Lent<'j> {
    /// To hand it in with.
    pub(crate) number: usize,
    pub(crate) hard: Hard<'j>,
    /// The length of its turn, unless only its limits end that.
    pub(crate) time: Option<Duration>,
}

enum State<'j> {
    /// With the place of its search.
    Waiting(Box<Task<'j>>, u64),
    Out,
    /// With the place of its row.
    Done(u64),
}

struct Entry<'j> {
    /// The place among the rows at which its own belongs.
    place: u64,
    /// Its share of its input, and how much of it is decided.
    share: f64,
    decided: f64,
    state: State<'j>,
}

#[derive(Default)]
pub(crate) struct Backlog<'j> {
    has_budget: bool,
    /// By number, in the order of the suite.
    gardens: BTreeMap<usize, Entry<'j>>,
    added: usize,
    rows: Spool,
    next_row: u64,
    /// The searches and rows of the gardens.
    shelf: Spool,
}

impl<'j> Backlog<'j> {
    pub(crate) fn new(has_budget: bool) -> Self {
        Self { has_budget, ..Self::default() }
    }

    /// Takes the next case of the suite, after its first turn. Gives its row back at once, if no other is before it.
    pub(crate) fn add(&mut self, turn: Turn<'j>) -> io::Result<Option<Done>> {
        match turn {
            Turn::Over(done) if self.gardens.is_empty() && self.next_row == self.rows.end() => return Ok(Some(done)),
            Turn::Over(done) => _ = self.rows.add(&Spooled::from(done))?,
            Turn::Again(hard) => {
                self.added += 1;
                let entry = Entry { place: self.rows.end(), share: hard.task.share, decided: 0.0, state: State::Out };
                self.gardens.insert(self.added, entry);
                self.hand_in(self.added, Turn::Again(hard))?;
            }
        }
        Ok(None)
    }

    /// The next row, if all before it have been given.
    pub(crate) fn next_row(&mut self) -> io::Result<Option<Done>> {
        match self.gardens.first_key_value().filter(|(_, first)| first.place == self.next_row) {
            Some((_, &Entry { state: State::Done(place), .. })) => {
                self.gardens.pop_first();
                Ok(Some(self.shelf.read::<Spooled>(place)?.0.into()))
            }
            None if self.next_row < self.rows.end() => {
                let row: Spooled;
                (row, self.next_row) = self.rows.read(self.next_row)?;
                Ok(Some(row.into()))
            }
            _ => Ok(None),
        }
    }

    /// The gardens that have no row yet.
    pub(crate) fn unfinished(&self) -> usize {
        self.gardens.values().filter(|entry| !matches!(entry.state, State::Done(_))).count()
    }

    /// The inputs' worth of work that those have left.
    pub(crate) fn undone(&self) -> f64 {
        self.gardens.values().map(|entry| entry.share * (1.0 - entry.decided)).sum()
    }

    pub(crate) fn note_share(&mut self, number: usize, decided: f64) {
        self.gardens.entry(number).and_modify(|entry| entry.decided = decided);
    }

    /// The garden whose turn it is, where so many can have one `at_once`.
    pub(crate) fn take(&mut self, at_once: usize) -> io::Result<Option<Lent<'j>>> {
        let mut waiting = self.gardens.iter().filter_map(|(&number, entry)| {
            let State::Waiting(task, _) = &entry.state else { return None };
            let spent = task.spent.as_secs_f64();
            Some((number, spent, (spent * (1.0 - entry.decided) / entry.decided).min(MOST_TIMES_SPENT * spent)))
        });
        let next =
            if self.has_budget { waiting.min_by(|one, other| one.2.total_cmp(&other.2)) } else { waiting.next() };
        let Some((number, spent, needed)) = next else { return Ok(None) };
        // Each turn makes the garden's tables again, so one that is nearly proved gets time to finish.
        let time = Duration::from_secs_f64(if needed < 4.0 * spent { 1.5 * needed } else { 0.0 }.max(spent).max(1.0));
        let time = (self.has_budget && self.unfinished() > at_once).then_some(time);
        Ok(self.take_out(number)?.map(|hard| Lent { number, hard, time }))
    }

    fn take_out(&mut self, number: usize) -> io::Result<Option<Hard<'j>>> {
        let entry = self.gardens.get_mut(&number).filter(|entry| matches!(entry.state, State::Waiting(..)));
        let Some(State::Waiting(task, place)) = entry.map(|entry| std::mem::replace(&mut entry.state, State::Out))
        else {
            return Ok(None);
        };
        let saved = self.shelf.read::<String>(place)?.0.parse().map_err(io::Error::other)?;
        Ok(Some(Hard { task: *task, saved }))
    }

    /// Takes back a garden after its turn.
    pub(crate) fn hand_in(&mut self, number: usize, turn: Turn<'j>) -> io::Result<()> {
        let entry = self.gardens.get_mut(&number).expect("a garden stays until its row is given");
        (entry.decided, entry.state) = match turn {
            Turn::Over(done) => (1.0, State::Done(self.shelf.add(&Spooled::from(done))?)),
            Turn::Again(hard) => {
                let Hard { task, saved } = *hard;
                (task.decided, State::Waiting(task.into(), self.shelf.add(&saved.to_string())?))
            }
        };
        Ok(())
    }

    /// Gives the gardens that wait their rows, as they stand. No turn may be under way.
    pub(crate) fn close(&mut self) -> io::Result<()> {
        for number in self.gardens.keys().copied().collect::<Vec<_>>() {
            if let Some(Hard { task, saved }) = self.take_out(number)? {
                self.hand_in(number, Turn::Over(task.give_up(saved.findings())))?;
            }
        }
        Ok(())
    }
}
