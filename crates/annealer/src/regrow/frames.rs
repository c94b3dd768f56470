//! Regrowing on rows of bits. The garden is kept as it stands after each second, in a *frame* for each.
//!
//! A frame is cut into *blocks* of 64 columns and 8 rows, one vector each. A block is worked out again only if it, or
//! the edge of a block beside it, came out differently in the second before.

use fearless_simd::{Level, prelude::*, u64x8};
use gridwave_base::dispatch;
use gridwave_core::{Cell, Garden, Soil, Stop};

use super::change::{Change, GREEN, NONE, RED};

/// A frame has three planes: the cells that are still free, and those that each colour has just taken.
const FREE: usize = 0;

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Overwritten([[u64; 8]; 3]);

#[derive(Debug)]
pub(super) struct Frames {
    level: Level,
    /// A plane is a row of *strips*, 64 columns wide, with a word for each row. The last row and the last column are
    /// empty, so nothing spreads from one strip's end or one plane into the next.
    height: usize,
    plane: usize,
    /// The frames start at `first`, which is aligned. Nothing spreads in the last of the `seconds`.
    words: Vec<u64>,
    first: usize,
    seconds: usize,
    /// A plane of the flowers, and one of those at the last `keep`.
    flowers: [Vec<u64>; 2],
    /// Sets of blocks, with `set_height` words for each strip, and an empty strip on both sides.
    set_height: usize,
    all: Vec<u64>,
    stale: [Vec<u64>; 2],
    touched: Vec<u64>,
    /// What to put back, and where. Only the first `logged` count.
    log: Vec<Overwritten>,
    places: Vec<usize>,
    logged: usize,
    /// The blocks worked out so far.
    pub(super) work: usize,
}

impl Frames {
    pub(super) fn bytes_per_second(garden: &Garden) -> usize {
        3 * (garden.rows() + 1).next_multiple_of(8) * (garden.cols() / 64 + 1) * size_of::<u64>()
    }

    /// `garden` without a fluid, with room for `most_seconds`. The memory is not touched until it is needed.
    pub(super) fn new(garden: &Garden, level: Level, most_seconds: usize) -> Self {
        let (height, strips) = ((garden.rows() + 1).next_multiple_of(8), garden.cols() / 64 + 1);
        let (plane, set_height) = (height * strips, (height / 8).div_ceil(64));
        let (words, set) = (vec![0; 3 * plane * most_seconds + 8], vec![0; (strips + 2) * set_height]);
        let mut frames = Self {
            level,
            height,
            plane,
            first: words.as_ptr().align_offset(64).min(7),
            words,
            seconds: 1,
            flowers: [vec![0; plane], vec![0; plane]],
            set_height,
            all: set.clone(),
            stale: [set.clone(), set.clone()],
            touched: set,
            log: Vec::new(),
            places: Vec::new(),
            logged: 0,
            work: 0,
        };
        for cell in Cell::all(garden.rows(), garden.cols()).filter(|&cell| garden.soil(cell) != Soil::Lake) {
            frames.words[frames.first + cell.col / 64 * height + cell.row] |= 1 << (cell.col % 64);
            add_block(&mut frames.all, set_height, cell);
        }
        frames
    }

    /// The flowers gained by `changes`. Nothing, and no change, if the growth then takes more seconds than fit, or
    /// the work is stopped.
    pub(super) fn change(&mut self, changes: &[Change], stop: &Stop) -> Option<i32> {
        loop {
            self.stale[0].fill(0);
            changes.iter().for_each(|change| self.place(change));
            if let Some(gain) = dispatch!(self.level, simd => self.regrow(simd)) {
                return Some(gain);
            }
            self.undo();
            stop.check().ok().and_then(|()| self.lengthen())?;
        }
    }

    pub(super) fn keep(&mut self) {
        self.logged = 0;
        self.copy_flowers(0, 1);
    }

    pub(super) fn undo(&mut self) {
        let logged = std::mem::take(&mut self.logged);
        dispatch!(self.level, _ => {
            for (Overwritten(planes), &at) in self.log[..logged].iter().zip(&self.places).rev() {
                for (plane, block) in planes.iter().enumerate() {
                    self.words[at + plane * self.plane..][..8].copy_from_slice(block);
                }
            }
        });
        self.copy_flowers(1, 0);
    }

