//! The colourings of a subset, in blocks of one to a lane. They are the same for every subset.

use super::lanes::Lanes;
use crate::order::Order;

const CACHE_BYTES: usize = 8 << 20;

/// Keeps the blocks that it has made while they are few, and streams them when they are many.
#[derive(Debug)]
pub(super) struct Colourings<const W: usize> {
    order: Order,
    /// Block `n` is kept at `n % cache.len()`, with its number.
    cache: Vec<Option<(u128, Vec<Lanes<W>>)>>,
}

impl<const W: usize> Colourings<W> {
    pub(super) fn new(order: Order) -> Self {
        let blocks = order.colourings.div_ceil(Lanes::<W>::COUNT as u128);
        let all_fit = blocks <= (CACHE_BYTES / (order.fluids * size_of::<Lanes<W>>())) as u128;
        Self { order, cache: vec![None; if all_fit { blocks as usize } else { 1 }] }
    }

    /// For each position in the subset, the lanes of block `number` in which it is green.
    #[inline]
    pub(super) fn block(&mut self, number: u128) -> &[Lanes<W>] {
        let slot = if self.cache.len() > 1 { number as usize } else { 0 };
        self.cache[slot].take_if(|(kept, _)| *kept != number);
        &self.cache[slot].get_or_insert_with(|| (number, block(&self.order, number))).1
    }
}

pub(super) fn block<const W: usize>(order: &Order, number: u128) -> Vec<Lanes<W>> {
    let first = number * Lanes::<W>::COUNT as u128;
    let mut green = vec![Lanes::NONE; order.fluids];
    let mut colouring = order.colouring(first);
    for lane in 0..(order.colourings - first).min(Lanes::<W>::COUNT as u128) as usize {
        colouring.members.iter().for_each(|&position| green[position].flip(lane));
        colouring.advance();
    }
    green
}
