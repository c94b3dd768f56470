//! The command that starts one worker.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::Command;

use super::error::ClusterError;
use super::wire::OWNS_ITS_JOB;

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
/// In `-ul`, more options follow such a letter. After any other, the rest is its value.
const LETTERS_WITHOUT_VALUE: &str = "EHlOQsuvXZ";
/// Higher numbers are Slurm's own, such as that of `salloc`'s shell, which holds no CPU.
const LAST_ORDINARY_STEP: u32 = 0xffff_fff0;

/// How to start workers on Slurm.
#[derive(Clone, Debug)]
#[must_use]
pub struct Cluster {
    pub(crate) workers: NonZeroUsize,
    program: Vec<OsString>,
    broadcast_to: Option<PathBuf>,
    srun_args: Vec<OsString>,
}

impl Cluster {
    /// So many `workers`, each started with the command `program`, such as `gridwave worker`.
    pub fn new(workers: NonZeroUsize, program: Vec<OsString>) -> Self {
        Self { workers, program, broadcast_to: None, srun_args: Vec::new() }
    }

    /// Copies the program to this folder on the nodes.
    pub fn broadcast_to(self, folder: impl Into<Option<PathBuf>>) -> Self {
        Self { broadcast_to: folder.into(), ..self }
    }

    /// Gives `srun` more arguments, which win over gridwave's own.
    pub fn srun_args(self, srun_args: Vec<OsString>) -> Self {
        Self { srun_args, ..self }
    }

    /// How many workers run at once.
    pub fn size(&self) -> usize {
        self.workers.get()
    }

    /// Refuses arguments with which no worker could ever be heard.
    pub(crate) fn check(&self) -> Result<(), ClusterError> {
        let options = [("output", 3, 'o'), ("input", 3, 'i'), ("label", 3, 'l'), ("pty", 2, '-')];
        let refused = options.into_iter().find_map(|(name, shortest, letter)| self.argument(name, shortest, letter));
        refused.map_or(Ok(()), |argument| Err(ClusterError::Argument(argument.clone())))
    }

    /// The first argument that gives the option `--name`, which `srun` also takes by its `shortest` start or longer, or
    /// as `letter`, even among other letters.
    fn argument(&self, name: &str, shortest: usize, letter: char) -> Option<&OsString> {
        self.srun_args.iter().find(|argument| {
            let argument = argument.to_string_lossy();
            match argument.strip_prefix("--").map(|long| long.split('=').next().unwrap_or(long)) {
                Some(given) => given.len() >= shortest && name.starts_with(given),
                None => argument.strip_prefix('-').is_some_and(|letters| {
                    letters.chars().find(|&other| other == letter || !LETTERS_WITHOUT_VALUE.contains(other))
                        == Some(letter)
                }),
            }
        })
    }

    pub(crate) fn srun(&self) -> Command {
        let mut srun = Command::new("srun");
        srun.args(["--nodes=1", "--ntasks=1", "--job-name=gridwave", "--chdir=/"]);
        UNWANTED_VARIABLES.iter().for_each(|name| _ = srun.env_remove(name));
        if std::env::var_os("SLURM_JOB_ID").is_none() {
            srun.envs(self.argument("exact", 3, '-').is_none().then_some((OWNS_ITS_JOB, "1")));
        } else {
            // Otherwise the first step takes the whole allocation, and the others wait for it.
            let is_exact = self.argument("whole", 2, '-').is_none();
            srun.args(is_exact.then_some("--exact"));
            // Since Slurm 22.05, a step does not inherit the first from its job.
            let share =
                || share_of_cpus(&std::env::var("SLURM_JOB_CPUS_PER_NODE").ok().filter(|_| is_exact)?, self.size());
            let cpus = std::env::var("SLURM_CPUS_PER_TASK").ok().or_else(|| share().map(|cpus| cpus.to_string()));
            srun.args(cpus.map(|cpus| format!("--cpus-per-task={cpus}")));
            // Workers would wait for the CPUs of the step that the driver is in.
            let step = std::env::var("SLURM_STEP_ID").ok().and_then(|step| step.parse::<u32>().ok());
            srun.args(
                step.filter(|&step| step <= LAST_ORDINARY_STEP && self.argument("exclusive", 6, '-').is_none())
                    .map(|_| "--overlap"),
            );
        }
        // With the final slash, Slurm gives each copy a name of its own.
        srun.args(self.broadcast_to.iter().map(|folder| format!("--bcast={}", folder.join("").display())));
        srun.args(&self.srun_args).args(&self.program);
        srun
    }
}

/// The most CPUs that each of so many `workers` can have on these `nodes`, which are listed as in `72(x2),36`.
fn share_of_cpus(nodes: &str, workers: usize) -> Option<usize> {
    let group = |group: &str| {
        let (cpus, count) = group.trim_end_matches(')').split_once("(x").unwrap_or((group, "1"));
        cpus.parse().ok().zip(count.parse().ok())
    };
    let nodes: Vec<(usize, usize)> = nodes.split(',').map(group).collect::<Option<_>>()?;
    (1..=nodes.iter().max()?.0)
        .rfind(|share| nodes.iter().map(|(cpus, count)| cpus / share * count).sum::<usize>() >= workers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_are_found_as_srun_reads_them() {
        let cluster = |argument: &str| Cluster::new(NonZeroUsize::MIN, Vec::new()).srun_args(vec![argument.into()]);
        assert_eq!(
            ["-l", "-ul", "-vvofile", "--lab", "--out=x", "--pty"].map(|one| cluster(one).check().is_err()),
            [true; 6]
        );
        assert_eq!(
            ["-plong", "-uJlabel", "--licenses=x", "--overlap", "long", "-"].map(|one| cluster(one).check().is_ok()),
            [true; 6]
        );
        let is_exclusive = |one| cluster(one).argument("exclusive", 6, '-').is_some();
        assert_eq!(
            ["--exclusive", "--exclus", "--exclusive=user", "--exclude=n2"].map(is_exclusive),
            [true, true, true, false]
        );
    }

    #[test]
    fn workers_share_all_the_cpus_of_an_allocation() {
        let shares = [("4(x2)", 2), ("4(x2)", 3), ("72(x2),36", 5), ("1", 2), ("many", 1)]
            .map(|(nodes, workers)| share_of_cpus(nodes, workers));
        assert_eq!(shares, [Some(4), Some(2), Some(36), None, None]);
    }
}
