//! Work that a solver of the lake does again on each day or for each item of a queue.

use std::io;
use std::ops::Range;

use gridwave_base::grouped;
use gridwave_core::{Cell, Problem};

use super::measure::{Lead, Measure, in_words};
use crate::drawn;
use crate::explain::examiner::Examiner;
use crate::samples::work;

/// Long and narrow, to have many days and few cells.
const SIZE: (usize, usize) = (256, 12);
const DAYS: [usize; 2] = [8, 32];
/// With four times the days, daily work grows by so much. A binary search grows less, and a search in a list more.
const GROWTH: Range<f64> = 2.4..6.0;

/// Each swan is on open water, with ice between them that takes `days`.
fn on_open_water(days: usize) -> Problem {
    let ice = SIZE.0 / 2 - days..SIZE.0 / 2 + days;
    drawn::lake(SIZE, [Cell::new(0, 0), Cell::new(SIZE.0 - 1, 0)], |cell| !ice.contains(&cell.row))
}

/// The swans are in the ice, and meet long before the rest of it melts. They never reach the water that is half of the lake.
fn far_from_water() -> Problem {
    drawn::lake(SIZE, [Cell::new(0, 0), Cell::new(2 * DAYS[0], 0)], |cell| cell.row > SIZE.0 / 2)
}

/// Much of it melts at once, so a queue of the melting cells grows with its area.
fn with_many_ponds() -> Problem {
    drawn::lake((96, 96), [Cell::new(0, 0), Cell::new(95, 95)], |cell| cell.row % 4 == 0 && cell.col % 4 == 0)
}

pub(super) fn leads(examiner: &Examiner) -> io::Result<Vec<Lead>> {
    let mut leads = match &Measure::series(examiner, DAYS.into_iter().map(on_open_water))?[..] {
        [few, many] => each_day(few, many, Measure::take(examiner, far_from_water())?.as_ref()),
        _ => Vec::new(),
    };
    leads.extend(Measure::take(examiner, with_many_ponds())?.as_ref().and_then(from_the_front));
    Ok(leads)
}

/// The busiest lines whose counts follow the days: one that searches from a swan, and one that does not.
fn each_day(few: &Measure, many: &Measure, far: Option<&Measure>) -> Vec<Lead> {
    let growth = |line: &str| many.of(line).times as f64 / few.of(line).times as f64;
    let is_daily =
        |line: &str| growth(line) > GROWTH.start && many.each(line) > DAYS[1] as f64 / 4.0 && !many.may_print(line);
    // A wrong program may take twice the days.
    let turns_with_the_days = |line: &str| {
        GROWTH.contains(&growth(line)) && (DAYS[1] / 2..3 * DAYS[1]).contains(&(many.of(line).times as usize))
    };
    let loop_around =
        |line: &str| many.loop_around(line, turns_with_the_days).filter(|_| GROWTH.contains(&growth(line)));
    let share_a_turn = |measure: &Measure, line: &str, head: &str| measure.each(line) / measure.of(head).times as f64;
    // A search from a swan has little to do when the swan is far from the water.
    let is_search = |line: &str| {
        far.zip(loop_around(line))
            .is_some_and(|(far, head)| share_a_turn(far, line, head) < 0.4 * share_a_turn(many, line, head))
    };
    let lead = |searches: bool| {
        let line = many.busiest(few, |line| is_daily(line) && is_search(line) == searches)?;
        let cause = far.zip(loop_around(line)).and_then(|(far, head)| {
            // Only a loop over the days ends when the swans meet.
            let is_days = far.counts.answer.is_some_and(|days| far.of(head).times / 2 <= days.saturating_add(1));
            let when = if is_days { "each day".into() } else { format!("on each turn of {head}") };
            match searches {
                true => Some(format!("The swan's search starts afresh {when}: go on from the cells where it last stopped")),
                false => (share_a_turn(many, line, head) > 0.7).then(|| {
                    format!("It goes over the whole lake, or all the water, {when}: keep the cells that change next in a queue")
                }),
            }
        });
        let (often, fewer, [short, long]) = (many.times_on_its_case(line), few.times(line), DAYS);
        let counts = format!("it ran {often} that takes {long} days, and {fewer} when that takes {short}");
        Some(Lead::new(line, counts, cause))
    };
    let mut leads: Vec<Lead> = [false, true].into_iter().filter_map(lead).collect();
    leads.sort_by_key(|lead| std::cmp::Reverse(many.of(&lead.line.location).times));
    leads
}

/// A line that takes from the front of a list which holds a good part of the lake.
fn from_the_front(measure: &Measure) -> Option<Lead> {
    let long = work(&measure.problem) as u64 / 16;
    let line = measure.lines().find(|line| measure.of(line).moved.min(measure.of(line).times) > long)?;
    let [times, length] = [measure.of(line).times, measure.of(line).moved].map(|number| grouped(number.into()));
    let lake = in_words(&measure.problem);
    let counts = format!("it ran {times} times on {lake} with many ponds, on a list of {length} items on average");
    let cause = "Each `pop(0)` or `shift()` moves all the others: use a real queue, or an index into the list";
    Some(Lead::new(line, counts, Some(cause)))
}
