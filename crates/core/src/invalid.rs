//! The error of the constructors.

/// Why values do not make a lake, a garden or a placement.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(pub(crate) String);