    /// Drops frames in which nothing spreads, since a difference that lasts is written to them all.
    pub(super) fn shorten(&mut self) {
        let is_still = |second: usize| {
            let frame = &self.words[self.first + 3 * self.plane * second..][..3 * self.plane];
            frame[self.plane..].iter().all(|&word| word == 0)
        };
        self.seconds -= (0..self.seconds * 7 / 8).rev().take_while(|&second| is_still(second)).count();
    }

    fn lengthen(&mut self) -> Option<()> {
        let (frame, most) = (3 * self.plane, (self.words.len() - 8) / (3 * self.plane));
        (self.seconds < most).then_some(())?;
        let (last, seconds) = (self.first + frame * (self.seconds - 1), (self.seconds * 5 / 4 + 4).min(most));
        for second in std::mem::replace(&mut self.seconds, seconds)..seconds {
            self.words.copy_within(last..last + frame, self.first + frame * second);
        }
        Some(())
    }

    fn copy_flowers(&mut self, from: usize, to: usize) {
        let [from, to] = self.flowers.get_disjoint_mut([from, to]).expect("they are two");
        for at in blocks(&self.touched, self.set_height, self.height) {
            to[at..at + 8].copy_from_slice(&from[at..at + 8]);
        }
        self.touched.fill(0);
    }

    /// Makes a change in second 0.
    fn place(&mut self, &Change { cell, fluid }: &Change) {
        let (row, bit) = (cell.col / 64 * self.height + cell.row, 1 << (cell.col % 64));
        let block = self.first + row / 8 * 8;
        self.make_room(1);
        self.places[self.logged] = block;
        for plane in [FREE, GREEN.into(), RED.into()] {
            let words = &mut self.words[block + plane * self.plane..][..8];
            self.log[self.logged].0[plane].copy_from_slice(words);
            words[row % 8] = words[row % 8] & !bit | if plane == fluid.into() { bit } else { 0 };
        }
        self.logged += 1;
        self.flowers[0][row] &= if fluid == NONE { !0 } else { !bit };
        add_block(&mut self.touched, self.set_height, cell);
        let Cell { row, col } = cell;
        for (row, col) in [(row.saturating_sub(1), col), (row + 1, col), (row, col.saturating_sub(1)), (row, col + 1)] {
            add_block(&mut self.stale[0], self.set_height, Cell::new(row, col));
        }
    }

    #[inline(always)]
    fn make_room(&mut self, blocks: usize) {
        if self.log.len() < self.logged + blocks {
            self.log.resize(self.logged + blocks, Overwritten::default());
            self.places.resize(self.logged + blocks, 0);
        }
    }

    #[inline(always)]
    fn regrow<S: Simd>(&mut self, simd: S) -> Option<i32> {
        let (set_height, mut is_spreading) = (self.set_height, true);
        for second in 1..self.seconds {
            let (mut fronts, logged) = (u64x8::splat(simd, 0), self.logged);
            for word in set_height..self.all.len() - set_height {
                let stale = std::mem::take(&mut self.stale[0][word]) & self.all[word];
                if stale != 0 {
                    self.regrow_blocks(simd, second, word, stale, &mut fronts);
                }
            }
            self.stale.swap(0, 1);
            self.work += self.logged - logged + 1;
            is_spreading = fronts.simd_ne(0).any_true();
            if self.logged == logged {
                break;
            }
        }
        let mut gain = 0;
        for at in blocks(&self.touched, set_height, self.height) {
            for (now, before) in self.flowers[0][at..at + 8].iter().zip(&self.flowers[1][at..at + 8]) {
                gain += now.count_ones() as i32 - before.count_ones() as i32;
            }
        }
        (!is_spreading).then_some(gain)
    }

