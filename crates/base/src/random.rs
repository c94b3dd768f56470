//! Seeded random choices that are the same on every platform.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

/// A PCG stream. Ranges are drawn here, not by `rand`, whose methods may change between releases.
#[derive(Clone, Debug)]
pub struct Random(Pcg32);

impl Random {
    /// The stream for `seed`.
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 3197))
    }

    /// A seed for another stream.
    pub fn seed(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number in `0..bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.seed()) * bound as u128) >> 64) as usize
    }

    /// A number in `low..=high`.
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.below(high - low + 1)
    }

    /// True `times` in `out_of`.
    pub fn chance(&mut self, times: usize, out_of: usize) -> bool {
        self.below(out_of) < times
    }

    /// Moves `count` random items to the front, in random order.
    pub fn draw<T>(&mut self, items: &mut [T], count: usize) {
        for i in 0..count.min(items.len()) {
            items.swap(i, self.between(i, items.len() - 1));
        }
    }
}
