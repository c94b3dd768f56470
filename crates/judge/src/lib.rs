//! Running other programs on gridwave's cases: judging them, hunting for an input that they fail,
//! shrinking it, and naming the mistake. This crate prints nothing.
//!
//! It serves gridwave's own crates, and promises nothing: any release may change it.

mod audit;
mod catalogue;
mod explain;
mod export;
mod grade;
mod judge;
mod language;
mod limits;
mod process;
mod review;
mod samples;
mod stress;
mod submission;
mod test_set;
mod trial;
mod workshop;

pub use audit::{Audit, Catch, Findings, Row, Section};
pub use catalogue::Mistake;
pub use explain::{Explanation, Line};
pub use export::{Export, Layout};
pub use grade::{Grade, write_grades};
pub use judge::{Judge, Judged, Standing};
pub use limits::RunLimits;
pub use stress::{Counterexample, Fault, Finding, Stress, StressReport, stress_json};
pub use submission::{Class, Submission};
pub use test_set::{TestSet, Written};
pub use trial::Trial;
pub use workshop::{Entrant, Unfit, Workshop};
