//! How far a search has come.

use crate::best::Best;
use crate::task::Task;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Partial {
    /// The work that is not done. The last is taken first.
    pub(crate) left: Vec<Task>,
    pub(crate) best: Best,
    /// What a survey has shown that no placement of the garden exceeds.
    pub(crate) ceiling: Option<u32>,
}
