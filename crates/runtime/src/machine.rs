//! What this machine gives a process: cores and memory.

use std::io;
use std::num::NonZeroUsize;
use std::sync::LazyLock;

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// `jobs`, or else one a core, but no more than fit in a quarter of what `ulimit` allows.
pub fn cores(jobs: Option<NonZeroUsize>) -> usize {
    let wanted = jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let fitting =
        ulimits().map(|(limit, for_a_thread)| usize::try_from(limit / 4 / for_a_thread).unwrap_or(usize::MAX));
    fitting.fold(wanted, usize::min).max(1)
}

/// A pool of `threads` threads. Starting one costs more than solving a small case.
pub fn pool(threads: usize) -> io::Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| io::Error::other(format!("cannot start {threads} threads: {error}")))
}

/// The bytes that tables and threads may take together: half of the least limit that holds for this process. The other
/// half is for grids, saved work and other programs.
pub fn memory_budget() -> usize {
    static BUDGET: LazyLock<usize> = LazyLock::new(|| {
        let least = memory_limits().filter(|&limit| limit > 0).min();
        least.and_then(|limit| (limit / 2).try_into().ok()).unwrap_or(usize::MAX / 2)
    });
    *BUDGET
}

/// Those of the machine, of the cgroup and of `ulimit`.
fn memory_limits() -> impl Iterator<Item = u64> {
    let of_system = System::new().into_iter().flat_map(|mut system| {
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        let of_cgroup = sysinfo::get_current_pid().ok().and_then(|own| {
            let little = ProcessRefreshKind::nothing().without_tasks();
            system.refresh_processes_specifics(ProcessesToUpdate::Some(&[own]), false, little);
            Some(system.process(own)?.cgroup_limits()?.total_memory)
        });
        [Some(system.total_memory()), of_cgroup]
    });
    of_system.flatten().chain(ulimits().map(|(limit, _)| limit))
}

/// Each limit on memory that `ulimit` has set, with how much of it a thread takes before it does any work.
fn ulimits() -> impl Iterator<Item = (u64, u64)> {
    // A thread has a stack of 2 MB, and glibc reserves 64 MB of addresses for its heap.
    #[cfg(unix)]
    let limits = {
        use rustix::process::{Resource, getrlimit};
        [(Resource::As, 66 << 20), (Resource::Data, 3 << 20)].map(|(kind, each)| Some((getrlimit(kind).current?, each)))
    };
    #[cfg(not(unix))]
    let limits = [None];
    limits.into_iter().flatten()
}
