//! Finding the faulty solver, with the fewest mistakes, that gives a program's answers.
//!
//! With thousands of models, one may fit a few answers by chance. So those that fit are tested on
//! fresh cases: where they foretell a failure, where they disagree, and where one of their mistakes matters.

use std::collections::BTreeSet;
use std::io;
use std::time::Duration;

use gridwave_core::{Kind, Stop};

use super::examiner::{Examiner, Ration, thinking};
use super::observation::{Observation, Symptom};
use crate::catalogue::{Board, Model, Prediction};
use crate::samples::{Sample, Samples};

/// Different cases that a program must get wrong, just as a model does, before chance is ruled out.
const ENOUGH_WRONG: usize = 6;
/// Those of them that each of its mistakes must be needed for.
const ENOUGH_EACH: usize = 3;
const MOST_MISTAKES: usize = 3;
/// The time that a model gets on a case that is too large to be compared as a rule.
const LARGE_CASE_TIME: Duration = Duration::from_millis(500);

/// How closely models match a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Closeness {
    /// They give all its answers.
    Whole,
    /// It fails wherever they do, mostly as they do, and on other cases too.
    Included,
}

/// The models that match best, which no case tried tells apart.
#[derive(Debug)]
pub(crate) struct Fit {
    models: Vec<Model>,
    closeness: Closeness,
    score: Score,
}

/// How one model's predictions compare with a program's runs.
#[derive(Clone, Copy, Debug, Default)]
struct Score {
    compared: usize,
    /// Wrong answers that both give, and for a whole match the cases that neither answers.
    shared: usize,
    /// Failures of the program that the model does not foretell.
    unexplained: usize,
    /// Cases that the model fails and the program passes.
    false_alarms: usize,
    /// Cases that the model fails, and the program too, but in another way.
    different: usize,
    /// Other cases on which the model is lost, and those of them that the program passes.
    lost: [usize; 2],
}

/// What `seen` shows of the program's answer. A run that a large case cut off shows nothing.
fn said(seen: &Observation) -> Option<Prediction> {
    match seen.symptom {
        Symptom::Slow => None,
        Symptom::Memory if !seen.case.is_tiny => None,
        Symptom::Silent => Some(Prediction::Silent),
        _ => Some(seen.trial.number().map_or(Prediction::Lost, Prediction::Count)),
    }
}

/// The evidence that models can be run on: failures first, and the cheapest of those, so that most models are soon out.
fn comparable(evidence: &[Observation]) -> Vec<(&Board, Prediction)> {
    let mut seen: Vec<&Observation> = evidence.iter().collect();
    seen.sort_by_key(|seen| (!seen.case.is_tiny, seen.symptom, seen.case.work));
    seen.into_iter().filter_map(|seen| seen.case.comparable().zip(said(seen))).collect()
}

impl Closeness {
    /// Whether a model with this `score` so far can still be so close.
    fn allows(self, score: &Score) -> bool {
        match self {
            Self::Whole => score.unexplained + score.false_alarms == 0,
            Self::Included => score.false_alarms == 0 && score.different <= 2 + score.shared / 8,
        }
    }

    /// The score of `model`, unless it is not so close, or cannot be compared in time.
    fn score(self, model: &Model, cases: &[(&Board, Prediction)], stop: &Stop) -> Option<Score> {
        let mut score = Score::default();
        for &(board, said) in cases {
            let (foretold, right) = (model.predict(board, stop).ok()?, Prediction::Count(board.right));
            score.compared += 1;
            match foretold {
                Prediction::Lost if said == foretold && self == Self::Whole => score.shared += 1,
                Prediction::Lost => score.lost = [score.lost[0] + 1, score.lost[1] + usize::from(said == right)],
                _ if foretold == said => score.shared += usize::from(said != right),
                _ if said == right => score.false_alarms += 1,
                _ => {
                    (score.unexplained, score.different) =
                        (score.unexplained + 1, score.different + usize::from(foretold != right))
                }
            }
            self.allows(&score).then_some(())?;
        }
        // A model that is often lost where the program answers would fit anything.
        (score.shared > 0 && 2 * score.lost[1] <= score.lost[0] && 2 * score.lost[0] <= score.shared).then_some(score)
    }
}

