//! What working on a case came to, in a form that can be stored and sent.

use std::time::{Duration, SystemTime};

use gridwave_core::internal::QueueEngine;
use gridwave_core::{Garden, Placement, Problem};
use gridwave_search::{Findings, Saved, Summary};
use serde::{Deserialize, Serialize};

use crate::solver::Outcome;

#[derive(Debug, Default, Serialize, Deserialize)]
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
    /// What a listing says of a solved garden. No result depends on it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) label: Option<Label>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Label {
    name: String,
    /// Rows, columns, sites, green fluids and red ones.
    size: [usize; 5],
    /// In seconds since 1970.
    date: u32,
}

impl Attempt {
    pub(crate) fn of(outcome: &Outcome) -> Self {
        match outcome {
            Outcome::Garden(findings) => Self::of_search(findings, outcome.time(), None),
            Outcome::Lake(day, time) => Self { micros: time.as_micros() as u64, answer: *day, ..Self::default() },
        }
    }

    /// `findings`, which took `time` in all, of a garden that may have a `name`.
    pub(crate) fn of_search(findings: &Findings, time: Duration, name: Option<&str>) -> Self {
        // Its maximum may be proved, but a later run may still find an earlier placement.
        if !findings.is_finished() {
            return Self::unfinished(&name.into_iter().fold(findings.save().having_taken(time), Saved::named));
        }
        let garden = findings.garden();
        let sites = numbered(garden, &findings.placement()).iter().flatten().map(|&site| site as u32).collect();
        let solved =
            Self { micros: time.as_micros() as u64, answer: Some(findings.flowers()), sites, ..Self::default() };
        name.into_iter().fold(solved, |solved, name| solved.labelled(garden, name))
    }

    pub(crate) fn unfinished(saved: &Saved) -> Self {
        Self { micros: saved.time().as_micros() as u64, search: Some(saved.to_string()), ..Self::default() }
    }

    pub(crate) fn labelled(self, garden: &Garden, name: &str) -> Self {
        let date = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_secs() as u32);
        Self { label: Some(Label { name: name.into(), size: Summary::size_of(garden), date }), ..self }
    }

    /// Nothing, unless it is of a solved garden.
    pub(crate) fn summary(&self) -> Option<Summary> {
        let (flowers, label) = (self.answer.filter(|_| !self.sites.is_empty())?, self.label.as_ref());
        Some(Summary {
            name: label.map(|label| label.name.clone()),
            size: label.map(|label| label.size),
            best: flowers,
            upper_bound: flowers,
            share_decided: Some(1.0),
            time: Some(self.time()),
            date: label.map(|label| SystemTime::UNIX_EPOCH + Duration::from_secs(label.date.into())),
            ..Summary::default()
        })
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
        Some(self.search.as_ref()?.parse::<Saved>().ok()?.having_taken(self.time()))
    }

    /// The same as a search, where it [`fits`](Self::fits) `garden` and has solved it.
    pub(crate) fn proof(&self, garden: &Garden) -> Option<Saved> {
        let sites = Vec::from_iter(self.sites.iter().map(|&site| site as usize));
        Some(Saved::proved(garden, self.answer?, &sites).having_taken(self.time()))
    }

    /// Whether it can be of `problem`, as one from outside may not. A placement is grown to see.
    pub(crate) fn fits(&self, problem: &Problem) -> bool {
        let Problem::Garden(garden) = problem else { return self.sites.is_empty() && self.search.is_none() };
        let Some(answer) = self.answer else {
            return self.saved().is_some_and(|saved| saved.garden() == garden);
        };
        self.placement(problem).is_some_and(|placement| flowers_grown(garden, &placement) == answer)
    }
}

/// What `placement` really grows, whatever is claimed for it.
pub(crate) fn flowers_grown(garden: &Garden, placement: &Placement) -> u32 {
    let [green, red] = numbered(garden, placement);
    QueueEngine::new(garden).flowers(&green, &red)
}

/// The numbers of its green sites, and of its red ones.
fn numbered(garden: &Garden, placement: &Placement) -> [Vec<usize>; 2] {
    [placement.green(), placement.red()].map(|cells| garden.numbers_of(cells))
}
