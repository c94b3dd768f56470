//! A case that has its row.

use crate::record::Record;

pub(crate) struct Done {
    pub(crate) record: Record,
    /// How much of its input it is, from 0 to 1.
    pub(crate) share: f64,
    /// Whether it is of this run's shard.
    pub(crate) is_own: bool,
    /// Whether a table made it `WA` before it was solved.
    pub(crate) is_disputed: bool,
}