impl Fit {
    /// The closest models of those with the fewest mistakes, whether or not the evidence is enough.
    fn best(kind: Kind, evidence: &[Observation], stop: &Stop) -> Option<Self> {
        let cases = comparable(evidence);
        let too_low = |&(board, said): &(&Board, Prediction)| said.count().filter(|&said| said < board.right);
        // A cap of 0 or 1 would pass for other mistakes.
        let cap = cases.iter().filter_map(too_low).max().filter(|&cap| cap > 1).unwrap_or(u64::MAX);
        let of = |closeness: Closeness, count: usize| {
            let models = Model::all(kind, count, cap).take_while(|_| stop.check().is_ok());
            let mut scored: Vec<(Score, Model)> =
                models.filter_map(|model| Some((closeness.score(&model, &cases, stop)?, model))).collect();
            let merit = |score: &Score| (score.shared, std::cmp::Reverse(score.false_alarms + score.different));
            let score = scored.iter().map(|&(score, _)| score).max_by_key(merit).filter(|_| stop.check().is_ok())?;
            scored.retain(|(own, _)| merit(own) == merit(&score));
            Some(Self { models: scored.into_iter().map(|(_, model)| model).collect(), closeness, score })
        };
        let whole = (1..=MOST_MISTAKES).find_map(|count| of(Closeness::Whole, count));
        whole.or_else(|| of(Closeness::Included, 1))
    }

    /// What is left of it on `evidence`.
    fn rescored(mut self, evidence: &[Observation], stop: &Stop) -> Option<Self> {
        let cases = comparable(evidence);
        self.models.retain(|model| self.closeness.score(model, &cases, stop).is_some());
        Some(Self { score: self.closeness.score(self.models.first()?, &cases, stop)?, ..self })
    }

    /// The same, if that is enough to be told.
    pub(super) fn recheck(self, evidence: &[Observation], stop: &Stop) -> Option<Self> {
        let loosened = Self { models: self.models.clone(), closeness: Closeness::Included, score: self.score };
        let mut fit = self.rescored(evidence, stop).or_else(|| loosened.rescored(evidence, stop))?;
        let cases = comparable(evidence);
        let is_needed = |(_, mended): (_, Model)| {
            let needs_it = |&&(board, said): &&(&Board, Prediction)| {
                fit.models[0].predict(board, stop) == Ok(said)
                    && mended.predict(board, stop).is_ok_and(|other| other != said)
            };
            cases.iter().filter(needs_it).take(ENOUGH_EACH).count() == ENOUGH_EACH
        };
        // A program that prints one number is no one's match.
        let has_variety = cases.iter().any(|(_, said)| *said != cases[0].1);
        // Many a fault answers 0, so a partial match needs several different wrong answers.
        let shared = cases.iter().filter(|&&(board, said)| {
            said != Prediction::Count(board.right) && fit.models[0].predict(board, stop) == Ok(said)
        });
        let answers: BTreeSet<u64> = shared.filter_map(|(_, said)| said.count()).collect();
        let has_variety = has_variety && (fit.is_whole() || answers.len() >= ENOUGH_EACH);
        let is_enough = fit.score.shared >= ENOUGH_WRONG * if fit.is_whole() { 1 } else { 2 };
        // One that fails everything shares some wrong answers with many a model.
        let passed = evidence.iter().filter(|seen| !seen.fails()).count();
        let is_telling = fit.is_whole() || 3 * passed >= evidence.len() && 16 * fit.score.different <= fit.score.shared;
        (is_enough
            && has_variety
            && is_telling
            && fit.descriptions().len() <= 2
            && fit.models[0].mended().all(is_needed))
        .then_some(())?;
        // Nor may a wrong answer that is too large to compare pass for one of the model's.
        let large = evidence.iter().filter(|seen| seen.symptom == Symptom::Wrong && seen.case.comparable().is_none());
        let differs = |seen: &&Observation| fit.blame(seen, stop) == Some(None);
        if fit.is_whole() && large.filter(differs).count() > 0 {
            fit.closeness = Closeness::Included;
        }
        Some(fit)
    }

