//! Why a job on a cluster ended early.

use std::ffi::OsString;
use std::io;

use super::patience::ATTEMPTS;
use super::wire::PROTOCOL;

/// Why work on a cluster ended early. `last_loss` says what became of the last worker, with Slurm's own words.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its case and its fields are")]
pub enum ClusterError {
    #[error("leave out srun's `{}`: work and results pass through its standard input and output, unchanged", .0.display())]
    Argument(OsString),
    #[error("Slurm is not available here: `srun` is not on the PATH")]
    NoSlurm,
    #[error("cannot start `srun`")]
    CannotStart(#[source] io::Error),
    #[error(
        "a node has an incompatible gridwave (protocol {0}, not {PROTOCOL}): install this one there, or have it copied"
    )]
    Incompatible(String),
    #[error("every worker failed {ATTEMPTS} times in a row; the last {last_loss}")]
    Refused { last_loss: String },
    #[error("every worker has failed for {seconds} s; the last {last_loss}")]
    Outage { seconds: u64, last_loss: String },
    /// The caller failed to take a result.
    #[error(transparent)]
    Caller(#[from] io::Error),
}
