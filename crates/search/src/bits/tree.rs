//! Walking the subsets depth first, so that each adds one site to its parent's bitsets.

use std::ops::{ControlFlow, Range};

use fearless_simd::{prelude::*, u64x8};

use super::cut::CutBound;
use super::gains::{BranchBound, Gain, MOST_AHEAD};
use super::land::Land;
use super::pairs::{Chunk, PairTable, Standing};
use super::scorer::Scorer;
use super::territory::MOST_LOOKED_UP;
use crate::order::{Order, ways};
use crate::pace::Pace;
use crate::partial::Best;

/// The first few sites of some subsets.
#[derive(Clone, Debug)]
struct Node {
    counted: Vec<Chunk>,
    /// The number of counted cells.
    total: u32,
    /// The standing of each later site to those chosen, at `site * chunks`.
    standings: Vec<Standing>,
    /// The same as numbers, where the branch bound has a chance.
    gains: Vec<Gain>,
    /// For each site that can be chosen next, the steps that follow from choosing it.
    steps_under: Vec<u128>,
}

#[derive(Debug)]
pub(super) struct Tree<'t> {
    pairs: &'t PairTable,
    branches: &'t BranchBound,
    order: Order,
    /// The node at each depth, down to a whole subset.
    path: Vec<Node>,
    subset: Vec<usize>,
    cut: Option<CutBound>,
}

impl<'t> Tree<'t> {
    pub(super) fn bytes(land: &Land, order: &Order) -> usize {
        (order.fluids + 1).saturating_mul(order.sites).saturating_mul(Chunk::needed_for(land) * size_of::<Standing>())
    }

    pub(super) fn new(pairs: &'t PairTable, branches: &'t BranchBound, order: Order) -> Self {
        let Order { sites, fluids, colourings, .. } = order;
        let steps_under = |depth, site| {
            if site < depth || depth == fluids { 0 } else { ways(sites - site - 1, fluids - depth - 1) * colourings }
        };
        let node = |depth: usize| Node {
            counted: vec![Chunk::default(); pairs.chunks],
            total: 0,
            standings: vec![Standing::default(); if depth < fluids { sites * pairs.chunks } else { 0 }],
            gains: vec![Gain::default(); sites],
            steps_under: (0..sites).map(|site| steps_under(depth, site)).collect(),
        };
        Self {
            pairs,
            branches,
            order,
            path: (0..=fluids).map(node).collect(),
            subset: vec![0; fluids],
            cut: CutBound::new(pairs, &order),
        }
    }

    /// Searches `steps` until `pace` is over, and returns the first step not done.
    #[inline(always)]
    pub(super) fn search<S: Simd, const W: usize>(
        &mut self,
        simd: S,
        steps: Range<u128>,
        scorer: &mut Scorer<W>,
        best: &mut Best,
        pace: &mut Pace,
    ) -> u128 {
        let end = steps.end;
        let mut walk = Walk { simd, tree: self, steps, scorer, best, pace };
        walk.descend(0, 0, 0).break_value().map_or(end, |reached| reached.min(end))
    }
}

struct Walk<'a, 't, 's, S, const W: usize> {
    simd: S,
    tree: &'a mut Tree<'t>,
    steps: Range<u128>,
    scorer: &'a mut Scorer<'s, W>,
    best: &'a mut Best,
    pace: &'a mut Pace,
}

/// Breaks with the first step not done.
type Flow = ControlFlow<u128>;

