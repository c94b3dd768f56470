//! Faulty solvers of the lake that join its ponds with union-find.

use super::board::{BLOCKED, OPEN};
use super::ground::{Ground, NO_STEP, NO_THAW, VOID};
use super::mistakes::Slip;
use super::model::Model;

struct Ponds(Vec<u32>);

impl Ponds {
    fn of(&mut self, mut at: usize) -> usize {
        while self.0[at] as usize != at {
            self.0[at] = self.0[self.0[at] as usize];
            at = self.0[at] as usize;
        }
        at
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.of(one), self.of(other));
        self.0[one.max(other)] = one.min(other) as u32;
    }

    fn are_one(&mut self, [one, other]: [usize; 2]) -> bool {
        self.of(one) == self.of(other)
    }

    /// Joins each of `cells` with the water around it, and with the ice too if it is that careless.
    fn join_around(&mut self, ground: &Ground, cells: &[usize], moves: &[usize], takes_ice: bool) {
        for &at in cells {
            for to in moves.iter().map(|step| at.wrapping_add(*step)) {
                if !ground.bars(to, NO_STEP) && (takes_ice || ground.symbol(to) != BLOCKED) {
                    self.join(at, to);
                }
            }
        }
    }
}

/// Ice is joined from day 0 on (way 0), or from day 1.
pub(super) fn join(
    mut ground: Ground,
    model: &Model,
    swans: [usize; 2],
    mut water: Vec<usize>,
    [moves, melting]: [&[usize]; 2],
) -> Option<u64> {
    let (mut ponds, through_ice) = (Ponds((0..ground.cells.len() as u32).collect()), model.way(Slip::JoinsThroughIce));
    let is_wet = |&at: &usize| ground.symbol(at) >= OPEN || ground.symbol(at) == VOID && !ground.bars(at, NO_STEP);
    let each_cell = model.way(Slip::LooksAfterEachCell);
    if each_cell != Some(1) {
        ponds.join_around(
            &ground,
            &(0..ground.cells.len()).filter(is_wet).collect::<Vec<_>>(),
            moves,
            through_ice == Some(0),
        );
    }
    if each_cell.is_some() && !ponds.are_one(swans) {
        return cell_by_cell(&ground, ponds, swans, water, melting);
    }
    for day in 0.. {
        if ponds.are_one(swans) {
            return Some(day);
        }
        let mut melted = Vec::new();
        for to in water.iter().flat_map(|at| melting.iter().map(|step| at.wrapping_add(*step))) {
            if ground.symbol(to) == BLOCKED && !ground.bars(to, NO_THAW) {
                ground.set(to, OPEN);
                melted.push(to);
            }
        }
        ponds.join_around(&ground, &melted, moves, through_ice.is_some());
        water = Some(melted).filter(|melted| !melted.is_empty())?;
    }
    None
}

/// It answers as soon as the swans are joined, though a cell later in the same day may join them by an earlier way.
/// The first day's ponds are joined beforehand (way 0), or not.
fn cell_by_cell(
    ground: &Ground,
    mut ponds: Ponds,
    swans: [usize; 2],
    mut queue: Vec<usize>,
    steps: &[usize],
) -> Option<u64> {
    let mut days: Vec<u32> =
        (0..ground.cells.len()).map(|at| if ground.symbol(at) == BLOCKED { u32::MAX } else { 0 }).collect();
    for next in 0.. {
        let at = *queue.get(next)?;
        for to in steps.iter().map(|step| at.wrapping_add(*step)).filter(|&to| !ground.bars(to, NO_STEP | NO_THAW)) {
            if days[to] == u32::MAX {
                days[to] = days[at] + 1;
                queue.push(to);
                ponds.0[to] = ponds.0[at];
                continue;
            }
            ponds.join(at, to);
            if ponds.are_one(swans) {
                return Some(days[at].max(days[to]).into());
            }
        }
    }
    None
}
