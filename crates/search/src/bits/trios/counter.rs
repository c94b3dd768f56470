//! Working out the counts of one green site with all its red rivals at once, a lane for each.

use std::hint::select_unpredictable;

use fearless_simd::{mask16x16, prelude::*, u16x16, u16x32};

use super::Trios;
use crate::bits::land::Land;
use crate::bits::lanes::Lanes;
use crate::bits::late::{FLOWER, Fate, Late, RED};
use crate::bits::outcomes::Outcomes;
use crate::bits::territory::{Distances, NEVER, flood};

/// The fewest late cells for which a pair gets a row for each of its sites.
const LEAST_TO_SPLIT: usize = 12;

#[derive(Clone, Copy)]
struct Contest<const W: usize> {
    /// The rivals that are as near to the cell as the green site, and those that are nearer.
    tied: Lanes<W>,
    nearer: Lanes<W>,
    outcomes: Outcomes<W>,
}

pub(super) struct Counter<'a, const W: usize> {
    land: &'a Land,
    /// For each cell, a row with its distance from the site of each column.
    from_cell: Vec<[u16; 16]>,
    vectors: usize,
    /// The green site's distances, and the cells in their order.
    seconds: Vec<u32>,
    order: Vec<u32>,
    contests: Vec<Contest<W>>,
    /// For each rival.
    late_cells: Vec<Vec<u32>>,
    late: Late,
}

impl<'a, const W: usize> Counter<'a, W> {
    pub(super) fn new(land: &'a Land, distances: &Distances, Trios { columns, vectors, .. }: &Trios) -> Self {
        // With room to read all the lanes from the last column.
        let mut from_cell = vec![[u16::MAX; 16]; land.cells() * vectors + 4 * W];
        for (site, column) in columns.iter().enumerate() {
            let seconds = &distances.of(site).as_flattened()[..land.cells()];
            for (row, &second) in from_cell.chunks_exact_mut(*vectors).zip(seconds) {
                row[column / 16][column % 16] = second.min(u16::MAX.into()) as u16;
            }
        }
        let outside = Contest { tied: Lanes::NONE, nearer: Lanes::NONE, outcomes: Outcomes::DRY };
        Self {
            land,
            from_cell,
            vectors: *vectors,
            seconds: vec![NEVER; land.table_len()],
            order: vec![0; land.cells() + 1],
            contests: vec![outside; land.cells() + 1],
            late_cells: vec![Vec::new(); Lanes::<W>::COUNT],
            late: Late::new(land),
        }
    }

    /// Adds the claims of `kind[at]`: all those with the later sites of its `kind`, and with the earlier ones the
    /// cells that it wins, but not firmly.
    #[inline(always)]
    pub(super) fn count<S: Simd>(&mut self, simd: S, kind: &[usize], at: usize, trios: &mut Trios) {
        self.seconds.fill(NEVER);
        let source = std::iter::once(self.land.sites[kind[at]]);
        let reached = flood(self.land, source, &mut self.seconds, &mut self.order, |_, _, _| ()).len();
        self.compare(simd, trios.columns[kind[0]], Lanes::before(kind.len()) ^ Lanes::of([at]));
        self.count_on_time(simd, reached, kind, at, trios);
        for rival in at + 1..kind.len() {
            self.count_late(simd, rival, [kind[at], kind[rival]], trios);
        }
    }

    /// Sets the green site's distances against those of its `rivals`, whose lanes start at `column`.
    #[inline(always)]
    fn compare<S: Simd>(&mut self, simd: S, column: usize, rivals: Lanes<W>) {
        for (cell, contest) in self.contests[..self.land.cells()].iter_mut().enumerate() {
            let theirs = &self.from_cell.as_flattened()[16 * cell * self.vectors + column..][..Lanes::<W>::COUNT];
            let (own, mut tied, mut nearer) = (self.seconds[cell] as u16, Lanes::NONE, Lanes::NONE);
            for (half, theirs) in theirs.as_chunks().0.iter().enumerate() {
                let theirs = u16x32::load_array_ref(simd, theirs);
                tied.0[half / 2] |= theirs.simd_eq(own).to_bitmask() << (32 * (half % 2));
                nearer.0[half / 2] |= theirs.simd_lt(own).to_bitmask() << (32 * (half % 2));
            }
            (contest.tied, contest.nearer) = (tied & rivals, nearer);
        }
    }

