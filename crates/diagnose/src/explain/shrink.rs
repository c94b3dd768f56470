//! Simpler cases to try in place of one that fails. Each is valid for the contest, and has fewer
//! cells, or fewer fluids, or plainer cells, so shrinking ends.

use std::io;
use std::ops::Range;
use std::time::Duration;

use gridwave_core::{Cell, Garden, Lake, Problem, Soil};

use super::examiner::Examiner;
use super::observation::{Observation, Symptom};
use crate::samples::Sample;

/// The program's time for shrinking a tiny case, and any other.
const SHRINKING_TIME: [Duration; 2] = [Duration::from_secs(2), Duration::from_secs(8)];
/// Places at which each size of change is tried. A large grid would otherwise take hours.
const PLACES: usize = 24;

/// A case as small as can be found on which the program fails as it does in `found`, and `is_same` holds.
pub(crate) fn smallest_like(
    examiner: &mut Examiner,
    found: Observation,
    is_same: impl Fn(&Observation) -> bool,
) -> io::Result<Observation> {
    match found.symptom {
        // It was shrunk before it was waited for.
        Symptom::Stuck => Ok(examiner.hang.clone().unwrap_or(found)),
        // Where size itself is the cause, a smaller input would only hide it.
        Symptom::Slow => Ok(found),
        Symptom::Memory if !found.case.is_tiny => Ok(found),
        _ => simplify(examiner, found, is_same),
    }
}

pub(crate) fn simplify(
    examiner: &mut Examiner,
    found: Observation,
    is_same: impl Fn(&Observation) -> bool,
) -> io::Result<Observation> {
    let ration = examiner.ration(SHRINKING_TIME[usize::from(!found.case.is_tiny)]);
    let is_alike = |seen: &Observation| seen.symptom == found.symptom && seen.case.board.is_some() && is_same(seen);
    let mut smallest = found.clone();
    'smaller: while let Some(board) = &smallest.case.clone().board {
        let reductions = reductions(&board.problem, board.right);
        let mut simpler =
            reductions.into_iter().filter_map(|reduction| reduction.apply(&board.problem)).map(Sample::from).peekable();
        while examiner.may_go_on(ration) && simpler.peek().is_some() {
            let mut tried =
                examiner.try_until(simpler.by_ref().take(examiner.width).collect(), Some(ration), is_alike)?;
            if let Some(smaller) = tried.pop().filter(is_alike) {
                smallest = smaller;
                continue 'smaller;
            }
        }
        break;
    }
    Ok(smallest)
}

#[derive(Clone, Debug)]
enum Reduction {
    /// A lake of one frozen row with this answer.
    Flatten(u64),
    DropRows(Range<usize>),
    DropColumns(Range<usize>),
    /// Takes away this many green and red fluids.
    Lower(usize, usize),
    /// Makes these cells, in reading order, ice or plain land.
    Plain(Range<usize>),
}

/// The changes to try on `problem`, the boldest first.
fn reductions(problem: &Problem, answer: u64) -> Vec<Reduction> {
    let (rows, cols) = problem.size();
    let mut cuts: Vec<(usize, Reduction)> =
        stretches(rows).map(|cut| (cut.len() * cols, Reduction::DropRows(cut))).collect();
    cuts.extend(stretches(cols).map(|cut| (cut.len() * rows, Reduction::DropColumns(cut))));
    cuts.sort_by_key(|&(cells, _)| std::cmp::Reverse(cells));
    let cuts = cuts.into_iter().map(|(_, reduction)| reduction);
    let lowerings = [Reduction::Lower(1, 1), Reduction::Lower(1, 0), Reduction::Lower(0, 1)];
    [Reduction::Flatten(answer)]
        .into_iter()
        .chain(cuts)
        .chain(lowerings)
        .chain(stretches(rows * cols).map(Reduction::Plain))
        .collect()
}

/// Stretches of `0..len`: all of it, then halves, quarters and so on, down to single places.
fn stretches(len: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors(Some(len), |&size| (size > 1).then_some(size.div_ceil(2)));
    sizes.flat_map(move |size| {
        let count = len.div_ceil(size);
        let stride = if len <= 4 * PLACES { 1 } else { count.div_ceil(PLACES / 4) };
        (0..count).rev().step_by(stride).map(move |at| at * size..len.min((at + 1) * size))
    })
}

impl Reduction {
    /// The changed case, if it is different and valid.
    fn apply(&self, problem: &Problem) -> Option<Problem> {
        let changed = match problem {
            Problem::Lake(lake) => Problem::Lake(self.of_lake(lake)?),
            Problem::Garden(garden) => Problem::Garden(self.of_garden(garden)?),
        };
        (changed != *problem && changed.beyond_contest().is_empty()).then_some(changed)
    }

    fn of_lake(&self, lake: &Lake) -> Option<Lake> {
        if let Self::Flatten(answer) = *self {
            let cols = (2 * answer as usize + 1).max(2);
            let swans = [Cell::new(0, 0), Cell::new(0, cols - 1)];
            return Lake::new(1, cols, swans, |_| false).ok().filter(|_| cols < lake.rows() * lake.cols());
        }
        let (rows, cols) = self.size(lake.rows(), lake.cols())?;
        // A swan whose row or column goes moves to the nearest that stays.
        let after =
            |at: usize, cut: &Range<usize>, len: usize| (at - (at.clamp(cut.start, cut.end) - cut.start)).min(len - 1);
        let swans = lake.swans().map(|swan| match self {
            Self::DropRows(cut) => Cell::new(after(swan.row, cut, rows), swan.col),
            Self::DropColumns(cut) => Cell::new(swan.row, after(swan.col, cut, cols)),
            _ => swan,
        });
        Lake::new(rows, cols, swans, |cell| self.source(cell, cols).is_some_and(|source| lake.is_water(source))).ok()
    }

    fn of_garden(&self, garden: &Garden) -> Option<Garden> {
        let (rows, cols) = self.size(garden.rows(), garden.cols())?;
        let soil: Vec<Soil> = Cell::all(rows, cols)
            .map(|cell| self.source(cell, cols).map_or(Soil::Land, |source| garden.soil(source)))
            .collect();
        let (mut green, mut red) = (garden.green(), garden.red());
        if let Self::Lower(fewer_green, fewer_red) = self {
            (green, red) = (green - fewer_green, red - fewer_red);
        }
        // Fluids go with the sites that they needed.
        for _ in soil.iter().filter(|&&soil| soil == Soil::Site).count()..green + red {
            *if green > red { &mut green } else { &mut red } -= 1;
        }
        Garden::new(rows, cols, green, red, soil).ok()
    }

    fn size(&self, rows: usize, cols: usize) -> Option<(usize, usize)> {
        let size = match self {
            Self::DropRows(cut) => (rows - cut.len(), cols),
            Self::DropColumns(cut) => (rows, cols - cut.len()),
            _ => (rows, cols),
        };
        (size.0 > 0 && size.1 > 0).then_some(size)
    }

    /// The old cell that `cell` of the changed grid keeps, if it is not made plain.
    fn source(&self, cell: Cell, cols: usize) -> Option<Cell> {
        let before = |at: usize, cut: &Range<usize>| if at < cut.start { at } else { at + cut.len() };
        match self {
            Self::DropRows(cut) => Some(Cell::new(before(cell.row, cut), cell.col)),
            Self::DropColumns(cut) => Some(Cell::new(cell.row, before(cell.col, cut))),
            Self::Plain(cells) if cells.contains(&(cell.row * cols + cell.col)) => None,
            _ => Some(cell),
        }
    }
}
