//! The order of the work. Checkpoints and shards are stored in its terms, so it can never change.
//!
//! Sites are numbered in reading order. A *subset* is the G + R sites that get a fluid, and a
//! *colouring* is the G positions within a subset that are green. Both are taken in lexicographic
//! order, and step `s` is colouring `s % colourings` of subset `s / colourings`.
//!
//! When G = R, only the colourings whose first site is green are numbered. Each stands for itself
//! and for its mirror, with the colours swapped.

use gridwave_base::{binomial, scale};
use gridwave_core::Garden;

/// The sizes that fix a garden's order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Order {
    pub(crate) sites: usize,
    pub(crate) fluids: usize,
    pub(crate) green: usize,
    pub(crate) subsets: u128,
    pub(crate) colourings: u128,
}

impl Order {
    pub(crate) fn of(garden: &Garden) -> Self {
        let (sites, green, fluids) = (garden.sites().len(), garden.green(), garden.green() + garden.red());
        let colourings = ways(fluids, green) / if green == garden.red() { 2 } else { 1 };
        Self { sites, fluids, green, subsets: ways(sites, fluids), colourings }
    }

    pub(crate) fn red(&self) -> usize {
        self.fluids - self.green
    }

    pub(crate) fn steps(&self) -> u128 {
        self.subsets * self.colourings
    }

    /// Whether a search is over so soon that only the plainest bounds pay.
    pub(crate) fn is_small(&self) -> bool {
        self.subsets < 2000
    }

    pub(crate) fn is_mirrored(&self) -> bool {
        2 * self.green == self.fluids
    }

    pub(crate) fn placements_per_step(&self) -> u128 {
        if self.is_mirrored() { 2 } else { 1 }
    }

    pub(crate) fn colouring(&self, rank: u128) -> Combination {
        Combination::nth(self.fluids, self.green, rank)
    }
}

/// The ways to choose `size` of `of`, for counts no larger than a garden's placements.
pub(crate) fn ways(of: usize, size: usize) -> u128 {
    binomial(of, size).expect("a garden's count of placements fits")
}

/// Some of the numbers below `of`, in increasing order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Combination {
    of: usize,
    pub(crate) members: Vec<usize>,
}

impl Combination {
    /// The members of every combination, in order.
    pub(crate) fn all(of: usize, size: usize) -> impl Iterator<Item = Vec<usize>> {
        let mut next = Self::nth(of, size, 0);
        (0..ways(of, size)).map(move |_| {
            let members = next.members.clone();
            next.advance();
            members
        })
    }

    pub(crate) fn nth(of: usize, size: usize, mut rank: u128) -> Self {
        let mut members = Vec::with_capacity(size);
        let mut next = 0;
        // The combinations that start with the members so far and then `next`.
        let mut with_next = if rank == 0 { 0 } else { ways(of - 1, size - 1) };
        while members.len() + 1 < size && rank > 0 {
            let (wanted, after) = (size - members.len() - 1, of - next - 1);
            let shrink = |count, times| scale(count, times, after).expect("a share of a count fits");
            if rank < with_next {
                members.push(next);
                with_next = shrink(with_next, wanted);
            } else {
                rank -= with_next;
                with_next = shrink(with_next, after - wanted);
            }
            next += 1;
        }
        members.extend((next + rank as usize..).take(size - members.len()));
        Self { of, members }
    }

    /// Moves on to the next combination. The last one stays as it is.
    #[inline]
    pub(crate) fn advance(&mut self) {
        let spare = self.of - self.members.len();
        if let Some(at) = (0..self.members.len()).rfind(|&at| self.members[at] < spare + at) {
            let from = self.members[at] + 1;
            self.members[at..].iter_mut().zip(from..).for_each(|(member, next)| *member = next);
        }
    }

    pub(crate) fn contains(&self, number: usize) -> bool {
        self.members.binary_search(&number).is_ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn combinations_come_in_lexicographic_order() {
        for of in 1..=9 {
            for size in 1..=of {
                let members = |bits: u32| (0..of).filter(|at| bits >> at & 1 == 1).collect::<Vec<_>>();
                let mut all: Vec<_> = (0..1 << of).map(members).filter(|members| members.len() == size).collect();
                all.sort();
                let mut walked = Combination::nth(of, size, 0);
                for (rank, members) in all.iter().enumerate() {
                    assert_eq!(&Combination::nth(of, size, rank as u128).members, members);
                    assert_eq!(&walked.members, members);
                    walked.advance();
                }
            }
        }
    }

    #[test]
    fn ranks_near_the_limit_do_not_overflow() {
        let last = Combination::nth(131, 65, ways(131, 65) - 1);
        assert_eq!(last.members, (66..131).collect::<Vec<_>>());
    }
}
