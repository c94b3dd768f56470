//! What working on a case came to, in a form that can be stored and sent.

use std::time::Duration;

use gridwave_core::internal::QueueEngine;
use gridwave_core::{Cell, Placement, Problem};
use gridwave_search::Saved;
use serde::{Deserialize, Serialize};

use crate::solver::Outcome;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Attempt {
    /// The time spent solving, in all runs.
    pub(crate) micros: u64,
    /// Absent until it is proved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) answer: Option<u32>,
    /// The numbers of the green sites of a garden's first best placement, and then of the red ones.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) sites: Vec<u32>,
    /// An unfinished search, in its stored form.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) search: Option<String>,
}

impl Attempt {
    /// `outcome`, which took `time` in all.
    pub(crate) fn of(outcome: &Outcome, time: Duration) -> Self {
        let mut attempt = Self { micros: time.as_micros() as u64, answer: None, sites: Vec::new(), search: None };
        match outcome {
            // Its maximum may be proved, but a later run may still find an earlier placement.
            Outcome::Garden(findings) if !findings.is_finished() => attempt.search = Some(findings.save().to_string()),
            Outcome::Garden(findings) => {
                let (best, number) = (findings.placement(), |cell: &Cell| {
                    findings.garden().sites().partition_point(|site| site < cell) as u32
                });
                attempt.sites.extend(best.green().iter().chain(best.red()).map(number));
                attempt.answer = outcome.answer();
            }
            Outcome::Lake(day, _) => attempt.answer = *day,
        }
        attempt
    }

    pub(crate) fn time(&self) -> Duration {
        Duration::from_micros(self.micros)
    }

    pub(crate) fn placement(&self, problem: &Problem) -> Option<Placement> {
        let Problem::Garden(garden) = problem else { return None };
        let cells =
            |sites: &[u32]| sites.iter().map(|&site| garden.sites().get(site as usize).copied()).collect::<Option<_>>();
        let (green, red) = self.sites.split_at_checked(garden.green())?;
        Placement::new(garden, cells(green)?, cells(red)?).ok()
    }

    pub(crate) fn saved(&self) -> Option<Saved> {
        self.search.as_ref()?.parse().ok()
    }

    /// Whether it can be of `problem`, as one from outside may not. A placement is grown to see.
    pub(crate) fn fits(&self, problem: &Problem) -> bool {
        let Problem::Garden(garden) = problem else { return self.sites.is_empty() && self.search.is_none() };
        let Some(answer) = self.answer else {
            return self.saved().is_some_and(|saved| saved.findings().garden() == garden);
        };
        let sites: Vec<usize> = self.sites.iter().map(|&site| site as usize).collect();
        let grown = || QueueEngine::new(garden).flowers(&sites[..garden.green()], &sites[garden.green()..]);
        self.placement(problem).is_some() && grown() == answer
    }
}
