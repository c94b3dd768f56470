//! The local search, which finds good placements and proves nothing. `docs/how-the-search-works.md` explains it.
//! This crate opens no file and starts no thread.
//!
//! It serves gridwave's own crates, and promises nothing: any release may change it.

mod annealer;
mod chance;
mod episode;
mod fixed;
mod lattice;
mod map;
mod regrow;
mod team;
#[cfg(test)]
mod tests;

pub use annealer::Annealer;
pub use episode::Found;
pub use team::Team;
