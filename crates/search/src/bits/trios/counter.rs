//! Working out the counts of one green site with 64 red rivals at a time, a bit for each.

use std::ops::Range;

use fearless_simd::{mask16x16, prelude::*, u16x16, u16x32};

use crate::bits::land::Land;
use crate::bits::lanes::Lanes;
use crate::bits::late::{Fate, GREEN, Late, RED};
use crate::bits::territory::{Distances, NEVER, flood};

/// The rivals that tie for a cell, and against which it passes on each colour.
#[derive(Clone, Copy, Default)]
struct Contest {
    tied: u64,
    green: u64,
    red: u64,
}

pub(super) struct Counter<'a> {
    land: &'a Land,
    /// For each cell, a row with its distance from the site of each column.
    from_cell: Vec<[u16; 16]>,
    vectors: usize,
    /// The vectors of the sites that can tie with the green one.
    own_kind: Range<usize>,
    /// The green site's distances, and the cells in their order.
    seconds: Vec<u32>,
    order: Vec<u32>,
    contests: Vec<Contest>,
    late_cells: [Vec<u32>; 64],
    late: Late,
}

impl<'a> Counter<'a> {
    pub(super) fn new(land: &'a Land, distances: &Distances, columns: &[usize], vectors: usize) -> Self {
        // With room to read 64 from the last column.
        let mut from_cell = vec![[u16::MAX; 16]; land.cells() * vectors + 4];
        for (site, column) in columns.iter().enumerate() {
            let seconds = &distances.of(site).as_flattened()[..land.cells()];
            for (row, &second) in from_cell.chunks_exact_mut(vectors).zip(seconds) {
                row[column / 16][column % 16] = second.min(u16::MAX.into()) as u16;
            }
        }
        Self {
            land,
            from_cell,
            vectors,
            own_kind: 0..0,
            seconds: vec![NEVER; land.table_len()],
            order: Vec::new(),
            contests: vec![Contest::default(); land.cells() + 1],
            late_cells: [const { Vec::new() }; 64],
            late: Late::new(land),
        }
    }

    /// Makes `site` the green one.
    pub(super) fn start(&mut self, site: usize, own_kind: Range<usize>) {
        self.own_kind = own_kind;
        self.seconds.fill(NEVER);
        self.order.resize(self.land.cells() + 1, 0);
        let source = std::iter::once(self.land.sites[site]);
        let reached = flood(self.land, source, &mut self.seconds, &mut self.order, |_, _, _| ()).len();
        self.order.truncate(reached);
    }

    /// Fills in `rows`, one for each rival from `column` on.
    #[inline(always)]
    pub(super) fn count<S: Simd>(&mut self, simd: S, column: usize, rows: &mut [[u16; 16]]) {
        self.compare(simd, column, rows.len() / self.vectors);
        self.count_on_time(simd, rows);
        for (rival, row) in rows.chunks_exact_mut(self.vectors).enumerate() {
            self.count_late(simd, rival, row);
        }
    }

    /// Finds the ties. Where a rival is nearer, the cell is red.
    #[inline(always)]
    fn compare<S: Simd>(&mut self, simd: S, column: usize, rivals: usize) {
        for (cell, contest) in self.contests[..self.land.cells()].iter_mut().enumerate() {
            let theirs = &self.from_cell.as_flattened()[16 * cell * self.vectors + column..][..64];
            let (own, mut tied, mut red) = (self.seconds[cell] as u16, 0, 0);
            for half in 0..rivals.div_ceil(32).min(2) {
                let theirs = u16x32::from_slice(simd, &theirs[32 * half..][..32]);
                tied |= theirs.simd_eq(own).to_bitmask() << (32 * half);
                red |= theirs.simd_lt(own).to_bitmask() << (32 * half);
            }
            *contest = Contest { tied: tied & u64::MAX >> (64 - rivals), green: 0, red };
        }
    }

    #[inline(always)]
    fn count_on_time<S: Simd>(&mut self, simd: S, rows: &mut [[u16; 16]]) {
        let (contests, vectors) = (self.contests.as_mut_slice(), self.vectors);
        contests[self.order[0] as usize].green = u64::MAX;
        for &cell in &self.order[1..] {
            let (mut green, mut red) = (0, 0);
            for next in self.land.neighbours[cell as usize] {
                (green, red) = (green | contests[next as usize].green, red | contests[next as usize].red);
            }
            let Contest { tied, red: nearer, .. } = contests[cell as usize];
            contests[cell as usize] =
                Contest { tied, green: green & !(red & tied) & !nearer, red: nearer | red & !green & tied };

            let theirs = &self.from_cell[cell as usize * vectors..][..vectors];
            let own = u16x16::splat(simd, self.seconds[cell as usize] as u16);
            for rival in each(tied & green & red) {
                for (counts, theirs) in rows[rival * vectors..].iter_mut().zip(theirs) {
                    add_where(simd, counts, u16x16::load_array_ref(simd, theirs).simd_ge(own), 2);
                }
            }
            for rival in each(tied & (green ^ red)) {
                let row = &mut rows[rival * vectors + self.own_kind.start..];
                for (counts, theirs) in row.iter_mut().zip(&theirs[self.own_kind.clone()]) {
                    add_where(simd, counts, u16x16::load_array_ref(simd, theirs).simd_eq(own), 1);
                }
            }
            each(tied & !(green | red)).for_each(|rival| self.late_cells[rival].push(cell));
        }
    }

    #[inline(always)]
    fn count_late<S: Simd>(&mut self, simd: S, rival: usize, row: &mut [[u16; 16]]) {
        let on_time = |cell: u32| {
            let Contest { green, red, .. } = self.contests[cell as usize];
            GREEN * (green >> rival & 1) as u8 + RED * (red >> rival & 1) as u8
        };
        self.late.settle(self.land, &self.late_cells[rival], &self.seconds, on_time);
        let distances = |cell: u32| &self.from_cell[cell as usize * self.vectors..][..self.vectors];
        for cell in self.late_cells[rival].drain(..) {
            // A third site wakes the cell if it is within so many seconds of this place.
            let (place, seconds) = match self.late.fate(cell) {
                Fate::Coloured(second) => (cell, second as u16),
                // Alone, it grows nothing inside the seal.
                Fate::Sealed(region) if let [(seal, second)] = self.late.sealed[region].seals[..] => {
                    (seal, second as u16)
                }
                Fate::Sealed(_) | Fate::Blooms => (cell, u16::MAX),
            };
            let own = self.seconds[cell as usize] as u16;
            for ((counts, to_cell), to_place) in row.iter_mut().zip(distances(cell)).zip(distances(place)) {
                let wakes = u16x16::load_array_ref(simd, to_place).simd_le(seconds);
                add_where(simd, counts, u16x16::load_array_ref(simd, to_cell).simd_ge(own) & wakes, 2);
            }
        }
    }
}

#[inline(always)]
fn each(rivals: u64) -> impl Iterator<Item = usize> {
    Lanes([rivals]).each()
}

#[inline(always)]
fn add_where<S: Simd>(simd: S, counts: &mut [u16; 16], is_so: mask16x16<S>, halves: u16) {
    *counts = (u16x16::load_array_ref(simd, counts) + (is_so.to_vector().bitcast::<u16x16<S>>() & halves)).to_array();
}
