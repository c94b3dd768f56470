//! A flood fill whose work items are words: fill along a word, then seed the four words around it.

use fearless_simd::{prelude::*, u64x8};

use super::tiles;
use super::waters::Waters;
use crate::lake::bit_grid::{BitGrid, VECTOR_WORDS};
use crate::{Cell, Stop, Stopped};

/// A pond is narrow if it gives a word fewer cells than this at a visit.
const NARROW: usize = 4;

/// Moves water from `beyond` to `reached`, and stops as soon as the partner is reached.
pub(super) struct Flood<'a> {
    partner: Cell,
    stop: &'a Stop,
    /// Words, each with bits that the swan can step onto.
    seeds: Vec<(usize, u64)>,
    steps: usize,
}

impl<'a> Flood<'a> {
    pub(super) fn towards(partner: Cell, stop: &'a Stop) -> Self {
        Self { partner, stop, seeds: Vec::new(), steps: 0 }
    }

    /// Floods the pond at `cell`, and says whether the partner is in it.
    pub(super) fn pond_at(&mut self, waters: &mut Waters, cell: Cell) -> Result<bool, Stopped> {
        self.seeds.push(waters.beyond.bits.locate(cell));
        self.drain(waters)
    }

    /// Floods every pond that overlaps or touches the reached water, and says whether the partner is reached.
    #[inline(always)]
    pub(super) fn touched_ponds<S: Simd>(&mut self, simd: S, waters: &mut Waters) -> Result<bool, Stopped> {
        if waters.reached.bits.get(self.partner) {
            return Ok(true);
        }
        let stride = waters.reached.bits.stride();
        let rows = waters.reached.rows_within(1);
        let (start, end) = (waters.reached.bits.row_start(rows.start), waters.reached.bits.row_start(rows.end));
        // From the bottom up: the partner comes second in reading order, so it tends to lie low.
        for at in (start..end).step_by(VECTOR_WORDS).rev() {
            let load = |grid: &BitGrid<&mut [u64]>, word| u64x8::load_array_ref(simd, &grid.vectors(word, 1)[0]);
            let (reached, beyond) = (&waters.reached.bits, load(&waters.beyond.bits, at));
            if !beyond.simd_ne(0).any_true() {
                continue;
            }
            let here = load(reached, at);
            let near = here
                | (here << 1 | load(reached, at - 1) >> 63)
                | (here >> 1 | load(reached, at + 1) << 63)
                | load(reached, at - stride)
                | load(reached, at + stride);
            let touched = near & beyond;
            if touched.simd_ne(0).any_true() {
                self.seeds.extend((at..).zip(touched.to_array()).filter(|&(_, bits)| bits != 0));
                if self.drain(waters)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn drain(&mut self, waters: &mut Waters) -> Result<bool, Stopped> {
        let stride = waters.beyond.bits.stride();
        let (partner_word, partner_bit) = waters.beyond.bits.locate(self.partner);
        let beyond = &mut *waters.beyond.bits.words;
        let reached = &mut waters.reached.bits.words[..beyond.len()];
        let (mut first, mut last, mut visits, mut cells) = (usize::MAX, 0, 0, 0);
        while let Some((start, seeds)) = self.seeds.pop() {
            // By now, laying the lake out in squares costs less than has been spent.
            if 4 * visits > beyond.len() && cells < NARROW * visits {
                waters.reached.wet_rows = 0..waters.reached.bits.rows();
                return tiles::flood(waters, self.seeds.drain(..).chain([(start, seeds)]), self.partner, self.stop);
            }
            let seeds = seeds & beyond[start];
            if seeds == 0 {
                continue;
            }
            self.steps += 1;
            self.stop.check_rarely(self.steps)?;
            // A column of words is followed down and then up, which spares open water and corridors the stack.
            let at_start = fill(seeds, beyond[start]);
            for (mut word, mut filled, step) in [(start, at_start, stride), (start - stride, 0, stride.wrapping_neg())]
            {
                if word != start {
                    filled = fill(at_start & beyond[word], beyond[word]);
                }
                // What each side has been seeded with. Its own flood runs on from there while it can.
                let mut seeded = [0; 2];
                while filled != 0 {
                    if word == partner_word && filled & partner_bit != 0 {
                        self.seeds.clear();
                        waters.reached.wet_rows = 0..waters.reached.bits.rows();
                        return Ok(true);
                    }
                    (visits, cells) = (visits + 1, cells + filled.count_ones() as usize);
                    beyond[word] ^= filled;
                    reached[word] |= filled;
                    (first, last) = (first.min(word), last.max(word));
                    for (seeded, (next, bits)) in
                        seeded.iter_mut().zip([(word - 1, filled << 63), (word + 1, filled >> 63)])
                    {
                        let bits = bits & beyond[next];
                        if bits & !*seeded != 0 {
                            self.seeds.push((next, bits));
                        }
                        *seeded = bits;
                    }
                    let behind = word.wrapping_sub(step);
                    if word != start && filled & beyond[behind] != 0 {
                        self.seeds.push((behind, filled));
                    }
                    word = word.wrapping_add(step);
                    filled = fill(filled & beyond[word], beyond[word]);
                }
            }
        }
        // The grid's first row follows a clear one.
        let wet_rows = &mut waters.reached.wet_rows;
        *wet_rows = wet_rows.start.min(first / stride - 1)..wet_rows.end.max(last / stride);
        Ok(false)
    }
}

/// The runs of `water` that hold a seed.
#[inline(always)]
fn fill(seeds: u64, water: u64) -> u64 {
    // A carry runs from each seed to the top of its run.
    let mut filled = (water.wrapping_add(seeds) ^ water) & water | seeds;
    if filled >> 1 & water & !filled != 0 {
        // No carry runs downwards, so double the reach instead.
        let mut open = water;
        for shift in [1, 2, 4, 8, 16, 32] {
            filled |= filled >> shift & open;
            open &= open >> shift;
        }
    }
    filled
}
