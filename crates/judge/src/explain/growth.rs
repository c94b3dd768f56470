//! Telling repeated work from slow steps, by how a program's time grows with its input.

use std::io;
use std::time::Duration;

use gridwave_batch::Verdict;
use gridwave_core::{Kind, Recipe, Shape};

use super::examiner::Examiner;
use super::observation::Observation;
use crate::catalogue::Board;
use crate::samples::{Sample, work};

/// No larger case is tried after one that takes this long.
const LONG: Duration = Duration::from_millis(700);
/// A shorter time, after the program's start, is mostly noise.
const MEASURABLE: f64 = 0.02;
const TOO_SLOW: &str = "It is too slow on a large input.";

/// Times the program on ever larger cases like the `slow` one, and says what the figures show.
pub(crate) fn slowness(examiner: &Examiner, slow: &Observation) -> io::Result<String> {
    let (kind, start) = (examiner.kind, examiner.quickest.unwrap_or_default());
    let usual = Shape::named(kind, if kind == Kind::Lake { "rescan" } else { "most-placements" });
    let Some(shape) = slow.case.recipe.map(|recipe| recipe.shape).filter(|_| kind == Kind::Lake).or(usual) else {
        return Ok(TOO_SLOW.into());
    };
    let sizes: &[(usize, Option<usize>)] = match kind {
        Kind::Lake => &[(47, None), (94, None), (188, None), (375, None), (750, None), (1500, None)],
        Kind::Garden => {
            &[(12, Some(4)), (18, Some(5)), (25, Some(6)), (32, Some(7)), (40, Some(8)), (45, Some(9)), (50, Some(10))]
        }
    };
    let mut timed: Vec<(String, f64, f64)> = Vec::new();
    for &(side, sites) in sizes {
        let mut recipe = Recipe::new(shape, 1);
        (recipe.rows, recipe.cols, recipe.sites) = (Some(side), Some(side), sites);
        let Some(board) = Sample::of(recipe).and_then(|sample| Board::solved(sample.problem, examiner.settings)) else {
            break;
        };
        let trial = examiner.ask(&board, &examiner.within(start + 6 * LONG))?;
        if !matches!(trial.verdict, Verdict::Accepted | Verdict::WrongAnswer) {
            break;
        }
        let (rows, cols) = board.problem.size();
        let size = format!("{rows} x {cols}{}", sites.map(|sites| format!(" with {sites} sites")).unwrap_or_default());
        timed.push((
            format!("{size} takes {:.2} s", trial.time.as_secs_f64()),
            work(&board.problem) as f64,
            trial.time.saturating_sub(start).as_secs_f64(),
        ));
        if trial.time > start + LONG {
            break;
        }
    }
    let shown = &timed[timed.len().saturating_sub(3)..];
    let figures = shown.iter().map(|(words, ..)| words.as_str()).collect::<Vec<_>>().join(", ");
    if let Some((larger, ..)) =
        timed.iter().rfind(|&&(_, work, seconds)| work >= 100.0 * slow.case.work as f64 && seconds < LONG.as_secs_f64())
    {
        return Ok(format!("Size alone is not the cause: {larger}. Look for a loop that never ends."));
    }
    let measured: Vec<_> = shown.iter().filter(|&&(.., seconds)| seconds >= MEASURABLE).collect();
    let [(_, less, quicker), .., (_, more, slower)] = measured[..] else {
        return Ok(if figures.is_empty() { TOO_SLOW.into() } else { format!("{TOO_SLOW} {figures}.") });
    };
    let (input, time, unit) =
        (more / less, slower / quicker, if kind == Kind::Lake { "cells" } else { "cells in all placements" });
    let meaning = match time.ln() / input.ln() {
        1.3.. => ": work is repeated",
        ..1.15 => ": at these sizes it keeps in step, which points to slow steps or a slow language",
        _ => "",
    };
    Ok(format!("{TOO_SLOW} {figures}. So {input:.0} times the {unit} take {time:.0} times as long{meaning}."))
}
