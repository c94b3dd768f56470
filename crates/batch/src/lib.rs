//! Finding the cases in files, folders and zips, solving them on every core, and checking their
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

mod batch;
mod find;
mod load;
mod output;
mod printable;
mod record;
mod schedule;
mod table;
mod validate;
mod write_answers;

pub use batch::Batch;
pub use find::Suite;
pub use record::{Record, Verdict};
pub use schedule::Progress;
pub use table::write_csv;

/// Shared between gridwave's own crates. Not part of the API: it may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::batch::{Solution, solve};
    pub use crate::find::Input;
    pub use crate::load::{Case, Fault, Source, decode};
    pub use crate::output::{Output, write_new};
    pub use crate::printable::{path_name, printable};
    pub use crate::record::{Origin, tally};
    pub use crate::schedule::{Meter, each_case, each_input};
    pub use crate::table::{COLUMNS, Table, listed};
    pub use crate::validate::departures;
    pub use crate::write_answers::write_answers;
}
