//! Saying why a program fails: by a model that gives its answers, by what its failures have in
//! common, and by the line at fault. Every statement holds for all the cases that were tried.

mod examiner;
mod facts;
mod fit;
mod line;
mod locate;
mod observation;
mod outputs;
mod shrink;
mod slow;
mod traits;
mod variations;

use std::io;
use std::time::Duration;

pub(crate) use examiner::{Examiner, thinking};
pub(crate) use fit::Fit;
pub use line::FaultyLine;
pub(crate) use line::in_traceback;
pub(crate) use locate::{Located, locate, under_the_sanitizers};
pub(crate) use observation::{Known, Observation, Symptom};
pub(crate) use outputs::stuck_unread;
pub(crate) use shrink::{simplify, smallest_like};
pub(crate) use slow::{LEAST_SLOW_WORK, Slowness, slowness, timed};

/// What is known of a program's faults on one problem.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// The ids of the mistakes that it is found to make.
    pub mistakes: Vec<&'static str>,
    /// How its answers compare with those of a faulty solver.
    pub diagnosis: Option<String>,
    /// What its failures have in common.
    pub traits: Vec<String>,
}

/// Tries fresh cases, for at most about `time` of the program's, to test each guess, and gives those that stand. `shown` is the
/// failure that its author sees, and a model that gives only some answers must give that one.
pub(crate) fn explain(
    examiner: &mut Examiner,
    shown: Option<&Observation>,
    time: Duration,
) -> io::Result<(Explanation, Option<Fit>)> {
    let stop = examiner.settings.stop.clone();
    // A run that a busy moment cut short would count against every guess.
    examiner.is_impatient = examiner.evidence.iter().any(|seen| seen.symptom == Symptom::Stuck);
    let mut habits = outputs::habits(examiner)?;
    // A model says nothing of a program that does not compute its answers from its input.
    let is_sane = habits.is_empty();
    let fit = if is_sane { fit::find(examiner, examiner.ration(time / 2))? } else { None };
    let tested = traits::test(examiner, examiner.ration(time / 2))?;
    // The later cases must bear the model out too.
    let fit = fit.and_then(|fit| fit.recheck(&examiner.evidence, &thinking(&stop)));
    // A model that gives some answers of a program that is always one off says nothing of why.
    let relation = outputs::relation(&examiner.evidence);
    let is_exact = relation.as_ref().is_some_and(|relation| relation.is_exact);
    let explains_what_is_shown =
        |fit: &Fit| shown.is_some_and(|shown| fit.blame(shown, &thinking(&stop)).flatten().is_some());
    let fit = fit.filter(|fit| fit.is_whole() || !is_exact && explains_what_is_shown(fit));
    habits.extend(traits::statements(&tested, examiner, fit.is_some()));
    habits.extend(relation.map(|relation| relation.statement));
    let is_open = is_sane && !is_exact && !fit.as_ref().is_some_and(Fit::is_whole);
    if let Some(shown) =
        shown.filter(|shown| is_open && shown.case.is_tiny && matches!(shown.symptom, Symptom::Wrong | Symptom::Crash))
    {
        habits.extend(variations::statements(examiner, shown, examiner.ration(time / 2))?);
    }
    let prints = examiner.reads_last_number.then(|| "it prints other things before its answer, which a judge fails: are debug prints left in? All else here is about its last number".into());
    let (mistakes, diagnosis) = fit.as_ref().map(|fit| (fit.mistakes(), Some(fit.sentence()))).unwrap_or_default();
    Ok((Explanation { mistakes, diagnosis, traits: prints.into_iter().chain(habits).collect() }, fit))
}
