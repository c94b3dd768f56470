//! The stored rows of one shard of a batch, and joining those. `docs/stored-formats.md` gives the format.

mod format;
mod merge;
mod writer;

pub(crate) use format::Ending;
pub use merge::Parts;
pub(crate) use writer::PartWriter;
