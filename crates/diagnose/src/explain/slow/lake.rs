//! Work that a solver of the lake does again on each day, or for each guess.

use std::io;

use gridwave_core::{Cell, Problem};

use super::steps::{WHOLE_ARRAYS, call_in};
use super::{A_FEW, Measure};
use crate::drawn;
use crate::explain::examiner::Examiner;
use crate::explain::line::Line;

/// Long and narrow, to have many days and few cells.
const SIZE: (usize, usize) = (256, 20);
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

pub(super) fn needless_work(examiner: &Examiner, series: &[Measure]) -> io::Result<Vec<Line>> {
    let take = |problem| Measure::take(examiner, problem);
    let (Some(few), Some(many), Some(far)) =
        (take(on_open_water(DAYS[0]))?, take(on_open_water(DAYS[1]))?, take(far_from_water(DAYS[1]))?)
    else {
        return Ok(Vec::new());
    };
    let follows_days = |line: &str| many.of(line) as f64 > GROWTH * few.of(line) as f64;
    let is_daily = |line: &str| follows_days(line) && many.each(line) > DAYS[1] as f64 / 4.0;
    // A search from a swan has little to do when the swan is far from the water.
    let is_search = |line: &str| far.each(line) < 0.4 * many.each(line);
    let daily = |location: &str, cause: &str| {
        let (times, case, fewer) = (many.times(location), many.case(), few.times(location));
        Line::saying(
            location,
            format!(
                "it ran {times} of {case} that takes {} days, and {fewer} when that takes {}. So the cost follows the days, where a right \
             solution visits each cell a few times. {cause}",
                DAYS[1], DAYS[0],
            ),
        )
    };
    let causes = [
        (false, "It goes over the whole lake, or all the water, each day: keep the cells that melt next in a queue"),
        (true, "The swan's search starts afresh each day: go on from the cells where it stopped the day before"),
    ];
    let of_cause = |(is_so, cause)| {
        many.busiest(&few, |line| is_daily(line) && is_search(line) == is_so).map(|location| daily(location, cause))
    };
    let mut lines: Vec<Line> = causes.into_iter().filter_map(of_cause).collect();
    lines.sort_by_key(|line| std::cmp::Reverse(many.of(&line.location)));
    if lines.is_empty() {
        let once_a_day = many
            .counts
            .lines
            .keys()
            .filter(|line| follows_days(line) && (DAYS[1] as u64..3 * DAYS[1] as u64).contains(&many.of(line)));
        lines.extend(once_a_day.filter_map(|location| {
            let (call, count) = (call_in(examiner, location, &WHOLE_ARRAYS)?, many.of(location));
            Some(Line::saying(location, format!("it ran {count} times in {} days, and `{call}` goes through a whole array. A right solution clears or copies nothing each day", DAYS[1])))
        }).take(1));
    }
    lines.extend(for_each_guess(examiner, series, &many).filter(|_| lines.is_empty()));
    Ok(lines)
}

/// A line that runs often for each cell, in a program that halves a range.
fn for_each_guess(examiner: &Examiner, series: &[Measure], many: &Measure) -> Option<Line> {
    let [.., before, last] = series else { return None };
    let halves = |location: &str| {
        let text = examiner.program.line(location).unwrap_or_default().replace(' ', "");
        [")/2", ")//2", ")>>1", ")>>>1"].iter().any(|sign| text.contains(sign))
    };
    let (guess, guesses) = last
        .counts
        .lines
        .iter()
        .find(|&(line, count)| (4..40).contains(count) && (4..40).contains(&many.of(line)) && halves(line))?;
    let location = last.busiest(before, |line| last.each(line) > A_FEW / 4.0)?;
    Some(Line::saying(
        location,
        format!(
            "it ran {} of {}, while {guess} made {guesses} guesses. The search is repeated for each guess, where one search that goes on from day to day is enough",
            last.times(location),
            last.case(),
        ),
    ))
}
