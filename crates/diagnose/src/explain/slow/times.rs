//! What its times say of a slow program whose counts show nothing wrong, or that has none.

use std::io;
use std::time::Duration;

use gridwave_batch::Verdict;
use gridwave_core::{Kind, Recipe, Shape};

use crate::catalogue::Board;
use crate::explain::examiner::Examiner;
use crate::explain::observation::Observation;
use crate::samples::{Sample, work};

/// No larger case is timed after one that takes this long.
const LONG: Duration = Duration::from_millis(700);

/// Sentences on how its time grows, and on whether PyPy would do on the `slow` case.
pub(crate) fn timed(examiner: &Examiner, slow: &Observation) -> io::Result<Vec<String>> {
    let mut remarks = Vec::from_iter(growth(examiner, slow)?);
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
    Ok(remarks)
}

/// Its times on ever larger cases like the `slow` one.
fn growth(examiner: &Examiner, slow: &Observation) -> io::Result<Option<String>> {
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
