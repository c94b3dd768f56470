//! Building other programs, running them on gridwave's cases within limits and a sandbox, and grading them. This crate
//! prints nothing.
//!
//! It serves gridwave's own crates, and promises nothing: any release may change it.

mod grade;
mod judge;
mod language;
mod limits;
mod process;
mod submission;
mod trial;
mod workshop;

pub use grade::{Grade, is_sheet_of_grades, write_grades};
pub use judge::{Judge, Judged, Scorecard};
pub use limits::RunLimits;
pub use process::Quota;
pub use submission::{Class, Submission, file_name, free_name, last_parts};
pub use trial::{Trial, last_words};
pub use workshop::{Counts, Entrant, InputUse, LineCount, Program, Unfit, Workshop};
