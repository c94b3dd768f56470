//! Naming a program's mistake, by keeping the models of faulty solvers that agree with all its answers.

mod garden;
mod lake;

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use gridwave_batch::Verdict;
use gridwave_core::{Kind, Problem, Stop, Stopped};

use crate::trial::Trial;

/// Different cases that a program must get wrong, just as a model does, before chance is ruled out.
pub(crate) const ENOUGH_WRONG: usize = 6;
/// Different answers that it must give, so that a program which prints one number is no one's match.
const ENOUGH_VARIETY: usize = 2;

/// Different cases that a hunt tries at least, before it names a mistake.
const ENOUGH_CASES: usize = 30;

/// A faulty solver. Several may share a description, where a mistake can be made in several ways.
#[derive(Clone, Copy, Debug)]
enum Model {
    Lake(lake::Model),
    Garden(garden::Model),
    /// A lake solver that stops counting, on a day that is known to lie in this range.
    CapsTheDays {
        least: u64,
        most: u64,
    },
}

impl Model {
    /// Its answer, or `None` where it would never end, or it cannot be told.
    fn answer(self, problem: &Problem, right: u64, stop: &Stop) -> Result<Option<u64>, Stopped> {
        match (self, problem) {
            (Self::Lake(model), Problem::Lake(lake)) => stop.check().map(|()| (model.answer)(lake).map(u64::from)),
            (Self::Garden(model), Problem::Garden(garden)) => {
                model.answer(garden, stop).map(|flowers| Some(flowers.into()))
            }
            (Self::CapsTheDays { least, most }, _) => Ok((right <= least || least == most).then_some(right.min(least))),
            _ => Ok(None),
        }
    }

    /// Says whether the model can have printed `said`, and learns from it.
    fn explains(&mut self, problem: &Problem, right: u64, said: Option<u64>, stop: &Stop) -> bool {
        if let Self::CapsTheDays { least, most } = self {
            let Some(said) = said.filter(|&said| said <= right) else { return false };
            (*least, *most) = (said.max(*least), if said < right { said.min(*most) } else { *most });
            return least <= most;
        }
        self.answer(problem, right, stop).is_ok_and(|answer| answer.is_none() || answer == said)
    }

    fn description(self) -> String {
        match self {
            Self::Lake(lake::Model { description, .. }) | Self::Garden(garden::Model { description, .. }) => {
                description.into()
            }
            Self::CapsTheDays { least, .. } => format!("that caps the days at {least}"),
        }
    }
}

/// The models that explain everything that one program has done so far.
#[derive(Debug)]
pub(crate) struct Suspects {
    /// Each with the number of wrong answers that it foretold.
    models: Vec<(Model, usize)>,
    seen: HashSet<u64>,
    hasher: RandomState,
    answers: HashSet<u64>,
    /// A model that cannot be run in time is cleared: better no name than a wrong one.
    stop: Stop,
}

impl Suspects {
    pub(crate) fn all(kind: Kind, stop: Stop) -> Self {
        let models: Vec<Model> = match kind {
            Kind::Lake => lake::MODELS
                .into_iter()
                .map(Model::Lake)
                .chain([Model::CapsTheDays { least: 2, most: u64::MAX }])
                .collect(),
            Kind::Garden => garden::models().map(Model::Garden).collect(),
        };
        let (seen, hasher, answers) = Default::default();
        Self { models: models.into_iter().map(|model| (model, 0)).collect(), seen, hasher, answers, stop }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.models.is_empty()
    }

    pub(crate) fn observe(&mut self, problem: &Problem, right: u64, trial: &Trial) {
        // A run that was cut off gave no answer, and a slow program can be wrong as well.
        if self.is_empty() || matches!(trial.verdict, Verdict::Skipped | Verdict::TimeLimit | Verdict::MemoryLimit) {
            return;
        }
        let (said, is_new) = (trial.number(), self.seen.insert(self.hasher.hash_one(problem.to_string())));
        self.answers.extend(said);
        self.models.retain_mut(|(model, wrong)| {
            let explains = model.explains(problem, right, said, &self.stop);
            let foretold = || model.answer(problem, right, &self.stop) == Ok(said);
            *wrong += usize::from(explains && is_new && said.is_some_and(|said| said != right) && foretold());
            explains
        });
    }

    /// Whether trying `problem` would bring a verdict nearer. One on which a suspect never ends would only cost time.
    pub(crate) fn would_learn_from(&self, problem: &Problem, right: u64) -> bool {
        let forecast = |&(model, _): &(Model, usize)| match model {
            Model::CapsTheDays { least, .. } => Some(right.min(least)),
            _ => model.answer(problem, right, &self.stop).ok()?,
        };
        let Some(forecasts) = self.models.iter().map(forecast).collect::<Option<Vec<u64>>>() else { return false };
        let is_news = |forecast: &u64| {
            *forecast != forecasts[0]
                || *forecast != right && self.most_foretold() < 2 * ENOUGH_WRONG
                || !self.answers.contains(forecast) && self.answers.len() < ENOUGH_VARIETY
        };
        // A model must also be right where the program is, so some cases are taken for their size alone.
        forecasts.iter().any(is_news) || right > 1 && self.seen.len() < ENOUGH_CASES
    }

    /// Whether there is nothing more to learn: no suspect is left, or one is amply proved.
    pub(crate) fn is_settled(&self) -> bool {
        self.is_empty()
            || self.culprit().is_some() && self.seen.len() >= ENOUGH_CASES && self.most_foretold() >= 2 * ENOUGH_WRONG
    }

    /// Whether some suspect would never end on `problem`.
    pub(crate) fn foresee_a_hang(&self, problem: &Problem) -> bool {
        let Problem::Lake(lake) = problem else { return false };
        self.models.iter().any(|(model, _)| matches!(model, Model::Lake(model) if (model.answer)(lake).is_none()))
    }

    fn most_foretold(&self) -> usize {
        self.models.iter().map(|&(_, wrong)| wrong).max().unwrap_or(0)
    }

    /// The one mistake left, if the evidence for it is enough.
    pub(crate) fn culprit(&self) -> Option<String> {
        let description = self.models.first()?.0.description();
        let is_alone = self.models.iter().all(|(model, _)| model.description() == description);
        let is_proved = self.most_foretold() >= ENOUGH_WRONG && self.answers.len() >= ENOUGH_VARIETY;
        (is_alone && is_proved).then(|| format!("your answers are those of a solver {description}"))
    }
}
