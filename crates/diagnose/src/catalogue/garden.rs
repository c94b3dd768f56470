//! Faulty solvers of the garden: which placements they try, and how they spread one.

use std::ops::ControlFlow;

use gridwave_core::{Cell, Garden, Problem, Settings, Stop, Stopped};

use super::board::{BLOCKED, Board, MARKED};
use super::ground::{Ground, NO_STEP, VOID};
use super::mistakes::{Approach, Slip};
use super::model::{Model, Prediction};

/// What is on a site, or has reached a cell.
const NOTHING: u8 = 0;
const GREEN: u8 = 1;
const RED: u8 = 2;
/// What a flower spreads, where it spreads as a fluid of its own.
const BLOSSOM: u8 = 3;
const CLOSED: u8 = 4;

fn garden_of(board: &Board) -> &Garden {
    let Problem::Garden(garden) = &board.problem else { unreachable!("only a garden comes here") };
    garden
}

pub(super) fn solve(board: &Board, model: &Model, enough: u64, stop: &Stop) -> Result<Prediction, Stopped> {
    let garden = garden_of(board);
    let has_no_effect = |slip| match slip {
        Slip::GardenSwapsRowsAndColumns => garden.rows() == garden.cols(),
        Slip::SpreadsThroughLakes => !board.symbols.contains(&BLOCKED),
        _ => false,
    };
    if model.has_only(has_no_effect) {
        return Ok(Prediction::Count(board.right));
    }
    if model.has_only(|slip| slip == Slip::LeavesFluidUnused) {
        return with_less_fluid(garden, board.right, enough, stop).map(Prediction::Count);
    }
    // A solver that can only lose flowers is right if it grows them all from the best placement.
    let skips =
        [Slip::SkipsPlacements, Slip::UnsortedPermutation, Slip::SkipsFirstPermutation, Slip::TriesOneColouring];
    let only_loses = |slip| skips.contains(&slip) || matches!(slip, Slip::KeepsLastCount | Slip::GivesUpEarly);
    if let Some(best) = board.best.as_ref().filter(|_| model.has_only(only_loses)) {
        let colour = |site| if best.green().contains(site) { GREEN } else { RED * u8::from(best.red().contains(site)) };
        let best: Vec<u8> = garden.sites().iter().map(colour).collect();
        let is_tried = each_placement(garden, model, stop, |tried| {
            if *tried == best[..tried.len()] { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        if is_tried && Spreader::new(board, model).flowers(&best) == board.right {
            return Ok(Prediction::Count(board.right));
        }
    }
    simulate(board, model, if model.has_only(only_loses) { board.right } else { enough }, stop)
}

fn with_less_fluid(garden: &Garden, mut most: u64, enough: u64, stop: &Stop) -> Result<u64, Stopped> {
    let soil: Vec<_> = Cell::all(garden.rows(), garden.cols()).map(|cell| garden.soil(cell)).collect();
    for (green, red) in
        (1..=garden.green()).rev().flat_map(|green| (1..=garden.red()).rev().map(move |red| (green, red))).skip(1)
    {
        let Some(less) =
            Garden::new(garden.rows(), garden.cols(), green, red, soil.clone()).ok().filter(|_| most < enough)
        else {
            break;
        };
        let solved = Board::solved(Problem::Garden(less), &Settings::default().with_stop(stop.clone()));
        most = most.max(solved.ok_or(Stopped::OutOfTime)?.right);
    }
    Ok(most)
}

/// Its count of flowers is never cleared (ways 0 and 1 of keeping state), or its cells' marks are not.
pub(super) fn simulate(board: &Board, model: &Model, enough: u64, stop: &Stop) -> Result<Prediction, Stopped> {
    let (mut spreader, mut most, adds_up) =
        (Spreader::new(board, model), 0, matches!(model.way(Slip::KeepsState), Some(0 | 1)));
    each_placement(garden_of(board), model, stop, |placement| {
        most = most.max(spreader.flowers(placement) + if adds_up { most } else { 0 });
        if most >= enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    Ok(Prediction::Count(most))
}

/// Visits the colours of the sites as `next_permutation` gives them, and says whether `visit` broke off.
///
/// In the even ways of a mistake green sorts before red, and in the odd ones after it. Half the way of
/// an unsorted array, or of a last placement, is the order of its three runs: the first is the usual one.
fn each_placement(
    garden: &Garden,
    model: &Model,
    stop: &Stop,
    mut visit: impl FnMut(&[u8]) -> ControlFlow<()>,
) -> Result<bool, Stopped> {
    const RUNS: [[u8; 3]; 5] = [[1, 2, 0], [0, 2, 1], [1, 0, 2], [2, 0, 1], [2, 1, 0]];
    const LAST_RUNS: [[u8; 3]; 3] = [[2, 1, 0], [0, 2, 1], [2, 0, 1]];
    let ways = [Slip::UnsortedPermutation, Slip::SkipsFirstPermutation, Slip::TriesOneColouring, Slip::KeepsState]
        .map(|slip| model.way(slip));
    let last = model.way(Slip::KeepsLastCount);
    let colours = if last.or(ways.into_iter().flatten().next()).is_some_and(|way| way % 2 == 1) {
        [NOTHING, RED, GREEN]
    } else {
        [NOTHING, GREEN, RED]
    };
    let sites = if model.has(Slip::SkipsPlacements) { garden.green() + garden.red() } else { garden.sites().len() };
    let fewest = |all: usize| if model.has(Slip::LeavesFluidUnused) { 1 } else { all };
    for (green, red) in (fewest(garden.green())..=garden.green())
        .flat_map(|green| (fewest(garden.red())..=garden.red()).map(move |red| (green, red)))
    {
        let length = |value: u8| [sites - green - red, green, red][usize::from(colours[usize::from(value)])];
        let runs = ways[0].map_or([0, 1, 2], |way| RUNS[usize::from(way / 2)]);
        let runs = last.map_or(runs, |way| LAST_RUNS[usize::from(way / 2)]);
        let mut values: Vec<u8> =
            runs.into_iter().flat_map(|value| std::iter::repeat_n(value, length(value))).collect();
        let (mut has_more, mut placement) = (ways[1].is_none() || next_permutation(&mut values), Vec::new());
        while has_more {
            stop.check()?;
            placement.clear();
            placement.extend(values.iter().map(|&value| colours[usize::from(value)]));
            let is_tried = ways[2].is_none() || values.iter().filter(|&&value| value > 0).is_sorted();
            if is_tried && visit(&placement).is_break() {
                return Ok(true);
            }
            has_more = last.is_none() && next_permutation(&mut values);
        }
    }
    Ok(false)
}

fn next_permutation(values: &mut [u8]) -> bool {
    let Some(pivot) = values.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    let larger = values.iter().rposition(|&value| value > values[pivot]).expect("the next one is larger");
    values.swap(pivot, larger);
    values[pivot + 1..].reverse();
    true
}

#[derive(Clone, Copy, Default)]
struct Spot {
    colour: u8,
    is_flower: bool,
    second: u32,
}

/// The usual queue of cells.
struct Spreader<'m> {
    model: &'m Model,
    steps: Vec<usize>,
    sites: Vec<usize>,
    blank: Vec<Spot>,
    spots: Vec<Spot>,
    queue: Vec<usize>,
    last_second: u32,
}

impl<'m> Spreader<'m> {
    fn new(board: &Board, model: &'m Model) -> Self {
        let (ground, (rows, cols)) = (Ground::new(board, model), board.problem.size());
        let is_closed = |at| match ground.symbol(at) {
            BLOCKED if !model.has(Slip::SpreadsThroughLakes) => true,
            MARKED if model.has(Slip::UnusedSitesBlock) => true,
            symbol => symbol == VOID || ground.bars(at, NO_STEP),
        };
        let blank: Vec<Spot> = (0..ground.cells.len())
            .map(|at| Spot { colour: CLOSED * u8::from(is_closed(at)), ..Spot::default() })
            .collect();
        let last_second = model
            .way(Slip::GivesUpEarly)
            .map_or(u32::MAX, |way| [rows + cols, rows + cols - 1, rows.max(cols)][usize::from(way)] as u32);
        Self {
            model,
            steps: ground.steps(model, false),
            sites: ground.marked(),
            spots: blank.clone(),
            blank,
            queue: Vec::new(),
            last_second,
        }
    }

    fn flowers(&mut self, placement: &[u8]) -> u64 {
        if !self.model.has(Slip::SeparateSearches) {
            return self.spread(placement, |_| true);
        }
        self.spread(placement, |colour| colour == GREEN);
        let green = self.spots.clone();
        self.spread(placement, |colour| colour == RED);
        green
            .iter()
            .zip(&self.spots)
            .filter(|(green, red)| (green.colour, red.colour) == (GREEN, RED) && green.second == red.second)
            .count() as u64
    }

    /// Of keeping state, ways 2 and 3 keep the flowers and the others all. Out of step, red or green is late (ways 0
    /// and 1), or only its clock is.
    fn place(&mut self, placement: &[u8], is_placed: impl Fn(u8) -> bool) {
        match self.model.way(Slip::KeepsState) {
            Some(2 | 3) => self
                .spots
                .iter_mut()
                .zip(&self.blank)
                .for_each(|(spot, blank)| *spot = Spot { is_flower: spot.is_flower, ..*blank }),
            Some(4..) => {}
            _ => self.spots.copy_from_slice(&self.blank),
        }
        let out_of_step = self.model.way(Slip::ColoursOutOfStep);
        let late = out_of_step.map_or(NOTHING, |way| RED - way % 2);
        self.queue.clear();
        for (&site, &colour) in
            self.sites.iter().zip(placement).filter(|&(_, &colour)| colour != NOTHING && is_placed(colour))
        {
            self.spots[site] = Spot { colour, is_flower: false, second: u32::from(colour == late) };
            self.queue.push(site);
        }
        let (approach, waits) = (self.model.approach, matches!(out_of_step, Some(0 | 1)));
        self.queue.sort_by_key(|&site| {
            let colour = self.spots[site].colour;
            (
                waits && colour == late,
                approach == Approach::GreenFirst && colour == RED || approach == Approach::RedFirst && colour == GREEN,
            )
        });
    }

    /// A flower passes on the colour that came first (way 0), or spreads as a third fluid. It is counted
    /// again for each rival that arrives (way 0), or for each arrival.
    fn spread(&mut self, placement: &[u8], is_placed: impl Fn(u8) -> bool) -> u64 {
        self.place(placement, is_placed);
        let Self { model, steps, spots, queue, last_second, .. } = self;
        let (spreads, twice) = (model.way(Slip::FlowersKeepSpreading), model.way(Slip::CountsAFlowerTwice));
        let (ignores_time, meets_itself) = (
            model.has(Slip::IgnoresArrivalTime),
            model.has(Slip::BloomsWithItself) && !model.has(Slip::SeparateSearches),
        );
        let (mut flowers, mut next) = (0, 0);
        while let Some(&at) = queue.get(next) {
            next += 1;
            let Spot { colour, is_flower, second } = spots[at];
            if is_flower && spreads.is_none() || second >= *last_second {
                continue;
            }
            let colour = if is_flower && spreads == Some(1) { BLOSSOM } else { colour };
            for to in steps.iter().map(|step| at.wrapping_add(*step)) {
                let met = &mut spots[to];
                if met.colour == NOTHING {
                    (met.colour, met.second) = (colour, second + 1);
                    queue.push(to);
                } else if met.colour != CLOSED && (met.second == second + 1 || ignores_time) {
                    let is_rival = (met.colour != colour || meets_itself) && met.colour.max(colour) != BLOSSOM;
                    flowers += u64::from(match twice {
                        None => is_rival && !met.is_flower,
                        Some(way) => is_rival || way == 1 && met.is_flower,
                    });
                    met.is_flower |= is_rival;
                }
            }
        }
        flowers
    }
}
