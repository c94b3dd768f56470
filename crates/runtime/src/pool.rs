//! Starting threads.

use std::io;
use std::num::NonZeroUsize;

/// `jobs`, or else one a core.
pub fn cores(jobs: Option<NonZeroUsize>) -> usize {
    jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
}

/// A pool of `threads` threads. Starting one costs more than solving a small case.
pub fn pool(threads: usize) -> io::Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    pool.map_err(|error| io::Error::other(format!("cannot start {threads} threads: {error}")))
}
