//! The most flowers that can grow below a node, for each colouring of its chosen sites.
//!
//! Only the claims of sites in opposite colours count. Of its candidates, m are still to come, and each
//! gets a *score* in each colour, so that any m of them grow at most the sum of their scores:
//!
//! ```text
//! score(q) = kept(q) / m + gain(q) + reach(q) / 2
//! ```
//!
//! | Term | Counts |
//! |---|---|
//! | `kept(q)` | the chosen sites' claims that q leaves them. All m together leave no more than the mean |
//! | `gain(q)` | the claims of q with the chosen sites, and the sleeping ones of those that q wakes |
//! | `reach(q)` | q's largest borders with other candidates, as many as can still have the other colour. Each border is halved, since both its sites count it |
//!
//! Say that the chosen sites hold 10 claims, and that one green and one red are to come:
//!
//! ```text
//!          kept   gain as    border with      score
//!                green  red    x  y  z
//!     x      6     8     1     -  2  6    6/2 + 8 + 6/2 = 14
//!     y     10     0     5     2  -  4   10/2 + 5 + 4/2 = 12
//!     z      4     2     2     6  4  -    4/2 + 2 + 6/2 =  7
//! ```
//!
//! The bound is 14 + 12 = 26. If the best so far is 25, z is dropped, since 14 + 7 falls short. Without
//! z, x scores 12 and y scores 11. The bound falls to 23, and this colouring is out of the running.
//!
//! Colourings lie in 16-bit lanes. Every term is rounded up and every sum saturates, so nothing is lost.

use fearless_simd::{prelude::*, u8x32, u16x8, u16x16};

use super::blocks::{Block, GREEN, RED, keep_highest, load, load_both, transposed, with_zeros};
use super::node::Node;
use super::palette::Palette;
use super::weights::Weights;
use crate::bits::claims::Context;
use crate::sizes::Sizes;

/// The last entry of a table of reaches stands for this many borders or more.
const MOST_BORDERS: usize = 7;

#[derive(Clone, Debug, Default)]
pub(super) struct Bound {
    pub(super) weights: Weights,
    wanted: usize,
    /// The lanes of the candidates that are left, in order.
    pub(super) live: Vec<usize>,
    /// For each group, a bit for each colouring that is in the running.
    running: Vec<u16>,
    /// For each candidate, the sum of its 0, 1, 2 and more highest half borders.
    reaches: Vec<[u16; 8]>,
    /// The number of candidates that were live when those were measured.
    reaches_among: usize,
    /// For each candidate, an eighth of all its half borders.
    spans: Vec<Block>,
    /// For each candidate, its score in the group at hand.
    scores: Vec<Block>,
    /// For each candidate, one more than it has to spare in the colouring of each lane, or 0.
    margins: Vec<Block>,
}

impl Bound {
    /// Starts on `node`, in a search for about `cutoff` flowers. Its borders are still to be weighed.
    #[inline(always)]
    pub(super) fn measure<S: Simd>(&mut self, simd: S, node: &mut Node, garden: (&Sizes, Context), cutoff: u32) {
        let lanes = node.candidates.len();
        self.weights.weigh(simd, node, garden, cutoff);
        (self.wanted, self.reaches_among) = (node.wanted, usize::MAX);
        self.live.clear();
        self.live.extend(0..lanes);
        self.running.clear();
        self.running.extend(node.palette.greens.chunks(16).map(|group| u16::MAX >> (16 - group.len())));
        if self.scores.len() < lanes {
            self.scores.resize(lanes, Block::default());
            self.margins.resize(lanes, Block::default());
            self.reaches.resize(lanes.next_multiple_of(16), [0; 8]);
            self.spans.resize(lanes.div_ceil(16), Block::default());
        }
    }

