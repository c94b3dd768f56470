//! Why a program is slow.
//!
//! Its lines are counted on cases that differ in one thing. A line whose count follows the size, the days, the seconds or
//! the sites does work that a right solution does not. A cause is named only where the counts show that very thing.

mod garden;
mod lake;
mod measure;
mod times;

use std::io;

use gridwave_base::grouped;
use gridwave_core::{Kind, Problem, Recipe, Shape};

use super::examiner::Examiner;
use super::line::FaultyLine;
use super::observation::{Observation, Symptom};
use crate::samples::{Sample, work};
use measure::{A_FEW, Lead, Measure, in_words};
pub(crate) use times::timed;

const SIDES: [usize; 10] = [6, 8, 12, 16, 24, 32, 48, 64, 96, 192];
/// On a case with less work, even a queue that doubles at each step is soon done.
pub(crate) const LEAST_SLOW_WORK: u128 = 36;

/// What the counts show of a run that took too much time, memory or output.
pub(crate) enum Slowness {
    /// These lines do needless work, the worst first.
    Needless(Vec<FaultyLine>),
    /// The run does not get past this line.
    Spinning(FaultyLine),
    /// Even this line, the busiest, runs no more often than one of a right solution.
    InOrder(FaultyLine),
    Unknown,
}

pub(crate) fn slowness(examiner: &Examiner, seen: &Observation) -> io::Result<Slowness> {
    let Observation { case, trial, symptom } = seen;
    let is_late = matches!(symptom, Symptom::Stuck | Symptom::Slow);
    // No count shows where a program sleeps or waits.
    if is_late && trial.time_limit.is_some_and(|limit| trial.cpu < limit.min(trial.wall / 10)) {
        return Ok(Slowness::Unknown);
    }
    // A flood ends a run before its time can show, so there only a cause counts.
    let floods = *symptom == Symptom::Flood;
    let has_ended = examiner.quickest.is_some_and(|quickest| floods || 2 * quickest <= trial.time);
    let series = if has_ended && case.work >= LEAST_SLOW_WORK { by_size(examiner, seen)? } else { Vec::new() };
    let mut leads = Vec::from_iter(outgrowing_the_size(&series));
    let has_cause = leads.iter().any(|lead| lead.has_cause);
    if case.is_tiny && !has_cause && !floods {
        return seen.problem().map_or(Ok(Slowness::Unknown), |problem| spinning(examiner, problem));
    }
    if has_ended && !has_cause && *symptom != Symptom::Memory {
        leads.extend(match examiner.kind {
            Kind::Lake => lake::leads(examiner)?,
            Kind::Garden => garden::leads(examiner)?,
        });
    }
    let (mut shown, bare): (Vec<Lead>, Vec<Lead>) = leads.into_iter().partition(|lead| lead.has_cause);
    shown.extend(bare.into_iter().next().filter(|_| shown.is_empty() && !floods));
    Ok(match &series[..] {
        _ if !shown.is_empty() => Slowness::Needless(shown.into_iter().map(|lead| lead.line).collect()),
        [.., before, last] if is_late && let Some(line) = last.busiest(before, |_| true) => {
            let counts = format!("it is the busiest line, and ran only {}", last.times_on_its_case(line));
            Slowness::InOrder(FaultyLine::saying(line, counts))
        }
        _ => Slowness::Unknown,
    })
}

/// The counts on ever larger cases. They are of the shape that failed, unless another shows a cause, or it ends on no case of that.
fn by_size(examiner: &Examiner, seen: &Observation) -> io::Result<Vec<Measure>> {
    let plain: &[&str] = if examiner.kind == Kind::Lake { &["most-days", "rescan"] } else { &["open"] };
    let own = seen.case.recipe.map(|recipe| recipe.shape).filter(|shape| shape.name() != plain[0]);
    let others = plain.iter().filter(|&&name| own.is_none_or(|own| own.name() != name));
    let mut best = Vec::new();
    for shape in own.into_iter().chain(others.flat_map(|name| Shape::named(examiner.kind, name))) {
        let sized = |side| Sample::of(Recipe::new(shape, 1).size(side, side).amounts(3, 1, 1));
        let series = Measure::series(examiner, SIDES.into_iter().filter_map(sized).map(|sample| sample.problem))?;
        if outgrowing_the_size(&series).is_some_and(|lead| lead.has_cause) {
            return Ok(series);
        } else if best.len() < 2 {
            best = series;
        }
    }
    Ok(best)
}

/// The busiest line, if it runs often for each cell.
fn outgrowing_the_size(series: &[Measure]) -> Option<Lead> {
    let [.., before, last] = series else { return None };
    let line = last.busiest(before, |_| true).filter(|line| last.each(line) > A_FEW)?;
    let sizes = work(&last.problem) as f64 / work(&before.problem) as f64;
    // Even a method that takes each three cells together grows only as the square of the size does.
    let cause = (last.each(line) > before.each(line) * sizes.powf(2.2)).then_some(
        "It comes to the same cells again and again: a right solution marks a cell as soon as it first reaches it, \
         and keeps the mark",
    );
    let counts = format!("it ran {}, and {}", before.times_on_its_case(line), last.times_on_its_case(line));
    Some(Lead::new(line, counts, cause))
}

/// The line that keeps a program busy on a tiny case, if it does not end there.
fn spinning(examiner: &Examiner, problem: &Problem) -> io::Result<Slowness> {
    let counts = examiner.workshop.count(examiner.program, problem)?.filter(|counts| counts.effort >= 1.0);
    // Of the lines that still run at the end, the rarest belongs to the loop that does not end, and not to what that calls.
    let lines = || counts.iter().flat_map(|counts| &counts.lines).filter(|(_, count)| count.times >= 100);
    let end = lines().map(|(_, count)| count.last_step).max().unwrap_or(0);
    let indent = |line: &str| examiner.program.line(line).map(|text| text.len() - text.trim_start().len());
    let running = lines().filter(|(_, count)| count.last_step >= end - end / 100);
    let outermost = running.min_by_key(|(line, count)| (count.times.ilog2(), indent(line), count.first_step));
    Ok(outermost.map_or(Slowness::Unknown, |(line, count)| {
        let (times, case) = (grouped(count.times.into()), in_words(problem));
        Slowness::Spinning(FaultyLine::saying(line, format!("it had run {times} times on {case} when it was stopped")))
    }))
}
