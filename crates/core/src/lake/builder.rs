//! Turning rows of text into rows of bits, checking them with the same vector compares.

use fearless_simd::{prelude::*, u8x64};
use gridwave_base::dispatch;

use super::Lake;
use crate::{Cell, InstructionSet};

/// A lake whose rows are being filled in.
pub(crate) struct LakeBuilder {
    lake: Lake,
    cols: usize,
    /// The first few swans seen: enough to name in an error.
    pub(crate) swans: Vec<Cell>,
    pub(crate) swan_count: usize,
}

impl LakeBuilder {
    const SWANS_KEPT: usize = 5;

    pub(crate) fn new(rows: usize, cols: usize) -> Self {
        Self { lake: Lake::frozen(rows, cols), cols, swans: Vec::new(), swan_count: 0 }
    }

    /// Takes the start of `text` as row `row`, and says whether it was all `.`, `X` and `L`.
    /// If not, the row can be given again once it is mended. Bytes after it are ignored, but speed up its end.
    pub(crate) fn add_row(&mut self, instructions: InstructionSet, row: usize, text: &[u8]) -> bool {
        let swans_before = self.swan_count;
        let clean = dispatch!(instructions.level, simd => self.add_row_with(simd, row, text));
        if !clean {
            self.swan_count = swans_before;
            self.swans.truncate(swans_before);
        }
        clean
    }

    #[inline(always)]
    fn add_row_with<S: Simd>(&mut self, simd: S, row: usize, text: &[u8]) -> bool {
        for col in (0..self.cols).step_by(64) {
            let bytes = match text[col..].first_chunk() {
                Some(chunk) => u8x64::load_array_ref(simd, chunk),
                None => u8x64::load_array(simd, padded(&text[col..])),
            };
            let in_row = u64::MAX >> (64 - (self.cols - col).min(64));
            let mut water = bytes.simd_eq(b'.').to_bitmask() & in_row;
            let others = !(water | bytes.simd_eq(b'X').to_bitmask()) & in_row;
            if others != 0 {
                if others != bytes.simd_eq(b'L').to_bitmask() & in_row {
                    return false;
                }
                self.add_swans(Cell::new(row, col), others);
                water |= others;
            }
            if self.lake.on_its_side {
                cells(Cell::new(row, col), water).for_each(|cell| self.lake.add_water(cell));
            } else {
                let (word, _) = self.lake.water.locate(Cell::new(row, col));
                self.lake.water.words[word] = water;
            }
        }
        true
    }

    #[cold]
    fn add_swans(&mut self, first: Cell, swans: u64) {
        self.swan_count += swans.count_ones() as usize;
        self.swans.extend(cells(first, swans).take(Self::SWANS_KEPT - self.swans.len()));
    }

    /// The lake, if exactly two swans were seen.
    pub(crate) fn into_lake(self) -> Option<Lake> {
        Some(Lake { swans: self.swans.try_into().ok()?, ..self.lake })
    }
}

fn padded(text: &[u8]) -> [u8; 64] {
    let mut chunk = [0; 64];
    chunk[..text.len()].copy_from_slice(text);
    chunk
}

/// The cells of the set bits of a word that starts at `first`.
#[inline(always)]
fn cells(first: Cell, mut bits: u64) -> impl Iterator<Item = Cell> {
    std::iter::from_fn(move || {
        let offset = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(Cell::new(first.row, first.col + offset))
    })
}
