//! Saying why a program fails: by a model that gives its answers, by what its failures have in
//! common, and by the line at fault. Every statement holds for all the cases that were tried.

mod examiner;
mod facts;
mod fit;
mod growth;
mod line;
mod observation;
mod outputs;
mod traits;

use std::io;
use std::time::Duration;

use gridwave_core::Stop;

pub(crate) use examiner::Examiner;
pub(crate) use fit::Fit;
pub(crate) use growth::slowness;
pub use line::Line;
pub(crate) use line::{in_traceback, locate};
pub(crate) use observation::{Known, Observation, Symptom};
pub(crate) use outputs::stuck_unread;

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

/// Tries fresh cases for about `time`, to test each guess, and gives those that stand.
pub(crate) fn explain(examiner: &mut Examiner, time: Duration) -> io::Result<(Explanation, Option<Fit>)> {
    let stop = examiner.settings.stop.clone();
    let mut habits = outputs::habits(examiner)?;
    // A model says nothing of a program that does not compute its answers from its input.
    let fit = if habits.is_empty() { fit::find(examiner, &stop.within(Some(time / 2)))? } else { None };
    let tested = traits::test(examiner, &stop.within(Some(time / 2)))?;
    // The later cases must bear the model out too.
    let fit = fit.and_then(|fit| fit.recheck(&examiner.evidence, &within_a_second(&stop)));
    // A model that gives some answers of a program that is always one off says nothing of why.
    let relation = outputs::relation(&examiner.evidence);
    let fit = fit.filter(|fit| fit.is_whole() || !relation.as_ref().is_some_and(|relation| relation.is_exact));
    habits.extend(traits::statements(&tested, examiner, fit.is_some()));
    habits.extend(relation.map(|relation| relation.statement));
    let (mistakes, diagnosis) = fit.as_ref().map(|fit| (fit.mistakes(), Some(fit.sentence()))).unwrap_or_default();
    Ok((Explanation { mistakes, diagnosis, traits: habits }, fit))
}

fn within_a_second(stop: &Stop) -> Stop {
    stop.within(Some(Duration::from_secs(1)))
}
