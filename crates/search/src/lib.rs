//! The search for the garden placement that grows the most flowers, on any number of threads or
//! machines. This crate prints nothing.
//!
//! ```
//! use gridwave_core::Problem;
//! use gridwave_search::Search;
//!
//! let Problem::Garden(garden) = "2 3 1 1\n2 1 2\n1 2 1\n".parse()? else { unreachable!() };
//! let findings = Search::new(&garden).run();
//! assert_eq!((findings.flowers(), findings.optimal()), (2, Some(6)));
//! assert_eq!(findings.placement().red()[0].to_string(), "r1c3");
//! # Ok::<(), gridwave_core::ReadError>(())
//! ```

mod best;
mod bits;
mod ceiling;
mod effort;
mod file;
mod findings;
mod ledger;
mod order;
mod pace;
mod partial;
mod plain;
mod plan;
mod saved;
mod search;
mod shard;
mod shared;
mod survey;
mod task;
mod team;
mod worker;

pub use best::Goal;
pub use effort::Effort;
pub use file::SearchFile;
pub use findings::Findings;
pub use ledger::{Piece, Reply, Ticket};
pub use saved::{Saved, Unusable};
pub use search::Search;
pub use shard::Shard;
pub use shared::{Helper, SharedSearch};
