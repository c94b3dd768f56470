//! What a run cannot check, and must still account for.

/// Something that is no case, and without whose row a run would pass for complete.
#[derive(Clone, Debug)]
pub struct Gap {
    /// What is lacking.
    pub kind: GapKind,
    /// A path, or a table's name and line.
    pub name: String,
    /// In words for the user.
    pub cause: String,
    /// The answer that a table gives for it.
    pub expected: Option<u64>,
}

impl Gap {
    /// One with no answer to show.
    pub fn new(kind: GapKind, name: String, cause: String) -> Self {
        Self { kind, name, cause, expected: None }
    }
}

/// What a [`Gap`] lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GapKind {
    /// It may hold cases or answers, and was not read.
    Unread,
    /// It is an expected answer, and its case is not there.
    Missing,
}
