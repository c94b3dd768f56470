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
mod backlog;
mod batch;
mod event;
mod expected;
mod formats;
mod intake;
mod journal;
mod local;
mod part;
mod record;
mod schedule;
mod slurm;
mod solver;
mod spool;
mod suite;
mod task;

pub use batch::{Batch, RunError};
pub use event::{Event, Progress, Standing};
pub use expected::ExpectedAnswers;
pub use formats::write_csv;
pub use gridwave_cases::{LoadError, TableError, Unread};
pub use gridwave_runtime::{Cluster, ClusterError};
pub use journal::{Damage, Journal, JournalError};
pub use record::{Record, Verdict};
pub use solver::{Outcome, Solver};
pub use suite::Suite;

/// What gridwave's other crates need. It promises nothing: any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::account::{Account, Bearing, Change, Tally};
    pub use crate::answers::AnswerWriter;
    pub use crate::formats::{Format, RecordWriter, search_json, summary_json};
    pub use crate::journal::Contents;
    pub use crate::part::Parts;
    pub use crate::slurm::serve;
}
