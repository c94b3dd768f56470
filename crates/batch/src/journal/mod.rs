//! Keeping a run's work as it is done, so that no kill loses it. `docs/stored-formats.md` gives the format.
//!
//! A line holds what solving one grid came to, under that grid's fingerprint. Expected answers and verdicts are never
//! stored, so none can be stale. A line that does not match its checksum is dropped, and all the unfinished searches of one
//! grid combine.
//!
//! A value may also be `"temporary"` or `"kept"`. The last of those says whether the journal is removed after its run.
//! Format 1 has neither, and is kept. In formats 1 and 2, an attempt has no `label`.

mod error;
mod line;
mod log;
mod recalled;
mod scan;
mod searches;
mod summary;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use gridwave_base::locked;
use gridwave_core::{Garden, Problem};
use gridwave_host::{Lock, Output};
use gridwave_search::{Saved, Store};

use crate::attempt::Attempt;
pub use error::{Damage, JournalError};
use line::Life;
use log::Log;
use recalled::Recalled;
pub use summary::Contents;

/// A file of solved cases and unfinished searches, which no other run can open while this lasts.
#[derive(Debug)]
pub struct Journal {
    recalled: Recalled,
    log: Mutex<Log>,
    served: AtomicUsize,
    is_fresh: bool,
    lock: Lock,
}

impl Journal {
    /// Opens the journal at `path`, or starts one. Lines that are [damaged](Self::damage) are given up, and all others
    /// are kept.
    pub fn open(path: &Path) -> Result<Self, JournalError> {
        Self::open_as(path, Life::Kept)
    }

    /// The same for a journal that [`close`](Self::close) removes, unless [`open`](Self::open) was ever used on it.
    pub fn open_temporary(path: &Path) -> Result<Self, JournalError> {
        Self::open_as(path, Life::Temporary)
    }

    /// Where the temporary journal of a run that writes to `output` is.
    pub fn path_beside(output: &Path) -> PathBuf {
        output.with_added_extension("journal")
    }

    fn open_as(path: &Path, life: Life) -> Result<Self, JournalError> {
        let output = Output::check(path)?;
        if output.is_stream() {
            return Err(io::Error::other("it is not a regular file").into());
        }
        let (lock, mut recalled) = (Lock::on(&output)?, Recalled::default());
        let log = Log::open(path, output, life, |case, attempt| recalled.add(case, attempt))?;
        recalled.sort();
        Ok(Self { recalled, log: log.into(), served: 0.into(), is_fresh: false, lock })
    }

    /// Makes runs take nothing from it. They still add to it.
    #[must_use]
    pub fn fresh(self, is_fresh: bool) -> Self {
        Self { is_fresh, ..self }
    }

    /// Whether the file system has locks, with which to keep other runs out.
    pub fn is_locked(&self) -> bool {
        self.lock.is_held()
    }

    /// The lines that it gave up when it was opened, and a copy of the file as it was.
    pub fn damage(&self) -> Option<(Damage, PathBuf)> {
        self.log().damage.clone()
    }

    /// The number of different grids that were solved in it when it was opened.
    pub fn solved(&self) -> usize {
        self.recalled.len()
    }

    /// The number of unfinished searches in it.
    pub fn unfinished(&self) -> usize {
        self.log().searches.cases().filter(|&case| self.recalled.get(case).is_none()).count()
    }

    /// The number of cases that runs have taken from it, and not solved again.
    pub fn served(&self) -> usize {
        self.served.load(Relaxed)
    }

    /// Whether it holds no work.
    pub fn is_empty(&self) -> bool {
        self.log().is_empty()
    }

    /// Gives `store` the unfinished searches that [`close`](Self::close) would remove after a whole run. They are of
    /// gardens that this run did not have, or did not have to prove.
    #[doc(hidden)]
    pub fn hand_over_to(&self, store: &Store) {
        let log = self.log();
        let cases =
            log.searches.cases().filter(|&case| log.life == Life::Temporary && self.recalled.get(case).is_none());
        cases
            .filter_map(|case| searches::combined(log.searches.lines_of(case)))
            .for_each(|saved| store.take_over(saved));
    }

    /// Removes a temporary journal if it is empty, or its run `is_whole`, unless another run is using it. Says whether
    /// work stays in it.
    pub fn close(self, is_whole: bool) -> io::Result<bool> {
        let mut log = self.log.into_inner().unwrap_or_else(PoisonError::into_inner);
        if log.life == Life::Temporary && (is_whole || log.is_empty()) && !self.lock.has_company() {
            return log.remove().map(|()| false);
        }
        log.flush().map(|_| !log.is_empty())
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        locked(&self.log)
    }

    pub(crate) fn is_temporary(&self) -> bool {
        self.log().life == Life::Temporary
    }

    /// Whether a run could take anything from it.
    pub(crate) fn may_serve(&self) -> bool {
        !self.is_fresh && !self.is_empty()
    }

    /// The answer to `problem`, which has the fingerprint `case`.
    pub(crate) fn answer(&self, case: u128, problem: &Problem) -> Option<Attempt> {
        let attempt = self.recalled.get(case).filter(|attempt| !self.is_fresh && attempt.fits(problem))?;
        self.served.fetch_add(1, Relaxed);
        Some(attempt)
    }

    /// The unfinished search of `garden`, which has the fingerprint `case`.
    pub(crate) fn search(&self, case: u128, garden: &Garden) -> Option<Saved> {
        let lines = (!self.is_fresh).then(|| self.log().searches.lines_of(case).to_vec())?;
        searches::combined(&lines).filter(|saved| saved.garden() == garden)
    }

    pub(crate) fn note(&self, case: u128, attempt: &Attempt) {
        if attempt.answer.is_some() || attempt.search.is_some() {
            let line = line::write(case, attempt);
            self.log().append(case, &line, attempt.answer.is_some());
        }
    }

    /// Hands its new lines to the system, and says why not, once, if that fails.
    pub(crate) fn flush(&self) -> Option<String> {
        self.lock.give_a_sign();
        let due = self.log().flush();
        // Outside the lock, since a disk can take long.
        let synced = due.and_then(|file| file.map_or(Ok(()), |file| file.sync_data()));
        synced.err().map(|error| format!("cannot write to the journal: {error}; the run goes on without it"))
    }
}
