//! The search for the garden placement that grows the most flowers, on any number of threads or
//! machines. This crate prints nothing.
//!
//! ```
//! use gridwave_core::Garden;
//! use gridwave_search::Search;
//!
//! let garden: Garden = "2 3 1 1\n2 1 2\n1 2 1\n".parse()?;
//! let findings = Search::new(&garden).run();
//! assert_eq!((findings.flowers(), findings.optimal()), (2, Some(6)));
//! assert_eq!(findings.placement().red()[0].to_string(), "r1c3");
//! # Ok::<(), gridwave_core::ReadError>(())
//! ```

mod climbing;
mod effort;
mod file;
mod findings;
mod history;
mod keeper;
mod ledger;
mod notice;
mod partial;
mod record;
mod saved;
mod scope;
mod search;
mod shard;
mod shared;
mod slurm;
mod store;
mod summary;
mod survey;
mod team;

pub use effort::Effort;
pub use findings::Findings;
pub use gridwave_prover::Goal;
pub use gridwave_runtime::{Cluster, ClusterError};
pub use notice::{Notice, Place};
pub use saved::{PartFault, Saved, Unusable};
pub use search::Search;
pub use shard::Shard;
pub use slurm::SearchEvent;
pub use store::Store;

/// What gridwave's other crates need. It promises nothing: any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::file::SearchFile;
    pub use crate::history::Moment;
    pub use crate::keeper::Keeper;
    pub use crate::ledger::{Piece, Ticket};
    pub use crate::shared::{Helper, SharedSearch};
    pub use crate::slurm::{Answer, Brief, Request, briefing};
    pub use crate::summary::Summary;
}
