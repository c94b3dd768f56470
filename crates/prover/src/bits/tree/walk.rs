//! The search itself: depth first, until the tree or the time runs out.

use std::ops::ControlFlow;

use fearless_simd::prelude::*;

use super::node::Node;
use super::{Level, Tree};
use crate::best::{Best, Goal};
use crate::bits::scorer::Scorer;
use crate::pace::Pace;
use crate::task::Task;

impl Tree<'_> {
    /// Searches `task` until `pace` is over, and returns what is left of it, the smallest last.
    pub(in crate::bits) fn search<S: Simd, const W: usize>(
        &mut self,
        simd: S,
        task: &Task,
        scorer: &mut Scorer<W>,
        best: &mut Best,
        pace: &mut Pace,
    ) -> Vec<Task> {
        let depth = pace.after(|| self.start(simd, task, &scorer.orbits, best.cutoff()));
        let mut walk = Walk { simd, tree: self, scorer, best, pace, left: Vec::new() };
        let _ = walk.visit(depth);
        walk.tree.claims.improve(walk.tree.context);
        walk.left.reverse();
        walk.left
    }
}

struct Walk<'a, 't, 's, S, const W: usize> {
    simd: S,
    tree: &'a mut Tree<'t>,
    scorer: &'a mut Scorer<'s, W>,
    best: &'a mut Best,
    pace: &'a mut Pace,
    /// Filled from the deepest node up, once time is over.
    left: Vec<Task>,
}

/// Breaks when time is over.
type Flow = ControlFlow<()>;

impl<S: Simd, const W: usize> Walk<'_, '_, '_, S, W> {
    fn visit(&mut self, depth: usize) -> Flow {
        if depth == self.tree.sizes.fluids { self.visit_subset() } else { self.visit_children(depth) }
    }

    fn visit_children(&mut self, depth: usize) -> Flow {
        while let Some(cutoff) = self.narrow(depth) {
            let ControlFlow::Continue(next) = self.tree.next_to_decide(depth, &self.scorer.orbits) else { break };
            let place = match next {
                Some((place, true)) => {
                    self.tree.path[depth].bound.live.remove(place);
                    continue;
                }
                // Only an earlier placement is still of use.
                _ if self.best.goal == Goal::FirstPlacement && cutoff >= self.tree.ceiling.least => 0,
                Some((place, false)) => place,
                None => self.tree.favourite(self.simd, depth),
            };
            let Level { node, bound, .. } = &mut self.tree.path[depth];
            let lane = bound.live.remove(place);
            self.pace.spend(1000 + 10 * (node.offered.len() + node.open.len()));
            let is_built = self.tree.choose(self.simd, depth, lane, self.best.cutoff(), cutoff);
            self.scorer.work.nodes += u64::from(is_built);
            if is_built && self.visit(depth + 1).is_break() || self.pace.is_over() {
                self.left.extend(self.tree.rest(depth));
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }

    /// Scores the node at `depth` and drops the candidates that it can. Returns the flowers that matter
    /// there, if it can grow as many.
    fn narrow(&mut self, depth: usize) -> Option<u32> {
        let Level { node, bound, cutoff, .. } = &mut self.tree.path[depth];
        *cutoff = self.best.cutoff().max(*cutoff);
        if let Some(first) = self.best.firsts.first()
            && (self.best.goal, *cutoff) == (Goal::FirstPlacement, self.best.flowers)
        {
            let may_be_earlier = |image| node.may_be_earlier(&bound.live, image, self.tree.sizes, &first.green);
            *cutoff += u32::from(!self.scorer.orbits.all().any(may_be_earlier));
        }
        (*cutoff <= self.tree.ceiling.least && bound.narrow(self.simd, *cutoff)).then_some(())?;
        node.tidy(&bound.live);
        Some(*cutoff)
    }

    fn visit_subset(&mut self) -> Flow {
        let Tree { claims, context, path, sizes, colours, cut, subset, let_through, .. } = self.tree;
        let (Node { chosen, palette, held, .. }, tuning) = (&path[sizes.fluids].node, &context.allowance.tuning);
        subset.clone_from(chosen);
        if tuning.has_cut {
            let position = |site| path[sizes.fluids].node.position(site);
            let borders = held.iter().map(|word| (word.rivals.map(position), word.awake().count_ones()));
            let may_grow = self.simd.vectorize(
                #[inline(always)]
                || cut.start(chosen, colours.len(), borders, self.best.cutoff()),
            );
            self.pace.spend(20 * std::mem::take(&mut cut.work));
            if !may_grow {
                return ControlFlow::Continue(());
            }
            subset.clone_from(&cut.order);
        }
        // A cut has put the sites in another order.
        let palette = (palette.coloured == sizes.fluids && !tuning.has_cut).then_some(&*palette.greens);
        let spent = self.pace.spent();
        let flow = self.scorer.decide(subset, palette, tuning.has_cut.then_some(cut), self.best, self.pace);
        *let_through += 1;
        if let_through.is_multiple_of(tuning.noted_one_in) {
            claims.note_let_through(subset, self.pace.spent() - spent, *context);
        }
        flow.map_break(|left| self.left.extend(left.into_iter().rev()))
    }
}
