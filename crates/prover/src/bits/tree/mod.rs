//! Branch and bound over the subsets, with the most promising site first.
//!
//! A [`node`] has chosen some sites and keeps others as candidates. It drops the candidates that its
//! [`bound`] rules out, chooses the one with the highest score, and searches that child. Then it does
//! without that site, which lowers the bound the most, and goes round again until the bound is too low.
//! Each node also narrows its [`palette`] of colourings, and a whole subset simulates only those that are left.

mod blocks;
mod bound;
mod node;
mod palette;
mod split;
#[cfg(test)]
pub(super) mod tests;
mod walk;
mod weights;

use fearless_simd::prelude::*;

use super::claims::{Claims, Context, Sites};
use super::max_cut::MaxCut;
use crate::sizes::Sizes;
use crate::subset::colours_of;
use crate::task::{Mark, Task};
use bound::Bound;
use node::Node;

#[derive(Clone, Debug, Default)]
struct Level<'t> {
    node: Node<'t>,
    bound: Bound,
}

#[derive(Debug)]
pub(super) struct Tree<'t> {
    claims: &'t Claims,
    context: Context<'t>,
    sizes: Sizes,
    /// No placement grows more.
    ceiling: u32,
    /// By the number of sites chosen.
    path: Vec<Level<'t>>,
    /// Those that the task gives. Their sites are the first that are chosen.
    colours: Vec<(usize, Mark)>,
    cut: MaxCut,
    subset: Vec<usize>,
}

impl<'t> Tree<'t> {
    pub(super) fn new(claims: &'t Claims, context: Context<'t>, sizes: Sizes, ceiling: u32) -> Self {
        let (mut level, (colours, cut, subset)) = (Level::default(), Default::default());
        level.node.palette.most = context.allowance.tuning.most_in_palette;
        let path = vec![level; sizes.fluids + 1];
        Self { claims, context, sizes, ceiling, path, colours, cut, subset }
    }

    /// Builds the node of `task`, in a search for about `cutoff` flowers, and returns its depth.
    fn start<S: Simd>(&mut self, simd: S, task: &Task, cutoff: u32) -> usize {
        self.colours = colours_of(task);
        let chosen: Vec<usize> = self.colours.iter().map(|&(site, _)| site).chain(task.sites(Mark::Chosen)).collect();
        let depth = chosen.len();
        let Level { node, bound } = &mut self.path[depth];
        (node.chosen, node.wanted) = (chosen, self.sizes.fluids - depth);
        node.candidates = task.sites(Mark::Candidate).collect();
        node.palette.fill(&self.sizes, depth, &self.colours);
        let all_of = |mark, count| Some(task.sites(mark).collect::<Vec<_>>()).filter(|sites| sites.len() == count);
        let whole_colour = all_of(Mark::Green, self.sizes.green).or_else(|| all_of(Mark::Red, self.sizes.red()));
        node.needs = whole_colour.map(Sites::of);
        node.start(self.sizes.sites, self.claims, self.context);
        if node.wanted > 0 {
            simd.vectorize(
                #[inline(always)]
                || {
                    bound.measure(simd, node, &self.sizes, cutoff);
                    bound.weights.weigh_borders(node);
                },
            );
        }
        depth
    }

    /// What is left of the node at `depth`.
    fn rest(&self, depth: usize) -> Option<Task> {
        let Level { node, bound } = &self.path[depth];
        let candidates = bound.live.iter().map(|&lane| (node.candidates[lane], Mark::Candidate));
        let chosen = node.chosen[self.colours.len()..].iter().map(|&site| (site, Mark::Chosen));
        Task::new(&self.sizes, self.colours.iter().copied().chain(chosen).chain(candidates))
    }

    /// Takes the lane of the next candidate from the node at `depth`.
    #[inline(always)]
    fn take_favourite(&mut self, depth: usize) -> usize {
        let bound = &mut self.path[depth].bound;
        bound.live.remove(bound.favourite)
    }

    /// Builds the child that chooses `lane`, in a search for about `best` flowers, and says whether it may reach the `cutoff`.
    fn choose<S: Simd>(&mut self, simd: S, depth: usize, lane: usize, best: u32, cutoff: u32) -> bool {
        simd.vectorize(
            #[inline(always)]
            || self.build_child(simd, depth, lane, best, cutoff),
        )
    }

    #[inline(always)]
    fn build_child<S: Simd>(&mut self, simd: S, depth: usize, lane: usize, best: u32, cutoff: u32) -> bool {
        let [Level { node, bound }, child, ..] = &mut self.path[depth..] else {
            unreachable!("a leaf chooses nothing")
        };
        if !bound.start_child(simd, (node, &self.sizes), lane, cutoff, &mut child.node) {
            return false;
        }
        if cutoff >= self.ceiling {
            // Only sites that can all tie with each other reach the ceiling.
            let square = self.context.land.on_dark_square[node.candidates[lane]];
            child.node.candidates.retain(|&site| self.context.land.on_dark_square[site] == square);
            if child.node.candidates.len() + 1 < node.wanted {
                return false;
            }
        }
        child.node.choose(node, node.candidates[lane]);
        if child.node.wanted == 0 && !self.context.allowance.tuning.has_cut {
            return true;
        }
        let opened_a_pocket = child.node.follow(node, self.claims, self.context);
        if child.node.wanted == 0 {
            return true;
        }
        child.bound.measure(simd, &mut child.node, &self.sizes, best);
        // A pocket brings claims that the parent never had.
        if !opened_a_pocket {
            if !child.bound.narrow_as_child(simd, &child.node, (node, bound), cutoff) {
                return false;
            }
            child.node.follow_open(node, &child.bound.live);
        }
        child.bound.weights.weigh_borders(&mut child.node);
        true
    }
}
