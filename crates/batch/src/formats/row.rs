//! A record as every format has it: the CSV's columns, and the fields of its JSON. Both are only ever added to.

use std::borrow::Cow;

use gridwave_core::Cell;
use serde::{Deserialize, Serialize};

use crate::record::{Record, Verdict};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Row<'r> {
    pub(super) case: Cow<'r, str>,
    pub(super) problem: Option<String>,
    pub(super) rows: Option<usize>,
    pub(super) cols: Option<usize>,
    pub(super) answer: Option<Answer<'r>>,
    pub(super) expected: Option<u64>,
    #[serde(with = "by_name")]
    pub(crate) verdict: Verdict,
    pub(super) time_ms: Option<f64>,
    /// Text, since it outgrows the 2^53 of most JSON readers.
    pub(super) placements: Option<String>,
    pub(super) green: Option<Vec<[usize; 2]>>,
    pub(super) red: Option<Vec<[usize; 2]>>,
    pub(super) note: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) program: Option<Cow<'r, str>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) memory_kb: Option<u64>,
}

/// Another program may print anything.
#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Answer<'r> {
    Count(u64),
    Text(Cow<'r, str>),
}

impl<'r> Row<'r> {
    pub(crate) fn of(record: &'r Record) -> Self {
        let answer = |text: &'r String| match text.parse() {
            Ok(count) if record.program.is_none() => Answer::Count(count),
            _ => Answer::Text(text.into()),
        };
        Self {
            case: (&record.case).into(),
            problem: record.problem.map(|kind| kind.to_string()),
            rows: record.size.map(|(rows, _)| rows),
            cols: record.size.map(|(_, cols)| cols),
            answer: record.answer.as_ref().map(answer),
            expected: record.expected,
            verdict: record.verdict,
            time_ms: record.time.map(|time| (time.as_secs_f64() * 1e6).round() / 1e3),
            placements: record.placements.map(|count| count.to_string()),
            green: record.placement.as_ref().map(|placement| from_one(placement.green())),
            red: record.placement.as_ref().map(|placement| from_one(placement.red())),
            note: record.note(),
            program: record.program.as_ref().map(Into::into),
            memory_kb: record.memory_kb,
        }
    }
}

impl std::fmt::Display for Answer<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Count(count) => count.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

/// Rows and columns, from 1.
pub(super) fn from_one(cells: &[Cell]) -> Vec<[usize; 2]> {
    cells.iter().map(|cell| [cell.row + 1, cell.col + 1]).collect()
}

mod by_name {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    use super::Verdict;

    pub(super) fn serialize<S: Serializer>(verdict: &Verdict, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(verdict)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Verdict, D::Error> {
        Verdict::named(Deserialize::deserialize(from)?).ok_or_else(|| D::Error::custom("no such verdict"))
    }
}
