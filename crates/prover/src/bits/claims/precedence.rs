//! For each cell, the sites in a line: nearest first, and among equals those that the fewest can stop.

use fearless_simd::{prelude::*, u32x16};

use crate::bits::land::Land;
use crate::bits::lanes::Lanes;
use crate::bits::territory::{Distances, NEVER};

use crate::parallel;

/// A set of the sites of a garden whose words have tables.
pub(super) type Sites = Lanes<8>;
pub(in crate::bits) const MOST_TABLED: usize = Sites::COUNT;

/// A key for each cell and site: the distance, and in the lowest byte the wins that the site lacks. The lower goes first,
/// and of equal ones the lower site.
#[derive(Debug)]
pub(in crate::bits) struct Precedence {
    vectors: usize,
    keys: Vec<[u32; 16]>,
}

impl Precedence {
    pub(super) fn bytes(land: &Land) -> usize {
        land.cells() * land.sites.len().next_multiple_of(16) * size_of::<u32>()
    }

    /// `wins` has, for each site, the number of rivals that cannot keep it from each cell, or else nothing.
    pub(super) fn new(land: &Land, distances: &Distances, wins: &[Vec<u8>], threads: usize) -> Self {
        let vectors = land.sites.len().div_ceil(16);
        let mut keys = vec![[0; 16]; land.cells() * vectors];
        parallel::fill_rows(threads, &mut keys, vectors, |rows, first| {
            rows.fill([u32::MAX; 16]);
            for (site, wins) in wins.iter().enumerate() {
                let seconds = distances.of(site).as_flattened();
                for (keys, cell) in rows.chunks_exact_mut(vectors).zip(first..) {
                    keys[site / 16][site % 16] = seconds[cell] << 8 | u32::from(!wins.get(cell).unwrap_or(&0));
                }
            }
        });
        Self { vectors, keys }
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
