//! Cutting a task where the search would branch, with nothing ruled out.

use fearless_simd::prelude::*;

use super::{Aim, Level, Steps, Tree};
use crate::task::Task;

const KEEP_ALL: Aim = Aim { floor: 0, may_drop: false };

struct Division {
    /// About the flowers that the search is for.
    floor: u32,
    largest: u128,
    parts: Vec<Task>,
}

impl Tree<'_> {
    /// Parts of at most `largest` steps, or of one subset, unless the work is stopped first.
    pub(in crate::bits) fn divide<S: Simd>(&mut self, simd: S, task: &Task, floor: u32, largest: u128) -> Vec<Task> {
        if task.len() <= largest || task.chosen().count() == self.order.fluids {
            return vec![task.clone()];
        }
        let ((depth, steps), mut division) =
            (self.start(simd, task, floor), Division { floor, largest, parts: Vec::new() });
        self.divide_node(simd, depth, steps, &mut division);
        division.parts
    }

    fn divide_node<S: Simd>(&mut self, simd: S, depth: usize, mut steps: Steps, division: &mut Division) {
        while let Some(rest) = self.rest(depth, steps.clone()) {
            if rest.len() <= division.largest || self.ground.means.stop.check().is_err() {
                return division.parts.push(rest);
            }
            self.path[depth].bound.narrow(simd, KEEP_ALL);
            let Some((lane, steps)) = self.branch(depth, &mut steps) else { continue };
            let Level { node, bound } = &self.path[depth];
            let own_steps = steps.clone().unwrap_or_else(|| self.all_steps(bound.live.len(), depth + 1));
            let chosen = [&*node.chosen, &[node.candidates[lane]]].concat();
            let child =
                Task::new(&self.order, &chosen, bound.live.iter().map(|&lane| node.candidates[lane]), own_steps);
            if child.len() <= division.largest || chosen.len() == self.order.fluids {
                division.parts.push(child);
            } else {
                self.choose(simd, depth, lane, division.floor, KEEP_ALL);
                self.divide_node(simd, depth + 1, steps, division);
            }
        }
    }
}
