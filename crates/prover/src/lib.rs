//! The engines of the garden search, and the tasks that they work on. `docs/how-the-search-works.md` explains them.
//! This crate opens no file and starts no thread.
//!
//! It serves gridwave's own crates, and promises nothing: any release may change it.

mod best;
mod bits;
mod ceiling;
mod climbers;
mod combination;
mod pace;
mod plain;
mod plan;
mod sizes;
mod split;
mod subset;
mod task;
mod worker;

pub use best::{Best, Coloured, Goal};
pub use ceiling::ceiling;
pub use climbers::{Climb, Climbers};
pub use pace::Pace;
pub use plan::Plan;
pub use sizes::Sizes;
pub use split::Split;
pub use task::{Mark, Task};
pub use worker::{Work, Worker};
