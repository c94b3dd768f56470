//! Running other programs on gridwave's cases: judging them, hunting for an input that they fail,
//! shrinking it, and naming the mistake. This crate prints nothing.
//!
//! It serves gridwave's own crates, and promises nothing: any release may change it.

mod judge;
mod mistakes;
mod process;
mod program;
mod rerun;
mod stress;
mod test_set;
mod trial;

pub use judge::{Judge, Judged, Standing};
pub use process::SHORTCOMINGS;
pub use program::Program;
pub use stress::{Counterexample, Failure, Stress, StressReport};
pub use test_set::{TestSet, Written};
pub use trial::{RunLimits, Trial};
