//! The colourings of a node's chosen sites that are still in the running, one to a lane.

use crate::order::Order;

/// With more colourings than this, the next site gets no colour of its own.
const MOST_TO_DOUBLE: usize = 256;

#[derive(Clone, Debug, Default)]
pub(super) struct Palette {
    /// How many of the first chosen sites have a colour. The others count as both.
    pub(super) coloured: usize,
    /// For each colouring, a bit for each of those sites, which is set for green.
    pub(super) greens: Vec<u16>,
}

impl Palette {
    /// Becomes every colouring of `sites` sites.
    pub(super) fn fill(&mut self, order: &Order, sites: usize) {
        (self.coloured, self.greens) = (0, vec![0]);
        while self.can_colour(self.coloured) && self.coloured < sites {
            let bit = 1 << self.coloured;
            self.coloured += 1;
            let is_allowed = |&greens: &u16| {
                let green = greens.count_ones() as usize;
                green <= order.green
                    && self.coloured - green <= order.red()
                    && (greens & 1 == 1 || !order.is_mirrored())
            };
            self.greens = self.greens.iter().flat_map(|&greens| [greens, greens | bit]).filter(is_allowed).collect();
        }
    }

    /// Whether the site that is chosen after `depth` others gets a colour.
    #[inline(always)]
    pub(super) fn can_colour(&self, depth: usize) -> bool {
        self.coloured == depth && depth < u16::BITS as usize && self.greens.len() <= MOST_TO_DOUBLE
    }
}
