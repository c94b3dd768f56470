//! What becomes of the tied cells that flowers keep both sites of a pair from reaching on time.

use super::land::Land;
use super::territory::NEVER;

/// What a cell passes on, as bits. A flower has both, and passes on nothing.
pub(super) const GREEN: u8 = 1;
pub(super) const RED: u8 = 2;
pub(super) const FLOWER: u8 = GREEN | RED;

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
            LateCell { fluid: FLOWER, .. } => Fate::Blooms,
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
                if fluid != FLOWER {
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
