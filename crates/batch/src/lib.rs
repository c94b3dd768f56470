//! Finding the cases in files, folders and archives, solving them on every core, and checking their
//! answers. This crate prints nothing.
//!
//! ```
//! use gridwave_batch::{Batch, Suite, Verdict};
//!
//! let folder = tempfile::tempdir()?;
//! std::fs::write(folder.path().join("1.in"), "1 6\nLXXXXL\n")?;
//! std::fs::write(folder.path().join("1.ans"), "2\n")?;
//!
//! let records = Batch::default().run(&Suite::find([folder.path()]))?;
//! assert_eq!(records[0].verdict, Verdict::Accepted);
//! gridwave_batch::write_csv(std::io::stdout(), &records)?;
//! # Ok::<(), std::io::Error>(())
//! ```

mod answers;
mod attempt;
mod batch;
mod event;
mod expected;
mod fingerprint;
mod formats;
mod journal;
mod part;
mod record;
mod schedule;
mod slurm;
mod solver;
mod suite;
mod task;

pub use answers::AnswerWriter;
pub use batch::Batch;
pub use event::{Event, Progress};
pub use expected::ExpectedAnswers;
pub use formats::{Format, RecordWriter, write_csv};
pub use gridwave_cluster::Cluster;
pub use journal::Journal;
pub use part::Parts;
pub use record::{Record, Tally, Verdict};
pub use slurm::{SearchEvent, search_on, serve};
pub use solver::{Outcome, Solver};
pub use suite::Suite;
