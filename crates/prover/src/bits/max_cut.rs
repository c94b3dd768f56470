//! Ruling out colourings of one subset, where they are too many to simulate.
//!
//! The subset's sites and their borders make a graph. A colouring *loses* each border between two sites of one colour,
//! and grows at most what is left. Sites get their colours in a fixed order, and a step is dropped once it is sure to
//! lose too much. That counts three things:
//!
//! 1. the borders that the coloured sites have lost with each other;
//! 2. for each later site, the smaller of its borders with the green sites and with the red ones;
//! 3. the least that the later sites must lose with each other. It is found first, from the last site backwards.
//!
//! ```text
//!     A --9-- B      The borders are 27 in all. With A green and B red, nothing is lost yet. But D must lose either
//!     |  \    |      its 4 with A or its 7 with B, so at most 23 flowers grow.
//!     5   4   7
//!     |     \ |
//!     C --2-- D
//! ```

use super::territory::MOST_LOOKED_UP;

type Row = [u16; MOST_LOOKED_UP];

/// The steps that may go to finding the least losses of one subset. Those found by then hold for the longer ends too.
const PATIENCE: usize = 100_000;

/// What the sites that have a colour mean for the others.
#[derive(Clone, Copy, Debug)]
struct Step {
    lost: u32,
    /// For each site, its borders with the red ones and with the green ones.
    borders: [Row; 2],
}

#[derive(Debug, Default)]
pub(super) struct MaxCut {
    /// The sites, in the order in which they get their colours.
    pub(super) order: Vec<usize>,
    total: u32,
    /// By place in the order, the borders with later sites. They saturate, which only makes a loss seem smaller.
    rows: Vec<Row>,
    /// For each place, the least that the sites from there on lose with each other.
    least_lost: Vec<u32>,
    /// By the number of sites that have a colour.
    steps: Vec<Step>,
    /// The same as `rows`, for all sites, and by their positions as given.
    given: Vec<Row>,
    pub(super) work: usize,
}

impl MaxCut {
    /// Starts on `sites`, of which the first `fixed` must stay first. Each border is between two positions in `sites`.
    /// Says whether any colouring may grow `cutoff` flowers.
    #[inline(always)]
    pub(super) fn start(
        &mut self,
        sites: &[usize],
        fixed: usize,
        borders: impl Iterator<Item = ([usize; 2], u32)>,
        cutoff: u32,
    ) -> bool {
        self.given.clear();
        self.given.resize(sites.len(), [0; MOST_LOOKED_UP]);
        self.total = 0;
        for ([one, other], claims) in borders {
            let border = self.given[one][other].saturating_add(claims as u16);
            (self.given[one][other], self.given[other][one], self.total) = (border, border, self.total + claims);
        }
        let Some(spare) = self.total.checked_sub(cutoff) else { return false };
        self.arrange(sites, fixed);
        self.steps.resize(sites.len() + 1, Step { lost: 0, borders: [[0; MOST_LOOKED_UP]; 2] });
        self.least_lost.clear();
        self.least_lost.resize(sites.len() + 1, 0);
        let most_work = self.work + PATIENCE;
        for first in (0..sites.len()).rev() {
            self.steps[first] = self.steps[0];
            let least = (first >= fixed).then(|| self.find_least_lost(first, spare + 1, most_work)).flatten();
            self.least_lost[first] = least.unwrap_or(self.least_lost[first + 1]);
            if self.least_lost[first] > spare {
                return false;
            }
        }

        true
    }

    /// Each next site is the one with the longest borders with those before it, so that losses show early.
    #[inline(always)]
    fn arrange(&mut self, sites: &[usize], fixed: usize) {
        let (mut positions, mut keys) = ([0; MOST_LOOKED_UP], [0u32; MOST_LOOKED_UP]);
        for (key, row) in keys.iter_mut().zip(&self.given) {
            *key = 1 + row.iter().map(|&border| u32::from(border)).sum::<u32>();
        }
        for (place, position) in positions[..sites.len()].iter_mut().enumerate() {
            let best = keys.iter().zip(0..).fold(0, |best, (key, at)| best.max(key << 6 | at));
            *position = if place < fixed { place } else { best as usize % MOST_LOOKED_UP };
            keys[*position] = 0;
            for (key, &border) in keys.iter_mut().zip(&self.given[*position]) {
                *key += if *key > 0 { 4 * u32::from(border) } else { 0 };
            }
        }
        let positions = &positions[..sites.len()];
        self.order.clear();
        self.order.extend(positions.iter().map(|&position| sites[position]));
        self.rows.clear();
        self.rows.resize(sites.len(), [0; MOST_LOOKED_UP]);
        for (place, row) in self.rows.iter_mut().enumerate() {
            (place + 1..sites.len()).for_each(|later| row[later] = self.given[positions[place]][positions[later]]);
        }
    }

