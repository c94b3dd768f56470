//! A grid as a faulty solver sees it: perhaps read the wrong way round, or with bounds that are off.

use super::board::{Board, MARKED};
use super::mistakes::Slip;
use super::model::Model;

/// Outside the input, where an array holds zeros: neither water nor ice.
pub(super) const VOID: u8 = 0;
const SYMBOL: u8 = 3;
/// No swan or fluid steps here.
pub(super) const NO_STEP: u8 = 4;
/// No thaw comes here.
pub(super) const NO_THAW: u8 = 8;
const BORDER: u8 = NO_STEP | NO_THAW;
/// The edges that are missed, in the order of the ways: top, left, bottom, right.
const MISSED: [[bool; 4]; 6] = [
    [true, true, false, false],
    [false, false, true, true],
    [true, false, false, false],
    [false, true, false, false],
    [false, false, true, false],
    [false, false, false, true],
];

/// Cells in reading order, inside a border.
#[derive(Clone)]
pub(super) struct Ground {
    stride: usize,
    pub(super) cells: Vec<u8>,
}

impl Ground {
    /// Rows are taken for columns while reading (way 0), or in the bounds: there what is outside the
    /// input is closed (1), or open (2). Edges are missed in every step (ways 0 to 5), by a swan alone, or by the thaw alone.
    pub(super) fn new(board: &Board, model: &Model) -> Self {
        let swap = model.way(Slip::LakeSwapsRowsAndColumns).or(model.way(Slip::GardenSwapsRowsAndColumns));
        let (rows, cols) = board.problem.size();
        let (rows, cols) = if swap == Some(0) { (cols, rows) } else { (rows, cols) };
        let (down, across) = match swap {
            Some(1) => (rows.min(cols), rows.min(cols)),
            Some(2) => (cols, rows),
            _ => (rows, cols),
        };
        let (missed, barrier) = match model.way(Slip::LakeMissesAnEdge).or(model.way(Slip::GardenMissesAnEdge)) {
            Some(way) => {
                (MISSED[usize::from(way % 6)].map(usize::from), [BORDER, NO_STEP, NO_THAW][usize::from(way / 6)])
            }
            None => ([0; 4], 0),
        };
        let stride = cols.max(across) + 2;
        let mut cells = vec![BORDER; (rows.max(down) + 2) * stride];
        for (row, line) in cells.chunks_mut(stride).skip(1).enumerate() {
            if row < down {
                line[1..=across].fill(if row < missed[0] || row + missed[2] >= down { barrier } else { 0 });
                line[1] |= barrier * missed[1] as u8;
                line[across] |= barrier * missed[3] as u8;
            }
            let symbols = board.symbols.get(row * cols..(row + 1) * cols).unwrap_or_default();
            line[1..].iter_mut().zip(symbols).for_each(|(cell, symbol)| *cell |= symbol);
        }
        Self { stride, cells }
    }

    #[inline]
    pub(super) fn symbol(&self, at: usize) -> u8 {
        self.cells[at] & SYMBOL
    }

    #[inline]
    pub(super) fn set(&mut self, at: usize, symbol: u8) {
        self.cells[at] = self.cells[at] & !SYMBOL | symbol;
    }

    #[inline]
    pub(super) fn bars(&self, at: usize, barrier: u8) -> bool {
        self.cells[at] & barrier != 0
    }

    /// The swans, or the sites.
    pub(super) fn marked(&self) -> Vec<usize> {
        (0..self.cells.len()).filter(|&at| self.symbol(at) == MARKED).collect()
    }

    /// What to add to a cell's index for each of its neighbours, with wrapping.
    pub(super) fn steps(&self, model: &Model, has_diagonals: bool) -> Vec<usize> {
        let (down, up, left) = (self.stride, self.stride.wrapping_neg(), usize::MAX);
        let straight = model.directions.bytes().map(|direction| match direction {
            b'U' => up,
            b'D' => down,
            b'L' => left,
            _ => 1,
        });
        straight.chain([up - 1, up + 1, down - 1, down + 1].into_iter().filter(|_| has_diagonals)).collect()
    }
}
