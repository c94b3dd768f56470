//! Cutting a task where the search would branch, with nothing ruled out.

use fearless_simd::prelude::*;

use super::{Aim, Steps, Tree};
use crate::task::Task;

const KEEP_ALL: Aim = Aim { floor: 0, may_drop: false };

struct Division {
    /// About the flowers that the search is for.
    floor: u32,
    largest: u128,
    parts: Vec<Task>,
}

impl Tree<'_> {
    /// Parts of at most `largest` steps, or of one subset.
    pub(in crate::bits) fn divide<S: Simd>(&mut self, simd: S, task: &Task, floor: u32, largest: u128) -> Vec<Task> {
        let ((depth, steps), mut division) =
            (self.start(simd, task, floor), Division { floor, largest, parts: Vec::new() });
        self.divide_node(simd, depth, steps, &mut division);
        division.parts
    }

    fn divide_node<S: Simd>(&mut self, simd: S, depth: usize, mut steps: Steps, division: &mut Division) {
        if depth == self.order.fluids {
            let (subset, steps) = (&self.path[depth].node.chosen, steps.unwrap_or(0..self.order.colourings));
            return division.parts.push(Task::new(&self.order, subset, [], steps));
        }
        while let Some(rest) = self.rest(depth, steps.clone()) {
            if rest.len() <= division.largest {
                return division.parts.push(rest);
            }
            self.path[depth].bound.narrow(simd, KEEP_ALL);
            if let Some((lane, steps)) = self.branch(depth, &mut steps) {
                self.choose(simd, depth, lane, division.floor, KEEP_ALL);
                self.divide_node(simd, depth + 1, steps, division);
            }
        }
    }
}
