//! Cutting a task where the search would branch, with nothing ruled out.

use fearless_simd::prelude::*;
use gridwave_core::Stop;

use super::Tree;
use crate::split::Split;
use crate::symmetry::{Orbits, Symmetries};
use crate::task::Task;

/// Every placement reaches this cutoff.
const KEEP_ALL: u32 = 0;

impl Tree<'_> {
    pub(in crate::bits) fn split<S: Simd>(
        &mut self,
        simd: S,
        task: &Task,
        parts: (usize, usize),
        symmetries: &Symmetries,
        stop: &Stop,
    ) -> Option<Split> {
        // The scores' unit must not depend on what has been found, or each shard would cut in its own way.
        let (sizes, likely_flowers) = (self.sizes, self.context.land.cells() as u32 / 4);
        // The depth and the lane of the last pick. The next is in its child, or in what is left of a node above.
        let mut last = None;
        Split::of(sizes, task, parts, stop, |task, is_opening| {
            let depth = sizes.fluids - task.wanted(sizes);
            let orbits = Orbits::of(task, sizes, || symmetries)?;
            match last.filter(|_| !is_opening) {
                None => _ = self.start(simd, task, &orbits, likely_flowers),
                Some((above, lane)) if above < depth => _ = self.choose(simd, above, lane, likely_flowers, KEEP_ALL),
                Some(_) => {}
            }
            self.path[depth].bound.narrow(simd, KEEP_ALL);
            let next = self.next_to_decide(depth, &orbits).continue_value()?;
            let place = next.map_or_else(|| self.favourite(simd, depth), |(place, _)| place);
            let lane = self.path[depth].bound.live.remove(place);
            last = Some((depth, lane));
            Some(self.path[depth].node.candidates[lane])
        })
    }
}