    /// The least that the sites from `first` on lose with each other, or `least` if that is less. Nothing, if the work
    /// runs out.
    #[inline(always)]
    fn find_least_lost(&mut self, first: usize, mut least: u32, most_work: usize) -> Option<u32> {
        // For each place, the colours that are still to be tried. Swapping all colours changes nothing.
        let (mut untried, mut place, end) = ([0u8; MOST_LOOKED_UP], first, self.rows.len());
        untried[first] = 1;
        while least > self.least_lost[first + 1] {
            (self.work < most_work).then_some(())?;
            if untried[place] == 0 {
                if place == first {
                    break;
                }
                place -= 1;
                continue;
            }
            let [with_red, with_green] = self.steps[place].borders.each_ref().map(|borders| borders[place]);
            let is_green = (with_green <= with_red) == (untried[place] == 2);
            untried[place] -= 1;
            let lost = self.colour(place, is_green);
            if lost < least && place + 1 == end {
                least = lost;
            } else if lost < least {
                place += 1;
                untried[place] = 2;
            }
        }
        Some(least)
    }

    /// Colours the site at `place`, after those before it. Returns the least that is then lost.
    #[inline(always)]
    fn colour(&mut self, place: usize, is_green: bool) -> u32 {
        const LATER: [u16; 2 * MOST_LOOKED_UP] = {
            let mut mask = [0; 2 * MOST_LOOKED_UP];
            let mut at = MOST_LOOKED_UP;
            while at < mask.len() {
                (mask[at], at) = (u16::MAX, at + 1);
            }
            mask
        };
        self.work += 1;
        let [before, after] = &mut self.steps[place..place + 2] else { unreachable!("they are two") };
        let (own, row, later) =
            (usize::from(is_green), &self.rows[place], &LATER[MOST_LOOKED_UP - place - 1..][..MOST_LOOKED_UP]);
        after.lost = before.lost + u32::from(before.borders[own][place]);
        after.borders[1 - own] = before.borders[1 - own];
        after.borders[own] = std::array::from_fn(|at| before.borders[own][at].saturating_add(row[at]));
        // A sum that wraps round only seems smaller.
        let smaller = |at: usize| after.borders[0][at].min(after.borders[1][at]) & later[at];
        after.lost + u32::from((0..MOST_LOOKED_UP).map(smaller).fold(0, u16::wrapping_add)) + self.least_lost[place + 1]
    }

    /// The same, and says whether `cutoff` flowers may still grow.
    #[inline(always)]
    pub(super) fn allows(&mut self, place: usize, is_green: bool, cutoff: u32) -> bool {
        self.colour(place, is_green) + cutoff <= self.total
    }
}

#[cfg(test)]
mod tests {
    use gridwave_base::Random;

    use super::*;

    #[test]
    fn a_colouring_is_allowed_exactly_if_it_keeps_enough() {
        for seed in 0..200 {
            let (mut random, mut cut) = (Random::new(seed), MaxCut::default());
            let (sites, fixed): (Vec<usize>, _) = ((0..random.between(2, 9)).collect(), random.below(3));
            let pairs = sites.iter().flat_map(|&one| (0..one).map(move |other| [one, other]));
            let borders: Vec<_> = pairs.map(|pair| (pair, random.below(12).saturating_sub(4) as u32)).collect();
            let kept = |greens: usize| -> u32 {
                borders
                    .iter()
                    .filter(|([one, other], _)| (greens >> one ^ greens >> other) & 1 == 1)
                    .map(|border| border.1)
                    .sum()
            };
            let most = (0..1 << sites.len()).map(kept).max().unwrap();
            assert!(!cut.start(&sites, 0, borders.iter().copied(), most + 1));
            let cutoff = most.saturating_sub(random.below(5) as u32);
            assert!(cut.start(&sites, fixed, borders.iter().copied(), cutoff));
            assert_eq!(cut.order[..fixed], sites[..fixed]);
            for greens in 0..1 << sites.len() {
                let is_allowed =
                    (0..sites.len()).all(|place| cut.allows(place, greens >> cut.order[place] & 1 == 1, cutoff));
                assert_eq!(is_allowed, kept(greens) >= cutoff, "seed {seed}");
            }
        }
    }
}
