//! Why a case or its answer could not be had.

use std::io;
use std::sync::Arc;

use gridwave_core::{Garden, Invalid, Question, ReadError};

/// Why a case or its answer could not be had.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The text is not a valid case.
    #[error(transparent)]
    Malformed(#[from] ReadError),
    /// It is binary, or in more than one encoding, or in UTF-16 without a byte-order mark, or in UTF-32.
    #[error("line {line} is binary, or text in an encoding that cannot be told; save the whole file as UTF-8")]
    NotText {
        /// The first that shows it, from 1.
        line: usize,
    },
    /// The file has more than so many bytes.
    #[error("the file is over the limit of {}", if *.0 >> 30 > 0 { format!("{} GiB", .0 >> 30) } else { format!("{} MB", .0 >> 20) })]
    TooLarge(u64),
    /// What should give its answer gives none. The text names the file, the line and the cause.
    #[error("{0}")]
    NoAnswer(String),
    /// It is a checkpoint or a part that cannot be read. The text names the line and the cause.
    #[error("{0}")]
    Checkpoint(String),
    /// It is a checkpoint or a part with this question, in short, where that is not what is asked.
    #[error("it holds the question {0}")]
    HoldsQuestion(String),
    /// No placement of this garden obeys what it was asked, for this cause.
    #[error("{}", .0.1)]
    Unanswerable(Box<(Garden, Invalid)>),
    /// Two different entries of an archive have this name.
    #[error("two different entries have this name, and only the later was read; keep one of them")]
    Repeated,
    /// The file cannot be read. For an archive that gridwave does not open, the kind is `Unsupported`.
    #[error("cannot be read: {0}")]
    Unreadable(Arc<io::Error>),
    /// The run was interrupted before the file's turn.
    #[error("not read")]
    Interrupted,
    /// The file only points to its content, which Git has not fetched.
    #[error("it is a Git LFS pointer, and not the file itself; run `git lfs pull`")]
    LfsPointer,
}

impl From<io::Error> for LoadError {
    fn from(error: io::Error) -> Self {
        Self::Unreadable(error.into())
    }
}

impl LoadError {
    pub(crate) fn holds(question: &Question) -> Self {
        Self::HoldsQuestion(format!("{question:#}"))
    }

    #[doc(hidden)]
    pub fn unsupported(why: impl Into<String>) -> Self {
        io::Error::new(io::ErrorKind::Unsupported, why.into()).into()
    }
}

/// A file or folder that may hold cases, and was not read.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{path}: {cause}")]
#[non_exhaustive]
pub struct Unread {
    /// Its path, as reached from the argument.
    pub path: String,
    /// Why not.
    #[source]
    pub cause: LoadError,
}

impl Unread {
    /// The `path` that was not read, for this `cause`.
    pub fn new(path: String, cause: LoadError) -> Self {
        Self { path, cause }
    }
}

/// Why a table of expected answers is of no use.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its case and its fields are")]
pub enum TableError {
    #[error("{name}: {cause}")]
    Unreadable { name: String, cause: LoadError },
    #[error("{name}: no line at its top names the columns `case` and `answer`; save it as CSV, with those")]
    NoHeader { name: String },
}
