//! Walking the subsets depth first, so that each adds one site to its parent's bitsets.

use std::ops::{ControlFlow, Range};

use fearless_simd::{prelude::*, u64x8};

use super::cut::CutBound;
use super::land::Land;
use super::pairs::{Chunk, PairTable, Standing};
use super::scorer::Scorer;
use crate::order::{Order, ways};
use crate::pace::Pace;
use crate::partial::Best;

/// The first few sites of some subsets.
#[derive(Clone, Debug)]
struct Node {
    counted: Vec<Chunk>,
    /// The standing of each later site to those chosen, at `site * chunks`.
    standings: Vec<Standing>,
    /// For each site that can be chosen next, the steps that follow from choosing it.
    steps_under: Vec<u128>,
}

#[derive(Debug)]
pub(super) struct Tree<'t> {
    pairs: &'t PairTable,
    order: Order,
    path: Vec<Node>,
    subset: Vec<usize>,
    cut: Option<CutBound>,
}

impl<'t> Tree<'t> {
    pub(super) fn bytes(land: &Land, order: &Order) -> usize {
        (order.fluids + 1).saturating_mul(order.sites).saturating_mul(Chunk::needed_for(land) * size_of::<Standing>())
    }

    pub(super) fn new(pairs: &'t PairTable, order: Order) -> Self {
        let Order { sites, fluids, colourings, .. } = order;
        let node = |depth: usize| Node {
            counted: vec![Chunk::default(); pairs.chunks],
            standings: vec![Standing::default(); if depth + 1 < fluids { sites * pairs.chunks } else { 0 }],
            steps_under: (0..sites)
                .map(|site| {
                    if site < depth || depth == fluids {
                        0
                    } else {
                        ways(sites - site - 1, fluids - depth - 1) * colourings
                    }
                })
                .collect(),
        };
        Self {
            pairs,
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
        let Self { pairs, order, path, subset, cut } = self;
        let end = steps.end;
        let mut walk = Walk { simd, pairs, order: *order, subset, cut, steps, scorer, best, pace };
        walk.descend(path, 0, 0).break_value().map_or(end, |reached| reached.min(end))
    }
}

struct Walk<'a, 't, S, const W: usize> {
    simd: S,
    pairs: &'a PairTable,
    order: Order,
    subset: &'a mut [usize],
    cut: &'a mut Option<CutBound>,
    steps: Range<u128>,
    scorer: &'a mut Scorer<'t, W>,
    best: &'a mut Best,
    pace: &'a mut Pace,
}

/// Breaks with the first step not done.
type Flow = ControlFlow<u128>;

impl<S: Simd, const W: usize> Walk<'_, '_, S, W> {
    /// Visits the children of `path[0]`, which start at `first_site` and at `step`.
    fn descend(&mut self, path: &mut [Node], first_site: usize, mut step: u128) -> Flow {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let (node, below) = path.split_first_mut().expect("the path ends at a leaf");
                let (depth, chunks) = (self.order.fluids - below.len(), self.pairs.chunks);
                for site in first_site..=self.order.sites - below.len() {
                    let end = step + node.steps_under[site];
                    if end > self.steps.start {
                        self.subset[depth] = site;
                        let (own, later) = node.standings[site * chunks..].split_at(chunks);
                        for ((after, before), standing) in below[0].counted.iter_mut().zip(&node.counted).zip(own) {
                            *after = Chunk::of(standing.load(self.simd).counted(before.load(self.simd)));
                        }
                        self.pace.spend(later.len());
                        if let [parent, leaf] = below {
                            self.visit_leaves(&parent.counted, later, site, &mut leaf.counted, step)?;
                        } else {
                            let joined = below[0].standings[(site + 1) * chunks..].iter_mut();
                            for ((joined, before), to_site) in joined.zip(later).zip(self.pairs.after(site)) {
                                *joined = Standing::of(before.load(self.simd).and(to_site.load(self.simd)));
                            }
                            self.descend(below, site + 1, step)?;
                        }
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

    /// Visits the subsets that add one more site after `site`. `later` has their standings to the sites before it.
    #[inline(always)]
    fn visit_leaves(
        &mut self,
        parent: &[Chunk],
        later: &[Standing],
        site: usize,
        counted: &mut [Chunk],
        mut step: u128,
    ) -> Flow {
        let (simd, chunks) = (self.simd, self.pairs.chunks);
        let standings = later.chunks_exact(chunks).zip(self.pairs.after(site).chunks_exact(chunks));
        for (last, (to_earlier, to_site)) in (site + 1..).zip(standings) {
            let mut total = u64x8::splat(simd, 0);
            for (((after, before), to_earlier), to_site) in counted.iter_mut().zip(parent).zip(to_earlier).zip(to_site)
            {
                let cells = to_earlier.load(simd).and(to_site.load(simd)).counted(before.load(simd));
                total += cells.count_ones();
                *after = Chunk::of(cells);
            }
            let (total, end) = (total.reduce_sum() as u32, step + self.order.colourings);
            if total >= self.best.floor() && end > self.steps.start && step < self.steps.end {
                self.subset[self.order.fluids - 1] = last;
                self.visit_survivor(counted, total, step)?;
            }
            step = end;
        }
        ControlFlow::Continue(())
    }

    #[inline(always)]
    fn visit_survivor(&mut self, counted: &[Chunk], total: u32, step: u128) -> Flow {
        if let Some(cut) = self.cut {
            self.pace.spend(self.subset.len().pow(2) * counted.len());
            if cut.bound(self.simd, self.pairs, self.subset, counted, total) < self.best.floor() {
                return ControlFlow::Continue(());
            }
        }
        self.scorer
            .decide(self.subset, step, &self.steps, self.best, self.pace)
            .map_or(ControlFlow::Continue(()), ControlFlow::Break)
    }
}