    #[inline(always)]
    fn count_on_time<S: Simd>(&mut self, simd: S, reached: usize, kind: &[usize], at: usize, trios: &mut Trios) {
        let (contests, seconds, later) = (self.contests.as_mut_slice(), &self.seconds, !Lanes::before(at));
        contests[self.order[0] as usize].outcomes = Outcomes::UNCONTESTED;
        for &cell in &self.order[1..reached] {
            let (around, second, tied) =
                (self.land.neighbours[cell as usize], seconds[cell as usize], contests[cell as usize].tied);
            let flanking = around.iter().fold(Lanes::NONE, |all, &next| all | contests[next as usize].nearer) & tied;
            let (mut before, mut ways) = ([0; 4], 0);
            for next in around {
                before[ways] = next;
                ways += usize::from(seconds[next as usize] < second);
            }
            // Nearly every cell has one way or two, and to take the one twice spares a branch.
            before[1] = select_unpredictable(ways > 1, before[1], before[0]);
            let outcomes_of = |&cell: &u32| &contests[cell as usize].outcomes;
            let outcomes = if ways <= 2 {
                Outcomes::after(before[..2].iter().map(outcomes_of), tied, flanking)
            } else {
                Outcomes::after(before[..ways].iter().map(outcomes_of), tied, flanking)
            };
            contests[cell as usize].outcomes = outcomes;

            let theirs = &self.from_cell[cell as usize * self.vectors..][..self.vectors];
            let own = u16x16::splat(simd, second as u16);
            for rival in (outcomes.flower & later).each() {
                for (counts, theirs) in trios.row_mut(kind[at], kind[rival]).iter_mut().zip(theirs) {
                    add_where(simd, counts, u16x16::load_array_ref(simd, theirs).simd_ge(own));
                }
            }
            // A cell that is green against each of two rivals may bloom only if it is not firmly so.
            for rival in (outcomes.green & !outcomes.firm).each() {
                let first_column = trios.columns[kind[0]];
                let row = &mut trios.row_mut(kind[at], kind[rival]).as_flattened_mut()[first_column..];
                (outcomes.green & tied).each().for_each(|third| row[third] += 1);
            }
            for rival in (later & !(outcomes.green | outcomes.red | outcomes.flower)).each() {
                self.late_cells[rival].push(cell);
            }
        }
    }

    #[inline(always)]
    fn count_late<S: Simd>(&mut self, simd: S, rival: usize, [green, red]: [usize; 2], trios: &mut Trios) {
        let on_time = |cell: u32| match &self.contests[cell as usize] {
            Contest { nearer, .. } if nearer.has(rival) => RED,
            Contest { outcomes, .. } => outcomes.fluid(rival),
        };
        self.late.settle(self.land, &self.late_cells[rival], &self.seconds, on_time);
        let is_split = self.late_cells[rival].len() >= LEAST_TO_SPLIT && trios.split(green, red);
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
            let rows: &[_] = match self.late.fluid(cell) {
                RED if is_split => &[[red, green]],
                0 | FLOWER if is_split => &[[green, red], [red, green]],
                _ => &[[green, red]],
            };
            for &[alone, other] in rows {
                for ((counts, to_cell), to_place) in
                    trios.row_mut(alone, other).iter_mut().zip(distances(cell)).zip(distances(place))
                {
                    let wakes = u16x16::load_array_ref(simd, to_place).simd_le(seconds);
                    add_where(simd, counts, u16x16::load_array_ref(simd, to_cell).simd_ge(own) & wakes);
                }
            }
        }
    }
}

#[inline(always)]
fn add_where<S: Simd>(simd: S, counts: &mut [u16; 16], is_so: mask16x16<S>) {
    // A true lane is -1.
    *counts = (u16x16::load_array_ref(simd, counts) - is_so.to_vector().bitcast::<u16x16<S>>()).to_array();
}
