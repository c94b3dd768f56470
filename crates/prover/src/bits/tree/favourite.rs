//! Which candidate a node chooses next. That changes no result, but it halves the tree.
//!
//! The bound is loose because candidates do not steal from each other, and it tightens when a chosen site steals. So the
//! favourite is the candidate with the highest sum of three terms, all in the units of the scores:
//!
//! 1. its margin, since the bound falls most when the node goes on without the best;
//! 2. its mean border, with each site that is still to come;
//! 3. the claims that it steals, each by the chance that the candidates of its pair are chosen.

use fearless_simd::prelude::*;

use super::bound::Bound;
use super::node::Node;

/// What each site steals from the candidates of one node.
#[derive(Clone, Debug, Default)]
pub(super) struct Thefts {
    /// For each site, from the offered claims and from the open ones.
    stolen: [Vec<u64>; 2],
    /// That of the node, when they were counted.
    tidied_at: Option<usize>,
}

impl Thefts {
    /// For a new node.
    #[inline(always)]
    pub(super) fn forget(&mut self) {
        self.tidied_at = None;
    }

    /// Counts them, unless the node's lists are as they were. Its words must have tables.
    #[inline(always)]
    pub(super) fn count(&mut self, node: &Node) {
        if self.tidied_at.replace(node.tidied_at) == Some(node.tidied_at) {
            return;
        }
        for (stolen, words) in self.stolen.iter_mut().zip([&node.offered, &node.open]) {
            stolen.clear();
            stolen.resize(node.lanes.len(), 0);
            for word in words {
                for (sum, steals) in stolen.iter_mut().zip(word.steals()) {
                    *sum += u64::from((word.claims & steals).count_ones());
                }
            }
        }
    }

    /// The favourite's place among the live candidates.
    #[inline(always)]
    pub(super) fn favourite<S: Simd>(&self, simd: S, node: &Node, bound: &Bound) -> usize {
        let (wanted, live) = (node.wanted as f32, bound.live.len() as f32);
        let (chance, claim) = (wanted / live, f32::from(bound.weights.unit.down(64)) / 64.0);
        // A span is a sixteenth of a candidate's borders. An open claim counts for both of its sites.
        let (per_span, per_theft) = (16.0 * (wanted - 1.0) / live, [chance * claim, 2.0 * chance * chance * claim]);
        let mut highest = 0;
        for (place, &lane) in bound.live.iter().enumerate() {
            let [margin, span] = bound.margin_and_span(simd, lane).map(f32::from);
            let mut key = margin + span * per_span;
            if self.tidied_at.is_some() {
                let [offered, open] = self.stolen.each_ref().map(|stolen| stolen[node.candidates[lane]] as u32 as f32);
                key += offered * per_theft[0] + open * per_theft[1];
            }
            // Floats that are not negative are in the order of their bits.
            highest = highest.max(u64::from(key.to_bits()) << 32 | place as u64);
        }
        highest as u32 as usize
    }
}
