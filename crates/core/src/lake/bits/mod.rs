//! The lake on rows of bits, in O(log days) passes.
//!
//! Nothing blocks melting, so the water on day d is the first water grown by a diamond of radius d,
//! and one pass can leap from day d to any day up to 2d (see [`grow`]). Once the swans can meet they
//! always can, so we leap as far as we may until they do, then bisect.
//!
//! The water is kept in two parts: what the first swan can reach, and the rest. Each part is made of
//! whole diamonds, so each can leap by itself, and the swan still reaches all that its part grew
//! into. Only the ponds that its part now touches have to be flooded (see [`flood`]).

mod flood;
mod grow;
mod room;
mod tiles;
mod waters;

use std::mem;

use gridwave_base::dispatch;

use super::BitGrid;
use crate::{Cell, Settings, Stopped};
use flood::Flood;
use grow::Leap;
use waters::{Reach, Waters};

pub(super) fn meeting_day(water: &BitGrid, swans: [Cell; 2], settings: &Settings) -> Result<u32, Stopped> {
    room::with_zeros(4 * water.words.len(), |words| {
        let mut grids = words.chunks_exact_mut(water.words.len());
        let mut dry = || Reach { bits: water.alike(grids.next().expect("there is room for four")), wet_rows: 0..0 };
        let mut waters = || Waters { reached: dry(), beyond: dry() };
        search(water, swans, [waters(), waters()], settings)
    })
}

fn search(
    water: &BitGrid,
    [swan, partner]: [Cell; 2],
    [mut apart, mut trial]: [Waters; 2],
    settings: &Settings,
) -> Result<u32, Stopped> {
    let level = settings.instructions.level;
    let mut flood = Flood::towards(partner, &settings.stop);

    apart.beyond.bits.words.copy_from_slice(&water.words);
    (apart.beyond.wet_rows, apart.reached.wet_rows) = (0..water.rows(), swan.row..swan.row + 1);
    if flood.pond_at(&mut apart, swan)? {
        return Ok(0);
    }

    apart.beyond.trim();
    // By `met`, the swans' own cells alone have melted a way between them.
    let (mut day, mut met) = (0, swan.steps_to(partner) / 2);
    while met - day > 1 {
        settings.stop.check()?;
        let days = ((met - day) / 2).min(day.max(1));
        let leap = Leap::new(water, days);
        dispatch!(level, simd => leap.grow(simd, &apart.reached, &mut trial.reached));
        dispatch!(level, simd => leap.grow(simd, &apart.beyond, &mut trial.beyond));
        if dispatch!(level, simd => flood.touched_ponds(simd, &mut trial))? {
            met = day + days;
        } else {
            day += days;
            mem::swap(&mut apart, &mut trial);
        }
    }
    Ok(met as u32)
}
