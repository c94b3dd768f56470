//! Running a job on Slurm: one `srun` for each worker, with work going in on its standard input and results coming back on
//! its standard output. `srun` can exit 0 when a node has died, so nothing counts but a whole, sealed reply.

mod driver;
mod error;
mod link;
mod patience;
mod srun;
#[cfg(all(test, unix))]
mod tests;
mod wire;
mod worker;

pub use driver::{News, drive};
pub use error::ClusterError;
pub use srun::Cluster;
pub use worker::{Post, cpus, worker_memory};
