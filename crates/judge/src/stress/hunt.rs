//! The stages of a hunt: find a failure, look further, and tell the faults apart.

use std::collections::BTreeMap;
use std::io;
use std::time::{Duration, Instant};

use gridwave_core::{Problem, Stop};

use super::{Counterexample, Fault, plan, shrink};
use crate::explain::{Examiner, Fit, Observation, Symptom, in_traceback, locate, slowness};
use crate::limits::RunLimits;
use crate::samples::{Sample, Samples, is_tiny, work};

/// The time for shrinking a tiny case, and any other.
const SHRINKING_TIME: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(5)];
/// The time for more small cases after a failure, and then for large ones.
const FURTHER_TIME: [Duration; 2] = [Duration::from_secs(3), Duration::from_secs(1)];
/// How long a hunt goes on after a run is stuck, before it waits to see whether that ends.
const SUSPENSE: Duration = Duration::from_millis(600);
const MOST_FAULTS: usize = 5;

/// The first failure in the plan, within the `budget`. `watch` hears of each few cases that pass.
pub(super) fn find(
    examiner: &mut Examiner,
    budget: Option<Duration>,
    mut watch: impl FnMut(&[&Observation]),
) -> io::Result<Option<Observation>> {
    let stop = examiner.settings.stop.within(budget);
    let mut suspected = None::<Instant>;
    for mut stage in plan::stages(examiner.kind, examiner.random.seed(), &stop) {
        // A program that is slow to start must still come to the extremes in time.
        let stage_stop = stop.within(budget.filter(|_| !stage.is_whole).map(|budget| budget / 20));
        loop {
            let tried = examiner.try_all(stage.samples.by_ref().take(examiner.width).collect())?;
            watch(&tried.iter().filter(|seen| !seen.fails()).collect::<Vec<_>>());
            if let Some(failure) = tried
                .iter()
                .filter(|seen| seen.fails() && seen.symptom != Symptom::Stuck)
                .min_by_key(|seen| seen.symptom)
            {
                return Ok(Some(failure.clone()));
            }
            // Being sure of a hang takes seconds, in which a wrong answer might have been shown.
            suspected = suspected.or(tried.iter().any(Observation::fails).then(Instant::now));
            if suspected.take_if(|since| since.elapsed() > SUSPENSE || stop.check().is_err()).is_some()
                && let Some(late) = settle_the_stuck(examiner)?
            {
                return Ok(Some(late));
            }
            if tried.is_empty() || stage_stop.check().is_err() {
                break;
            }
        }
        if stop.check().is_err() {
            break;
        }
    }
    Ok(None)
}

/// Finds out whether the runs that were cut short hang or start slowly, and gives the case that shows it.
pub(super) fn settle_the_stuck(examiner: &mut Examiner) -> io::Result<Option<Observation>> {
    if let Some(suspect) =
        examiner.smallest_failure(|seen| seen.symptom == Symptom::Stuck).filter(|_| examiner.hang.is_none()).cloned()
    {
        let suspect = if examiner.quickest.is_some() { simplify(examiner, suspect, |_| true)? } else { suspect };
        examiner.wait_for(&suspect)?;
    }
    Ok(examiner.hang.clone().or(examiner.slow_start.clone()))
}

