//! The command that starts one worker.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::Command;

/// How to start workers on Slurm.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cluster {
    /// How many run at once.
    pub workers: NonZeroUsize,
    /// The command that starts one, such as `gridwave worker`.
    pub program: Vec<OsString>,
    /// The folder, on the nodes, to copy the program to.
    pub broadcast_to: Option<PathBuf>,
    /// More arguments for `srun`, which win over gridwave's own.
    pub srun_args: Vec<OsString>,
}

impl Cluster {
    /// So many `workers`, each started as `program`.
    pub fn new(workers: NonZeroUsize, program: Vec<OsString>) -> Self {
        Self { workers, program, broadcast_to: None, srun_args: Vec::new() }
    }

    pub(crate) fn srun(&self) -> Command {
        let mut srun = Command::new("srun");
        srun.args(["--nodes=1", "--ntasks=1", "--job-name=gridwave", "--quiet", "--chdir=/"]);
        if std::env::var_os("SLURM_JOB_ID").is_some() {
            // Otherwise the first step takes the whole allocation, and the others wait for it.
            srun.arg("--exact");
            // Since Slurm 22.05, a step does not inherit this from its job.
            srun.args(std::env::var("SLURM_CPUS_PER_TASK").map(|cpus| format!("--cpus-per-task={cpus}")));
        }
        // With the final slash, Slurm gives each copy a name of its own.
        srun.args(self.broadcast_to.iter().map(|folder| format!("--bcast={}", folder.join("").display())));
        srun.args(&self.srun_args).args(&self.program);
        srun
    }
}