    /// Drops the colourings and candidates that cannot reach the `cutoff`. Says whether anything is left.
    pub(super) fn narrow<S: Simd>(&mut self, simd: S, cutoff: u32) -> bool {
        while self.live.len() >= self.wanted {
            self.refresh_reaches(simd);
            let before = self.live.len();
            if !self.narrow_once(simd, cutoff) {
                break;
            }
            // One candidate less is not worth another round.
            if self.live.len() + 1 >= before {
                return true;
            }
        }
        false
    }

    /// One round of [`narrow`](Self::narrow), before the borders are weighed: those of the `parent` are no smaller.
    #[inline(always)]
    pub(super) fn narrow_as_child<S: Simd>(
        &mut self,
        simd: S,
        node: &Node,
        (parent, its_bound): (&Node, &Self),
        cutoff: u32,
    ) -> bool {
        for (reach, &site) in self.reaches.iter_mut().zip(&node.candidates) {
            *reach = its_bound.reaches[parent.lane(site as u16)];
        }
        // In other units, they are of no use.
        self.weights.unit != its_bound.weights.unit || self.narrow_once(simd, cutoff)
    }

    fn narrow_once<S: Simd>(&mut self, simd: S, cutoff: u32) -> bool {
        simd.vectorize(
            #[inline(always)]
            || self.narrow_once_inline(simd, cutoff),
        )
    }

    #[inline(always)]
    fn narrow_once_inline<S: Simd>(&mut self, simd: S, cutoff: u32) -> bool {
        self.clear_margins();
        let (needed, mut any) = (u16x16::splat(simd, self.weights.unit.down(cutoff)), 0);
        for at in 0..self.running.len() {
            let (running, left) = (self.running[at], load_both(simd, &self.weights.left[at]));
            let question = Question { group: at, running, left, needed, with: None };
            self.running[at] = self.keep_running(simd, &question, self.wanted);
            any |= self.running[at];
        }
        if any == 0 {
            return false;
        }
        let (live, margins, mut kept) = (self.live.as_mut_slice(), self.margins.as_slice(), 0);
        for at in 0..live.len() {
            let lane = live[at];
            live[kept] = lane;
            kept += usize::from(load(simd, &margins[lane]).simd_gt(0).any_true());
        }
        self.live.truncate(kept);
        kept >= self.wanted
    }

    /// Whether the candidates in two `lanes` may reach the `cutoff` in opposite colours, if they are the last to be chosen
    /// and half of their border is at most `half`.
    #[inline(always)]
    pub(super) fn may_end_with<S: Simd>(&self, simd: S, lanes: [usize; 2], half: u16, cutoff: u32) -> bool {
        let (weights, mut any) = (&self.weights, 0);
        let needed = weights.unit.down(cutoff).saturating_sub(half).saturating_sub(half);
        for (at, running) in self.running.iter().enumerate() {
            let (one, other) =
                (&weights.own[at * weights.lanes + lanes[0]], &weights.own[at * weights.lanes + lanes[1]]);
            let (one, other, left) = (load_both(simd, one), load_both(simd, other), load_both(simd, &weights.left[at]));
            let score = one[RED].saturating_add(other[GREEN]).max(one[GREEN].saturating_add(other[RED]));
            any |= running & (score.simd_ge(needed) & left[RED].min(left[GREEN]).simd_gt(0)).to_bitmask() as u16;
        }
        any != 0
    }

    /// What the candidate in `lane` has to spare in its best colouring, and an eighth of all its half borders.
    #[inline(always)]
    pub(super) fn margin_and_span<S: Simd>(&self, simd: S, lane: usize) -> [u16; 2] {
        [load(simd, &self.margins[lane]).reduce_max(), self.spans.as_flattened()[lane]]
    }

