//! A flood fill for narrow, winding water, in which a word holds a square of 8 x 8 cells.
//!
//! In a maze, a word of a row gains one or two cells at each visit. A square gains about eight, whichever way they turn.

use super::waters::Waters;
use crate::lake::bit_grid::BitGrid;
use crate::{Cell, Stop, Stopped};

/// Each byte is a row of the square.
const LEFT_COLUMN: u64 = 0x0101_0101_0101_0101;
const RIGHT_COLUMN: u64 = LEFT_COLUMN << 7;

/// The steps of one visit. What is left of a square waits for the next round.
const STEPS: usize = 6;

/// The water that is not yet reached. There is a dry square beyond each edge.
struct Tiles {
    water: Vec<u64>,
    /// Squares from one row of them to the next.
    across: usize,
}

/// Swaps byte `j` of word `i` with byte `i` of word `j`: eight rows become eight squares, and back.
fn transposed(mut words: [u64; 8]) -> [u64; 8] {
    for (apart, mask) in [(4, 0x0000_0000_ffff_ffff), (2, 0x0000_ffff_0000_ffff), (1, 0x00ff_00ff_00ff_00ff)] {
        for low in (0..8).filter(|low| low & apart == 0) {
            let differing = (words[low] >> (8 * apart) ^ words[low + apart]) & mask;
            words[low] ^= differing << (8 * apart);
            words[low + apart] ^= differing;
        }
    }
    words
}

impl Tiles {
    fn of(grid: &BitGrid<&mut [u64]>) -> Self {
        // Each row of the grid ends in a dry cell, but the square that holds it may be wet.
        let (stride, across) = (grid.stride(), 8 * grid.stride() + 1);
        let mut water = vec![0; (grid.rows().div_ceil(8) + 2) * across];
        for (rows, tiles) in
            grid.words[stride..grid.row_start(grid.rows())].chunks(8 * stride).zip(water.chunks_mut(across).skip(1))
        {
            for (word, tiles) in tiles.as_chunks_mut().0.iter_mut().enumerate() {
                *tiles = transposed(std::array::from_fn(|row| rows.get(row * stride + word).copied().unwrap_or(0)));
            }
        }
        Self { water, across }
    }

    /// The square that holds `cell`, and its bit there.
    fn locate(&self, cell: Cell) -> (usize, u64) {
        ((cell.row / 8 + 1) * self.across + cell.col / 8, 1 << (cell.row % 8 * 8 + cell.col % 8))
    }

    /// Takes away the water that the `seeds` lead to, and stops if the `partner` is in it.
    fn drain(&mut self, mut seeds: Vec<(usize, u64)>, partner: Cell, stop: &Stop) -> Result<bool, Stopped> {
        let ((goal, goal_bit), mut count, mut later, mut rounds) = (self.locate(partner), seeds.len(), Vec::new(), 0);
        let (is_goal_wet, across) = (self.water[goal] & goal_bit != 0, self.across);
        // The visits of one round do not wait for each other, and have no branch to guess.
        while count > 0 {
            rounds += 1;
            stop.check_rarely(rounds)?;
            later.resize(later.len().max(5 * count), (0, 0));
            let mut later_count = 0;
            for &(at, seed) in &seeds[..count] {
                let water = self.water[at];
                let (from_left, from_right) = (water & !LEFT_COLUMN, water & !RIGHT_COLUMN);
                let step =
                    |wet: u64| wet | wet << 1 & from_left | wet >> 1 & from_right | (wet << 8 | wet >> 8) & water;
                let filled = (0..STEPS).fold(seed & water, |wet, _| step(wet));
                self.water[at] = water ^ filled;
                let sides = [
                    (at, step(filled)),
                    (at - across, filled << 56),
                    (at - 1, (filled & LEFT_COLUMN) << 7),
                    (at + 1, (filled & RIGHT_COLUMN) >> 7),
                    (at + across, filled >> 56),
                ];
                for (next, bits) in sides {
                    later[later_count] = (next, bits);
                    later_count += usize::from(bits & self.water[next] != 0);
                }
            }
            if is_goal_wet && self.water[goal] & goal_bit == 0 {
                return Ok(true);
            }
            std::mem::swap(&mut seeds, &mut later);
            count = later_count;
        }
        Ok(false)
    }
}

/// Moves the water that the `seeds`, in words of rows, lead to from `beyond` to `reached`, or says that the `partner` is in it.
pub(super) fn flood(
    waters: &mut Waters,
    seeds: impl Iterator<Item = (usize, u64)>,
    partner: Cell,
    stop: &Stop,
) -> Result<bool, Stopped> {
    let (beyond, reached) = (&mut waters.beyond.bits, &mut waters.reached.bits);
    let (mut tiles, stride) = (Tiles::of(beyond), beyond.stride());
    let in_tiles = |(word, bits): (usize, u64)| {
        let (tile, bit) = tiles.locate(Cell::new(word / stride - 1, word % stride * 64));
        (tile..)
            .zip(bits.to_le_bytes())
            .filter(|&(_, byte)| byte != 0)
            .map(move |(tile, byte)| (tile, bit * u64::from(byte)))
    };
    let seeds = seeds
        .map(|(word, bits)| (word, bits & beyond.words[word]))
        .filter(|&(_, bits)| bits != 0)
        .flat_map(in_tiles)
        .collect();
    if tiles.drain(seeds, partner, stop)? {
        return Ok(true);
    }
    for (top, tiles) in (0..beyond.rows()).step_by(8).zip(tiles.water.chunks(tiles.across).skip(1)) {
        for (word, tiles) in tiles.as_chunks().0.iter().enumerate() {
            for (row, left) in (top..beyond.rows()).zip(transposed(*tiles)) {
                let at = beyond.row_start(row) + word;
                reached.words[at] |= beyond.words[at] ^ left;
                beyond.words[at] = left;
            }
        }
    }
    Ok(false)
}
