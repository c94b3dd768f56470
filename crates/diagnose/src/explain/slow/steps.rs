//! What can be said of a slow program whose counts show nothing wrong, or that has none.

use std::io;
use std::time::Duration;

use gridwave_base::grouped;
use gridwave_batch::Verdict;
use gridwave_core::{Kind, Recipe, Shape};

use super::{Measure, Slowness};
use crate::catalogue::Board;
use crate::explain::examiner::Examiner;
use crate::explain::line::Line;
use crate::explain::observation::Observation;
use crate::samples::{Sample, work};

/// No larger case is timed after one that takes this long.
const LONG: Duration = Duration::from_millis(700);
/// Calls that take far longer than one step, without their spaces.
pub(super) const WHOLE_ARRAYS: [&str; 10] =
    ["memset", "memcpy", "deepcopy", "fill(", "fill_n(", "assign(", "clone(", "newboolean[", "newint[", "]*"];
const FROM_THE_FRONT: [&str; 5] = ["pop(0)", "insert(0,", ".shift()", ".erase(", ".remove(0)"];

/// The first of `calls` that the line at `location` has.
pub(super) fn call_in(examiner: &Examiner, location: &str, calls: &[&'static str]) -> Option<&'static str> {
    let text = examiner.program.line(location)?.replace(' ', "");
    let call = calls.iter().find(|call| text.contains(**call) && (**call != ".erase(" || text.contains("begin()")))?;
    Some(match *call {
        "]*" => "[…] *",
        "newboolean[" | "newint[" => "new",
        call => call.trim_matches(['.', ',']).trim_end_matches('('),
    })
}

pub(super) fn when_counts_are_in_order(
    examiner: &Examiner,
    slow: &Observation,
    measure: &Measure,
    busiest: &str,
) -> io::Result<Slowness> {
    let costly = |(location, &count): (&String, &u64)| {
        let call = call_in(examiner, location, &FROM_THE_FRONT).filter(|_| measure.each(location) > 0.1).map(|call| {
            format!("`{call}` moves all the rest of an array or a list: use a real queue, or an index into the array")
        });
        let copy = || {
            call_in(examiner, location, &["deepcopy"])
                .filter(|_| count > 1)
                .map(|_| "`deepcopy` is very slow: copy each row with `row[:]`".into())
        };
        Some(Line::saying(
            location,
            format!("it ran {} times on {}, and {}", grouped(count.into()), measure.case(), call.or_else(copy)?),
        ))
    };
    let line = measure.counts.lines.iter().find_map(costly);
    let mut remarks = vec![format!(
        "The counts are in order: on {}, the busiest line, {busiest}, ran {}. That points to slow steps or a slow language.",
        measure.case(),
        measure.times(busiest),
    )];
    remarks.extend(times(examiner, slow)?);
    if let Some((pypy, board)) = examiner.workshop.under_pypy(examiner.program).zip(slow.case.board.as_ref()) {
        let trial = examiner.workshop.try_on(&pypy, &board.problem, board.right, &examiner.limits)?;
        remarks.extend(match trial.verdict {
            Verdict::Accepted => Some(format!(
                "Under PyPy it passes this input in {:.2} s: submit it as PyPy, and try --pypy here.",
                trial.time.as_secs_f64()
            )),
            Verdict::TimeLimit => Some("Under PyPy it is too slow on this input as well.".into()),
            _ => None,
        });
    }
    Ok(Slowness { line, remarks })
}

/// Its times on ever larger cases like the `slow` one.
pub(super) fn times(examiner: &Examiner, slow: &Observation) -> io::Result<Option<String>> {
    let (kind, start) = (examiner.kind, examiner.quickest.unwrap_or_default());
    let Some(shape) = slow.case.recipe.map(|recipe| recipe.shape).or(Shape::all(kind).first().copied()) else {
        return Ok(None);
    };
    let sides: &[usize] = if kind == Kind::Lake { &[47, 94, 188, 375, 750, 1500] } else { &[6, 12, 25, 50] };
    let mut timed: Vec<(String, u128, f64)> = Vec::new();
    for &side in sides {
        let sample = Sample::of(Recipe::new(shape, 1).size(side, side).amounts(10, 4, 3));
        let Some(board) = sample.and_then(|sample| Board::solved(sample.problem, examiner.settings)) else { break };
        let trial = examiner.ask(&board, &examiner.within(start + 6 * LONG))?;
        if trial.number().is_none() {
            break;
        }
        // The ratio is to follow from the figures as they are shown.
        let ((rows, cols), seconds) = (board.problem.size(), (trial.time.as_secs_f64() * 100.0).round() / 100.0);
        timed.push((format!("{rows} x {cols} takes {seconds:.2} s"), work(&board.problem), seconds));
        if trial.time > start + LONG {
            break;
        }
    }
    let [.., (smaller, less, quicker), (larger, more, slower)] = &timed[..] else { return Ok(None) };
    let ratio = (*quicker >= 0.05).then(|| {
        format!(": {:.0} times the cells take {:.1} times as long", *more as f64 / *less as f64, slower / quicker)
    });
    Ok(Some(format!("With the shape `{}`, {smaller} and {larger}{}.", shape.name(), ratio.unwrap_or_default())))
}