    /// Works out the `stale` blocks of one `word` of a set, and marks those to work out in the next second.
    #[inline(always)]
    fn regrow_blocks<S: Simd>(&mut self, simd: S, second: usize, word: usize, mut stale: u64, fronts: &mut u64x8<S>) {
        self.make_room(64);
        self.touched[word] |= stale;
        let (height, plane, set_height, start) =
            (self.height, self.plane, self.set_height, self.first + 3 * self.plane * second);
        let (top, is_wide) = (first_row(word, set_height, height), plane > height);
        let (words, flowers) = (self.words.as_mut_slice(), self.flowers[0].as_mut_slice());
        let (log, places, mut logged) = (self.log.as_mut_slice(), self.places.as_mut_slice(), self.logged);
        let [mut same, mut above, mut below, mut left, mut right] = [0u64; 5];
        while stale != 0 {
            let (bit, row) = (stale & stale.wrapping_neg(), top + 8 * stale.trailing_zeros() as usize);
            stale ^= bit;
            let (now, before) = (start + row, start + row - 3 * plane);
            let open = load(simd, words, before);
            let green = around(simd, words, before + plane, height, is_wide) & open;
            let red = around(simd, words, before + 2 * plane, height, is_wide) & open;
            let new = [open ^ (green | red), green & !red, red & !green];
            let (mut difference, mut freed) = (u64x8::splat(simd, 0), new[FREE]);
            for at in 0..3 {
                let old = load(simd, words, now + at * plane);
                old.store_slice(&mut log[logged].0[at]);
                new[at].store_slice(&mut words[now + at * plane..][..8]);
                difference |= old ^ new[at];
                if at == FREE {
                    freed &= !old;
                }
            }
            (places[logged], logged) = (now, logged + 1);
            (load(simd, flowers, row) & !(green | red | freed) | green & red).store_slice(&mut flowers[row..row + 8]);
            *fronts |= green ^ red;

            let rows = difference.simd_ne(0).to_bitmask();
            same |= bit * u64::from(rows != 0);
            (above, below) = (above | (bit * (rows & 1)), below | (bit * (rows >> 7)));
            if is_wide {
                left |= bit * u64::from((difference & 1).simd_ne(0).any_true());
                right |= bit * u64::from((difference >> 63).simd_ne(0).any_true());
            }
        }
        self.logged = logged;
        let next = self.stale[1].as_mut_slice();
        next[word] |= same | above >> 1 | below << 1;
        next[word - 1] |= above << 63;
        next[word + 1] |= below >> 63;
        next[word - set_height] |= left;
        next[word + set_height] |= right;
    }
}

fn add_block(set: &mut [u64], set_height: usize, cell: Cell) {
    set[(cell.col / 64 + 1) * set_height + cell.row / 512] |= 1 << (cell.row / 8 % 64);
}

/// The place in a plane of the first block that a `word` of a set stands for.
#[inline(always)]
fn first_row(word: usize, set_height: usize, height: usize) -> usize {
    if set_height == 1 { (word - 1) * height } else { (word / set_height - 1) * height + word % set_height * 512 }
}

/// The place in a plane of each block of `set`.
#[inline(always)]
fn blocks(set: &[u64], set_height: usize, height: usize) -> impl Iterator<Item = usize> {
    let (mut word, mut bits) = (0, 0u64);
    std::iter::from_fn(move || {
        while bits == 0 {
            word += 1;
            bits = *set.get(word)?;
        }
        let block = bits.trailing_zeros() as usize;
        bits &= bits - 1;
        Some(first_row(word, set_height, height) + 8 * block)
    })
}

#[inline(always)]
fn load<S: Simd>(simd: S, words: &[u64], at: usize) -> u64x8<S> {
    u64x8::from_slice(simd, &words[at..at + 8])
}

/// The cells beside those of the block at `at`.
#[inline(always)]
fn around<S: Simd>(simd: S, words: &[u64], at: usize, height: usize, is_wide: bool) -> u64x8<S> {
    // An unaligned load would wait for the stores of the second before.
    let rows = &words[at - 8..at + 16];
    let (above, own, below) = (load(simd, rows, 0), load(simd, rows, 8), load(simd, rows, 16));
    let near = above.slide::<7>(own) | own.slide::<1>(below) | own << 1 | own >> 1;
    if is_wide { near | load(simd, words, at - height) >> 63 | load(simd, words, at + height) << 63 } else { near }
}
