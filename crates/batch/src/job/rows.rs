//! Putting rows in the suite's order, when some cases are finished long after those that follow them.

use std::collections::BTreeMap;
use std::io;

use serde::{Deserialize, Serialize};

use super::shelf::Shelf;
use crate::done::Done;
use crate::formats::Row;
use crate::record::{Origin, Record};

/// That of a [`Record`].
pub(super) type Position = (usize, usize);

/// A row, or the position of one that comes later.
#[derive(Serialize, Deserialize)]
pub(super) enum Place<R> {
    Filled(R),
    Open(Position),
}

#[derive(Default)]
pub(super) struct Rows {
    /// The first place that is open. All that follow it are on the shelf `behind`, from `next` on.
    awaited: Option<Position>,
    behind: Shelf,
    next: u64,
    /// The rows for open places, and where each is on their shelf.
    late: (BTreeMap<Position, u64>, Shelf),
}

impl Rows {
    /// Takes the next `places` of the suite, and `late` rows for open ones. Gives `each` the rows that are now due.
    pub(super) fn add(
        &mut self,
        places: Vec<Place<Done>>,
        late: Vec<Done>,
        mut each: impl FnMut(Done) -> io::Result<()>,
    ) -> io::Result<()> {
        for place in places {
            match (self.awaited, place) {
                (None, Place::Filled(done)) => each(done)?,
                (None, Place::Open(position)) => self.awaited = Some(position),
                (Some(_), Place::Filled(done)) => _ = self.behind.add(&Place::Filled(Shelved::from(done)))?,
                (Some(_), Place::Open(position)) => _ = self.behind.add(&Place::<Shelved>::Open(position))?,
            }
        }
        for done in late {
            self.late.0.insert(done.record.position(), self.late.1.add(&Shelved::from(done))?);
        }
        while let Some(place) = self.awaited.and_then(|position| self.late.0.remove(&position)) {
            each(self.late.1.read::<Shelved>(place)?.0.into())?;
            self.awaited = None;
            while self.awaited.is_none() && self.next < self.behind.end() {
                let place: Place<Shelved>;
                (place, self.next) = self.behind.read(self.next)?;
                match place {
                    Place::Filled(row) => each(row.into())?,
                    Place::Open(position) => self.awaited = Some(position),
                }
            }
        }
        Ok(())
    }
}

/// A [`Done`], in a form for a shelf.
#[derive(Serialize, Deserialize)]
struct Shelved {
    row: Row,
    /// A row has these two in one.
    notes: (Option<String>, Vec<String>),
    rest: (Origin, f64, bool, bool),
}

impl From<Done> for Shelved {
    fn from(Done { mut record, share, is_own, is_disputed }: Done) -> Self {
        let notes = (record.cause.take(), std::mem::take(&mut record.warnings));
        Self { row: Row::of(&record), notes, rest: (record.origin, share, is_own, is_disputed) }
    }
}

impl From<Shelved> for Done {
    fn from(Shelved { row, notes: (cause, warnings), rest: (origin, share, is_own, is_disputed) }: Shelved) -> Self {
        Self { record: Record { cause, warnings, origin, ..row.into() }, share, is_own, is_disputed }
    }
}
