//! Claims as lists of their cells, for when their tables would be too large.
//!
//! A table grows with the sites, and a list does not. A site is compared with each cell of a list when it is chosen: it
//! steals the claim if it goes before the pair, and else it wakes the claim if it is near enough. Lists get no trials
//! and no pockets. With some hundred sites and few fluids, the search then takes about twice as long.

use super::Precedence;
use crate::bits::lanes::Lanes;
use crate::bits::territory::NEVER;

/// The bits of a cell, and those of a distance.
const BITS: u32 = NEVER.ilog2();
/// A claim that sleeps for longer than this after it is due is woken from any distance.
const LONGEST_SLEEP: u32 = u32::MAX >> (2 * BITS - 32);

/// A claim on `cell`, which is `due` seconds from its pair.
#[derive(Clone, Copy, Debug)]
pub(super) struct Listed {
    pub(super) cell: u32,
    pub(super) due: u32,
    /// Only a site within so many seconds of the cell wakes it. Absent for a sure claim.
    pub(super) woken_within: Option<u32>,
}

/// The distance from one site to each cell, and what settles its ties.
pub(super) type Seconds<'t> = (&'t [u32], &'t Precedence);

impl Listed {
    /// Its entry in a list.
    pub(super) fn packed(&self) -> u64 {
        let sleep = self.woken_within.map_or(0, |seconds| (seconds - self.due).min(LONGEST_SLEEP));
        u64::from(self.cell) | u64::from(self.due) << BITS | u64::from(sleep) << (2 * BITS)
    }
}

/// Those of the `claims` in a `list` of `pair` that `site` steals, and those that it is near enough to wake.
#[inline(never)]
pub(super) fn effects(list: &[u64], claims: u64, pair: [u16; 2], site: usize, seconds: Seconds) -> [u64; 2] {
    let ((seconds, precedence), pair) = (seconds, pair.map(usize::from));
    if pair.contains(&site) {
        return [0; 2];
    }
    let [mut steals, mut ties, mut wakes] = [0; 3];
    for &packed in list.iter().rev() {
        let (cell, due, sleep) = unpacked(packed);
        let second = seconds[cell as usize];
        steals = 2 * steals + u64::from(second < due);
        ties = 2 * ties + u64::from(second == due);
        wakes = 2 * wakes + u64::from((second <= due + sleep) | (sleep == LONGEST_SLEEP));
    }
    for at in Lanes([ties & claims]).each() {
        steals |= u64::from(pair.iter().all(|&own| precedence.is_before(unpacked(list[at]).0, site, own))) << at;
    }
    [steals, wakes]
}

/// The cell, its distance from the pair, and how much further away a site may be to wake it.
#[inline(always)]
fn unpacked(packed: u64) -> (u32, u32, u32) {
    (packed as u32 % NEVER, (packed >> BITS) as u32 % NEVER, (packed >> (2 * BITS)) as u32)
}
