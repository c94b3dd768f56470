//! Telling a program's faults apart, and saying what is known of each.

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use gridwave_core::{Problem, Stop};

use super::hunt::{SHRINKING_TIME, shrink};
use super::{Counterexample, Fault};
use crate::explain::{Examiner, Fit, Observation, Symptom, in_traceback, locate, slowness};
use crate::limits::RunLimits;

const MOST_FAULTS: usize = 5;

/// What tells one fault from another.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Mark {
    symptom: Symptom,
    /// The mistake that explains it, or the line that it crashes at.
    detail: Option<String>,
}

fn mark(seen: &Observation, fit: Option<&Fit>, stop: &Stop) -> Option<Mark> {
    let detail = match (seen.symptom, fit) {
        (Symptom::Crash, _) => in_traceback(&seen.trial.stderr).map(|line| line.location),
        (Symptom::Wrong, Some(fit)) => fit.blame(seen, stop)?.map(Into::into),
        _ => None,
    };
    Some(Mark { symptom: seen.symptom, detail })
}

/// Each distinct fault once, starting with that of the failure that is `shown` already.
pub(super) fn distinct(examiner: &mut Examiner, shown: Observation, fit: Option<&Fit>) -> io::Result<Vec<Fault>> {
    let thinking = || examiner.settings.stop.within(Some(Duration::from_secs(1)));
    let (stop, mut smallest) = (thinking(), BTreeMap::<Mark, Observation>::new());
    let mut failures: Vec<&Observation> = examiner
        .evidence
        .iter()
        .filter(|seen| seen.symptom != Symptom::Stuck)
        .chain(examiner.hang.as_ref().or(examiner.slow_start.as_ref()))
        .filter(|seen| seen.fails() && seen.case.board.is_some())
        .collect();
    failures.sort_by_key(|seen| seen.case.work);
    for seen in failures {
        mark(seen, fit, &stop).into_iter().for_each(|mark| _ = smallest.entry(mark).or_insert_with(|| seen.clone()));
    }
    let own = mark(&shown, fit, &thinking());
    smallest.retain(|mark, _| own.as_ref().map_or(mark.symptom != shown.symptom, |own| own != mark));
    let mut faults = vec![describe(examiner, &shown, own, fit)?];
    for (own, seen) in smallest.into_iter().take(MOST_FAULTS - 1).take_while(|_| !examiner.settings.stop.is_cancelled())
    {
        let stop = examiner.settings.stop.within(Some(SHRINKING_TIME[1]));
        let seen = shrink(examiner, seen, |other| mark(other, fit, &stop).as_ref() == Some(&own))?;
        // An endless queue may run out of time on one run, and of memory on the next.
        let problem = seen.case.board.as_ref().map(|board| &board.problem);
        if faults.iter().any(|other| Some(&other.example.problem) == problem) {
            continue;
        }
        let fault = describe(examiner, &seen, Some(own), fit)?;
        // One overrun array may crash on some cases and answer wrongly on others.
        let location = |fault: &Fault| fault.line.as_ref().map(|line| line.location.clone());
        if fault.line.is_none() || faults.iter().all(|other| location(other) != location(&fault)) {
            faults.push(fault);
        }
    }
    Ok(faults)
}

pub(super) fn counterexample(seen: &Observation) -> Counterexample {
    let problem: Problem = seen.case.board.as_ref().expect("a failing case is kept").problem.clone();
    Counterexample { problem, answer: seen.case.right, trial: seen.trial.clone(), recipe: seen.case.recipe }
}

fn describe(examiner: &Examiner, seen: &Observation, mark: Option<Mark>, fit: Option<&Fit>) -> io::Result<Fault> {
    let line = locate(examiner, seen)?;
    let remark = match seen.symptom {
        Symptom::Stuck if !seen.trial.was_cut_off => {
            Some(match examiner.quickest.filter(|&quickest| 2 * quickest > seen.trial.time) {
                Some(quickest) => format!(
                    "It ends, but takes {:.2} s even on the smallest inputs: it is slow to start.",
                    quickest.as_secs_f64()
                ),
                None => "It ends, but too late, although the input is tiny.".into(),
            })
        }
        Symptom::Stuck if examiner.quickest.is_none() => {
            Some("It hangs, or takes longer than that to start: it has ended on no input, however tiny.".into())
        }
        Symptom::Stuck => {
            Some("It hangs: the input is tiny, and it ends on others. Look for a loop that never ends.".into())
        }
        Symptom::Slow if line.is_none() => Some(slowness(examiner, seen)?),
        Symptom::Memory if seen.case.is_tiny => memory_in_words(examiner, seen)?,
        _ => None,
    };
    let is_certain = |id: &String| fit.is_some_and(|fit| fit.mistakes().contains(&&**id));
    let mistake = mark.and_then(|mark| mark.detail).filter(is_certain);
    Ok(Fault { example: counterexample(seen), line, remark, mistake })
}

/// A tiny case needs no memory, but a program may take much before it reads one.
fn memory_in_words(examiner: &Examiner, seen: &Observation) -> io::Result<Option<String>> {
    let (limit, Some(board)) =
        (examiner.limits.allowance(examiner.kind, examiner.program.language()).memory_kb, &seen.case.board)
    else {
        return Ok(None);
    };
    let Some(ample) = limit.map(|kb| (2 * kb).max(900 << 10)) else { return Ok(None) };
    let trial =
        examiner.ask(board, &RunLimits { memory_kb: Some(Some(ample)), ..examiner.within(Duration::from_secs(5)) })?;
    Ok(match trial.memory_kb {
        Some(kb) if trial.number().is_some() => {
            Some(format!("It needs {} MB even for a tiny input: look for arrays that are too large.", kb >> 10))
        }
        _ if trial.verdict == gridwave_batch::Verdict::Skipped => None,
        _ => Some(format!(
            "The input is tiny, and {} MB are not enough either: look for endless recursion or an endless queue.",
            ample >> 10
        )),
    })
}
