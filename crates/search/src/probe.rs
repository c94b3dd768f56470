//! Proving how far off an unfinished search can be.
//!
//! The same search ends far sooner if it only asks whether anything beats a high *aim*. So a long
//! search gives some of its time to such probes of the whole garden, each with a lower aim than the last.

use std::time::Duration;

use gridwave_prover::Task;
use serde::{Deserialize, Serialize};

/// A search that ends sooner pays for no probe.
const DELAY: Duration = Duration::from_millis(500);
/// Until the upper bound is within twice the best, probes take this share of the time so far, but at most the
/// second of what the whole search is likely to take.
const EAGER_SHARES: [f64; 2] = [0.6, 0.12];
/// They take this share in any case.
const STEADY_SHARE: f64 = 0.02;

/// Outside of the tasks that are `left`, nothing grows more than `aim` or the best.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Probe {
    pub(crate) aim: u32,
    pub(crate) left: Vec<Task>,
}

/// The aims come down to exactly twice the best, and then creep.
pub(crate) fn next_aim(flowers: u32, upper_bound: u32) -> u32 {
    let aims = std::iter::successors(Some(2 * flowers.max(1)), |aim| aim.checked_add(aim / 2));
    aims.take_while(|&aim| aim < upper_bound).last().unwrap_or(flowers + (upper_bound - flowers) * 3 / 4)
}

/// Whether it is time for a piece of a probe. Probes have `spent` so much beside the `main` search, which has `done` this
/// share of its work.
pub(crate) fn is_due([main, spent]: [Duration; 2], done: f64, flowers: u32, upper_bound: u32) -> bool {
    let [busy, whole] = [(main + spent).saturating_sub(DELAY), main].map(|time| time.as_secs_f64());
    let eager = if upper_bound > 2 * flowers.max(1) {
        (EAGER_SHARES[0] * busy).min(EAGER_SHARES[1] * whole / done)
    } else {
        0.0
    };
    upper_bound > flowers && spent.as_secs_f64() < eager.max(STEADY_SHARE * busy)
}
