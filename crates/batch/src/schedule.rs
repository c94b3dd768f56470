//! Spreading a suite over threads.
//!
//! Each thread takes the next input until none is left, and is then idle in the pool, where a large
//! garden's search finds it. So tiny cases never wait on a lock, a huge one gets every core in the
//! end, and no case's clock runs while its thread works on another.

use std::io;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use gridwave_core::{Reader, Stop};
use rayon::prelude::*;

use crate::Suite;
use crate::find::Input;
use crate::load::Case;

const WATCH_EVERY: Duration = Duration::from_millis(100);
const PARTS_PER_INPUT: f64 = 1e9;

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Input files done, counting the share that is done of those in flight.
    pub done: f64,
    /// Input files in all.
    pub total: usize,
}

/// Where one piece of work reports its progress. It counts as done when dropped.
#[derive(Debug)]
pub struct Meter<'a> {
    parts_done: &'a AtomicU64,
    parts: u64,
    reported: u64,
}

impl Meter<'_> {
    /// Notes that `share` of the work, from 0 to 1, is done.
    pub fn set(&mut self, share: f64) {
        let reported = ((self.parts as f64 * share) as u64).max(self.reported);
        self.parts_done.fetch_add(reported - self.reported, Relaxed);
        self.reported = reported;
    }

    /// Hands all the work to `count` equal meters.
    fn split(mut self, count: usize) -> impl Fn() -> Self {
        let (parts_done, parts) = (self.parts_done, std::mem::take(&mut self.parts) / count.max(1) as u64);
        move || Meter { parts_done, parts, reported: 0 }
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        self.set(1.0);
    }
}

/// What `work` makes of each input, in the suite's order. Only this thread calls `watch`.
pub fn each_input<T: Send>(
    suite: &Suite,
    jobs: Option<NonZeroUsize>,
    work: impl Fn(&Input, Meter) -> T + Sync,
    mut watch: impl FnMut(Progress),
) -> io::Result<Vec<T>> {
    let inputs = suite.inputs();
    let jobs = jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build();
    let pool = pool.map_err(|error| io::Error::other(format!("cannot start {jobs} threads: {error}")))?;
    let (next, parts_done) = (&AtomicUsize::new(0), &AtomicU64::new(0));
    let take_inputs = || -> Vec<(usize, T)> {
        let taken = std::iter::from_fn(|| inputs.get(next.fetch_add(1, Relaxed)));
        taken
            .map(|input| (input.index, work(input, Meter { parts_done, parts: PARTS_PER_INPUT as u64, reported: 0 })))
            .collect()
    };

    let mut results = Vec::with_capacity(inputs.len());
    pool.in_place_scope(|scope| {
        let (hand_in, handed_in) = mpsc::channel();
        scope.spawn_broadcast(move |_, _| _ = hand_in.send(take_inputs()));
        let mut threads_left = jobs.min(pool.current_num_threads());
        while threads_left > 0 {
            match handed_in.recv_timeout(WATCH_EVERY) {
                Ok(some) => {
                    results.extend(some);
                    threads_left -= 1;
                }
                Err(RecvTimeoutError::Timeout) => {
                    watch(Progress { done: parts_done.load(Relaxed) as f64 / PARTS_PER_INPUT, total: inputs.len() })
                }
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
    });
    results.sort_by_key(|&(index, _)| index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

/// What `work` makes of each case, in the suite's order. Once `stop` is cancelled, no more files are read.
pub fn each_case<T: Send>(
    suite: &Suite,
    jobs: Option<NonZeroUsize>,
    reader: &Reader,
    stop: &Stop,
    work: impl Fn(Case, Meter) -> T + Sync,
    watch: impl FnMut(Progress),
) -> io::Result<Vec<T>> {
    let work_on_input = |input: &Input, meter: Meter| -> Vec<T> {
        let cases = if stop.is_cancelled() { vec![Case::unread(input)] } else { input.load(reader) };
        let meter = meter.split(cases.len());
        cases.into_par_iter().with_max_len(1).map(|case| work(case, meter())).collect()
    };
    Ok(each_input(suite, jobs, work_on_input, watch)?.into_iter().flatten().collect())
}
