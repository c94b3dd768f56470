//! Why a program is slow.
//!
//! Its lines are counted on pairs of cases that differ in one thing. A line whose count follows the days, the seconds or
//! the sites does work that a right solution does not. Only if no line does are the steps or the language blamed.

mod garden;
mod lake;
mod steps;

use std::io;

use gridwave_base::grouped;
use gridwave_core::{Kind, Problem, Recipe, Shape};
use gridwave_judge::Counts;

use super::examiner::Examiner;
use super::line::Line;
use super::observation::Observation;
use crate::samples::{Sample, work};

/// No line of a right solution runs more often than this for each cell.
const A_FEW: f64 = 24.0;
/// No larger case is counted after one that took this share of the steps that a run may.
const ENOUGH_EFFORT: f64 = 0.15;
const SIDES: [usize; 10] = [6, 8, 12, 16, 24, 32, 48, 64, 96, 192];

/// What was found out about a program's time.
#[derive(Default)]
pub(crate) struct Slowness {
    /// The line to change.
    pub(crate) line: Option<Line>,
    pub(crate) remarks: Vec<String>,
}

/// A program's counts on one case.
struct Measure {
    counts: Counts,
    problem: Problem,
}

impl Measure {
    fn take(examiner: &Examiner, problem: Problem) -> io::Result<Option<Self>> {
        Ok(examiner.workshop.count(examiner.program, &problem)?.map(|counts| Self { counts, problem }))
    }

    /// Those of ever larger `problems`, until one takes long.
    fn series(examiner: &Examiner, problems: impl Iterator<Item = Problem>) -> io::Result<Vec<Self>> {
        let mut series: Vec<Self> = Vec::new();
        for problem in problems {
            let Some(next) = Self::take(examiner, problem)? else { break };
            // Setting up arrays of the contest's size costs the same on every case.
            let is_last = next.is_cut()
                || series.first().is_some_and(|first| next.counts.effort > first.counts.effort + ENOUGH_EFFORT);
            series.push(next);
            if is_last {
                break;
            }
        }
        Ok(series)
    }

    fn is_cut(&self) -> bool {
        self.counts.effort >= 1.0
    }

    fn of(&self, location: &str) -> u64 {
        self.counts.lines.get(location).copied().unwrap_or(0)
    }

    /// Its count for each cell, and in a garden for each cell of each placement.
    fn each(&self, location: &str) -> f64 {
        self.of(location) as f64 / work(&self.problem) as f64
    }

    /// Of the lines that are `wanted`, the one whose count has grown most since `before`.
    fn busiest(&self, before: &Self, is_wanted: impl Fn(&str) -> bool) -> Option<&str> {
        let (growth, wanted) = (
            |line: &str| self.of(line).saturating_sub(before.of(line)),
            self.counts.lines.keys().filter(|line| is_wanted(line)),
        );
        let most = wanted.clone().map(|line| growth(line)).max().filter(|&most| most > 0)?;
        // A loop's head runs once more than its body, and says less.
        let near = wanted.filter(|line| growth(line) >= most - most / 50);
        near.min_by_key(|line| line.rsplit(':').next().and_then(|number| number.parse::<u32>().ok()))
            .map(String::as_str)
    }

    /// `1,400 times for each cell`.
    fn times(&self, location: &str) -> String {
        let (each, at_least) = (self.each(location), if self.is_cut() { "at least " } else { "" });
        let each = if each < 10.0 { format!("{each:.1}") } else { grouped(each as u128) };
        let of_each = if self.problem.kind() == Kind::Garden { " of each placement" } else { "" };
        format!("{at_least}{each} times for each cell{of_each}")
    }

    /// `a lake of 30 x 30`.
    fn case(&self) -> String {
        let (rows, cols) = self.problem.size();
        match &self.problem {
            Problem::Lake(_) => format!("a lake of {rows} x {cols}"),
            Problem::Garden(garden) => format!("a garden of {rows} x {cols} with {} placements", garden.placements()),
        }
    }
}

