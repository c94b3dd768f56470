//! What becomes of the tied cells that flowers keep both sites of a pair from reaching on time.
//!
//! ```text
//!     G . * . R      The flower * blooms in second 2. It passes nothing on, so nothing reaches a or b.
//!     # # a # #      They are *sealed*, and * is their seal.
//!     # # b # #
//!
//!     G . * . R      Here green goes round, and reaches a in second 5 and not 3. It is *late*, and takes that colour.
//!     . # a # #      A late cell that both colours reach at once blooms.
//!     . . b # #
//! ```

use super::land::Land;
use super::territory::NEVER;

/// What a cell passes on, as bits. A flower has both, and passes on nothing.
pub(super) const HAS_GREEN: u8 = 1;
pub(super) const HAS_RED: u8 = 2;
pub(super) const HAS_BOTH: u8 = HAS_GREEN | HAS_RED;

#[derive(Clone, Copy, Debug)]
pub(super) enum Fate {
    Blooms,
    /// It takes a colour at this second.
    Coloured(u32),
    /// Nothing reaches it: it lies in the region with this number.
    Sealed(usize),
}

/// Land that a pair's flowers seal off.
#[derive(Debug, Default)]
pub(super) struct Sealed {
    pub(super) cells: Vec<u32>,
    /// The flowers around it, each with the second at which it blooms.
    pub(super) seals: Vec<(u32, u32)>,
}

#[derive(Clone, Copy, Debug, Default)]
struct LateCell {
    /// When fluid first comes; 0 for a cell that is not late.
    second: u32,
    fluid: u8,
    region: Option<u32>,
    /// The first cell of its stretch of corridor, or else itself.
    head: u32,
}

#[derive(Debug)]
pub(super) struct Late {
    cells: Vec<LateCell>,
    /// The cells that are late, nearest first.
    late: Vec<u32>,
    queue: Vec<u32>,
    pub(super) sealed: Vec<Sealed>,
}

impl Late {
    pub(super) fn new(land: &Land) -> Self {
        Self {
            cells: vec![LateCell::default(); land.table_len()],
            late: Vec::new(),
            queue: Vec::new(),
            sealed: Vec::new(),
        }
    }

    /// Follows a pair's fluids into its `late` cells, given nearest first. `due` has their distances, and
    /// `on_time` what each other cell passes on.
    #[inline(always)]
    pub(super) fn settle(&mut self, land: &Land, late: &[u32], due: &[u32], on_time: impl Fn(u32) -> u8) {
        self.late.drain(..).for_each(|cell| self.cells[cell as usize].second = 0);
        self.late.extend(late);
        for &cell in late {
            let continues = |&next: &u32| self.is_late(next) && land.degree(cell) == 2 && land.degree(next) == 2;
            let before = land.neighbours[cell as usize].into_iter().find(continues);
            let head = before.map_or(cell, |before| self.cells[before as usize].head);
            self.cells[cell as usize] = LateCell { second: NEVER, fluid: 0, region: None, head };
        }
        self.spread(land, late, due, on_time);
        self.sealed.clear();
        for &cell in late {
            if self.cells[cell as usize].second == NEVER && self.cells[cell as usize].region.is_none() {
                self.map_region(land, cell, due);
            }
        }
    }

    #[inline(always)]
    pub(super) fn fate(&self, cell: u32) -> Fate {
        match self.cells[cell as usize] {
            LateCell { region: Some(region), .. } => Fate::Sealed(region as usize),
            LateCell { fluid: HAS_BOTH, .. } => Fate::Blooms,
            LateCell { second, .. } => Fate::Coloured(second),
        }
    }

    /// The fluids that come to a late cell.
    #[inline(always)]
    pub(super) fn fluid(&self, cell: u32) -> u8 {
        self.cells[cell as usize].fluid
    }

    /// The first cell of the stretch of late corridor that `cell` lies in, or else `cell`.
    #[inline(always)]
    pub(super) fn head(&self, cell: u32) -> u32 {
        if self.is_late(cell) { self.cells[cell as usize].head } else { cell }
    }

    /// The region that `cell` lies in.
    pub(super) fn region_of(&self, cell: u32) -> Option<usize> {
        self.cells[cell as usize].region.filter(|_| self.is_late(cell)).map(|region| region as usize)
    }

    #[inline(always)]
    fn is_late(&self, cell: u32) -> bool {
        self.cells[cell as usize].second != 0
    }

