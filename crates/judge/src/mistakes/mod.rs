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
const ENOUGH_VARIETY: usize = 3;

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
                .chain([Model::CapsTheDays { least: 1, most: u64::MAX }])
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
        if self.is_empty() || trial.verdict == Verdict::Skipped {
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

    /// Whether some suspect would get `problem` wrong, or `None` if one might never end on it.
    pub(crate) fn would_fail(&self, problem: &Problem, right: u64) -> Option<bool> {
        let answer = |&(model, _): &(Model, usize)| match model {
            Model::CapsTheDays { least, .. } => Some(right.min(least)),
            _ => model.answer(problem, right, &self.stop).ok()?,
        };
        self.models.iter().map(answer).try_fold(false, |fails, answer| Some(fails || answer? != right))
    }

    /// The one mistake left, if the evidence for it is enough.
    pub(crate) fn culprit(&self) -> Option<String> {
        let description = self.models.first()?.0.description();
        let is_alone = self.models.iter().all(|(model, _)| model.description() == description);
        let is_proved =
            self.models.iter().any(|&(_, wrong)| wrong >= ENOUGH_WRONG) && self.answers.len() >= ENOUGH_VARIETY;
        (is_alone && is_proved).then(|| format!("your answers are those of a solver {description}"))
    }
}
