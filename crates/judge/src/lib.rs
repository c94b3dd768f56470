//! Running other programs on gridwave's cases: judging them, hunting for an input that they fail,
//! shrinking it, and naming the mistake. This crate prints nothing.
//!
//! It serves the `gridwave` program, and has no API of its own.

mod judge;
mod mistakes;
mod process;
mod program;
mod stress;
mod trial;

/// Shared between gridwave's own crates. Not part of the API: it may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::judge::{Judge, Judged, Standing};
    pub use crate::process::SHORTCOMINGS;
    pub use crate::program::Program;
    pub use crate::stress::{Counterexample, Failure, Stress, StressReport};
    pub use crate::trial::{Limits, Trial};
}
