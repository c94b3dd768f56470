//! The work that one run did.

use std::time::{Duration, Instant};

use gridwave_prover::Work;

/// The work that one run did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Effort {
    /// Subsets that no bound ruled out, and moves of the local search.
    pub simulated: u64,
    /// The nodes of the search tree that were built.
    pub nodes: u64,
    /// From the start until the last piece of work was handed in.
    pub elapsed: Duration,
    /// For the benchmark: the time of each piece of the exact search, and the number of tasks that it left for
    /// others. On one thread, each piece takes the last task that was left.
    #[doc(hidden)]
    pub pieces: Vec<(Duration, usize)>,
    /// The time of all pieces.
    pub(crate) busy: Duration,
    pub(crate) finished: Option<Instant>,
}

impl Effort {
    pub(crate) fn add_piece(&mut self, took: Duration, work: Work) {
        self.simulated += work.simulated;
        self.nodes += work.nodes;
        self.busy += took;
        self.finished = Some(Instant::now());
    }

    pub(crate) fn after(&self, elapsed: Duration) -> Self {
        Self { elapsed, ..self.clone() }
    }
}
