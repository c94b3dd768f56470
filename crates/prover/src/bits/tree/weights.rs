//! The terms of a node's [`bound`](super::bound) that stay the same while it loses candidates.

use fearless_simd::{prelude::*, u16x16};

use super::blocks::{Block, GREEN, RED, load, load_both};
use super::node::Node;
use crate::bits::claims::Context;
use crate::sizes::Sizes;

/// Asking more candidates than this which claims they wake costs more than it saves.
const MOST_ASKED: usize = 48;

/// Colourings come in *groups* of 16, one to a lane.
#[derive(Clone, Debug, Default)]
pub(super) struct Weights {
    /// The number of candidates.
    pub(super) lanes: usize,
    pub(super) unit: Unit,
    /// Whether a pocket is open, so that two candidates of one colour may have a border.
    pub(super) is_in_pocket: bool,
    /// For each group, the fluids of each colour that are left.
    pub(super) left: Vec<[Block; 2]>,
    /// For each group and candidate, the score in each colour without the reach.
    pub(super) own: Vec<[Block; 2]>,
    /// Half of each border, in a row of whole blocks for each candidate.
    pub(super) borders: Vec<u16>,
    /// For each held word and candidate, its part in the candidate's score.
    held: Vec<u16>,
    /// The same for each offered word and its own candidate.
    offered: Vec<u16>,
    may_be: Vec<[Block; 2]>,
}

impl Weights {
    /// Weighs all but the borders, in units that suit a search for about `cutoff` flowers.
    #[inline(always)]
    pub(super) fn weigh<S: Simd>(
        &mut self,
        simd: S,
        node: &mut Node,
        (sizes, context): (&Sizes, Context),
        cutoff: u32,
    ) {
        (self.lanes, self.unit) = (node.candidates.len(), Unit::for_cutoff(cutoff));
        self.is_in_pocket = node.is_in_pocket;
        self.weigh_claims(node, context);
        self.left.clear();
        self.own.clear();
        self.own.resize(node.palette.greens.len().div_ceil(16) * self.lanes, Default::default());
        for greens in node.palette.greens.chunks(16) {
            self.add_group(simd, node, sizes, greens);
        }
    }

    #[inline(always)]
    fn weigh_claims(&mut self, node: &mut Node, context: Context) {
        let (whole, mean, wanted) = (self.unit, self.unit.over(node.wanted), node.wanted as u32);
        let candidates = node.candidates.as_slice();
        self.held.resize(node.held.len() * candidates.len(), 0);
        for (word, row) in node.held.iter().zip(self.held.chunks_exact_mut(candidates.len())) {
            // A claim that is kept counts once in the mean, and one that is woken counts in full.
            let (awake, row) = (word.awake(), row.iter_mut().zip(candidates));
            let weigh =
                |[steals, wakes]: [u64; 2]| ((awake & !steals).count_ones() + wanted * wakes.count_ones()) as u16;
            if context.is_tabled() && word.asleep == 0 {
                row.for_each(|(weight, &site)| *weight = weigh([word.steals()[site], 0]));
            } else if context.is_tabled() {
                row.for_each(|(weight, &site)| {
                    *weight = weigh([word.steals()[site], word.asleep & word.wakes()[site]])
                });
            } else {
                row.for_each(|(weight, &site)| *weight = weigh(word.effects(context.newcomer(site))));
            }
        }
        self.held.iter_mut().for_each(|weight| *weight = mean.up((*weight).into()));
        let wakers = wakers(candidates, node.wanted - 1, context);
        self.offered.resize(node.offered.len(), 0);
        for (word, weight) in node.offered.iter_mut().zip(&mut self.offered) {
            wakers.inspect(|wakers| word.keep_wakeable(wakers));
            *weight = whole.up(word.claims.count_ones());
        }
    }

    #[inline(always)]
    pub(super) fn weigh_borders(&mut self, node: &mut Node, context: Context) {
        let (lanes, half) = (node.candidates.len(), self.unit.over(2));
        let width = lanes.next_multiple_of(16);
        self.borders.clear();
        self.borders.resize(lanes * width, 0);
        let wakers = wakers(&node.candidates, node.wanted.saturating_sub(2), context);
        let (borders, lanes) = (self.borders.as_mut_slice(), node.lanes.as_slice());
        for word in &mut node.open {
            let (first, second) = (lanes[word.pair[0] as usize] as usize, lanes[word.pair[1] as usize] as usize);
            wakers.inspect(|wakers| word.keep_wakeable(wakers));
            let border = borders[first * width + second].saturating_add(half.up(word.claims.count_ones()));
            (borders[first * width + second], borders[second * width + first]) = (border, border);
        }
    }