    /// Gives the `child` that chooses `lane`, which is no longer live, the colourings and candidates with which it may
    /// reach the `cutoff`, and says whether there are any. This spares building most children, and makes the others smaller.
    #[inline(always)]
    pub(super) fn start_child<S: Simd>(
        &mut self,
        simd: S,
        (node, sizes): (&Node, &Sizes),
        lane: usize,
        cutoff: u32,
        child: &mut Node,
    ) -> bool {
        let (depth, lanes) = (node.chosen.len(), node.candidates.len());
        let is_coloured = node.palette.can_colour(depth);
        let Palette { coloured, greens, .. } = &mut child.palette;
        *coloured = node.palette.coloured + usize::from(is_coloured);
        greens.clear();
        self.refresh_reaches(simd);
        self.clear_margins();
        for at in 0..self.running.len() {
            let mut survivors = [0; 2];
            // A mirror starts with red.
            for colour in usize::from(depth == 0 && sizes.is_mirrored())..2 {
                let mut left = load_both(simd, &self.weights.left[at]);
                let running = self.running[at] & left[colour].simd_gt(0).to_bitmask() as u16;
                left[colour] = left[colour].saturating_sub(1);
                let needed = u16x16::splat(simd, self.weights.unit.down(cutoff))
                    .saturating_sub(load(simd, &self.weights.own[at * lanes + lane][colour]));
                let question = Question { group: at, running, left, needed, with: Some((lane, colour)) };
                survivors[colour] = self.keep_running(simd, &question, self.wanted - 1);
            }
            if !is_coloured {
                survivors = [survivors[RED] | survivors[GREEN], 0];
            }
            for (mut survivors, colour) in survivors.into_iter().zip(0u16..) {
                while survivors != 0 {
                    greens.push(
                        node.palette.greens[16 * at + survivors.trailing_zeros() as usize] | colour << (depth % 16),
                    );
                    survivors &= survivors - 1;
                }
            }
        }
        if greens.is_empty() {
            return false;
        }
        child.candidates.resize(self.live.len(), 0);
        let mut kept = 0;
        for &other in &self.live {
            child.candidates[kept] = node.candidates[other];
            kept += usize::from(load(simd, &self.margins[other]).simd_gt(0).any_true());
        }
        child.candidates.truncate(kept);
        kept >= self.wanted - 1
    }

    #[inline(always)]
    fn clear_margins(&mut self) {
        let margins = self.margins.as_mut_slice();
        self.live.iter().for_each(|&lane| margins[lane] = Block::default());
    }

    fn refresh_reaches<S: Simd>(&mut self, simd: S) {
        // The last site has no border with another candidate.
        if self.wanted > 1 && std::mem::replace(&mut self.reaches_among, self.live.len()) != self.live.len() {
            simd.vectorize(
                #[inline(always)]
                || with_zeros!(simd, self.wanted - 1, highest => self.measure_reaches(simd, highest)),
            );
        }
    }

    #[inline(always)]
    fn measure_reaches<S: Simd>(&mut self, simd: S, highest: &mut [u16x16<S>]) {
        let lanes = self.weights.lanes;
        let (borders, blocks) = (self.weights.borders.as_chunks::<16>().0, lanes.div_ceil(16));
        for (block, reaches) in self.reaches[..16 * blocks].chunks_exact_mut(16).enumerate() {
            highest.fill(u16x16::splat(simd, 0));
            let mut span = u16x16::splat(simd, 0);
            for &lane in &self.live {
                let border = load(simd, &borders[lane * blocks + block]);
                keep_highest(highest, border);
                span = span.saturating_add(border >> 3);
            }
            self.spans[block] = span.to_array();
            let (mut sums, mut sum) = ([u16x16::splat(simd, 0); 8], u16x16::splat(simd, 0));
            for (count, &border) in (1..).zip(&*highest) {
                sum = sum.saturating_add(border);
                sums[MOST_BORDERS.min(count)] = sum;
            }
            for (reaches, two) in reaches.chunks_exact_mut(2).zip(transposed(sums)) {
                two.store_slice(reaches.as_flattened_mut());
            }
        }
    }

