//! The stages of a hunt: find a failure, look further, and shrink what fails.

use std::io;
use std::time::{Duration, Instant};

use super::{plan, shrink};
use crate::explain::{Examiner, Observation, Symptom};
use crate::samples::{Sample, Samples, is_tiny, work};

/// The time for shrinking a tiny case, and any other.
pub(super) const SHRINKING_TIME: [Duration; 2] = [Duration::from_secs(1), Duration::from_secs(5)];
/// The time for more small cases after a failure, and then for large ones.
const FURTHER_TIME: [Duration; 2] = [Duration::from_secs(3), Duration::from_secs(1)];
/// How long a hunt goes on after a run is stuck, before it waits to see whether that ends.
const SUSPENSE: Duration = Duration::from_millis(600);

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
