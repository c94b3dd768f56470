//! The colourings of a node's chosen sites that are still in the running, one to a lane.

use crate::sizes::Sizes;
use crate::task::Mark;

#[derive(Clone, Debug, Default)]
pub(super) struct Palette {
    /// How many of the first chosen sites have a colour. The others count as both.
    pub(super) coloured: usize,
    /// For each colouring, a bit for each of those sites, which is set for green.
    pub(super) greens: Vec<u16>,
    /// With more colourings than this, the next site gets no colour of its own.
    pub(super) most: usize,
}

impl Palette {
    /// Becomes every colouring of `sites` sites, the first of which have these `colours`.
    pub(super) fn fill(&mut self, sizes: &Sizes, sites: usize, colours: &[(usize, Mark)]) {
        let first_of_mirrors = (sizes.is_mirrored() && colours.is_empty()).then_some(Mark::Green);
        (self.coloured, self.greens) = (0, vec![0]);
        while self.can_colour(self.coloured) && self.coloured < sites {
            let bit = 1 << self.coloured;
            let mark = colours.get(self.coloured).map(|&(_, mark)| mark).or(first_of_mirrors.filter(|_| bit == 1));
            self.coloured += 1;
            let is_allowed = |&greens: &u16| {
                let green = greens.count_ones() as usize;
                green <= sizes.green
                    && self.coloured - green <= sizes.red()
                    && mark.is_none_or(|mark| (mark == Mark::Green) == (greens & bit != 0))
            };
            self.greens = self.greens.iter().flat_map(|&greens| [greens, greens | bit]).filter(is_allowed).collect();
        }
    }

    /// Whether the site that is chosen after `depth` others gets a colour.
    #[inline(always)]
    pub(super) fn can_colour(&self, depth: usize) -> bool {
        self.coloured == depth && depth < u16::BITS as usize && self.greens.len() <= self.most
    }
}
