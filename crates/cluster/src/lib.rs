//! Any job on Slurm: one `srun` per worker, with work going in on its standard input and results
//! coming back on its standard output. `srun` can exit 0 when a node has died, so nothing counts
//! but a whole, sealed reply. This crate knows no garden and no case, and prints nothing.
//!
//! It serves gridwave's own crates, and promises nothing but [`Cluster`] and [`ClusterError`], which others re-export.

mod driver;
mod error;
mod job;
mod link;
mod patience;
mod srun;
mod wire;
mod worker;

pub use driver::drive;
pub use error::ClusterError;
pub use job::{Job, Loan, News};
pub use srun::Cluster;
pub use wire::Briefing;
pub use worker::{Post, cpus};
