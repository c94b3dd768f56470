//! One bit for each of many colourings or sites, and a count for each.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// `W` words of lanes. Inlined into a kernel, each operation becomes one or a few vector instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(16))]
pub(super) struct Lanes<const W: usize>(pub(super) [u64; W]);

impl<const W: usize> Lanes<W> {
    pub(super) const COUNT: usize = 64 * W;
    pub(super) const NONE: Self = Self([0; W]);
    pub(super) const ALL: Self = Self([u64::MAX; W]);

    #[inline(always)]
    pub(super) fn of(lanes: impl IntoIterator<Item = usize>) -> Self {
        let mut all = Self::NONE;
        lanes.into_iter().for_each(|lane| all.flip(lane));
        all
    }

    /// The lanes below `end`.
    #[inline(always)]
    pub(super) fn before(end: usize) -> Self {
        Self(std::array::from_fn(|word| !u64::MAX.unbounded_shl(end.saturating_sub(64 * word).min(64) as u32)))
    }

    /// The lanes whose number has `bit` set, if they are numbered from `first`, which is a multiple of 64.
    pub(super) fn with_bit(first: usize, bit: usize) -> Self {
        Self(std::array::from_fn(|word| match bit {
            0..6 => !(u64::MAX / ((1 << (1 << bit)) + 1)),
            _ => u64::MAX * ((first + 64 * word) >> bit & 1) as u64,
        }))
    }

    #[inline(always)]
    pub(super) fn any(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) != 0
    }

    #[inline(always)]
    pub(super) fn has(self, lane: usize) -> bool {
        self.0[lane / 64] >> (lane % 64) & 1 == 1
    }

    #[inline(always)]
    pub(super) fn flip(&mut self, lane: usize) {
        self.flip_if(lane, true);
    }

    #[inline(always)]
    pub(super) fn flip_if(&mut self, lane: usize, is_so: bool) {
        self.0[lane / 64] ^= u64::from(is_so) << (lane % 64);
    }

    #[inline(always)]
    pub(super) fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    /// The lanes that are set, in order.
    #[inline(always)]
    pub(super) fn each(self) -> impl Iterator<Item = usize> {
        let (mut word, mut bits) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while bits == 0 {
                word += 1;
                bits = *self.0.get(word)?;
            }
            let lane = 64 * word + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            Some(lane)
        })
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident $method:ident),*) => {$(
        impl<const W: usize> $operator for Lanes<W> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for word in 0..W {
                    self.0[word] = self.0[word].$method(other.0[word]);
                }
                self
            }
        }
    )*};
}
lane_by_lane!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const W: usize> Not for Lanes<W> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

/// A counter in each lane, stored a binary digit at a time so that all are added to at once.
#[derive(Debug, Default)]
pub(super) struct Counters<const W: usize> {
    digits: Vec<Lanes<W>>,
}

impl<const W: usize> Counters<W> {
    /// Sets every counter to 0, with room to count to `most`.
    pub(super) fn reset(&mut self, most: usize) {
        self.digits.clear();
        self.digits.resize((usize::BITS - most.leading_zeros()) as usize, Lanes::NONE);
    }

    #[inline(always)]
    pub(super) fn add_one(&mut self, lanes: Lanes<W>) {
        let mut carry = lanes;
        for digit in &mut self.digits {
            (*digit, carry) = (*digit ^ carry, *digit & carry);
        }
    }

    /// The highest count among `lanes`, and those of them that have it.
    #[inline(always)]
    pub(super) fn highest(&self, mut lanes: Lanes<W>) -> (u32, Lanes<W>) {
        let mut count = 0;
        for &digit in self.digits.iter().rev() {
            let is_set = (lanes & digit).any();
            count = 2 * count + u32::from(is_set);
            lanes = if is_set { lanes & digit } else { lanes };
        }
        (count, lanes)
    }
}
