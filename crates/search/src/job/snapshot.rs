//! Where a search stood at one moment.

use std::sync::Arc;

use gridwave_core::Garden;
use gridwave_prover::Plan;

use crate::effort::Effort;
use crate::findings::Findings;
use crate::partial::Partial;

/// Where a [`SearchJob`](crate::SearchJob) stood. Taking one is quick, and leaves all else to [`findings`](Self::findings).
pub struct Snapshot {
    pub(super) plan: Arc<Plan>,
    pub(super) partial: Partial,
    pub(super) effort: Effort,
}

impl Snapshot {
    /// What had been found in `garden`, which must be that of the search.
    pub fn findings(self, garden: &Garden) -> Findings<'_> {
        let Self { plan, mut partial, effort } = self;
        if !partial.is_all_decided() {
            // There must be a placement to show. Where none has grown a flower, that is the first.
            let is_needed = partial.best.flowers == 0;
            plan.offer_first(&mut partial.best, is_needed);
            partial.upper_bound.get_or_insert_with(|| plan.ceiling());
        }
        Findings { garden, partial, effort }
    }
}
