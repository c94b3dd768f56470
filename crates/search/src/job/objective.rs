//! What a run is asked for.

use std::time::Duration;

use gridwave_prover::Goal;

use crate::partial::Partial;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Objective {
    pub(crate) goal: Goal,
    /// Whether it only runs the local search.
    pub(crate) is_heuristic: bool,
    /// Whether ties may be passed over, once counting them is costly. They are counted afterwards if the goal needs it.
    pub(crate) may_pass_ties: bool,
    /// The most time for that count.
    pub(crate) count_for: Option<Duration>,
    /// It only has to find out whether any placement grows this many flowers.
    pub(crate) target: Option<u32>,
}

impl Objective {
    pub(super) fn counts(&self) -> bool {
        self.goal >= Goal::default()
    }

    /// Whether the bounds that are `known` reach its target, or rule that out.
    pub(super) fn is_settled_by(&self, known: &Partial) -> bool {
        self.target
            .is_some_and(|target| known.best.flowers >= target || known.upper_bound.is_some_and(|most| most < target))
    }
}
