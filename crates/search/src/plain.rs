//! The `queue` and `naive` engines: every placement, one after another, with no bound and no symmetry.

use gridwave_core::Garden;

use crate::best::{Best, Coloured};
use crate::order::Order;
use crate::pace::Pace;
use crate::task::{Next, Task};
use crate::worker::Worker;

pub(crate) struct Plain<F> {
    order: Order,
    cells: usize,
    /// Counts the flowers of one placement.
    flowers: F,
    simulated: u64,
}

impl<F: FnMut(&Coloured) -> u32> Plain<F> {
    pub(crate) fn new(garden: &Garden, flowers: F) -> Self {
        Self { order: Order::of(garden), cells: garden.rows() * garden.cols(), flowers, simulated: 0 }
    }
}

impl<F: FnMut(&Coloured) -> u32> Worker for Plain<F> {
    fn search(&mut self, task: &Task, best: &mut Best, pace: &mut Pace) -> Vec<Task> {
        let (order, mut coloured) = (self.order, Coloured::default());
        task.walk(&order, |subset, ranks| {
            let mut colouring = order.colouring(ranks.start);
            for rank in ranks.by_ref() {
                coloured.split(subset, |position| colouring.contains(position));
                for _ in 0..order.placements_per_step() {
                    best.offer((self.flowers)(&coloured), 1, &coloured.green, &coloured.red);
                    std::mem::swap(&mut coloured.green, &mut coloured.red);
                }
                self.simulated += u64::from(rank + 1 == order.colourings);
                colouring.advance();
                pace.spend(10 * self.cells);
                if pace.is_over() {
                    return Next::Pause;
                }
            }
            Next::Skip(0)
        })
    }

    /// These engines have no bound for a local search to sharpen, so they stop after its first move.
    fn climb(&mut self, moves: u64, best: &mut Best, pace: &mut Pace) -> u64 {
        let mut first = Best::default();
        self.search(&Task::of_steps(0..1), &mut first, pace);
        best.merge(&first.uncounted());
        moves
    }

    fn take_simulated(&mut self) -> u64 {
        std::mem::take(&mut self.simulated)
    }
}