/// Cases of the shape that failed, which differ only in their size.
fn by_size(kind: Kind, shape: Option<Shape>) -> impl Iterator<Item = Problem> {
    let shape = shape.or(Shape::named(kind, if kind == Kind::Lake { "most-days" } else { "open" }));
    let sized = move |side| Sample::of(Recipe::new(shape?, 1).size(side, side).amounts(3, 1, 1));
    SIDES.into_iter().filter_map(sized).map(|sample| sample.problem)
}

/// A line whose count explodes as the grid grows.
fn explodes(series: &[Measure]) -> Option<Line> {
    let [.., before, last] = series else { return None };
    let location = last.busiest(before, |_| true)?;
    let power = (last.each(location) / before.each(location)).ln()
        / (work(&last.problem) as f64 / work(&before.problem) as f64).ln();
    // Even a whole search for each cell has a power of 1.
    (power > 1.5 && last.each(location) > 10.0 * A_FEW && !before.is_cut()).then(|| {
        Line::saying(location, format!(
            "it ran {} of {}, and {} of {}. A right solution visits each cell a few times. The usual cause is marking a cell \
             when it leaves the queue, so that it enters many times: mark it when it enters",
            before.times(location), before.case(), last.times(location), last.case(),
        ))
    })
}

/// The line that keeps a program busy on a case that it has not been seen to end on.
pub(crate) fn spinning(examiner: &Examiner, problem: &Problem) -> io::Result<Option<Line>> {
    let Some(measure) = Measure::take(examiner, problem.clone())?.filter(Measure::is_cut) else { return Ok(None) };
    let busiest = measure.counts.lines.iter().max_by_key(|&(_, count)| count);
    Ok(busiest.map(|(location, &count)| {
        Line::saying(location, format!("it had run {} times on this input when it was stopped", grouped(count.into())))
    }))
}

/// The lines that do needless work, the worst first, and the counts on cases of the shape of `slow`.
fn needless_work(examiner: &Examiner, slow: &Observation) -> io::Result<(Vec<Line>, Vec<Measure>)> {
    let kind = examiner.kind;
    let plain = Measure::series(examiner, by_size(kind, None))?;
    if let Some(line) = explodes(&plain) {
        return Ok((vec![line], plain));
    }
    let shape = slow
        .case
        .recipe
        .map(|recipe| recipe.shape)
        .filter(|shape| !matches!(shape.name(), "most-days" | "open" | "most-placements"));
    let series =
        if shape.is_some() && !plain.is_empty() { Measure::series(examiner, by_size(kind, shape))? } else { plain };
    let lines = match explodes(&series) {
        Some(line) => vec![line],
        // A program that ends on no case has no growth to show.
        None if series.iter().all(Measure::is_cut) => Vec::new(),
        None if kind == Kind::Lake => lake::needless_work(examiner, &series)?,
        None => garden::needless_work(examiner)?,
    };
    Ok((lines, series))
}

/// What the counts and the times show of a program that was too slow on the case `slow`.
pub(crate) fn slowness(examiner: &Examiner, slow: &Observation) -> io::Result<Slowness> {
    let (lines, series) = needless_work(examiner, slow)?;
    let mut lines = lines.into_iter();
    if let Some(line) = lines.next() {
        return Ok(Slowness { line: Some(line), remarks: lines.map(|line| format!("Also {line}.")).collect() });
    }
    let busiest = if let [.., before, last] = &series[..] {
        last.busiest(before, |_| true).map(|location| (location, before, last))
    } else {
        None
    };
    match busiest {
        Some((location, before, last)) if last.each(location) > A_FEW => {
            let cause = format!(
                "it ran {} of {}, and {} of {}. A right solution visits each cell a few times",
                before.times(location),
                before.case(),
                last.times(location),
                last.case()
            );
            Ok(Slowness { line: Some(Line::saying(location, cause)), remarks: Vec::new() })
        }
        _ if slow.case.is_tiny => Ok(Slowness::default()),
        Some((location, _, last)) => steps::when_counts_are_in_order(examiner, slow, last, location),
        None => Ok(Slowness { line: None, remarks: steps::times(examiner, slow)?.into_iter().collect() }),
    }
}
