//! What the driver and a worker say to each other: a greeting, then one sealed line per message.

/// A worker's first line is this, then [`PROTOCOL`]. Every release must keep it, to be refused clearly.
pub(crate) const GREETING: &str = "gridwave worker, protocol ";
/// It covers the jobs' messages too.
pub(crate) const PROTOCOL: &str = "5";
/// A worker's second line is this, then the number of its threads.
pub(crate) const THREADS: &str = "threads ";
/// What a busy worker says now and then, so that long work is not taken for a dead node.
pub(crate) const HEARTBEAT: &str = "working";

/// The variable that gives a worker its threads, where it shares its CPUs. With this start, it outlasts `--export=NONE`.
pub(crate) const SHARE_OF_CPUS: &str = "SLURM_GRIDWAVE_SHARE_OF_CPUS";
