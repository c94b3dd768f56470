//! The local search: move one site, try the colourings, and keep the move unless it loses much.
//! When nothing has improved for long, start again from random sites.

use gridwave_base::Random;

use super::colourings;
use super::lanes::Lanes;
use super::scorer::Scorer;
use crate::best::{Best, Coloured};
use crate::order::Order;
use crate::pace::Pace;

pub(super) struct Climber<const W: usize> {
    order: Order,
    random: Random,
    /// All the sites: the green ones, then the red ones, then the unused.
    sites: Vec<usize>,
    /// The colourings to try. The first is the present one.
    block: Vec<Lanes<W>>,
    lanes: Lanes<W>,
    /// Absent until the present sites have been tried.
    flowers: Option<u32>,
    /// The most flowers since the last start, and the moves made since they were reached.
    peak: u32,
    stale_moves: usize,
    coloured: Coloured,
}

impl<const W: usize> Climber<W> {
    pub(super) fn new(order: Order, seed: u64) -> Self {
        let mut random = Random::new(seed);
        let all_fit = order.colourings <= Lanes::<W>::COUNT as u128;
        let block = if all_fit { colourings::block(&order, 0) } else { nearby_colourings(&order, &mut random) };
        let lanes = Lanes::before(order.colourings.min(Lanes::<W>::COUNT as u128) as usize);
        let (sites, coloured) = ((0..order.sites).collect(), Coloured::default());
        Self { order, random, sites, block, lanes, flowers: None, peak: 0, stale_moves: 0, coloured }
    }

    pub(super) fn make_a_move(&mut self, scorer: &mut Scorer<W>, best: &mut Best, pace: &mut Pace) {
        let Order { sites, fluids, .. } = self.order;
        let (mut from, mut to, mut floor) = (0, 0, 0);
        if let Some(flowers) = self.flowers {
            from = self.random.below(fluids);
            to = if sites > fluids { self.random.between(fluids, sites - 1) } else { self.random.below(fluids) };
            floor = flowers.saturating_sub(self.slack(flowers));
        }
        self.sites.swap(from, to);
        match scorer.try_block(&self.sites[..fluids], &self.block, self.lanes, floor, pace) {
            Some((flowers, lane)) if flowers >= floor => self.settle(flowers, lane, best),
            _ => self.sites.swap(from, to),
        }
        self.stale_moves += 1;
        if self.stale_moves > PATIENCE * fluids * (sites - fluids + 1) {
            self.random.draw(&mut self.sites, fluids);
            (self.flowers, self.peak, self.stale_moves) = (None, 0, 0);
        }
    }

    /// The flowers that the next move may lose: mostly none, now and then a few.
    fn slack(&mut self, flowers: u32) -> u32 {
        if self.random.chance(1, 16) { self.random.between(1, flowers as usize / 8 + 1) as u32 } else { 0 }
    }

    /// Makes the colouring in `lane` the present one.
    fn settle(&mut self, flowers: u32, lane: usize, best: &mut Best) {
        let chosen = &mut self.sites[..self.order.fluids];
        let Coloured { green, red } = self.coloured.split(chosen, |position| self.block[position].has(lane));
        chosen[..green.len()].copy_from_slice(green);
        chosen[green.len()..].copy_from_slice(red);
        if flowers > best.flowers {
            green.sort_unstable();
            red.sort_unstable();
            best.offer(flowers, 0, green, red);
        }
        if flowers > self.peak {
            (self.peak, self.stale_moves) = (flowers, 0);
        }
        self.flowers = Some(flowers);
    }
}

/// How often each possible move is tried, on average, before a fresh start.
const PATIENCE: usize = 3;

/// The first colouring, and in the other lanes the same with one to three random pairs of colours swapped.
fn nearby_colourings<const W: usize>(order: &Order, random: &mut Random) -> Vec<Lanes<W>> {
    let mut green = vec![Lanes::NONE; order.fluids];
    green[..order.green].fill(!Lanes::NONE);
    for lane in 1..Lanes::<W>::COUNT {
        for _ in 0..random.between(1, 3) {
            let pair = [random.below(order.green), random.between(order.green, order.fluids - 1)];
            if green[pair[0]].has(lane) != green[pair[1]].has(lane) {
                pair.into_iter().for_each(|position| green[position].flip(lane));
            }
        }
    }
    green
}
