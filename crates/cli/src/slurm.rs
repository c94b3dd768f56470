//! The flags that send work to Slurm, and that divide it for any other scheduler.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, anyhow};
use gridwave_batch::{Cluster, ClusterError};
use gridwave_search::Shard;

use crate::flags;

#[derive(Debug, clap::Args)]
pub(crate) struct SlurmFlags {
    /// Work on N Slurm workers, each started with srun
    #[arg(long, value_name = "N", value_parser = flags::jobs, display_order = 40)]
    slurm: Option<NonZeroUsize>,
    /// Copy gridwave to the nodes, into DIR [default: /tmp]
    #[arg(long, value_name = "DIR", num_args = 0..=1, require_equals = true, default_missing_value = "/tmp", requires = "slurm", display_order = 41)]
    bcast: Option<PathBuf>,
}

impl SlurmFlags {
    /// The cluster, if one is asked for.
    pub(crate) fn cluster(&self, srun_args: &[OsString]) -> Result<Option<Cluster>> {
        let Some(workers) = self.slurm else { return Ok(None) };
        let cluster = Cluster::new(workers, vec![std::env::current_exe()?.into(), "worker".into()]);
        Ok(Some(cluster.broadcast_to(self.bcast.clone()).srun_args(srun_args.into())))
    }
}

/// `error`, with the flag that mends it.
pub(crate) fn advised(error: ClusterError) -> anyhow::Error {
    if let ClusterError::Incompatible(_) = error { anyhow!("{error} with --bcast") } else { error.into() }
}

pub(crate) fn shard(text: &str) -> Result<Shard, String> {
    let shard = text.split_once('/').and_then(|(index, count)| Shard::new(index.parse().ok()?, count.parse().ok()?));
    shard.ok_or_else(|| format!("write I/N, such as 2/8, with I from 1 to N and N at most {}", Shard::MAX_COUNT))
}
