//! What a search has found, finished or not.

use gridwave_core::{Count, Garden, Placement};
use gridwave_prover::{Coloured, Goal, Sizes, ceiling};

use crate::effort::Effort;
use crate::history::Moment;
use crate::partial::Partial;

/// What a search has found. Until [`is_complete`](Self::is_complete), its flowers are only a lower bound.
#[derive(Clone, Debug)]
pub struct Findings<'g> {
    pub(crate) garden: &'g Garden,
    pub(crate) partial: Partial,
    pub(crate) effort: Effort,
}

impl<'g> Findings<'g> {
    /// The garden that was searched.
    pub fn garden(&self) -> &'g Garden {
        self.garden
    }

    /// Whether the maximum is proved: every placement is decided, or the best has reached the upper bound.
    pub fn is_complete(&self) -> bool {
        self.upper_bound() == self.flowers()
    }

    /// Whether its [placement](Self::placement) is known to be the first best one. The maximum may be proved before that.
    pub fn is_first(&self) -> bool {
        self.partial.is_all_decided() && self.partial.best.goal >= Goal::FirstPlacement
            || self.flowers() == 0 && self.is_complete()
    }

    /// How much of the count of the optima is done, if that was left until the maximum was proved, and is unfinished.
    pub fn share_counted(&self) -> Option<f64> {
        let uncounted = self.partial.uncounted.as_ref().filter(|_| self.is_finished())?;
        Some(self.partial.scope.share_without(&Sizes::of(self.garden), &uncounted.left))
    }

    /// The share of the placements that are known to grow fewer flowers than `target`.
    #[doc(hidden)]
    pub fn share_below(&self, target: u32) -> f64 {
        let probe = self.partial.probe.as_ref().filter(|probe| probe.aim < target);
        probe.map_or(self.share_decided(), |probe| {
            self.partial.scope.share_without(&Sizes::of(self.garden), &probe.left)
        })
    }

    /// Whether nothing is left of the placements that are [`assigned`](Self::assigned) to it.
    pub fn is_finished(&self) -> bool {
        self.partial.left.is_empty()
    }

    /// The most flowers found.
    pub fn flowers(&self) -> u32 {
        self.partial.best.flowers
    }

    /// No placement of the garden grows more flowers than this.
    ///
    /// A long search of a whole garden, on the `bits` engine, lowers it as it
    /// runs. Any other knows only what the garden's shape allows.
    pub fn upper_bound(&self) -> u32 {
        self.partial.upper_bound(|| ceiling(self.garden))
    }

    /// A placement that grows [`flowers`](Self::flowers). Once the whole search is finished, it is the first,
    /// unless the goal was only [`Goal::Flowers`].
    pub fn placement(&self) -> Placement {
        self.best_placements().next().expect("every garden has a placement")
    }

    /// The number of placements that reach the maximum, once it is proved, if the goal was to count them.
    pub fn optimal_count(&self) -> Option<Count> {
        let count = || if self.flowers() > 0 { self.partial.best.count.into() } else { self.assigned().clone() };
        (self.partial.is_all_decided() && self.partial.best.goal >= Goal::default()).then(count)
    }

    /// The same, if it fits. It always does where any flower grows.
    pub fn optimal(&self) -> Option<u128> {
        self.optimal_count()?.to_u128()
    }

    /// The first placements that reach the maximum, once it is proved: as many as [`Goal::Optima`] asked for.
    pub fn optima(&self) -> Option<Vec<Placement>> {
        self.optimal_count().filter(|_| self.partial.uncounted.is_none())?;
        Some(self.best_placements().take(self.partial.best.goal.kept()).collect())
    }

    fn best_placements(&self) -> impl Iterator<Item = Placement> {
        // If nothing has bloomed, the first placement has been tried, and is as good as any.
        let barren = (self.flowers() == 0).then(|| Coloured::all(&Sizes::of(self.garden))).into_iter().flatten();
        let recorded = self.partial.best.firsts.iter().map(|first| first.placement(self.garden));
        recorded.chain(barren.map(|sites| sites.placement(self.garden)))
    }

    /// The placements that were simulated or ruled out by a bound, in this run and those it resumed.
    pub fn decided(&self) -> &Count {
        &self.partial.decided
    }

    /// The placements that this search is to decide: those of its shard. Before a shard has started, that is all of them.
    pub fn assigned(&self) -> &Count {
        &self.partial.scope.placements
    }

    /// How much of those is decided, from 0 to 1.
    pub fn share_decided(&self) -> f64 {
        self.partial.share_decided()
    }

    /// How its bounds have closed in, over all its runs.
    #[doc(hidden)]
    pub fn trace(&self) -> Vec<Moment> {
        self.partial.record(self.garden).history.trace
    }

    /// The work that this run did.
    pub fn effort(&self) -> &Effort {
        &self.effort
    }
}