/// Tries more cases for a few seconds, so that one fault does not hide the others.
pub(super) fn look_further(examiner: &mut Examiner) -> io::Result<()> {
    let (kind, stop, seed) = (examiner.kind, examiner.settings.stop.clone(), examiner.random.seed());
    let has = |examiner: &Examiner, symptom| examiner.evidence.iter().any(|seen| seen.symptom == symptom);
    // Time that a slow run took is not lost to the search for a wrong answer.
    let is_only_slow =
        examiner.evidence.iter().all(|seen| matches!(seen.symptom, Symptom::Passed | Symptom::Slow | Symptom::Stuck));
    let small = stop.within(Some(
        FURTHER_TIME[0]
            * if is_only_slow && examiner.quickest.is_some() && examiner.slow_start.is_none() { 2 } else { 1 },
    ));
    let middling = Samples::new(kind, seed, &[8, 16, 30]).filter(|sample| work(&sample.problem) <= 20_000);
    let mixed = Samples::small(kind, !seed)
        .zip(Samples::small(kind, seed / 2))
        .zip(middling)
        .flat_map(|((one, other), larger)| [one, other, larger]);
    let count = if examiner.quickest.is_some() { 300 } else { 8 };
    examiner.try_some(
        plan::telling(kind, seed, &small).chain(mixed.filter(|sample| count > 8 || is_tiny(&sample.problem))),
        count,
        &small,
    )?;
    // A program that fails nearly everything, or may hang, has nothing more to show on large cases.
    let passed = examiner.evidence.iter().filter(|seen| !seen.fails()).count();
    if 5 * passed >= examiner.evidence.len()
        && !has(examiner, Symptom::Slow)
        && !has(examiner, Symptom::Stuck)
        && examiner.slow_start.is_none()
    {
        examiner.try_some(plan::extremes(kind, seed), 4, &stop.within(Some(FURTHER_TIME[1])))?;
    }
    Ok(())
}

/// A case as small as can be found on which the program fails as it does in `found`, and `is_same` holds.
pub(super) fn shrink(
    examiner: &mut Examiner,
    found: Observation,
    is_same: impl Fn(&Observation) -> bool,
) -> io::Result<Observation> {
    match found.symptom {
        // It was shrunk before it was waited for.
        Symptom::Stuck => Ok(examiner.hang.clone().unwrap_or(found)),
        // Where size itself is the cause, a smaller input would only hide it.
        Symptom::Slow => Ok(found),
        Symptom::Memory if !found.case.is_tiny => Ok(found),
        _ => simplify(examiner, found, is_same),
    }
}

fn simplify(
    examiner: &mut Examiner,
    found: Observation,
    is_same: impl Fn(&Observation) -> bool,
) -> io::Result<Observation> {
    let stop = examiner.settings.stop.within(Some(SHRINKING_TIME[usize::from(!found.case.is_tiny)]));
    let mut smallest = found.clone();
    'smaller: while let Some(board) = &smallest.case.clone().board {
        let changes = shrink::changes(&board.problem, board.right);
        let mut simpler =
            changes.into_iter().filter_map(|change| change.apply(&board.problem)).map(Sample::from).peekable();
        while stop.check().is_ok() && simpler.peek().is_some() {
            let tried = examiner.try_all(simpler.by_ref().take(examiner.width).collect())?;
            if let Some(smaller) = tried
                .into_iter()
                .find(|seen| seen.symptom == found.symptom && seen.case.board.is_some() && is_same(seen))
            {
                smallest = smaller;
                continue 'smaller;
            }
        }
        break;
    }
    Ok(smallest)
}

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
pub(super) fn faults(examiner: &mut Examiner, shown: Observation, fit: Option<&Fit>) -> io::Result<Vec<Fault>> {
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
    let mut faults = vec![describe(examiner, &shown, own)?];
    for (own, seen) in smallest.into_iter().take(MOST_FAULTS - 1).take_while(|_| !examiner.settings.stop.is_cancelled())
    {
        let stop = examiner.settings.stop.within(Some(SHRINKING_TIME[1]));
        let seen = shrink(examiner, seen, |other| mark(other, fit, &stop).as_ref() == Some(&own))?;
        let fault = describe(examiner, &seen, Some(own))?;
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

fn describe(examiner: &Examiner, seen: &Observation, mark: Option<Mark>) -> io::Result<Fault> {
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
        Symptom::Slow => {
            let growth = slowness(examiner, seen)?.map(|figures| format!(" {figures}."));
            Some(format!("It is too slow on a large input.{}", growth.unwrap_or_default()))
        }
        Symptom::Memory if seen.case.is_tiny => memory_in_words(examiner, seen)?,
        _ => None,
    };
    let mistake = mark.filter(|mark| mark.symptom == Symptom::Wrong).and_then(|mark| mark.detail);
    Ok(Fault { example: counterexample(seen), line: locate(examiner, seen)?, remark, mistake })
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
