//! The stages of a hunt: find a failure, and look further.

use std::io;
use std::time::{Duration, Instant};

use gridwave_core::Recipe;

use super::plan;
use crate::explain::{Examiner, Observation, Symptom, simplify};
use crate::samples::{Sample, Samples, is_tiny, work};

/// The program's time for more small cases after a failure, and then for large ones.
const FURTHER_TIME: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(2)];
/// How long a hunt goes on after a run is stuck, before it waits to see whether that ends.
const SUSPENSE: Duration = Duration::from_millis(600);

/// The first failure in the plan. It goes on past the `budget` until the worst cases have been tried. `watch` hears of each few
/// cases that pass.
pub(super) fn find(
    examiner: &mut Examiner,
    budget: Option<Duration>,
    mut watch: impl FnMut(&[&Observation]),
) -> io::Result<Option<Observation>> {
    let stop = examiner.settings.stop.within(budget);
    let (mut suspected, mut has_tried_the_worst) = (None::<Instant>, false);
    for mut stage in plan::stages(examiner.kind, examiner.random.seed(), &stop) {
        let own_stop = if stage.is_needed { examiner.settings.stop.clone() } else { stop.clone() };
        // A program that is slow to start must still come to the extremes in time.
        let ration = budget.filter(|_| !stage.is_whole).map(|budget| examiner.ration(budget / 20));
        let mut may_seek_slower = stage.is_whole;
        while own_stop.check().is_ok() && ration.is_none_or(|ration| examiner.may_go_on(ration)) {
            let is_sure = |seen: &Observation| seen.fails() && seen.symptom != Symptom::Stuck;
            let tried = examiner.try_until(stage.samples.by_ref().take(examiner.width).collect(), ration, is_sure)?;
            watch(&tried.iter().filter(|seen| !seen.fails()).collect::<Vec<_>>());
            if let Some(failure) = tried.last().filter(|seen| is_sure(seen)) {
                return Ok(Some(failure.clone()));
            }
            // Being sure of a hang takes seconds, in which a wrong answer might have been shown.
            suspected = suspected.or(tried.iter().any(Observation::fails).then(Instant::now));
            if suspected
                .take_if(|since| stage.is_needed || since.elapsed() > SUSPENSE || stop.check().is_err())
                .is_some()
                && let Some(late) = settle_the_stuck(examiner)?
            {
                return Ok(Some(late));
            }
            if tried.is_empty() {
                let Some(slowest) =
                    nearly_too_slow(examiner).filter(|_| std::mem::take(&mut may_seek_slower) && stop.check().is_ok())
                else {
                    break;
                };
                stage.samples = Box::new(plan::like(slowest, examiner.random.seed()));
            }
        }
        has_tried_the_worst |= stage.is_needed;
        if own_stop.is_cancelled() || has_tried_the_worst && stop.check().is_err() {
            break;
        }
    }
    settle_the_stuck(examiner)
}

/// What made the slowest case so far, if that took much of the time limit.
fn nearly_too_slow(examiner: &Examiner) -> Option<Recipe> {
    let slowest =
        examiner.evidence.iter().filter(|seen| seen.case.recipe.is_some()).max_by_key(|seen| seen.trial.time)?;
    slowest.case.recipe.filter(|_| examiner.time_limit().is_some_and(|limit| slowest.trial.time > limit / 4))
}

/// Finds out whether the runs that were cut short hang or start slowly, and gives the case that shows it.
pub(super) fn settle_the_stuck(examiner: &mut Examiner) -> io::Result<Option<Observation>> {
    let is_stuck = |seen: &Observation| seen.symptom == Symptom::Stuck;
    if let Some(smallest) = examiner.smallest_failure(is_stuck).filter(|_| examiner.hang.is_none()).cloned() {
        // The smallest case that is cut short may end soon after, while the largest does not.
        let largest = examiner.evidence.iter().filter(|seen| is_stuck(seen)).max_by_key(|seen| seen.case.work).cloned();
        let has_ended = examiner.quickest.is_some();
        let smallest = if has_ended { simplify(examiner, smallest, |_| true)? } else { smallest };
        let largest = largest.filter(|largest| has_ended && largest.case.work > smallest.case.work);
        examiner.wait_for(&smallest, largest.is_none())?;
        if let Some(largest) = largest.filter(|_| examiner.hang.is_none()) {
            examiner.wait_for(&largest, true)?;
        }
    }
    Ok(examiner.hang.clone().or(examiner.slow_start.clone()))
}

/// Tries more cases for a few seconds, so that one fault does not hide the others.
pub(super) fn look_further(examiner: &mut Examiner) -> io::Result<()> {
    let (kind, stop, seed) = (examiner.kind, examiner.settings.stop.clone(), examiner.random.seed());
    let has = |examiner: &Examiner, symptom| examiner.evidence.iter().any(|seen| seen.symptom == symptom);
    let starts_in_time = examiner.quickest.is_some() && examiner.slow_start.is_none();
    // Time that a slow run took is not lost to the search for a wrong answer.
    let is_only_slow = examiner.evidence.iter().all(|seen| seen.symptom >= Symptom::Stuck);
    let small = examiner.ration(FURTHER_TIME[0] * if is_only_slow && starts_in_time { 2 } else { 1 });
    let middling = Samples::new(kind, seed, &[8, 16, 30]).filter(|sample| work(&sample.problem) <= 20_000);
    let mixed = Samples::small(kind, !seed)
        .zip(Samples::small(kind, seed / 2))
        .zip(middling)
        .flat_map(|((one, other), larger)| [one, other, larger]);
    let count = if examiner.quickest.is_some() { 300 } else { 8 };
    let mixed = mixed.filter(|sample| count > 8 || is_tiny(&sample.problem));
    examiner.try_some(plan::telling(kind, seed, &stop).chain(mixed), count, small)?;
    if examiner.quickest.is_some() && !is_only_slow {
        examiner.try_some(plan::awkward(kind), usize::MAX, examiner.ration(FURTHER_TIME[1]))?;
    }
    if !starts_in_time {
        return Ok(());
    }
    // A wrong program is often slow too.
    let worst: Vec<Sample> = plan::worst(kind).collect();
    for samples in worst.chunks(examiner.width) {
        if !has(examiner, Symptom::Slow) && !stop.is_cancelled() {
            examiner.try_until(samples.into(), None, |seen| seen.symptom == Symptom::Slow)?;
        }
    }
    // One that fails nearly everything, or may hang, has nothing more to show on large cases.
    let passed = examiner.evidence.iter().filter(|seen| !seen.fails()).count();
    if 5 * passed >= examiner.evidence.len() && !has(examiner, Symptom::Slow) && !has(examiner, Symptom::Stuck) {
        examiner.try_some(plan::extremes(kind, seed), 4, examiner.ration(FURTHER_TIME[1]))?;
    }
    Ok(())
}
