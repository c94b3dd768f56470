//! The same search on Slurm: one `srun` per worker, with work going in on its standard input and
//! results coming back on its standard output. `srun` can exit 0 when a node has died, so nothing
//! counts but a whole, sealed reply.

mod driver;
mod link;
mod wire;
mod worker;

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::Command;

use crate::Findings;
pub use worker::serve;

/// How to start the workers.
#[derive(Clone, Debug)]
pub struct Cluster {
    /// How many run at once.
    pub workers: NonZeroUsize,
    /// The command that calls [`serve`].
    pub program: Vec<OsString>,
    /// The folder, on the nodes, to copy the program to.
    pub broadcast_to: Option<PathBuf>,
    /// More arguments for `srun`, which win over gridwave's own.
    pub srun_args: Vec<OsString>,
}

/// What a watcher hears of.
#[derive(Debug)]
pub enum ClusterEvent<'a, 'g> {
    /// The findings so far, and how many workers have started.
    Progress(&'a Findings<'g>, usize),
    /// A worker failed for this reason. Its work will be done again.
    Lost(&'a str),
}

impl Cluster {
    fn srun(&self) -> Command {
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