    fn descriptions(&self) -> BTreeSet<String> {
        self.models.iter().map(Model::description).collect()
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.closeness == Closeness::Whole
    }

    /// Those that all its models make. A partial match is only a hint.
    pub(crate) fn mistakes(&self) -> Vec<&'static str> {
        let is_shared = |id: &&str| self.is_whole() && self.models.iter().all(|model| model.ids().contains(id));
        self.models[0].ids().into_iter().filter(is_shared).collect()
    }

    pub(super) fn sentence(&self) -> String {
        let solver = self.descriptions().into_iter().collect::<Vec<_>>().join("; or one ");
        let Score { shared, compared, .. } = self.score;
        match self.closeness {
            Closeness::Whole => {
                format!(
                    "your answers are those of a solver {solver} ({compared} cases compared, {shared} failed alike)"
                )
            }
            Closeness::Included => format!(
                "{shared} of your wrong answers are those of a solver {solver}; it does not explain your other failures"
            ),
        }
    }

    /// The mistake that explains the failure `seen`, or that none does. There is no telling if the model is too slow.
    pub(crate) fn blame(&self, seen: &Observation, stop: &Stop) -> Option<Option<&'static str>> {
        let (board, model) = (seen.case.board.as_ref()?, &self.models[0]);
        let stop = &stop.within(seen.case.comparable().is_none().then_some(LARGE_CASE_TIME));
        let foretold = model.predict(board, stop).ok()?;
        let matters = |(_, mended): &(_, Model)| mended.predict(board, stop).is_ok_and(|other| other != foretold);
        let is_explained =
            Some(foretold) == said(seen) || foretold == Prediction::Lost && seen.symptom != Symptom::Slow;
        Some(is_explained.then(|| model.mended().find(matters).map_or(model.ids()[0], |(id, _)| id)))
    }

    /// Fresh cases that put it to the test. One on which a model is lost would only cost time.
    fn tests(&self, kind: Kind, seed: u64, stop: &Stop) -> impl Iterator<Item = Sample> {
        let rivals: Vec<&Model> = self.models.iter().step_by(self.models.len().div_ceil(40)).collect();
        let mended: Vec<Model> = self.models[0].mended().map(|(_, model)| model).collect();
        let mut turn = 0;
        Samples::small(kind, seed).take(1500).filter(move |sample| {
            let board = sample.solved();
            let predict = |model: &Model| model.predict(&board, stop).unwrap_or(Prediction::Lost);
            let foretold = predict(rivals[0]);
            let is_wanted = || {
                predict(&mended[turn % mended.len()]) != foretold
                    || rivals.iter().any(|rival| predict(rival) != foretold)
            };
            let is_taken = foretold != Prediction::Lost && is_wanted();
            turn += usize::from(is_taken);
            is_taken
        })
    }
}

/// Tries fresh cases until the models that fit have withstood some, or the `ration` is used up.
pub(super) fn find(examiner: &mut Examiner, ration: Ration) -> io::Result<Option<Fit>> {
    // Comparing takes little time, and is worth it even after the last case.
    let thinking = || thinking(&examiner.settings.stop);
    let (kind, mut fit, mut withstood) = (examiner.kind, None::<Fit>, 0);
    for _ in 0..8 {
        let kept = fit
            .filter(|fit| fit.is_whole() || withstood == 0)
            .and_then(|fit| fit.rescored(&examiner.evidence, &thinking()));
        withstood = if kept.is_some() { withstood + 1 } else { 0 };
        fit = kept.or_else(|| Fit::best(kind, &examiner.evidence, &thinking()));
        let Some(found) = &fit else { break };
        let is_settled = withstood >= 2 && found.descriptions().len() == 1 || withstood >= 1 && !found.is_whole();
        let seed = examiner.random.seed();
        if is_settled || examiner.try_some(found.tests(kind, seed, &thinking()), 12, ration)? == 0 {
            break;
        }
    }
    Ok(fit)
}
