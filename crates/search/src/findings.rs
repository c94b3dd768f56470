//! What a search has found, finished or not.

use gridwave_core::{Garden, Placement};

use crate::best::{Coloured, Goal};
use crate::effort::Effort;
use crate::order::Order;
use crate::partial::Partial;
use crate::shard::Shard;
use crate::{ceiling, task};

/// What a search has found. Until [`is_complete`](Self::is_complete), its flowers are only a lower bound.
#[derive(Clone, Debug)]
pub struct Findings<'g> {
    pub(crate) garden: &'g Garden,
    pub(crate) shard: Shard,
    pub(crate) partial: Partial,
    pub(crate) effort: Effort,
}

impl<'g> Findings<'g> {
    /// The garden that was searched.
    pub fn garden(&self) -> &'g Garden {
        self.garden
    }

    /// Whether every placement of the garden is decided, so that the maximum is proved.
    pub fn is_complete(&self) -> bool {
        self.partial.left.is_empty() && self.assigned() == self.garden.placements()
    }

    /// The most flowers found.
    pub fn flowers(&self) -> u32 {
        self.partial.best.flowers
    }

    /// No placement of the garden grows more flowers than this.
    ///
    /// A long search of a whole garden with four fluids or more, on the `bits` engine, lowers it as it
    /// runs. Any other knows only what the garden's shape allows.
    pub fn upper_bound(&self) -> u32 {
        if self.is_complete() {
            return self.flowers();
        }
        self.partial.ceiling.unwrap_or_else(|| ceiling::of_shape(self.garden)).max(self.flowers())
    }

    /// A placement that grows [`flowers`](Self::flowers). Once the search is complete, it is the first,
    /// unless the goal was only [`Goal::Flowers`].
    pub fn placement(&self) -> Placement {
        self.best_placements().next().expect("every garden has a placement")
    }

    /// The number of placements that reach the maximum, once it is proved, if the goal was to count them.
    pub fn optimal(&self) -> Option<u128> {
        let count = if self.flowers() > 0 { self.partial.best.count } else { self.garden.placements() };
        (self.is_complete() && self.partial.best.goal >= Goal::default()).then_some(count)
    }

    /// The first placements that reach the maximum, once it is proved: as many as [`Goal::Optima`] asked for.
    pub fn optima(&self) -> Option<Vec<Placement>> {
        self.optimal().map(|_| self.best_placements().take(self.partial.best.goal.kept()).collect())
    }

    fn best_placements(&self) -> impl Iterator<Item = Placement> {
        // If nothing has bloomed, the first placement has been tried, and is as good as any.
        let barren = (self.flowers() == 0).then(|| Coloured::all(Order::of(self.garden))).into_iter().flatten();
        let recorded = self.partial.best.firsts.iter().map(|first| first.placement(self.garden));
        recorded.chain(barren.map(|sites| sites.placement(self.garden)))
    }

    /// The placements that were simulated or ruled out by a bound, in this run and those it resumed.
    pub fn decided(&self) -> u128 {
        self.assigned() - task::count(&self.partial.left) * Order::of(self.garden).placements_per_step()
    }

    /// The placements that this search is to decide: those of its shard.
    pub fn assigned(&self) -> u128 {
        let order = Order::of(self.garden);
        self.shard.len(&order) * order.placements_per_step()
    }

    /// The work that this run did.
    pub fn effort(&self) -> &Effort {
        &self.effort
    }
}
