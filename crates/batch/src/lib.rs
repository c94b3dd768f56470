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

mod account;
mod answers;
mod attempt;
mod batch;
mod done;
mod event;
mod expected;
mod formats;
mod intake;
mod job;
mod journal;
mod part;
mod record;
mod run;
mod solver;
mod suite;
mod unsolved;
mod worker;

pub use account::{Account, Bearing, Change, Tally};
pub use answers::AnswerWriter;
pub use batch::Batch;
pub use event::{Event, Progress, Standing};
pub use expected::ExpectedAnswers;
pub use formats::{Format, RecordWriter, search_json, summary_json, write_csv};
pub use gridwave_cases::{LoadError, TableError, Unread};
pub use gridwave_runtime::{Cluster, ClusterError};
pub use journal::{Contents, Damage, Journal, JournalError};
pub use part::Parts;
pub use record::{Record, Verdict};
pub use run::RunError;
pub use solver::{Outcome, Solver};
pub use suite::Suite;
pub use worker::serve;
