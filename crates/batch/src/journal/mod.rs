//! Keeping a run's work as it is done, so that no kill loses it. `docs/long-batches.md` gives the format.
//!
//! A line holds what solving one grid came to, under that grid's fingerprint. Names, expected answers
//! and verdicts are never stored, so none can be stale.

mod line;
mod log;
mod recalled;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use gridwave_core::Problem;
use gridwave_host::{Lock, Output};

use crate::attempt::Attempt;
use line::Life;
use log::Log;
use recalled::Recalled;

/// A file of solved cases and unfinished searches, which no other run can open while this lasts.
#[derive(Debug)]
pub struct Journal {
    recalled: Recalled,
    log: Mutex<Log>,
    served: AtomicUsize,
    is_fresh: bool,
    lock: Lock,
}

/// Why a journal cannot be opened. Its file is left as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JournalError {
    /// It cannot be read or written. If another run has it, the kind is [`io::ErrorKind::ResourceBusy`].
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The file is no journal, or is one of a later release.
    #[error("{0}")]
    Foreign(String),
    /// A line before its last is not as it was written.
    #[error("it is damaged: line {line} does not match its checksum")]
    Damaged {
        /// Counted from 1.
        line: usize,
    },
}

impl Journal {
    /// Opens the journal at `path`, or starts one. A torn last line is dropped. A file with any
    /// other damage is refused, and left as it is.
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
        let log = Log::open(output, life, |case, attempt| recalled.add(case, attempt))?;
        recalled.sort();
        Ok(Self { recalled, log: log.into(), served: 0.into(), is_fresh: false, lock })
    }

    /// Makes runs take nothing from it. They still add to it.
    #[must_use]
    pub fn fresh(self, is_fresh: bool) -> Self {
        Self { is_fresh, ..self }
    }

    /// Whether other runs are kept out, which they are not where the file system has no locks.
    pub fn is_locked(&self) -> bool {
        self.lock.is_held()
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

    /// Removes a temporary journal if it is empty, or its run `is_whole`. Says whether work stays in it.
    pub fn close(self, is_whole: bool) -> io::Result<bool> {
        let log = self.log.into_inner().unwrap_or_else(PoisonError::into_inner);
        match log.life {
            Life::Temporary if is_whole || log.is_empty() => log.remove().map(|()| false),
            _ => Ok(!log.is_empty()),
        }
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What is known of `problem`, which has the fingerprint `case`.
    pub(crate) fn recall(&self, case: u128, problem: &Problem) -> Option<Attempt> {
        let search = || matches!(problem, Problem::Garden(_)).then(|| self.log().search(case))?;
        let attempt =
            self.recalled.get(case).or_else(search).filter(|attempt| !self.is_fresh && attempt.fits(problem))?;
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
