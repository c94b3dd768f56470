//! The colourings of a few sites, one to a lane.

use super::lanes::Lanes;
use crate::combination::Combination;

/// Every way to make some of so many sites green, in order.
#[derive(Debug)]
pub(super) struct Colourings<const W: usize> {
    /// For each site, the lanes in which it is green.
    pub(super) green: Vec<Lanes<W>>,
    /// The lanes that are used.
    pub(super) lanes: Lanes<W>,
}

impl<const W: usize> Colourings<W> {
    /// They must fit in the lanes.
    pub(super) fn new(sites: usize, greens: usize) -> Self {
        let (mut green, mut colouring) = (vec![Lanes::NONE; sites], Combination::first(sites, greens));
        let mut count = 0;
        while count == 0 || colouring.advance() {
            colouring.members.iter().for_each(|&position| green[position].flip(count));
            count += 1;
        }
        Self { green, lanes: Lanes::before(count) }
    }
}
