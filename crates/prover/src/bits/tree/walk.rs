//! The search itself: depth first, until the tree or the time runs out.

use std::ops::ControlFlow;

use fearless_simd::prelude::*;

use super::{Level, Tree};
use crate::best::{Best, Goal};
use crate::bits::scorer::Scorer;
use crate::bits::territory::MOST_LOOKED_UP;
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
        let depth = pace.after(|| self.start(simd, task, best.cutoff()));
        let mut walk = Walk { simd, tree: self, scorer, best, pace, left: Vec::new() };
        let _ = walk.visit(depth);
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
            if self.best.goal == Goal::FirstPlacement && cutoff >= self.tree.ceiling {
                // Only an earlier placement is still of use.
                self.tree.path[depth].bound.favourite = 0;
            }
            let (lane, node) = (self.tree.take_favourite(depth), &self.tree.path[depth].node);
            self.pace.spend(1000 + 30 * (node.offered.len() + node.open.len()));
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
        let cutoff = self.cutoff(depth);
        (cutoff <= self.tree.ceiling).then_some(())?;
        let Level { node, bound } = &mut self.tree.path[depth];
        bound.narrow(self.simd, cutoff).then_some(())?;
        node.tidy(&bound.live);
        Some(cutoff)
    }

    /// Where only the first best placement is wanted, a node whose placements all come later must beat it.
    fn cutoff(&self, depth: usize) -> u32 {
        let Some(first) = self.best.firsts.first().filter(|_| self.best.goal == Goal::FirstPlacement) else {
            return self.best.cutoff();
        };
        let (Level { node, bound }, sizes) = (&self.tree.path[depth], &self.tree.sizes);
        let bits = |colour: u16| (0..node.palette.coloured).filter(move |position| colour >> position & 1 == 1);
        let may_be_earlier = |greens: u16| {
            let mut sites = [u16::MAX; MOST_LOOKED_UP];
            let undecided = node.chosen[node.palette.coloured..].iter().copied();
            let undecided = undecided.chain(bound.live.iter().take(node.wanted).map(|&lane| node.candidates[lane]));
            let (green, open) = (
                bits(greens).count(),
                sites
                    .iter_mut()
                    .zip(bits(greens).map(|position| node.chosen[position]).chain(undecided))
                    .map(|(slot, site)| *slot = site as u16)
                    .count(),
            );
            sites[green..open].sort_unstable();
            sites[..sizes.green].sort_unstable();
            sites[..sizes.green].iter().map(|&site| usize::from(site)).le(first.green.iter().copied())
        };
        let is_possible = node
            .palette
            .greens
            .iter()
            .any(|&greens| may_be_earlier(greens) || sizes.is_mirrored() && may_be_earlier(!greens));
        self.best.cutoff() + u32::from(!is_possible)
    }

    fn visit_subset(&mut self) -> Flow {
        let Tree { claims, context, path, sizes, colours, cut, subset, .. } = self.tree;
        let (leaf, cutoff) = (&path[sizes.fluids].node, self.best.cutoff());
        let is_listed = leaf.palette.coloured == sizes.fluids;
        subset.clone_from(&leaf.chosen);
        let has_cut = context.allowance.tuning.has_cut;
        if has_cut {
            let borders =
                leaf.held.iter().map(|word| (word.rivals.map(|site| leaf.position(site)), word.awake().count_ones()));
            let may_grow = self.simd.vectorize(
                #[inline(always)]
                || cut.start(&leaf.chosen, colours.len(), borders, cutoff),
            );
            self.pace.spend(20 * std::mem::take(&mut cut.work));
            if !may_grow {
                return ControlFlow::Continue(());
            }
            subset.clone_from(&cut.order);
        }
        claims.note_let_through(subset, context.allowance);
        if is_listed && self.scorer.decide_few(&leaf.chosen, &leaf.palette.greens, self.best, self.pace) {
            return ControlFlow::Continue(());
        }
        let flow = self.scorer.decide(subset, colours, has_cut.then_some(cut), self.best, self.pace);
        flow.map_break(|left| self.left.extend(left.into_iter().rev()))
    }
}
