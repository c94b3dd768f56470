//! The `queue` and `naive` engines: every placement, one after another, with no bound and no symmetry.

use std::ops::Range;

use gridwave_core::internal::QueueEngine;
use gridwave_core::{Bloom, Engine, Garden};

use crate::findings::placement;
use crate::order::Order;
use crate::pace::Pace;
use crate::partial::{Best, Coloured};
use crate::plan::Worker;

pub(crate) struct Plain<'g> {
    garden: &'g Garden,
    order: Order,
    /// Absent for `naive`.
    queue: Option<QueueEngine>,
    simulated: u64,
}

impl<'g> Plain<'g> {
    pub(crate) fn new(garden: &'g Garden, engine: Engine) -> Self {
        let queue = (engine == Engine::Queue).then(|| QueueEngine::new(garden));
        Self { garden, order: Order::of(garden), queue, simulated: 0 }
    }

    fn try_placement(&mut self, green: &[usize], red: &[usize], best: &mut Best) {
        let flowers = match &mut self.queue {
            Some(queue) => queue.flowers(green, red),
            None => Bloom::new(self.garden, &placement(self.garden, green, red)).flowers(),
        };
        best.offer(flowers, 1, green, red);
    }
}

impl Worker for Plain<'_> {
    fn search(&mut self, steps: Range<u128>, best: &mut Best, pace: &mut Pace) -> u128 {
        let order = self.order;
        let mut subset = order.subset(steps.start / order.colourings);
        let mut colouring = order.colouring(steps.start % order.colourings);
        let mut coloured = Coloured::default();
        for step in steps.clone() {
            let Coloured { green, red } = coloured.split(&subset.members, |position| colouring.contains(position));
            self.try_placement(green, red, best);
            if order.is_mirrored() {
                self.try_placement(red, green, best);
            }
            if (step + 1) % order.colourings == 0 {
                self.simulated += 1;
                subset.advance();
                colouring = order.colouring(0);
            } else {
                colouring.advance();
            }
            pace.spend(10 * self.garden.rows() * self.garden.cols());
            if pace.is_over() {
                return step + 1;
            }
        }
        steps.end
    }

    /// These engines have no bound for a local search to sharpen, so they stop after its first move.
    fn climb(&mut self, moves: u64, best: &mut Best, pace: &mut Pace) -> u64 {
        let mut first = Best::default();
        self.search(0..1, &mut first, pace);
        best.merge(&first.uncounted());
        moves
    }

    fn take_simulated(&mut self) -> u64 {
        std::mem::take(&mut self.simulated)
    }
}
