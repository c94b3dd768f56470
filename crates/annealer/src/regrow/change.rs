//! A change to what one site holds.

use gridwave_core::Cell;

/// What a site holds.
pub(super) const NONE: u8 = 0;
pub(super) const GREEN: u8 = 1;
pub(super) const RED: u8 = 2;

/// Of two changes to one cell, the later counts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Change {
    pub(super) cell: Cell,
    pub(super) fluid: u8,
}
