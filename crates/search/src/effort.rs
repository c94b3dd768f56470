//! The work that one run did.

use std::time::Duration;

use gridwave_prover::Work;

/// The work that one run did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Effort {
    /// Subsets that no bound ruled out, and moves of the local search.
    pub simulated: u64,
    /// The nodes of the search tree that were built.
    pub nodes: u64,
    /// The time for which any thread or worker was working on it.
    pub elapsed: Duration,
}

impl Effort {
    pub(crate) fn add(&mut self, work: Work, time: Duration) {
        self.simulated += work.simulated;
        self.nodes += work.nodes;
        self.elapsed += time;
    }
}
