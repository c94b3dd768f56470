//! Which chosen site is nearest to each cell.
//!
//! A cell with one strictly nearest site takes that site's colour at that distance, whatever the
//! colouring: every cell on its shortest path is strictly that site's too, so no flower blocks the
//! way. Only the *tied* cells are in doubt, and only they can bloom.
//!
//! ```text
//!     A a ? b       A, B   chosen sites
//!     a ? b b       a, b   their territories
//!     ? b B b       ?      tied
//! ```

use fearless_simd::{prelude::*, u32x16};
use gridwave_core::Stop;

use super::land::Land;
use crate::parallel;

/// The distance to a cell that cannot be reached: more than any garden has cells.
pub(super) const NEVER: u32 = 1 << 23;
/// The most sites that [`Territory::look_up`] takes. With many more, a flood is quicker.
pub(super) const MOST_LOOKED_UP: usize = 64;
const TIED: u32 = u32::MAX;

/// The distance from each site to each cell. In a large maze it exceeds 16 bits.
#[derive(Debug)]
pub(super) struct Distances {
    len: usize,
    seconds: Vec<u32>,
}

impl Distances {
    pub(super) fn bytes(land: &Land) -> usize {
        land.sites.len().saturating_mul(land.table_len() * size_of::<u32>())
    }

    /// Nothing, if the work is stopped.
    pub(super) fn new(land: &Land, threads: usize, stop: &Stop) -> Option<Self> {
        let len = land.table_len();
        let mut seconds = vec![0; land.sites.len() * len];
        let fill = |queue: &mut Vec<u32>, (seconds, &site): (&mut [u32], &u32)| {
            stop.check().ok()?;
            seconds.fill(NEVER);
            flood(land, std::iter::once(site), seconds, queue, |_, _, _| ());
            Some(())
        };
        parallel::map(threads, seconds.chunks_mut(len).zip(&land.sites), || vec![0; land.cells() + 1], fill)?;
        Some(Self { len, seconds })
    }

    /// Makes `cells` those that `site` reaches, nearest first.
    pub(super) fn sort_cells(&self, site: usize, cells: &mut Vec<u32>) {
        let reached = || self.of(site).as_flattened().iter().zip(0..).filter(|&(&second, _)| second != NEVER);
        let mut starts = vec![0; self.len + 1];
        reached().for_each(|(&second, _)| starts[second as usize + 1] += 1);
        (1..=self.len).for_each(|second| starts[second] += starts[second - 1]);
        cells.resize(starts[self.len], 0);
        for (&second, cell) in reached() {
            cells[starts[second as usize]] = cell;
            starts[second as usize] += 1;
        }
    }

    #[inline(always)]
    pub(super) fn of(&self, site: usize) -> &[[u32; 16]] {
        self.seconds[site * self.len..][..self.len].as_chunks().0
    }
}

/// A breadth-first search from `sources` into `seconds`, which must be all [`NEVER`]. Each step along a
/// shortest path goes to `on_step`, with whether it is the first to its cell. Returns the cells reached, in order.
#[inline(always)]
pub(super) fn flood<'q>(
    land: &Land,
    sources: impl Iterator<Item = u32>,
    seconds: &mut [u32],
    queue: &'q mut [u32],
    mut on_step: impl FnMut(usize, usize, bool),
) -> &'q [u32] {
    let (mut head, mut tail) = (0, 0);
    for source in sources {
        (seconds[source as usize], queue[tail]) = (0, source);
        tail += 1;
    }
    seconds[land.outside() as usize] = 0;
    while head < tail {
        let cell = queue[head] as usize;
        let second = seconds[cell] + 1;
        head += 1;
        for next in land.neighbours[cell] {
            // Written without a branch, which would be a coin toss.
            let before = seconds[next as usize];
            (seconds[next as usize], queue[tail]) = (before.min(second), next);
            tail += usize::from(before == NEVER);
            if before >= second {
                on_step(cell, next as usize, before == NEVER);
            }
        }
    }
    seconds[land.outside() as usize] = NEVER;
    &queue[..tail]
}

