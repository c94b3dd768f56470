//! Faulty solvers of the lake that carry a swan across it.

use std::collections::VecDeque;

use gridwave_core::{Stop, Stopped};

use super::board::{BLOCKED, Board, MARKED, OPEN};
use super::ground::{Ground, NO_STEP, NO_THAW, VOID};
use super::mistakes::{Approach, Slip};
use super::model::{Model, Prediction};
use super::ponds;

/// The day on which the swans meet, if a solver ever finds that they do.
type Meeting = Result<Option<u64>, Stopped>;

pub(super) fn solve(board: &Board, model: &Model, stop: &Stop) -> Result<Prediction, Stopped> {
    let (rows, cols) = board.problem.size();
    let leaves_the_search = |slip| {
        matches!(slip, Slip::MeltsBeforeLooking | Slip::SilentWithoutIce | Slip::CapsTheDays)
            || slip == Slip::LakeSwapsRowsAndColumns && rows == cols
    };
    if model.has_only(leaves_the_search) {
        Ok(printed(board, model, Some(board.right)))
    } else {
        simulate(board, model, stop)
    }
}

pub(super) fn simulate(board: &Board, model: &Model, stop: &Stop) -> Result<Prediction, Stopped> {
    stop.check()?;
    let ground = Ground::new(board, model);
    let mut swans: [usize; 2] = ground.marked().try_into().expect("a lake has two swans");
    let (sources, moves) = (sources(&ground, model, swans), ground.steps(model, model.has(Slip::MovesDiagonally)));
    if model.is_reversed {
        swans.reverse();
    }
    let melting = ground.steps(model, model.has(Slip::MeltsDiagonally));
    let ice_on_a_path =
        || cheapest(&ground, swans, &moves, |to, ice| Some(ice + u32::from(ground.symbol(to) == BLOCKED)));
    let day = match model.approach {
        _ if model.has(Slip::HalvesTheIce) => ice_on_a_path().map(|ice| ice.div_ceil(2)),
        // In way 1, a day is taken off at the end.
        _ if let Some(way) = model.way(Slip::OneSwanMelts) => ice_on_a_path().map(|ice| ice.saturating_sub(way.into())),
        Approach::UnionFind => ponds::join(ground, model, swans, sources, [&moves, &melting]),
        Approach::MeltTimes => by_melt_times(&ground, model, swans, sources, [&moves, &melting]),
        _ => day_by_day(ground, model, swans, sources, [&moves, &melting], stop)?,
    };
    Ok(printed(board, model, day))
}

fn printed(board: &Board, model: &Model, day: Option<u64>) -> Prediction {
    let day = if model.has(Slip::CapsTheDays) { Some(day.map_or(model.cap, |day| day.min(model.cap))) } else { day };
    match day {
        _ if model.has(Slip::SilentWithoutIce) && !board.symbols.contains(&BLOCKED) => Prediction::Silent,
        Some(day) => Prediction::Count(day.max(model.has(Slip::MeltsBeforeLooking).into())),
        None => Prediction::Lost,
    }
}

/// The water that melts ice. Neither swan's cell does (ways 0, 3 and 4), or only the first's or the second's does not.
fn sources(ground: &Ground, model: &Model, swans: [usize; 2]) -> Vec<usize> {
    let mut is_joined = Vec::new();
    if model.has(Slip::OtherPondsMeltNothing) {
        is_joined.resize(ground.cells.len(), false);
        let (mut ahead, steps) = (swans.to_vec(), ground.steps(model, false));
        while let Some(at) = ahead.pop() {
            if ground.symbol(at) >= OPEN && !std::mem::replace(&mut is_joined[at], true) {
                ahead.extend(steps.iter().map(|step| at.wrapping_add(*step)));
            }
        }
    }
    let inert = match model.way(Slip::SwanCellIsNotWater) {
        None => [0, 0],
        Some(way @ (1 | 2)) => [swans[usize::from(way) - 1]; 2],
        Some(_) => swans,
    };
    (0..ground.cells.len())
        .filter(|&at| ground.symbol(at) >= OPEN && !inert.contains(&at) && is_joined.get(at) != Some(&false))
        .collect()
}

