//! Branch and bound over the subsets, with the most promising site first.
//!
//! A [`node`] has chosen some sites and keeps others as candidates. It drops the candidates that its
//! [`bound`] rules out, chooses its [`favourite`], and searches that child. Then it does without that site, and goes
//! round again until the bound is too low. While a symmetry may still rule out its subsets, it takes the site that decides
//! that. Each node also narrows its [`palette`] of colourings, and a whole subset simulates only those that are left.

mod blocks;
mod bound;
mod earlier;
mod favourite;
mod node;
mod palette;
mod split;
#[cfg(test)]
pub(super) mod tests;
mod walk;
mod weights;

use std::ops::ControlFlow;

use fearless_simd::prelude::*;

use super::claims::{ClaimsTable, Context};
use super::max_cut::MaxCut;
use crate::ceiling::Ceiling;
use crate::sizes::Sizes;
use crate::subset::colours_of;
use crate::symmetry::{Next, Orbits};
use crate::task::{Mark, Task};
use bound::Bound;
use favourite::Thefts;
use node::Node;

#[derive(Clone, Debug, Default)]
struct Level<'t> {
    node: Node<'t>,
    bound: Bound,
    thefts: Thefts,
    /// The fewest flowers that were found to matter below it.
    cutoff: u32,
    /// A bit for each symmetry that may give one of its subsets an earlier image.
    rivals: u8,
}

#[derive(Debug)]
pub(super) struct Tree<'t> {
    claims: &'t ClaimsTable,
    pub(super) context: Context<'t>,
    sizes: &'t Sizes,
    ceiling: Ceiling,
    /// By the number of sites chosen.
    path: Vec<Level<'t>>,
    /// Those that the task gives. Their sites are the first that are chosen.
    colours: Vec<(usize, Mark)>,
    cut: MaxCut,
    subset: Vec<usize>,
    /// The subsets that no bound has ruled out.
    let_through: usize,
}

impl<'t> Tree<'t> {
    pub(super) fn new(claims: &'t ClaimsTable, context: Context<'t>, sizes: &'t Sizes, ceiling: Ceiling) -> Self {
        let (mut level, (colours, cut, subset)) = (Level::default(), Default::default());
        level.node.palette.most = context.allowance.tuning.most_in_palette;
        let path = vec![level; sizes.fluids + 1];
        Self { claims, context, sizes, ceiling, path, colours, cut, subset, let_through: 0 }
    }

    /// Builds the node of `task`, in a search for about `cutoff` flowers, and returns its depth.
    fn start<S: Simd>(&mut self, simd: S, task: &Task, orbits: &Orbits, cutoff: u32) -> usize {
        self.colours = colours_of(task);
        let chosen: Vec<usize> = self.colours.iter().map(|&(site, _)| site).chain(task.sites(Mark::Chosen)).collect();
        let depth = chosen.len();
        let Level { node, bound, thefts, cutoff: known_cutoff, rivals } = &mut self.path[depth];
        thefts.forget();
        (*known_cutoff, *rivals) = (0, orbits.rivals());
        (node.chosen, node.wanted) = (chosen, self.sizes.fluids - depth);
        node.candidates = task.sites(Mark::Candidate).collect();
        node.palette.fill(self.sizes, depth, &self.colours);
        let positions =
            |mark| (0..).zip(&self.colours).filter(move |(_, colour)| colour.1 == mark).map(|(at, _)| 1 << at);
        let all_of = |mark, count| (positions(mark).count() == count).then(|| positions(mark).sum());
        node.needs = all_of(Mark::Green, self.sizes.green).or_else(|| all_of(Mark::Red, self.sizes.red()));
        node.start(self.claims, self.context);
        if node.wanted > 0 {
            simd.vectorize(
                #[inline(always)]
                || {
                    bound.measure(simd, node, (self.sizes, self.context), cutoff);
                    bound.weights.weigh_borders(node, self.context);
                },
            );
        }
        depth
    }

    /// What is left of the node at `depth`.
    fn rest(&self, depth: usize) -> Option<Task> {
        let Level { node, bound, .. } = &self.path[depth];
        let candidates = bound.live.iter().map(|&lane| (node.candidates[lane], Mark::Candidate));
        let chosen = node.chosen[self.colours.len()..].iter().map(|&site| (site, Mark::Chosen));
        Task::new(self.sizes, self.colours.iter().copied().chain(chosen).chain(candidates))
    }

    /// The place among the live candidates of the node at `depth` on which it depends whether its subsets lead their
    /// orbits, and whether no leader has that one. Breaks if none leads.
    fn next_to_decide(&mut self, depth: usize, orbits: &Orbits) -> ControlFlow<(), Option<(usize, bool)>> {
        let Level { node, bound, rivals, .. } = &mut self.path[depth];
        if *rivals == 0 {
            return ControlFlow::Continue(None);
        }
        node.bar_all_but(&bound.live);
        let place = |site: usize| bound.live.partition_point(|&lane| node.candidates[lane] < site);
        let next = orbits.next_to_decide(rivals, |site| node.mark(site))?;
        ControlFlow::Continue(next.map(|Next { site, is_barred }| (place(site), is_barred)))
    }

    /// The place among its live candidates of the one that the node at `depth` is to choose next.
    fn favourite<S: Simd>(&mut self, simd: S, depth: usize) -> usize {
        let Level { node, bound, thefts, .. } = &mut self.path[depth];
        simd.vectorize(
            #[inline(always)]
            || {
                if depth < self.context.allowance.tuning.theft_depths && self.context.is_tabled() {
                    thefts.count(node);
                }
                thefts.favourite(simd, node, bound)
            },
        )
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
        let [Level { node, bound, rivals, .. }, child, ..] = &mut self.path[depth..] else {
            unreachable!("a leaf chooses nothing")
        };
        if !bound.start_child(simd, (node, self.sizes), lane, cutoff, &mut child.node) {
            return false;
        }
        if cutoff >= self.ceiling.by_cycles {
            // Only sites that can all tie with each other reach that ceiling.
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
        child.bound.measure(simd, &mut child.node, (self.sizes, self.context), best);
        // A pocket brings claims that the parent never had.
        if !opened_a_pocket {
            if !child.bound.narrow_as_child(simd, &child.node, (node, bound), cutoff) {
                return false;
            }
            // Of the last two sites, few pairs have a chance. In a pocket, their colours need not differ.
            let is_end = child.node.wanted == 2 && !node.is_in_pocket && child.bound.weights.unit == bound.weights.unit;
            let may_count = is_end.then_some(
                #[inline(always)]
                |sites: [u16; 2], lanes| {
                    let half = bound.weights.borders_of(node.lane(sites[0]))[node.lane(sites[1])];
                    child.bound.may_end_with(simd, lanes, half, cutoff)
                },
            );
            child.node.follow_open(node, &child.bound.live, may_count, self.context);
        }
        child.bound.weights.weigh_borders(&mut child.node, self.context);
        child.thefts.forget();
        (child.cutoff, child.rivals) = (cutoff, *rivals);
        true
    }
}