/// The territories of one subset.
#[derive(Debug)]
pub(super) struct Territory {
    /// The distance from each cell to its nearest chosen site.
    pub(super) seconds: Vec<u32>,
    /// For a cell that is reached and not tied, the position in the subset of its nearest site.
    /// After [`sort`](Self::sort), tied cells are numbered on from the last position.
    pub(super) owners: Vec<u32>,
    pub(super) tied: Vec<u32>,
    scratch: Vec<u32>,
    starts: Vec<u32>,
}

impl Territory {
    pub(super) fn new(land: &Land) -> Self {
        let table = || vec![0; land.table_len()];
        Self { seconds: table(), owners: table(), scratch: table(), tied: Vec::new(), starts: Vec::new() }
    }

    /// Divides the land by comparing the sites' tables, 16 cells at a time.
    #[inline(always)]
    pub(super) fn look_up<S: Simd>(&mut self, simd: S, distances: &Distances, subset: &[usize]) {
        self.tied.clear();
        let words = self.seconds.as_chunks_mut::<32>().0.iter_mut().zip(self.owners.as_chunks_mut::<32>().0);
        for (word, (seconds, owners)) in words.enumerate() {
            // With the position below the distance, the least key is the owner's, and the next shows a tie.
            let mut least_keys = [[u32x16::splat(simd, u32::MAX); 2]; 2];
            for (position, &site) in subset.iter().enumerate() {
                for ([least, next], distance) in least_keys.iter_mut().zip(&distances.of(site)[2 * word..][..2]) {
                    let key = u32x16::load_array_ref(simd, distance) << 8 | position as u32;
                    (*least, *next) = (least.min(key), next.min(least.max(key)));
                }
            }
            let mut tied = 0;
            for (half, [least, next]) in least_keys.into_iter().enumerate() {
                (least >> 8).store_slice(&mut seconds[16 * half..][..16]);
                (least & 0xff).store_slice(&mut owners[16 * half..][..16]);
                tied |= (least >> 8).min(u32x16::splat(simd, NEVER - 1)).simd_eq(next >> 8).to_bitmask() << (16 * half);
            }
            while tied != 0 {
                self.tied.push(32 * word as u32 + tied.trailing_zeros());
                tied &= tied - 1;
            }
        }
    }

    /// Divides the land by one search from all the sites, with no tables.
    pub(super) fn flood(&mut self, land: &Land, subset: &[usize]) {
        let Self { seconds, owners, tied, scratch, .. } = self;
        seconds.fill(NEVER);
        let sources = subset.iter().map(|&site| land.sites[site]);
        sources.clone().zip(0..).for_each(|(cell, position)| owners[cell as usize] = position);
        let reached = flood(land, sources, seconds, scratch, |from, to, is_first| {
            owners[to] = if is_first || owners[to] == owners[from] { owners[from] } else { TIED };
        });
        tied.clear();
        tied.extend(reached.iter().filter(|&&cell| owners[cell as usize] == TIED));
    }

    /// Puts the tied cells in order of distance, and numbers them from `first_number`.
    pub(super) fn sort(&mut self, first_number: usize) {
        let Self { seconds, owners, tied, scratch, starts } = self;
        let second = |&cell: &u32| seconds[cell as usize] as usize;
        let latest = tied.iter().map(second).max().unwrap_or(0);
        if latest > 4 * tied.len() {
            tied.sort_unstable_by_key(second);
        } else {
            // A counting sort: the distances are few and small.
            starts.clear();
            starts.resize(latest + 2, 0);
            tied.iter().for_each(|cell| starts[second(cell) + 1] += 1);
            (1..latest + 1).for_each(|at| starts[at] += starts[at - 1]);
            for cell in tied.iter() {
                scratch[starts[second(cell)] as usize] = *cell;
                starts[second(cell)] += 1;
            }
            let count = tied.len();
            tied.copy_from_slice(&scratch[..count]);
        }
        tied.iter().zip(first_number as u32..).for_each(|(&cell, number)| owners[cell as usize] = number);
    }
}
