//! One garden as a job. Threads and cluster workers alike take a piece, work for a short slice of time, and give back what
//! they found with what is left of it.

mod annealing;
mod frontier;
mod objective;
mod piece;
mod race;
mod remote;
mod schedule;
mod search_job;
mod snapshot;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use annealing::Annealing;
pub(crate) use objective::Objective;
pub use piece::SearchPiece;
pub use remote::{Brief, RemoteSearch};
pub use search_job::SearchJob;
pub use snapshot::Snapshot;