impl<S: Simd, const W: usize> Walk<'_, '_, '_, S, W> {
    /// Visits the children of the node at `depth`, which start at `first_site` and at `step`.
    fn descend(&mut self, depth: usize, first_site: usize, mut step: u128) -> Flow {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let ahead = self.tree.order.fluids - depth - 1;
                let has_gains = ahead <= MOST_AHEAD && self.measure_gains(depth, first_site, ahead);
                for site in first_site..self.tree.order.sites - ahead {
                    let end = step + self.tree.path[depth].steps_under[site];
                    if end > self.steps.start {
                        let needed = self.best.floor().saturating_sub(self.choose(depth, site));
                        if ahead == 1 {
                            self.visit_leaves(depth, site, has_gains.then_some(needed), step)?;
                        } else if !has_gains
                            || self.tree.branches.of_rest(&self.tree.path[depth].gains, site, ahead) >= needed
                        {
                            self.join(depth, site, site + 1..self.tree.order.sites);
                            self.descend(depth + 1, site + 1, step)?;
                        }
                        self.pace.spend((self.tree.order.sites - site) * self.tree.pairs.chunks);
                        if end >= self.steps.end || self.pace.is_over() {
                            return ControlFlow::Break(end);
                        }
                    }
                    step = end;
                }
                ControlFlow::Continue(())
            },
        )
    }

    /// Measures the gains at `depth`, if the node is so far behind the best that they may end it.
    #[inline(always)]
    fn measure_gains(&mut self, depth: usize, first_site: usize, ahead: usize) -> bool {
        let (node, chunks) = (&mut self.tree.path[depth], self.tree.pairs.chunks);
        let is_far_behind = node.total * (ahead as u32 + 2) < self.best.floor() * 2;
        if is_far_behind {
            for (gain, standings) in node.gains.iter_mut().zip(node.standings.chunks_exact(chunks)).skip(first_site) {
                *gain = Gain::of(self.simd, standings);
            }
        }
        is_far_behind
    }

    /// Makes `site` the choice at `depth`, and returns the counted cells with it.
    #[inline(always)]
    fn choose(&mut self, depth: usize, site: usize) -> u32 {
        let [node, child, ..] = &mut self.tree.path[depth..] else { unreachable!("only a whole subset has no child") };
        let mut total = u64x8::splat(self.simd, 0);
        let standings = &node.standings[site * self.tree.pairs.chunks..];
        for ((after, before), standing) in child.counted.iter_mut().zip(&node.counted).zip(standings) {
            let cells = standing.load(self.simd).counted(before.load(self.simd));
            total += cells.count_ones();
            *after = Chunk::of(cells);
        }
        (self.tree.subset[depth], child.total) = (site, total.reduce_sum() as u32);
        child.total
    }

    /// Works out how `newcomers` stand to the sites chosen, up to `site` at `depth`.
    #[inline(always)]
    fn join(&mut self, depth: usize, site: usize, newcomers: Range<usize>) {
        let [node, child, ..] = &mut self.tree.path[depth..] else { unreachable!("only a whole subset has no child") };
        let chunks = self.tree.pairs.chunks;
        let own = newcomers.start * chunks..newcomers.end * chunks;
        let to_site = &self.tree.pairs.after(site)[own.start - (site + 1) * chunks..];
        for ((joined, before), to_site) in
            child.standings[own.clone()].iter_mut().zip(&node.standings[own]).zip(to_site)
        {
            *joined = Standing::of(before.load(self.simd).and(to_site.load(self.simd)));
        }
    }

    /// Visits the subsets that end with `site`, at `depth`, and one more. With gains, that must add `needed` cells.
    #[inline(always)]
    fn visit_leaves(&mut self, depth: usize, site: usize, needed: Option<u32>, first_step: u128) -> Flow {
        for last in site + 1..self.tree.order.sites {
            if needed
                .is_some_and(|needed| self.tree.branches.of_last(&self.tree.path[depth].gains, site, last) < needed)
            {
                continue;
            }
            if self.count_leaf(depth, site, last) >= self.best.floor() {
                let step = first_step + (last - site - 1) as u128 * self.tree.order.colourings;
                if step + self.tree.order.colourings > self.steps.start && step < self.steps.end {
                    self.join(depth, site, last..last + 1);
                    self.choose(depth + 1, last);
                    self.visit_subset(step)?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// What `join` and `choose` would count, without storing anything. Most of a search is spent here.
    #[inline(always)]
    fn count_leaf(&self, depth: usize, site: usize, last: usize) -> u32 {
        let (simd, Tree { pairs, path, .. }) = (self.simd, &*self.tree);
        let to_earlier = &path[depth].standings[last * pairs.chunks..];
        let to_site = &pairs.after(site)[(last - site - 1) * pairs.chunks..];
        let mut total = u64x8::splat(simd, 0);
        for ((before, to_earlier), to_site) in path[depth + 1].counted.iter().zip(to_earlier).zip(to_site) {
            total += to_earlier.load(simd).and(to_site.load(simd)).counted(before.load(simd)).count_ones();
        }
        total.reduce_sum() as u32
    }

    /// Decides the subset at the end of the path, which has enough counted cells and starts at `step`.
    #[inline(always)]
    fn visit_subset(&mut self, step: u128) -> Flow {
        let Tree { pairs, path, subset, cut, .. } = self.tree;
        let mut hopeful = None;
        if let Some(cut) = cut {
            let (leaf, mut standings) = (&path[subset.len()], [&[][..]; MOST_LOOKED_UP]);
            for ((standing, node), site) in standings.iter_mut().zip(&*path).zip(&*subset) {
                *standing = &node.standings[site * pairs.chunks..];
            }
            cut.share_out(self.simd, &standings[..subset.len()], &leaf.counted);
            self.pace.spend(subset.len().pow(2) * pairs.chunks);
            match cut.hopeful(self.simd, pairs, subset, leaf.total - self.best.floor()) {
                [] => return ControlFlow::Continue(()),
                some => hopeful = Some(some),
            }
        }
        self.scorer
            .decide(subset, step, &self.steps, hopeful, self.best, self.pace)
            .map_or(ControlFlow::Continue(()), ControlFlow::Break)
    }
}
