//! The engines of the garden search, and the tasks that they work on. `docs/how-the-search-works.md` explains them.
//! This crate opens no file and starts no thread: it makes its tables on the rayon pool that it is called in.
//!
//! It serves gridwave's own crates, and promises nothing: any release may change it.

mod annealers;
mod best;
mod bits;
mod ceiling;
mod combination;
mod pace;
mod parallel;
mod plain;
mod plan;
mod prover;
mod sizes;
mod split;
mod subset;
mod symmetry;
mod task;

pub use annealers::Anneal;
pub use best::{Best, Coloured, Goal};
pub use ceiling::ceiling;
pub use pace::Pace;
pub use plan::{Plan, likely_time};
pub use prover::Work;
pub use sizes::Sizes;
pub use split::Split;
pub use task::{Mark, Task};
