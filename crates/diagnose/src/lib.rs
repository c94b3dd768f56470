//! Hunting for an input that a program fails, shrinking it, and naming the mistake. This crate prints nothing.
//!
//! It serves gridwave's own crates, and promises nothing: any release may change it.

mod catalogue;
mod drawn;
mod explain;
mod review;
mod samples;
mod stress;

pub use catalogue::{Board, Mistake, Model, Prediction};
pub use drawn::longest_spreading;
pub use explain::{Explanation, FaultyLine};
pub use review::{Review, review};
pub use samples::{Sample, Samples, work};
pub use stress::{Counterexample, Fault, Finding, Stress, StressReport, stress_json};