    /// Half of each border of the candidate in `lane`.
    #[inline(always)]
    pub(super) fn borders_of(&self, lane: usize) -> &[u16] {
        &self.borders[lane * self.lanes.next_multiple_of(16)..][..self.lanes]
    }

    #[inline(always)]
    fn add_group<S: Simd>(&mut self, simd: S, node: &Node, sizes: &Sizes, colourings: &[u16]) {
        let (lanes, coloured) = (node.candidates.len(), node.palette.coloured);
        let mut greens = Block::default();
        greens[..colourings.len()].copy_from_slice(colourings);
        let greens = load(simd, &greens);
        // For each chosen site, all ones in the lanes where it may be red, and where it may be green.
        self.may_be.resize(node.chosen.len(), Default::default());
        self.may_be[coloured..].fill([[u16::MAX; 16]; 2]);
        for (position, may_be) in self.may_be[..coloured].iter_mut().enumerate() {
            let is_red = (greens >> position as u32 & 1) - 1;
            *may_be = [is_red.to_array(), (!is_red).to_array()];
        }

        let own = &mut self.own[self.left.len() * lanes..][..lanes];
        for (word, row) in node.held.iter().zip(self.held.chunks_exact(lanes)) {
            let differ = differ(simd, &self.may_be, node, word.rivals);
            for (own, &weight) in own.iter_mut().zip(row) {
                own[RED] = load(simd, &own[RED]).saturating_add(differ & weight).to_array();
            }
        }
        own.iter_mut().for_each(|own| own[GREEN] = own[RED]);
        for (word, &weight) in node.offered.iter().zip(&self.offered) {
            let own = &mut own[node.lane(word.pair[0])];
            let counts_in = if node.is_in_pocket && !word.rivals.contains(&word.pair[0]) {
                [differ(simd, &self.may_be, node, word.rivals); 2]
            } else {
                let chosen = load_both(simd, &self.may_be[node.position(word.pair[1])]);
                [chosen[GREEN], chosen[RED]]
            };
            own[RED] = load(simd, &own[RED]).saturating_add(counts_in[RED] & weight).to_array();
            own[GREEN] = load(simd, &own[GREEN]).saturating_add(counts_in[GREEN] & weight).to_array();
        }
        let green = greens.count_ones();
        let left = [green + sizes.red() as u16 - coloured as u16, u16x16::splat(simd, sizes.green as u16) - green];
        self.left.push([left[RED].to_array(), left[GREEN].to_array()]);
    }
}

/// The sites that may wake a claim, if `more` of the `candidates` are to come after its pair. Nothing, if they are not worth
/// asking.
#[inline(always)]
fn wakers<'n>(candidates: &'n [usize], more: usize, context: Context) -> Option<&'n [usize]> {
    if more == 0 { Some(&[]) } else { (context.is_tabled() && candidates.len() <= MOST_ASKED).then_some(candidates) }
}

/// All ones in the lanes where two chosen sites may have opposite colours.
#[inline(always)]
fn differ<S: Simd>(simd: S, may_be: &[[Block; 2]], node: &Node, [first, second]: [u16; 2]) -> u16x16<S> {
    let (first, second) =
        (load_both(simd, &may_be[node.position(first)]), load_both(simd, &may_be[node.position(second)]));
    first[RED] & second[GREEN] | first[GREEN] & second[RED]
}

/// The score of one claim, with 16 bits after the point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Unit(u32);

impl Unit {
    /// As fine as leaves room for twice `cutoff`.
    #[inline(always)]
    fn for_cutoff(cutoff: u32) -> Self {
        Self((1 << 31) / cutoff.max(256))
    }

    #[inline(always)]
    fn over(self, shares: usize) -> Self {
        Self(self.0.div_ceil(shares as u32))
    }

    /// For the claims of one word.
    #[inline(always)]
    fn up(self, claims: u32) -> u16 {
        ((claims * self.0 + 0xffff) >> 16) as u16
    }

    #[inline(always)]
    pub(super) fn down(self, flowers: u32) -> u16 {
        ((u64::from(flowers) * u64::from(self.0)) >> 16).min(u16::MAX.into()) as u16
    }
}
