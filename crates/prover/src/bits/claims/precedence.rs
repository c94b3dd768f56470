//! For each cell, the sites in a line: nearest first, and among equals those that the fewest can stop.

use fearless_simd::{prelude::*, u32x16};

use super::Sites;
use crate::bits::land::Land;
use crate::bits::territory::{Distances, NEVER};

/// The low bits of a key, which hold the wins.
const WINS: u32 = 0xff;

/// A key for each cell and site. The lower goes first, and of equal ones the lower site.
#[derive(Debug)]
pub(in crate::bits) struct Precedence {
    vectors: usize,
    keys: Vec<[u32; 16]>,
}

impl Precedence {
    pub(super) fn bytes(land: &Land) -> usize {
        land.cells() * land.sites.len().next_multiple_of(16) * size_of::<u32>()
    }

    pub(super) fn by_distance(land: &Land, distances: &Distances) -> Self {
        let vectors = land.sites.len().div_ceil(16);
        let mut keys = vec![[u32::MAX; 16]; land.cells() * vectors];
        for site in 0..land.sites.len() {
            for (keys, second) in keys.chunks_exact_mut(vectors).zip(distances.of(site).as_flattened()) {
                keys[site / 16][site % 16] = second << 8 | WINS;
            }
        }
        Self { vectors, keys }
    }

    #[inline(always)]
    pub(super) fn credit(&mut self, cell: u32, site: usize, wins: u32) {
        self.keys[cell as usize * self.vectors + site / 16][site % 16] -= wins.min(WINS);
    }

    #[inline(always)]
    fn key(&self, cell: u32, site: usize) -> u32 {
        self.keys[cell as usize * self.vectors + site / 16][site % 16]
    }

    #[inline(always)]
    pub(super) fn is_before(&self, cell: u32, site: usize, other: usize) -> bool {
        (self.key(cell, site), site) < (self.key(cell, other), other)
    }

    /// The sites that steal `cell` from a pair, by going before both; or from the `sites` of a pocket, by
    /// going before the last.
    #[inline(always)]
    pub(super) fn stolen_by<S: Simd>(&self, simd: S, cell: u32, sites: &[usize]) -> Sites {
        let place = |site: usize| (self.key(cell, site), site);
        let (key, site) =
            if let [one, other] = *sites { place(one).min(place(other)) } else { place(sites[sites.len() - 1]) };
        (self.below(simd, cell, key) | self.below(simd, cell, key + 1) & Sites::before(site))
            & !Sites::of(sites.iter().copied())
    }

    /// The sites within `seconds` of `cell`.
    #[inline(always)]
    pub(super) fn within<S: Simd>(&self, simd: S, cell: u32, seconds: u32) -> Sites {
        self.below(simd, cell, (seconds.min(NEVER - 1) + 1) << 8)
    }

    fn below<S: Simd>(&self, simd: S, cell: u32, key: u32) -> Sites {
        simd.vectorize(
            #[inline(always)]
            || {
                let mut sites = Sites::NONE;
                for (at, keys) in self.keys[cell as usize * self.vectors..][..self.vectors].iter().enumerate() {
                    sites.0[at / 4] |= u32x16::load_array_ref(simd, keys).simd_lt(key).to_bitmask() << (16 * (at % 4));
                }
                sites
            },
        )
    }
}
