//! The command that starts one worker.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::process::Command;

use super::error::ClusterError;
use super::wire::SHARE_OF_CPUS;

type Environment = BTreeMap<String, String>;

/// An option of `srun`: its name, the length of the shortest start of it that `srun` takes, and its letter.
type SrunOption = (&'static str, usize, Option<char>);

const CPUS_PER_TASK: SrunOption = ("cpus-per-task", 10, Some('c'));
const EXACT: SrunOption = ("exact", 3, None);
const EXCLUSIVE: SrunOption = ("exclusive", 6, None);
const OVERLAP: SrunOption = ("overlap", 5, None);
const WHOLE: SrunOption = ("whole", 2, None);
const NODE_OPTIONS: [SrunOption; 3] =
    [("nodelist", 5, Some('w')), ("exclude", 6, Some('x')), ("relative", 3, Some('r'))];
const STREAM_OPTIONS: [SrunOption; 4] =
    [("output", 3, Some('o')), ("input", 3, Some('i')), ("label", 3, Some('l')), ("pty", 2, None)];

/// The starts of the variables that would change a worker's input or output, or bind it to the driver's CPUs.
const UNWANTED_VARIABLES: [&str; 6] =
    ["SLURM_LABELIO", "SLURM_STD", "SRUN_INPUT", "SRUN_OUTPUT", "SRUN_ERROR", "SLURM_CPU_BIND"];
/// The starts of the variables that ask for resources. In a job they hold what the job asked for, which each of its steps
/// would ask for again.
const REQUEST_VARIABLES: [&str; 10] = [
    "SLURM_CPUS_PER_",
    "SLURM_DISTRIBUTION",
    "SLURM_EXACT",
    "SLURM_GPU",
    "SLURM_MEM_PER_",
    "SLURM_NPROCS",
    "SLURM_NTASKS",
    "SLURM_OVERCOMMIT",
    "SLURM_TRES_",
    "SRUN_CPUS_PER_",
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

    /// Copies the program to this folder on the nodes. A relative path starts from the current folder.
    pub fn broadcast_to(self, folder: impl Into<Option<PathBuf>>) -> Self {
        // Slurm ignores a relative path.
        Self { broadcast_to: folder.into().map(|folder| std::path::absolute(&folder).unwrap_or(folder)), ..self }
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
        let refused =
            self.srun_args.iter().find(|argument| STREAM_OPTIONS.iter().any(|&option| gives(argument, option)));
        refused.map_or(Ok(()), |argument| Err(ClusterError::Argument(argument.clone())))
    }

    fn has(&self, option: SrunOption) -> bool {
        self.srun_args.iter().any(|argument| gives(argument, option))
    }

    /// The CPUs that the user asks for each worker, and the arguments that do not narrow a step to some CPUs.
    fn split_off_cpus(&self) -> (Option<usize>, Vec<&OsString>) {
        let number =
            |argument: &OsString| argument.to_str()?.trim_start_matches(|c: char| !c.is_numeric()).parse().ok();
        let (mut cpus, mut others, mut arguments) = (None, Vec::new(), self.srun_args.iter());
        while let Some(argument) = arguments.next() {
            if gives(argument, CPUS_PER_TASK) {
                cpus = number(argument).or_else(|| number(arguments.next()?));
            } else if !gives(argument, EXACT) {
                others.push(argument);
            }
        }
        (cpus, others)
    }

    /// The command for the worker with this number, from 0. One that replaces a lost worker takes its number.
    pub(crate) fn srun(&self, worker: usize) -> Command {
        let text = |text: OsString| text.to_string_lossy().into_owned();
        self.srun_in(&std::env::vars_os().map(|(name, value)| (text(name), text(value))).collect(), worker)
    }

    fn srun_in(&self, environment: &Environment, worker: usize) -> Command {
        let mut srun = Command::new("srun");
        srun.args(["--nodes=1", "--job-name=gridwave", "--chdir=/"]);
        starting_with(&UNWANTED_VARIABLES, environment).for_each(|name| _ = srun.env_remove(name));
        // With the final slash, Slurm gives each copy a name of its own.
        srun.args(self.broadcast_to.iter().map(|folder| format!("--bcast={}", folder.join("").display())));
        if environment.contains_key("SLURM_JOB_ID") {
            self.ask_for_step(&mut srun, environment, worker);
        } else {
            // With `--exclusive`, `--ntasks` would bind the worker to one CPU of its node. But without `--ntasks`, Slurm
            // fills the node with tasks whose size it is told.
            let has_size = self.has(CPUS_PER_TASK) || starting_with(&REQUEST_VARIABLES, environment).next().is_some();
            srun.args((has_size || !self.has(EXCLUSIVE)).then_some("--ntasks=1")).args(&self.srun_args);
        }
        srun.args(&self.program);
        srun
    }

    /// Adds the options for a worker inside the driver's own job.
    ///
    /// Slurm gives a step whole cores, and none that the driver's step holds, so steps that ask for even shares may wait for
    /// ever. Steps that overlap never wait, but Slurm piles them on the first cores of the first node. So each worker
    /// overlaps the others on all the job's CPUs of a node that is chosen here, and runs its share of threads.
    fn ask_for_step(&self, srun: &mut Command, environment: &Environment, worker: usize) {
        starting_with(&REQUEST_VARIABLES, environment).for_each(|name| _ = srun.env_remove(name));
        // A worker reserves no memory and no GPU. Unlike options, variables never clash with the user's arguments.
        srun.envs([("SLURM_MEM_PER_NODE", "0"), ("SLURM_GRES", "none")]).arg("--ntasks=1");

        let nodes = environment.get("SLURM_JOB_CPUS_PER_NODE").and_then(|list| cpus_of_nodes(list)).unwrap_or_default();
        let step = environment.get("SLURM_STEP_ID").and_then(|step| step.parse::<u32>().ok());
        let must_overlap = self.has(OVERLAP) || step.is_some_and(|step| step <= LAST_ORDINARY_STEP);
        let names_nodes = NODE_OPTIONS.into_iter().any(|option| self.has(option));
        let chooses = names_nodes || self.has(CPUS_PER_TASK) || self.has(EXACT);
        let is_left_to_slurm = self.has(EXCLUSIVE) || (chooses && !must_overlap);

        if is_left_to_slurm || nodes.is_empty() {
            // Slurm 22.05 gives only one CPU to a step that asks for more than the job's smallest node has.
            let least = deal(&nodes, self.size()).iter().map(|share| share.threads).chain(nodes).min();
            srun.args((!self.has(WHOLE)).then_some("--exact"));
            srun.args(least.map(|cpus| format!("--cpus-per-task={cpus}"))).args(&self.srun_args);
        } else {
            // Among nodes that the user names, all the workers may land on the smallest.
            let nodes = if names_nodes { nodes.into_iter().min().into_iter().collect() } else { nodes };
            let Share { node, threads } = deal(&nodes, self.size())[worker];
            let (cpus, arguments) = self.split_off_cpus();
            srun.env(SHARE_OF_CPUS, cpus.unwrap_or(threads).to_string()).args(["--overlap", "--cpu-bind=none"]);
            srun.args((!names_nodes).then(|| format!("--relative={node}"))).args(arguments);
        }
    }
}

/// Whether `argument` gives `option`, by its name or by its letter, even among other letters.
fn gives(argument: &OsStr, (name, shortest, letter): SrunOption) -> bool {
    let argument = argument.to_string_lossy();
    match argument.strip_prefix("--").map(|long| long.split('=').next().unwrap_or(long)) {
        Some(given) => given.len() >= shortest && name.starts_with(given),
        None => argument.strip_prefix('-').zip(letter).is_some_and(|(letters, letter)| {
            letters.chars().find(|&other| other == letter || !LETTERS_WITHOUT_VALUE.contains(other)) == Some(letter)
        }),
    }
}

fn starting_with<'a>(starts: &'a [&str], environment: &'a Environment) -> impl Iterator<Item = &'a String> {
    environment.keys().filter(|name| starts.iter().any(|start| name.starts_with(start)))
}

/// The CPUs on each node, from a `list` such as `72(x2),36`.
fn cpus_of_nodes(list: &str) -> Option<Vec<usize>> {
    let group = |group: &str| {
        let (cpus, count) = group.trim_end_matches(')').split_once("(x").unwrap_or((group, "1"));
        Some(vec![cpus.parse().ok()?; count.parse().ok()?])
    };
    Some(list.split(',').map(group).collect::<Option<Vec<_>>>()?.concat())
}

/// A worker's part of a job.
#[derive(Clone, Copy)]
struct Share {
    node: usize,
    threads: usize,
}

/// Gives each of the `workers` in turn the node where it gets the most CPUs, and divides the CPUs of each node.
fn deal(nodes: &[usize], workers: usize) -> Vec<Share> {
    let mut counts = vec![0; nodes.len()];
    for _ in 0..workers {
        let roomiest =
            counts.iter_mut().zip(nodes).min_by_key(|(count, cpus)| (Reverse(*cpus / (**count + 1)), **count));
        roomiest.into_iter().for_each(|(count, _)| *count += 1);
    }
    let divide = |(node, count)| {
        (0..count).map(move |rank| Share { node, threads: usize::max((nodes[node] + rank) / count, 1) })
    };
    counts.into_iter().enumerate().flat_map(divide).collect()
}

#[cfg(test)]
mod tests;
