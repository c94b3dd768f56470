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

mod effort;
mod file;
mod findings;
mod history;
mod job;
mod keeper;
mod notice;
mod partial;
mod probe;
mod record;
mod saved;
mod scope;
mod search;
mod shard;
mod store;
mod summary;

pub use effort::Effort;
pub use file::SearchFile;
pub use findings::Findings;
pub use gridwave_prover::Goal;
pub use gridwave_runtime::{Cluster, ClusterError};
pub use history::Moment;
pub use job::{Brief, RemoteSearch, SearchJob, SearchPiece, Snapshot};
pub use keeper::Keeper;
pub use notice::{Notice, Place};
pub use saved::{PartFault, Saved, Unusable};
pub use search::{Search, SearchEvent};
pub use shard::Shard;
pub use store::Store;
pub use summary::Summary;
