//! Keeping a run's work as it is done, so that no kill loses it. `docs/long-batches.md` gives the format.
//!
//! A line holds what solving one grid came to, under that grid's fingerprint. Names, expected answers
//! and verdicts are never stored, so none can be stale.

mod line;
mod log;
mod recalled;

use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use gridwave_core::Problem;
use gridwave_host::{Lock, Output};

use crate::attempt::Attempt;
use log::Log;
use recalled::Recalled;

/// A file of solved cases and unfinished searches, which no other run can open while this lasts.
#[derive(Debug)]
pub struct Journal {
    recalled: Recalled,
    log: Mutex<Log>,
    served: AtomicUsize,
    _lock: Lock,
}

impl Journal {
    /// Opens the journal at `path`, or starts one. A torn last line is dropped. A file with any
    /// other damage is refused, and left as it is.
    pub fn open(path: &Path) -> io::Result<Self> {
        let output = Output::check(path)?;
        if output.is_stream() {
            return Err(io::Error::other("it is not a regular file"));
        }
        let (lock, mut recalled) = (Lock::on(&output)?, Recalled::default());
        let log = Log::open(output, |case, attempt| recalled.add(case, attempt))?;
        recalled.sort();
        Ok(Self { recalled, log: log.into(), served: 0.into(), _lock: lock })
    }

    /// The number of different grids that were solved in it when it was opened.
    pub fn solved(&self) -> usize {
        self.recalled.len()
    }

    /// The number of unfinished searches in it.
    pub fn unfinished(&self) -> usize {
        self.log().searches()
    }

    /// The number of cases that runs have taken from it, and not solved again.
    pub fn served(&self) -> usize {
        self.served.load(Relaxed)
    }

    /// Whether it holds no work.
    pub fn is_empty(&self) -> bool {
        self.log().is_empty()
    }

    /// Removes its file.
    pub fn remove(self) -> io::Result<()> {
        self.log.into_inner().unwrap_or_else(PoisonError::into_inner).remove()
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What is known of `problem`, which has the fingerprint `case`.
    pub(crate) fn recall(&self, case: u128, problem: &Problem) -> Option<Attempt> {
        let search = || matches!(problem, Problem::Garden(_)).then(|| self.log().search(case))?;
        let attempt = self.recalled.get(case).or_else(search).filter(|attempt| attempt.fits(problem))?;
        self.served.fetch_add(usize::from(attempt.answer.is_some()), Relaxed);
        Some(attempt)
    }

    pub(crate) fn note(&self, case: u128, attempt: &Attempt) {
        if attempt.answer.is_some() || attempt.search.is_some() {
            let line = line::write(case, attempt);
            self.log().append(case, line, attempt.answer.is_some());
        }
    }

    /// Hands its new lines to the system, and says why not, once, if that fails.
    pub(crate) fn flush(&self) -> Option<String> {
        let due = self.log().flush();
        // Outside the lock, since a disk can take long.
        let synced = due.and_then(|file| file.map_or(Ok(()), |file| file.sync_data()));
        synced.err().map(|error| format!("cannot write to the journal: {error}; the run goes on without it"))
    }
}