    #[inline(always)]
    fn spread(&mut self, land: &Land, late: &[u32], due: &[u32], on_time: impl Fn(u32) -> u8) {
        self.queue.clear();
        let (mut entries, mut head) = (late.iter().copied().peekable(), 0);
        loop {
            let second = self.queue.get(head).map_or(NEVER, |&cell| self.cells[cell as usize].second);
            // A neighbour that is on time and has a colour is a second farther off, or the cell would not be late.
            if let Some(cell) = entries.next_if(|&cell| due[cell as usize] + 2 <= second) {
                let around = land.neighbours[cell as usize].into_iter().filter(|&next| !self.is_late(next));
                let fluid = around.fold(0, |all, next| all | on_time(next));
                if fluid != 0 {
                    self.arrive(cell, due[cell as usize] + 2, fluid);
                }
            } else if let Some(&cell) = self.queue.get(head) {
                head += 1;
                let fluid = self.cells[cell as usize].fluid;
                if fluid != HAS_BOTH {
                    land.neighbours[cell as usize].into_iter().for_each(|next| self.arrive(next, second + 1, fluid));
                }
            } else {
                return;
            }
        }
    }

    #[inline(always)]
    fn arrive(&mut self, cell: u32, second: u32, fluid: u8) {
        let state = &mut self.cells[cell as usize];
        if state.second == NEVER {
            state.second = second;
            self.queue.push(cell);
        }
        state.fluid |= if state.second == second { fluid } else { 0 };
    }

    fn map_region(&mut self, land: &Land, first: u32, due: &[u32]) {
        let (number, mut region) = (Some(self.sealed.len() as u32), Sealed { cells: vec![first], seals: Vec::new() });
        self.cells[first as usize].region = number;
        let mut head = 0;
        while let Some(&cell) = region.cells.get(head) {
            head += 1;
            for next in land.neighbours[cell as usize].into_iter().filter(|&next| next != land.outside()) {
                match &mut self.cells[next as usize] {
                    LateCell { second: NEVER, region: Some(_), .. } => {}
                    LateCell { second: NEVER, region: unset, .. } => {
                        *unset = number;
                        region.cells.push(next);
                    }
                    LateCell { second: 0, .. } => region.seals.push((next, due[next as usize])),
                    LateCell { second, .. } => region.seals.push((next, *second)),
                }
            }
        }
        region.seals.dedup();
        self.sealed.push(region);
    }
}

#[cfg(test)]
mod tests {
    use gridwave_core::Growth;

    use super::*;
    use crate::bits::tests::{all_sites, bloom};

    #[test]
    fn late_cells_end_as_the_rules_say() {
        let mut seen = [0; 3];
        for (garden, land, distances, mut random) in all_sites(1500) {
            let pair = [0, 0].map(|_| random.below(land.cells()));
            if !land.can_tie(pair[0], pair[1]) {
                continue;
            }
            let ([due, theirs], bloom) =
                (pair.map(|site| distances.of(site).as_flattened()), bloom(&garden, &pair[..1], &pair[1..]));
            let end = |cell: u32| bloom.at(*garden.sites().get(cell as usize)?);
            let is_tied = |cell: u32| due[cell as usize] == theirs[cell as usize] && due[cell as usize] != NEVER;
            let is_late =
                |&cell: &u32| is_tied(cell) && end(cell).is_none_or(|(_, second)| second > due[cell as usize]);
            let (mut cells, mut late) = ((0..land.outside()).filter(is_late).collect::<Vec<_>>(), Late::new(&land));
            cells.sort_by_key(|&cell| due[cell as usize]);
            late.settle(&land, &cells, due, |cell| match end(cell) {
                Some((Growth::Green, _)) => HAS_GREEN,
                Some((Growth::Red, _)) => HAS_RED,
                _ => 0,
            });
            for cell in cells {
                seen[match (late.fate(cell), end(cell)) {
                    (Fate::Blooms, Some((Growth::Flower, _))) => 0,
                    (Fate::Coloured(second), Some((Growth::Green | Growth::Red, right))) if second == right => 1,
                    (Fate::Sealed(_), None) => 2,
                    wrong => panic!("{wrong:?} at {cell} with {pair:?} in\n{garden}"),
                }] += 1;
            }
        }
        assert!(!seen.contains(&0), "{seen:?}");
    }
}
