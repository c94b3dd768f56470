//! Why a case or its answer could not be had.

use gridwave_core::ReadError;

/// Why a case or its answer could not be had.
#[derive(Clone, Debug, thiserror::Error)]
pub enum LoadError {
    /// The text is not a valid case.
    #[error(transparent)]
    Malformed(#[from] ReadError),
    /// The file's content is of no use.
    #[error("{0}")]
    Unusable(String),
    /// The file changes its encoding at this line.
    #[error(
        "line {0}: the file ends in text of another encoding, as PowerShell's `>>` writes; save all of it as UTF-8"
    )]
    Mixed(usize),
    /// The file cannot be read.
    #[error("cannot be read: {0}")]
    Unreadable(String),
    /// The run was interrupted before the file's turn.
    #[error("not read")]
    Interrupted,
}

impl From<std::io::Error> for LoadError {
    fn from(error: std::io::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}

impl LoadError {
    pub(crate) fn too_large(what: &str, most_bytes: u64) -> Self {
        Self::Unusable(format!("{what} is over the limit of {} GiB", most_bytes >> 30))
    }
}
