//! Work that a solver of the lake does again on each day, for each guess, or for each item of a queue.

use std::io;

use gridwave_base::grouped;
use gridwave_core::{Cell, Problem};

use super::Lead;
use super::measure::{A_FEW, Measure, in_words};
use crate::drawn;
use crate::explain::examiner::Examiner;
use crate::samples::work;

/// Long and narrow, to have many days and few cells.
const SIZE: (usize, usize) = (256, 12);
const DAYS: [usize; 2] = [8, 32];
/// With four times the days, daily work grows by more than this, and a binary search by less.
const GROWTH: f64 = 2.4;

/// Each swan is on open water, with ice between them that takes `days`.
fn on_open_water(days: usize) -> Problem {
    let ice = SIZE.0 / 2 - days..SIZE.0 / 2 + days;
    drawn::lake(SIZE, [Cell::new(0, 0), Cell::new(SIZE.0 - 1, 0)], |cell| !ice.contains(&cell.row))
}

/// The swans are in the ice, and never reach the water that is half of the lake.
fn far_from_water(days: usize) -> Problem {
    drawn::lake(SIZE, [Cell::new(0, 0), Cell::new(2 * days, 0)], |cell| cell.row > 4 * days + 2)
}

/// Much of it melts at once, so a queue of the melting cells grows with its area.
fn with_many_ponds() -> Problem {
    drawn::lake((96, 96), [Cell::new(0, 0), Cell::new(95, 95)], |cell| cell.row % 4 == 0 && cell.col % 4 == 0)
}

pub(super) fn leads(examiner: &Examiner, series: &[Measure]) -> io::Result<Vec<Lead>> {
    let mut leads = match &Measure::series(examiner, DAYS.into_iter().map(on_open_water))?[..] {
        [few, many] => each_day(few, many, Measure::take(examiner, far_from_water(DAYS[1]))?.as_ref()),
        _ => Vec::new(),
    };
    leads.extend(for_each_guess(examiner, series).filter(|_| leads.is_empty()));
    leads.extend(Measure::take(examiner, with_many_ponds())?.as_ref().and_then(from_the_front));
    Ok(leads)
}

/// The busiest lines whose counts follow the days: one that searches from a swan, and one that does not.
fn each_day(few: &Measure, many: &Measure, far: Option<&Measure>) -> Vec<Lead> {
    let follows_days = |line: &str| many.of(line).times as f64 > GROWTH * few.of(line).times as f64;
    // A wrong program may take twice the days.
    let runs_once_a_day =
        |line: &str| follows_days(line) && (DAYS[1] / 2..3 * DAYS[1]).contains(&(many.of(line).times as usize));
    let a_day = |measure: &Measure, line: &str| {
        many.loop_around(line, runs_once_a_day).map(|head| measure.each(line) / measure.of(head).times as f64)
    };
    // A search from a swan has little to do when the swan is far from the water.
    let is_search = |line: &str| {
        far.and_then(|far| a_day(far, line)).zip(a_day(many, line)).is_some_and(|(far, near)| far < 0.4 * near)
    };
    let lead = |searches: bool| {
        let is_daily = |line: &str| follows_days(line) && many.each(line) > DAYS[1] as f64 / 4.0;
        let line = many.busiest(few, |line| is_daily(line) && is_search(line) == searches)?;
        let cause = a_day(many, line).map(|share| match share {
            _ if searches => {
                "The swan's search starts afresh each day: go on from the cells where it stopped the day before"
            }
            0.7.. => {
                "It goes over the whole lake, or all the water, each day: keep the cells that change next in a queue"
            }
            _ => "It goes over much of the lake each day: keep the cells that change next in a queue",
        });
        let (often, fewer, [short, long]) = (many.times_on_its_case(line), few.times(line), DAYS);
        Some(Lead::new(
            line,
            format!("it ran {often} that takes {long} days, and {fewer} when that takes {short}"),
            cause,
        ))
    };
    let mut leads: Vec<Lead> = [false, true].into_iter().filter_map(lead).collect();
    leads.sort_by_key(|lead| std::cmp::Reverse(many.of(&lead.line.location).times));
    leads
}

/// A line that runs often for each cell, in a loop that halves a range.
fn for_each_guess(examiner: &Examiner, series: &[Measure]) -> Option<Lead> {
    let [.., before, last] = series else { return None };
    let halves = |line: &str| {
        let text = examiner.program.line(line).unwrap_or_default().replace(' ', "");
        (4..40).contains(&last.of(line).times)
            && [")/2", ")//2", ")>>1", ")>>>1"].iter().any(|sign| text.contains(sign))
    };
    let line = last.busiest(before, |_| true).filter(|line| last.each(line) > A_FEW / 4.0)?;
    let guess = last.loop_around(line, halves)?;
    let counts =
        format!("it ran {}, while {guess} made {} guesses", last.times_on_its_case(line), last.of(guess).times);
    Some(Lead::new(
        line,
        counts,
        Some("That work is repeated for each guess, where one search that goes on from day to day is enough"),
    ))
}

/// A line that takes from the front of a list which holds a good part of the lake.
fn from_the_front(measure: &Measure) -> Option<Lead> {
    let long = work(&measure.problem) as u64 / 16;
    let line = measure.lines().find(|line| measure.of(line).moved.min(measure.of(line).times) > long)?;
    let [times, length] = [measure.of(line).times, measure.of(line).moved].map(|number| grouped(number.into()));
    let counts = format!(
        "it ran {times} times on {} with many ponds, and its list held {length} items on average",
        in_words(&measure.problem)
    );
    Some(Lead::new(
        line,
        counts,
        Some("Each `pop(0)` or `shift()` moves all the others: use a real queue, or an index into the list"),
    ))
}