    /// Scores the live candidates, raises their margins, and returns the colourings in which the best
    /// `wanted` of them score what is needed.
    #[inline(always)]
    fn keep_running<S: Simd>(&mut self, simd: S, question: &Question<S>, wanted: usize) -> u16 {
        if question.running == 0 {
            return 0;
        }
        let (others, last) = with_zeros!(simd, wanted, highest => self.score(simd, question, highest));
        let mark = question.needed.saturating_sub(others);
        let running = question.running & last.simd_ge(mark).to_bitmask() as u16;
        if running != 0 && wanted > 0 {
            let is_running = <u16x16<S> as SimdBase<S>>::Mask::from_bitmask(simd, running.into());
            let (scores, margins) = (&self.scores[..self.weights.lanes], &mut self.margins[..self.weights.lanes]);
            for &lane in &self.live {
                let score = load(simd, &scores[lane]);
                let margin =
                    (score.simd_ge(mark) & is_running).select((score - mark).saturating_add(1), u16x16::splat(simd, 0));
                margins[lane] = load(simd, &margins[lane]).max(margin).to_array();
            }
        }
        running
    }

    /// Scores the live candidates, and returns the sum of the `highest` but for the last, and the last.
    #[inline(always)]
    fn score<S: Simd>(&mut self, simd: S, question: &Question<S>, highest: &mut [u16x16<S>]) -> (u16x16<S>, u16x16<S>) {
        let zero = u16x16::splat(simd, 0);
        let Some(partners) = highest.len().checked_sub(1) else { return (zero, zero) };
        let lanes = self.weights.lanes;
        let own = &self.weights.own[question.group * lanes..][..lanes];
        let (mut is_left, mut entries) = ([zero; 2], [u8x32::splat(simd, 0); 2]);
        for colour in [RED, GREEN] {
            is_left[colour] = question.left[colour].simd_gt(0).select(!zero, zero);
            // The two bytes of the entry for as many borders as can have the other colour.
            let opposed = if self.weights.is_in_pocket { !zero } else { question.left[1 - colour] };
            entries[colour] = (opposed.min(partners.min(MOST_BORDERS) as u16) * 0x0202 + 0x0100).bitcast();
        }
        let (all_reaches, scores) = (&self.reaches[..lanes], &mut self.scores[..lanes]);
        // A site that is about to be chosen has its whole border with those of the other colour.
        let (borders, opposite) = match question.with {
            Some((lane, colour)) => (self.weights.borders_of(lane), 1 - colour),
            None => (&[][..], RED),
        };
        let in_pocket = if self.weights.is_in_pocket { !zero } else { zero };
        let colours = [(is_left[opposite], entries[opposite]), (is_left[1 - opposite], entries[1 - opposite])];
        for &lane in &self.live {
            let reaches = u16x16::block_splat(u16x8::load_array_ref(simd, &all_reaches[lane]));
            let mut one =
                load(simd, &own[lane][opposite]).saturating_add(reaches.swizzle_dyn_within_blocks(colours[0].1));
            let mut other =
                load(simd, &own[lane][1 - opposite]).saturating_add(reaches.swizzle_dyn_within_blocks(colours[1].1));
            if question.with.is_some() {
                let half = u16x16::splat(simd, borders[lane]);
                one = one.saturating_add(half.saturating_add(half));
                other = other.saturating_add(half.saturating_add(half) & in_pocket);
            }
            let score = (one & colours[0].0).max(other & colours[1].0);
            scores[lane] = score.to_array();
            keep_highest(highest, score);
        }
        let mut others = zero;
        for &score in &highest[..partners] {
            others = others.saturating_add(score);
        }
        (others, highest[partners])
    }
}

/// A question about one group: can its candidates score what is `needed`?
struct Question<S: Simd> {
    group: usize,
    running: u16,
    left: [u16x16<S>; 2],
    needed: u16x16<S>,
    /// A candidate that is taken as chosen, and its colour.
    with: Option<(usize, usize)>,
}
