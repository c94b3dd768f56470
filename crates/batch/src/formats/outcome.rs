//! The lines of `solve --json` and `search --json`. Fields are only ever added.

use gridwave_core::{Placement, Question};
use gridwave_search::Findings;
use serde::Serialize;

use super::row::from_one;
use crate::solver::Outcome;

/// Counts of placements are strings, since they outgrow the 2^53 of most JSON readers.
#[derive(Serialize)]
#[serde(tag = "problem", rename_all = "lowercase")]
#[allow(clippy::large_enum_variant, reason = "there is one at a time")]
enum Line {
    Lake {
        answer: Option<u32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        complete: Option<bool>,
    },
    Garden {
        answer: u32,
        complete: bool,
        placements: String,
        optimal: Option<String>,
        #[serde(flatten)]
        best: Sites,
        #[serde(skip_serializing_if = "Option::is_none")]
        upper_bound: Option<u32>,
        /// Only where the answer is proved, and the placement may not be the first that gives it.
        #[serde(skip_serializing_if = "Option::is_none")]
        first: Option<bool>,
        /// Absent unless asked for, and null until proved.
        #[serde(skip_serializing_if = "Option::is_none")]
        optima: Option<Option<Vec<Sites>>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        question: Option<Asked>,
    },
}

/// Rows and columns, from 1.
#[derive(Serialize)]
struct Sites {
    green: Vec<[usize; 2]>,
    red: Vec<[usize; 2]>,
}

impl Sites {
    fn of(placement: &Placement) -> Self {
        Self { green: from_one(placement.green()), red: from_one(placement.red()) }
    }
}

/// A garden's question.
#[derive(Serialize)]
pub(super) struct Asked {
    #[serde(flatten)]
    fixed: Sites,
    without: Vec<[usize; 2]>,
}

impl Asked {
    /// Nothing, if `question` asks nothing.
    pub(super) fn of(question: &Question) -> Option<Self> {
        let ([green, red], without) = (question.fixed().map(from_one), from_one(question.barred()));
        (!question.is_empty()).then_some(Self { fixed: Sites { green, red }, without })
    }
}

impl Outcome<'_> {
    /// One line of JSON, with a garden's first `optima` best placements if those are asked for.
    pub fn to_json(&self, optima: Option<usize>) -> String {
        match self {
            Self::Lake(answer, _) => line(&Line::Lake { answer: *answer, complete: answer.is_none().then_some(false) }),
            Self::Garden(findings) => search_json(findings, optima, findings.is_complete()),
        }
    }
}

/// The line of a search, which may be one that `is_complete`.
pub fn search_json(findings: &Findings, optima: Option<usize>, is_complete: bool) -> String {
    let listed = |count| findings.optima().map(|optima| optima.iter().take(count).map(Sites::of).collect());
    line(&Line::Garden {
        answer: findings.flowers(),
        complete: is_complete,
        placements: findings.garden().placements().to_string(),
        optimal: findings.optimal_count().map(|count| count.to_string()),
        best: Sites::of(&findings.placement()),
        upper_bound: (!is_complete).then(|| findings.upper_bound()),
        first: (findings.is_complete() && !findings.is_first()).then_some(false),
        optima: optima.map(listed),
        question: Asked::of(findings.garden().question()),
    })
}

fn line(line: &Line) -> String {
    serde_json::to_string(line).expect("numbers and text always serialise") + "\n"
}
