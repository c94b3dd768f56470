//! What a program's wrong answers have in common, whatever their cases.

use std::collections::BTreeSet;
use std::io;
use std::time::Duration;

use gridwave_judge::InputUse;

use super::examiner::Examiner;
use super::observation::{Observation, Symptom};

/// The fewest wrong answers that a statement rests on.
const ENOUGH: usize = 6;
const REPEATS: usize = 4;

/// How long a program that never ends is given to start reading.
const READING_TIME: Duration = Duration::from_secs(1);

/// How its wrong answers are tied to the right ones.
pub(super) struct Relation {
    pub(super) statement: String,
    /// Whether the right answer decides the wrong one.
    pub(super) is_exact: bool,
}

/// Whether a program that has ended on no case is stuck before it reads one.
pub(crate) fn stuck_unread(examiner: &Examiner) -> io::Result<Option<String>> {
    let stuck =
        examiner.smallest_failure(|seen| seen.symptom == Symptom::Stuck).filter(|_| examiner.quickest.is_none());
    let Some(problem) = stuck.and_then(Observation::problem) else { return Ok(None) };
    let reading = examiner.workshop.reading(examiner.program, problem, &examiner.within(READING_TIME))?;
    Ok((reading == InputUse::NotYet)
        .then(|| format!("after {READING_TIME:?} it had not read its standard input, which is where the case is")))
}

/// Whether its output does not come from its input: it never reads that, or differs from run to run.
pub(super) fn habits(examiner: &Examiner) -> io::Result<Vec<String>> {
    let smallest = examiner.smallest_failure(Observation::has_gone_wrong);
    let Some((seen, board)) = smallest.and_then(|seen| Some((seen, seen.case.board.as_ref()?))) else {
        return Ok(stuck_unread(examiner)?.into_iter().collect());
    };
    let mut habits = Vec::new();
    let is_constant = examiner.evidence.iter().all(|other| other.trial.output == seen.trial.output);
    if seen.case.is_tiny
        && is_constant
        && examiner.workshop.reading(examiner.program, &board.problem, &examiner.limits)? == InputUse::Never
    {
        habits.push("it never read its standard input, which is where the case is".into());
    }
    // Repeats of a slow run would cost more than they are likely to show.
    let repeats = if seen.trial.time.as_millis() < 300 { REPEATS } else { 0 };
    let mut outputs = BTreeSet::from([seen.trial.output.clone()]);
    for _ in 0..repeats {
        let trial = examiner.ask(board, &examiner.limits)?;
        outputs.extend(trial.number().is_some().then_some(trial.output));
    }
    if outputs.len() > 1 && seen.symptom == Symptom::Wrong {
        let outputs = outputs.into_iter().collect::<Vec<_>>().join(" and ");
        habits.push(format!("its answer is different from run to run: one input gave {outputs}"));
    }
    Ok(habits)
}

/// The closest tie between the wrong numbers that it printed and the right ones.
pub(super) fn relation(evidence: &[Observation]) -> Option<Relation> {
    let loose = |statement| Some(Relation { statement, is_exact: false });
    let wrong = || evidence.iter().filter(|seen| seen.symptom == Symptom::Wrong);
    let count = Some(wrong().count()).filter(|&count| count >= ENOUGH)?;
    if wrong().all(|seen| seen.trial.output.contains(|char: char| !char.is_ascii_digit() && char != '-')) {
        return loose(format!("none of its {count} wrong outputs is just a whole number"));
    }
    let pairs: Vec<(i128, i128)> = wrong()
        .map(|seen| Some((seen.trial.output.parse::<i64>().ok()?.into(), seen.case.right.into())))
        .collect::<Option<_>>()?;
    let (first, all) =
        (pairs[0], |holds: &dyn Fn(i128, i128) -> bool| pairs.iter().all(|&(said, right)| holds(said, right)));
    // With one right answer among them, every rule would fit.
    let is_varied = pairs.iter().any(|pair| pair.1 != first.1);
    let (gap, wraps) = (
        first.0 - first.1,
        [256, 65536]
            .into_iter()
            .find(|&by| all(&|said, right| (right - said) % by == 0 && -by / 2 <= said && said < by && said < right)),
    );
    let about_all = |rule: String| format!("all {count} wrong answers are {rule}");
    let rule = match () {
        () if all(&|said, _| said == first.0) => return loose(about_all(format!("the same, {}", first.0))),
        () if let Some(by) = wraps => format!("the right ones modulo {by}"),
        () if is_varied && all(&|said, right| said - right == gap) => {
            let amount = if gap.abs() == 1 { "one".into() } else { gap.abs().to_string() };
            format!("{amount} {} than the right ones", if gap > 0 { "more" } else { "less" })
        }
        () if is_varied && all(&|said, right| said == 2 * right) => "double the right ones".into(),
        () if is_varied && all(&|said, right| said == right / 2) => "half the right ones".into(),
        () if count >= 2 * ENOUGH && all(&|said, right| said < right) => {
            return loose(about_all("below the right ones, never above".into()));
        }
        () if count >= 2 * ENOUGH && all(&|said, right| said > right) => {
            return loose(about_all("above the right ones, never below".into()));
        }
        () => return None,
    };
    Some(Relation { statement: about_all(rule), is_exact: true })
}
