//! Branch and bound over the subsets, with the most promising site first.
//!
//! A [`node`] has chosen some sites and keeps others as candidates. It drops the candidates that its
//! [`bound`] rules out, chooses the one with the highest score, and searches that child. Then it does
//! without that site, which lowers the bound the most, and goes round again until the bound is too low.
//! Each node also narrows its [`palette`] of colourings, and a whole subset simulates only those that are left.
//!
//! A task may hold only some of a node's steps, as a shard's do. Those are in reading order, so such a
//! node takes its first candidate instead, until a child lies wholly inside.

mod blocks;
mod bound;
mod divide;
mod node;
mod palette;
#[cfg(test)]
mod tests;
mod walk;
mod weights;

use std::ops::Range;

use fearless_simd::prelude::*;

use super::claims::{Claims, Ground};
use crate::order::{Order, ways};
use crate::task::Task;
use bound::{Aim, Bound};
use node::Node;

#[derive(Clone, Debug, Default)]
struct Level<'t> {
    node: Node<'t>,
    bound: Bound,
}

#[derive(Debug)]
pub(super) struct Tree<'t> {
    claims: &'t Claims,
    ground: Ground<'t>,
    order: Order,
    /// By the number of sites chosen.
    path: Vec<Level<'t>>,
    subset: Vec<usize>,
}

/// Some of a node's steps, or else all of them.
type Steps = Option<Range<u128>>;

impl<'t> Tree<'t> {
    pub(super) fn new(claims: &'t Claims, ground: Ground<'t>, order: Order) -> Self {
        Self { claims, ground, order, path: vec![Level::default(); order.fluids + 1], subset: Vec::new() }
    }

    fn start<S: Simd>(&mut self, simd: S, task: &Task, floor: u32) -> (usize, Steps) {
        let chosen: Vec<usize> = task.chosen().collect();
        let depth = chosen.len();
        let Level { node, bound } = &mut self.path[depth];
        (node.chosen, node.wanted) = (chosen, self.order.fluids - depth);
        node.candidates = task.candidates(&self.order).collect();
        node.palette.fill(&self.order, depth);
        node.start(self.order.sites, self.claims, self.ground);
        if node.wanted > 0 {
            simd.vectorize(
                #[inline(always)]
                || {
                    bound.measure(simd, node, &self.order, floor);
                    bound.weights.weigh_borders(node);
                },
            );
        }
        (depth, self.part(task.steps.clone(), self.path[depth].node.candidates.len(), depth))
    }

    fn all_steps(&self, candidates: usize, depth: usize) -> Range<u128> {
        0..ways(candidates, self.order.fluids - depth) * self.order.colourings
    }

    fn part(&self, steps: Range<u128>, candidates: usize, depth: usize) -> Steps {
        (steps != self.all_steps(candidates, depth)).then_some(steps)
    }

    /// What is left of the node at `depth`.
    fn rest(&self, depth: usize, steps: Steps) -> Option<Task> {
        let Level { node, bound } = &self.path[depth];
        let steps = steps.unwrap_or_else(|| self.all_steps(bound.live.len(), depth));
        let candidates = bound.live.iter().map(|&lane| node.candidates[lane]);
        (!steps.is_empty()).then(|| Task::new(&self.order, &node.chosen, candidates, steps))
    }

    /// Takes the next candidate from the node at `depth`, with the share of `steps` that choose it, if any do.
    #[inline(always)]
    fn branch(&mut self, depth: usize, steps: &mut Steps) -> Option<(usize, Steps)> {
        let bound = &mut self.path[depth].bound;
        let Some(Range { start, end }) = *steps else { return Some((bound.live.remove(bound.favourite), None)) };
        let (lane, others) = (bound.live.remove(0), bound.live.len());
        let with_it = self.all_steps(others, depth + 1).end;
        *steps = self.part(start.saturating_sub(with_it)..end.saturating_sub(with_it), others, depth);
        (start < with_it).then(|| (lane, self.part(start..end.min(with_it), others, depth + 1)))
    }

    /// Builds the child that chooses `lane`, in a search for about `best` flowers, and says whether it may reach the aim.
    fn choose<S: Simd>(&mut self, simd: S, depth: usize, lane: usize, best: u32, aim: Aim) -> bool {
        simd.vectorize(
            #[inline(always)]
            || self.build_child(simd, depth, lane, best, aim),
        )
    }

    #[inline(always)]
    fn build_child<S: Simd>(&mut self, simd: S, depth: usize, lane: usize, best: u32, aim: Aim) -> bool {
        let [Level { node, bound }, child, ..] = &mut self.path[depth..] else {
            unreachable!("a leaf chooses nothing")
        };
        if !bound.bequeath(simd, (node, &self.order), lane, aim, &mut child.node) {
            return false;
        }
        if aim.floor >= self.ground.means.ceiling && aim.may_drop {
            // Only sites that can all tie with each other reach the ceiling.
            let square = self.ground.land.on_dark_square[node.candidates[lane]];
            child.node.candidates.retain(|&site| self.ground.land.on_dark_square[site] == square);
            if child.node.candidates.len() + 1 < node.wanted {
                return false;
            }
        }
        let opened_a_pocket = child.node.follow(node, node.candidates[lane], self.claims, self.ground);
        if child.node.wanted == 0 {
            return true;
        }
        child.bound.measure(simd, &mut child.node, &self.order, best);
        // A pocket brings claims that the parent never had.
        if !opened_a_pocket {
            if !child.bound.sift_as_child(simd, &child.node, (node, bound), aim) {
                return false;
            }
            child.node.follow_open(node, &child.bound.live);
        }
        child.bound.weights.weigh_borders(&mut child.node);
        true
    }
}
