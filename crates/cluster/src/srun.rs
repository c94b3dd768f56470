//! The command that starts one worker.

use std::ffi::OsString;
use std::io;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::Command;

use crate::wire::OWNS_ITS_JOB;

/// What would change a worker's input or output, or bind it to the CPUs of the step that the driver is in.
const UNWANTED_VARIABLES: [&str; 11] = [
    "SLURM_LABELIO",
    "SLURM_STDINMODE",
    "SLURM_STDOUTMODE",
    "SLURM_STDERRMODE",
    "SRUN_INPUT",
    "SRUN_OUTPUT",
    "SRUN_ERROR",
    "SLURM_CPU_BIND",
    "SLURM_CPU_BIND_LIST",
    "SLURM_CPU_BIND_TYPE",
    "SLURM_CPU_BIND_VERBOSE",
];
/// Higher numbers are Slurm's own, such as that of `salloc`'s shell, which holds no CPU.
const LAST_ORDINARY_STEP: u32 = 0xffff_fff0;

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

    /// Refuses arguments with which no worker could ever be heard.
    pub(crate) fn check(&self) -> io::Result<()> {
        match self.argument(&["--out", "-o", "--inp", "-i", "--lab", "-l", "--pty"]) {
            Some(argument) => Err(io::Error::other(format!(
                "leave out srun's `{}`: work and results pass through its standard input and output, unchanged",
                argument.display()
            ))),
            None => Ok(()),
        }
    }

    /// The first argument that starts like one of `options`. `srun` takes abbreviations.
    fn argument(&self, options: &[&str]) -> Option<&OsString> {
        self.srun_args
            .iter()
            .find(|argument| options.iter().any(|option| argument.as_encoded_bytes().starts_with(option.as_bytes())))
    }

    pub(crate) fn srun(&self) -> Command {
        let mut srun = Command::new("srun");
        srun.args(["--nodes=1", "--ntasks=1", "--job-name=gridwave", "--chdir=/"]);
        UNWANTED_VARIABLES.iter().for_each(|name| _ = srun.env_remove(name));
        if std::env::var_os("SLURM_JOB_ID").is_none() {
            srun.envs(self.argument(&["--exa"]).is_none().then_some((OWNS_ITS_JOB, "1")));
        } else {
            // Otherwise the first step takes the whole allocation, and the others wait for it.
            srun.args(self.argument(&["--who"]).is_none().then_some("--exact"));
            // Since Slurm 22.05, a step does not inherit this from its job.
            srun.args(std::env::var("SLURM_CPUS_PER_TASK").map(|cpus| format!("--cpus-per-task={cpus}")));
            // Workers would wait for the CPUs of the step that the driver is in.
            let step = std::env::var("SLURM_STEP_ID").ok().and_then(|step| step.parse::<u32>().ok());
            srun.args(
                step.filter(|&step| step <= LAST_ORDINARY_STEP && self.argument(&["--excl"]).is_none())
                    .map(|_| "--overlap"),
            );
        }
        // With the final slash, Slurm gives each copy a name of its own.
        srun.args(self.broadcast_to.iter().map(|folder| format!("--bcast={}", folder.join("").display())));
        srun.args(&self.srun_args).args(&self.program);
        srun
    }
}
