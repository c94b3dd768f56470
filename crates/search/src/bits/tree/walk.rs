//! The search itself: depth first, until the tree or the time runs out.

use std::ops::ControlFlow;

use fearless_simd::prelude::*;

use super::{Aim, Level, Steps, Tree};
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
        let (depth, steps) = pace.after(|| self.start(simd, task, best.floor()));
        let mut walk = Walk { simd, tree: self, scorer, best, pace, left: Vec::new() };
        let _ = walk.visit(depth, steps);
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
    fn visit(&mut self, depth: usize, steps: Steps) -> Flow {
        if depth == self.tree.order.fluids { self.visit_subset(steps) } else { self.visit_children(depth, steps) }
    }

    fn visit_children(&mut self, depth: usize, mut steps: Steps) -> Flow {
        while let Some(floor) = self.narrow(depth, &steps) {
            let Some((lane, own_steps)) = self.tree.branch(depth, &mut steps) else { continue };
            self.pace
                .spend(1000 + 30 * (self.tree.path[depth].node.offered.len() + self.tree.path[depth].node.open.len()));
            let aim = Aim { floor, may_drop: own_steps.is_none() };
            let is_built = self.tree.choose(self.simd, depth, lane, self.best.floor(), aim);
            if is_built && self.visit(depth + 1, own_steps).is_break() || self.pace.is_over() {
                self.left.extend(self.tree.rest(depth, steps));
                return ControlFlow::Break(());
            }
        }
        ControlFlow::Continue(())
    }

    /// Scores the node at `depth` and drops the candidates that it can. Returns the flowers that matter
    /// there, if it can grow as many.
    fn narrow(&mut self, depth: usize, steps: &Steps) -> Option<u32> {
        let floor = self.floor(depth);
        (floor <= self.tree.ground.means.ceiling && steps.as_ref().is_none_or(|steps| !steps.is_empty()))
            .then_some(())?;
        let Level { node, bound } = &mut self.tree.path[depth];
        bound.narrow(self.simd, Aim { floor, may_drop: steps.is_none() }).then_some(())?;
        node.tidy(&bound.live);
        Some(floor)
    }

    fn floor(&mut self, depth: usize) -> u32 {
        if self.best.goal != Goal::FirstPlacement {
            return self.best.floor();
        }
        let (Level { node, bound }, sites) = (&self.tree.path[depth], &mut self.tree.subset);
        sites.clone_from(&node.chosen);
        sites.extend(bound.live.iter().take(node.wanted).map(|&lane| node.candidates[lane]));
        sites.sort_unstable();
        self.best.floor_among(sites)
    }

    fn visit_subset(&mut self, steps: Steps) -> Flow {
        let Tree { claims, ground, path, subset, order } = self.tree;
        let leaf = &path[order.fluids].node;
        claims.blame(&leaf.chosen, ground.means);
        let is_listed = steps.is_none() && leaf.palette.coloured == order.fluids;
        if is_listed && self.scorer.decide_few(&leaf.chosen, &leaf.palette.greens, self.best, self.pace) {
            return ControlFlow::Continue(());
        }
        subset.clone_from(&leaf.chosen);
        subset.sort_unstable();
        let mut ranks = steps.unwrap_or(0..order.colourings);
        self.scorer.decide(subset, &mut ranks, self.best, self.pace);
        if ranks.is_empty() {
            return ControlFlow::Continue(());
        }
        self.left.push(Task::new(order, subset, [], ranks));
        ControlFlow::Break(())
    }
}
