//! Finding the line at fault: in a traceback, or by running a C or C++ source under the sanitizers.

use std::io;
use std::time::Duration;

use super::examiner::Examiner;
use super::line::{FaultyLine, in_sanitizer_report, in_traceback};
use super::observation::{Observation, Symptom};
use super::shrink::smallest_like;
use super::traits;
use crate::samples::Samples;

/// The failures besides the one shown on which the sanitizers must report something.
const OTHER_FAILURES: usize = 6;
const SANITIZING_TIME: Duration = Duration::from_secs(4);

/// A line that goes wrong in a failing run.
pub(crate) enum Located {
    /// The program itself crashed there.
    Traced(FaultyLine),
    /// The sanitizers report it, on this failure and on the others like it, and not on the smallest case that passes.
    Reported(FaultyLine),
    /// They report it, but the failure does not seem to come from it.
    Apart(FaultyLine),
}

/// The line that goes wrong in the failure `seen`, if one can be found. A known mistake may have `explained` that already.
pub(crate) fn locate(examiner: &Examiner, seen: &Observation, is_explained: bool) -> io::Result<Option<Located>> {
    if let Some(line) =
        matches!(seen.symptom, Symptom::Crash | Symptom::Memory).then(|| in_traceback(&seen.trial.stderr)).flatten()
    {
        return Ok(Some(Located::Traced(line)));
    }
    let report = |seen: &Observation| -> io::Result<Option<FaultyLine>> {
        // A slow run of a large case would only be slower still.
        let board =
            seen.case.board.as_ref().filter(|_| seen.symptom != Symptom::Slow || seen.case.comparable().is_some());
        let checked = board.and_then(|_| examiner.workshop.checked(examiner.program));
        let Some((board, checked)) = board.zip(checked) else { return Ok(None) };
        let trial = examiner.workshop.sanitize(checked, &board.problem, seen.case.is_tiny)?;
        Ok(in_sanitizer_report(&trial.stderr, checked))
    };
    let Some(line) = report(seen)? else { return Ok(None) };
    let mut is_cause = !is_explained;
    if matches!(seen.symptom, Symptom::Wrong | Symptom::Silent) {
        let small = || examiner.evidence.iter().filter(|other| other.case.comparable().is_some());
        for other in small().filter(|other| other.symptom == seen.symptom).take(OTHER_FAILURES) {
            is_cause = is_cause && report(other)?.is_some();
        }
        if let Some(passed) = small().filter(|other| !other.fails()).min_by_key(|other| other.case.work) {
            is_cause = is_cause && report(passed)?.is_none_or(|other| other.location != line.location);
        }
    }
    Ok(Some(if is_cause { Located::Reported(line) } else { Located::Apart(line) }))
}

/// The cases on which the sanitizers report the line `location`, as a pattern. Unlike what an overrun does, that is exact.
pub(crate) fn under_the_sanitizers(
    examiner: &Examiner,
    seen: &Observation,
    location: &str,
) -> io::Result<Option<String>> {
    let (Some(mut checked), Some(board)) = (examiner.watching(location), &seen.case.board) else { return Ok(None) };
    let Some(found) = checked.try_until(vec![board.problem.clone().into()], None, |_| false)?.pop() else {
        return Ok(None);
    };
    smallest_like(&mut checked, found, |_| true)?;
    checked.try_some(Samples::small(examiner.kind, 1), 40, checked.ration(SANITIZING_TIME))?;
    let ration = checked.ration(SANITIZING_TIME);
    let tested = traits::test(&mut checked, ration)?;
    let statement = traits::statements(&tested, &checked, true).pop();
    Ok(statement
        .map(|statement| statement.replacen("it crashes", &format!("under the sanitizers, {location} fails"), 1)))
}
