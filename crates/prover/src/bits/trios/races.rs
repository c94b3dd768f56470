//! What happens on time to each cell, with the lone site green and one red rival in each lane.

use std::hint::select_unpredictable;

use fearless_simd::{prelude::*, u16x32};

use super::Trios;
use crate::bits::land::Land;
use crate::bits::lanes::Lanes;
use crate::bits::late::HAS_RED;
use crate::bits::outcomes::Outcomes;

#[derive(Clone, Copy, Debug)]
struct Race<const W: usize> {
    /// The rivals that are nearer to the cell than the lone site.
    nearer: Lanes<W>,
    outcomes: Outcomes<W>,
}

/// The cells that one rival ties for, and that the lone site does not always win.
#[derive(Clone, Debug, Default)]
pub(super) struct Cells {
    pub(super) flowers: Vec<u32>,
    /// Nearest first.
    pub(super) late: Vec<u32>,
    /// Green, unless the third site ties too.
    pub(super) unsure: Vec<u32>,
}

#[derive(Debug)]
pub(super) struct Races<const W: usize>(Vec<Race<W>>);

impl<const W: usize> Races<W> {
    pub(super) fn new(land: &Land) -> Self {
        Self(vec![Race { nearer: Lanes::NONE, outcomes: Outcomes::DRY }; land.cells() + 1])
    }

    /// Runs the lone site, which has these `seconds` and reaches the cells in this `order`, against the sites whose
    /// columns start at `first`. Each of those has its `cells`.
    #[inline(always)]
    pub(super) fn run<S: Simd>(
        &mut self,
        simd: S,
        (trios, land): (&Trios, &Land),
        (seconds, order): (&[u32], &[u32]),
        first: usize,
        cells: &mut [Cells],
    ) {
        let (races, rivals) = (self.0.as_mut_slice(), Lanes::before(cells.len()));
        for (cell, race) in races[..land.cells()].iter_mut().enumerate() {
            race.nearer = compare(simd, trios, cell, first, seconds[cell] as u16).1;
        }
        let own_lane = compare::<S, W>(simd, trios, order[0] as usize, first, 0).0;
        races[order[0] as usize].outcomes = Outcomes::UNTIED;
        for &cell in &order[1..] {
            let (around, second) = (land.neighbours[cell as usize], seconds[cell as usize]);
            let tied = compare(simd, trios, cell as usize, first, second as u16).0 & rivals & !own_lane;
            let direct = around.iter().fold(Lanes::NONE, |all, &next| all | races[next as usize].nearer) & tied;
            let (mut before, mut ways) = ([0; 4], 0);
            for next in around {
                before[ways] = next;
                ways += usize::from(seconds[next as usize] < second);
            }
            // Nearly every cell has one way or two, and to take the one twice spares a branch.
            before[1] = select_unpredictable(ways > 1, before[1], before[0]);
            let outcomes_of = |&cell: &u32| &races[cell as usize].outcomes;
            let outcomes = if ways <= 2 {
                Outcomes::after(before[..2].iter().map(outcomes_of), tied, direct)
            } else {
                Outcomes::after(before[..ways].iter().map(outcomes_of), tied, direct)
            };
            races[cell as usize].outcomes = outcomes;
            outcomes.flower.each().for_each(|rival| cells[rival].flowers.push(cell));
            (outcomes.green & !outcomes.always_green).each().for_each(|rival| cells[rival].unsure.push(cell));
            (!(outcomes.green | outcomes.red | outcomes.flower)).each().for_each(|rival| cells[rival].late.push(cell));
        }
    }

    /// What `cell` passes on against `rival`, if it is reached on time.
    #[inline(always)]
    pub(super) fn fluid(&self, cell: u32, rival: usize) -> u8 {
        let Race { nearer, outcomes } = &self.0[cell as usize];
        if nearer.has(rival) { HAS_RED } else { outcomes.fluid(rival) }
    }

    /// The rivals against which `cell` is green.
    #[inline(always)]
    pub(super) fn green(&self, cell: u32, vector: usize) -> u32 {
        (self.0[cell as usize].outcomes.green.0[vector / 2] >> (32 * (vector % 2))) as u32
    }
}

/// The sites from the column `first` on that are `second` away from `cell`, and those that are nearer.
#[inline(always)]
fn compare<S: Simd, const W: usize>(
    simd: S,
    trios: &Trios,
    cell: usize,
    first: usize,
    second: u16,
) -> (Lanes<W>, Lanes<W>) {
    let (mut tied, mut nearer) = (Lanes::NONE, Lanes::NONE);
    for (half, theirs) in trios.from_cell[cell * trios.vectors + first / 32..][..2 * W].iter().enumerate() {
        let theirs = u16x32::load_array_ref(simd, theirs);
        tied.0[half / 2] |= theirs.simd_eq(second).to_bitmask() << (32 * (half % 2));
        nearer.0[half / 2] |= theirs.simd_lt(second).to_bitmask() << (32 * (half % 2));
    }
    (tied, nearer)
}