fn day_by_day(
    mut ground: Ground,
    model: &Model,
    [swan, partner]: [usize; 2],
    sources: Vec<usize>,
    [moves, melting]: [&[usize]; 2],
    stop: &Stop,
) -> Meeting {
    let (trusts, one_cell) = (model.approach == Approach::TwoQueues, model.way(Slip::ResumesFromOneCell));
    let (mut seen, mut frontier, mut water) = (vec![false; ground.cells.len()], vec![swan], VecDeque::from(sources));
    // In way 3 a swan's cell is water once the thaw has come to it, and in way 4 the ice that a swan steps on is.
    let (way, mut is_thawed) = (model.way(Slip::SwanCellIsNotWater), [false; 2]);
    seen[swan] = true;
    for day in 0.. {
        stop.check()?;
        let (mut swim, mut next) = (Vec::new(), 0);
        if day > 0 || !model.has(Slip::MeltsBeforeLooking) {
            (swim, frontier) = frontier.iter().partition(|&&at| trusts || ground.symbol(at) != BLOCKED);
        }
        while let Some(&at) = swim.get(next) {
            if at == partner {
                return Ok(Some(day));
            }
            if way == Some(4) && ground.symbol(at) == BLOCKED {
                ground.set(at, OPEN);
                water.push_back(at);
            }
            for to in moves.iter().map(|step| at.wrapping_add(*step)).filter(|&to| !ground.bars(to, NO_STEP)) {
                if !std::mem::replace(&mut seen[to], true) {
                    if ground.symbol(to) == BLOCKED { frontier.push(to) } else { swim.push(to) }
                }
            }
            next += 1;
        }
        // It keeps the last cell (way 0) or the first, and may come upon the others again.
        if let Some(kept) = one_cell.and_then(|way| if way == 0 { frontier.last() } else { frontier.first() }).copied()
        {
            frontier.drain(..).for_each(|at| seen[at] = at == kept);
            frontier.push(kept);
        }
        let is_thawing = match model.way(Slip::MeltsInPlace) {
            Some(way) => melt_in_place(&mut ground, way == 0, model.has(Slip::SwanCellIsNotWater), melting),
            None => {
                let today = if model.has(Slip::LooksAfterEachCell) { water.len().min(1) } else { water.len() };
                for _ in 0..today {
                    let at = water.pop_front().expect("they were counted");
                    for to in melting.iter().map(|step| at.wrapping_add(*step)) {
                        let wakes = way == Some(3)
                            && ground.symbol(to) == MARKED
                            && !std::mem::replace(&mut is_thawed[usize::from(to == swan)], true);
                        if wakes || ground.symbol(to) == BLOCKED && !ground.bars(to, NO_THAW) {
                            ground.set(to, ground.symbol(to).max(OPEN));
                            water.push_back(to);
                        }
                    }
                }
                today > 0
            }
        };
        if frontier.is_empty() || !is_thawing && swim.is_empty() && day > 0 {
            break;
        }
    }
    Ok(None)
}

/// One scan, in which water melts the ice around it if it `pushes`, and else ice looks for water. Says whether any melted.
fn melt_in_place(ground: &mut Ground, pushes: bool, are_swans_inert: bool, steps: &[usize]) -> bool {
    let is_source = |symbol: u8| symbol == OPEN || symbol == MARKED && !are_swans_inert;
    let mut has_melted = false;
    for at in 0..ground.cells.len() {
        for step in steps {
            let other = at.wrapping_add(*step);
            let (from, to) = if pushes { (at, other) } else { (other, at) };
            if ground.symbol(at) != VOID
                && is_source(ground.symbol(from))
                && ground.symbol(to) == BLOCKED
                && !ground.bars(to, NO_THAW)
            {
                ground.set(to, OPEN);
                has_melted = true;
            }
        }
    }
    has_melted
}

/// The thaw passes through water that is no source. In way 3, a swan's cell opens only when it has come. In way 4,
/// what it never comes to keeps the array's 0.
fn by_melt_times(
    ground: &Ground,
    model: &Model,
    [swan, partner]: [usize; 2],
    mut thaw: Vec<usize>,
    [moves, melting]: [&[usize]; 2],
) -> Option<u64> {
    let mut melts = vec![None::<u32>; ground.cells.len()];
    thaw.iter().for_each(|&at| melts[at] = Some(0));
    let mut next = 0;
    while let Some(&at) = thaw.get(next) {
        for to in melting.iter().map(|step| at.wrapping_add(*step)).filter(|&to| !ground.bars(to, NO_THAW)) {
            if melts[to].is_none() {
                melts[to] = melts[at].map(|day| day + 1);
                thaw.push(to);
            }
        }
        next += 1;
    }
    let way = model.way(Slip::SwanCellIsNotWater);
    let opens = |at: usize| match ground.symbol(at) {
        BLOCKED | MARKED if way == Some(4) => melts[at].or(Some(0)),
        BLOCKED => melts[at],
        MARKED if way == Some(3) => melts[at],
        _ => Some(0),
    };
    cheapest(ground, [swan, partner], moves, |to, day| Some(opens(to)?.max(day)))
}

/// The least cost of a way between the swans. `step` gives that of entering a cell, the same or more for a later start.
fn cheapest(
    ground: &Ground,
    [swan, partner]: [usize; 2],
    moves: &[usize],
    step: impl Fn(usize, u32) -> Option<u32>,
) -> Option<u64> {
    let (mut seen, mut by_cost, mut cost) = (vec![false; ground.cells.len()], vec![vec![swan]], 0);
    seen[swan] = true;
    loop {
        let Some(at) = by_cost.get_mut(cost)?.pop() else {
            cost += 1;
            continue;
        };
        if at == partner {
            return Some(cost as u64);
        }
        for to in moves.iter().map(|step| at.wrapping_add(*step)).filter(|&to| !ground.bars(to, NO_STEP)) {
            if !std::mem::replace(&mut seen[to], true)
                && let Some(cost) = step(to, cost as u32).map(|cost| cost as usize)
            {
                by_cost.resize_with(by_cost.len().max(cost + 1), Vec::new);
                by_cost[cost].push(to);
            }
        }
    }
}
