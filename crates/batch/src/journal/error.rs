//! What can be wrong with a journal.

use std::io;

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
}

/// The lines of a journal that are not as they were written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Damage {
    /// The number of the first, from 1.
    pub first_line: usize,
    /// There were at least so many. Lines whose ends are lost count as one.
    pub lines: usize,
    /// Their length together.
    pub bytes: usize,
}
