//! A record as every format has it: the CSV's columns, and the fields of its JSON. Both are only ever added to.

use std::time::Duration;

use gridwave_core::{Cell, Kind, Placement};
use gridwave_search::Summary;
use serde::{Deserialize, Serialize};
use serde_json::Map;

use crate::record::{Record, Verdict};

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Row {
    pub(super) case: String,
    pub(super) problem: Option<String>,
    pub(super) rows: Option<usize>,
    pub(super) cols: Option<usize>,
    pub(super) answer: Option<Answer>,
    pub(super) expected: Option<u64>,
    #[serde(with = "by_name")]
    pub(super) verdict: Verdict,
    pub(super) time_ms: Option<f64>,
    /// Text, since it outgrows the 2^53 of most JSON readers.
    pub(super) placements: Option<String>,
    pub(super) green: Option<Vec<[usize; 2]>>,
    pub(super) red: Option<Vec<[usize; 2]>>,
    pub(super) note: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) program: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) memory_kb: Option<u64>,
    pub(super) best: Option<u32>,
    pub(super) upper_bound: Option<u32>,
    pub(super) sites: Option<usize>,
    pub(super) green_fluids: Option<usize>,
    pub(super) red_fluids: Option<usize>,
    pub(super) fingerprint: Option<String>,
}

/// Another program may print anything.
#[derive(Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub(super) enum Answer {
    Count(u64),
    Text(String),
}

impl Row {
    /// Whether `line` is a row, with no field besides.
    pub(super) fn is_exactly(line: &str) -> bool {
        let fields = |row: Row| serde_json::to_value(row).ok();
        let (own, all) = (serde_json::from_str(line).ok().and_then(fields), serde_json::from_str(line));
        own.zip(all.ok()).is_some_and(|(own, all): (_, Map<_, _>)| all.keys().all(|name| own.get(name).is_some()))
    }

    pub(crate) fn of(record: &Record) -> Self {
        let answer = |text: &String| match text.parse() {
            Ok(count) if record.program.is_none() => Answer::Count(count),
            _ => Answer::Text(text.into()),
        };
        Self {
            case: record.case.clone(),
            problem: record.problem.map(|kind| kind.to_string()),
            rows: record.size.map(|(rows, _)| rows),
            cols: record.size.map(|(_, cols)| cols),
            answer: record.answer.as_ref().map(answer),
            expected: record.expected,
            verdict: record.verdict,
            time_ms: record.time.map(|time| (time.as_secs_f64() * 1e6).round() / 1e3),
            placements: record.placements.as_ref().map(ToString::to_string),
            green: record.placement.as_ref().map(|placement| from_one(placement.green())),
            red: record.placement.as_ref().map(|placement| from_one(placement.red())),
            note: record.note(),
            program: record.program.clone(),
            memory_kb: record.memory_kb,
            best: record.bounds.map(|[best, _]| best),
            upper_bound: record.bounds.map(|[_, most]| most),
            sites: record.amounts.map(|[sites, ..]| sites),
            green_fluids: record.amounts.map(|[_, green, _]| green),
            red_fluids: record.amounts.map(|[.., red]| red),
            fingerprint: record.fingerprint.map(|fingerprint| format!("{fingerprint:032x}")),
        }
    }

    fn time(&self) -> Option<Duration> {
        Duration::try_from_secs_f64(self.time_ms? / 1e3).ok()
    }

    pub(crate) fn has_answer(&self) -> bool {
        self.answer.is_some()
    }

    /// Nothing, unless it is of a garden that was searched.
    pub(crate) fn summary(&self) -> Option<Summary> {
        // A row of an earlier release has no bounds.
        let answer = self.answer.as_ref().and_then(|answer| answer.to_string().parse().ok());
        let (best, upper_bound) = self.green.as_ref().and(self.best.or(answer).zip(self.upper_bound.or(answer)))?;
        let size = || Some([self.rows?, self.cols?, self.sites?, self.green_fluids?, self.red_fluids?]);
        Some(Summary {
            name: Some(self.case.clone()),
            size: size(),
            best,
            upper_bound,
            share_decided: answer.map(|_| 1.0),
            time: self.time(),
            ..Summary::default()
        })
    }
}

/// The whole note becomes its cause.
impl From<Row> for Record {
    fn from(row: Row) -> Self {
        let amounts = || Some([row.sites?, row.green_fluids?, row.red_fluids?]);
        let sites = row.green.as_deref().zip(row.red.as_deref());
        Self {
            problem: [Kind::Lake, Kind::Garden].into_iter().find(|kind| Some(kind.to_string()) == row.problem),
            size: row.rows.zip(row.cols),
            expected: row.expected,
            time: row.time(),
            amounts: amounts(),
            answer: row.answer.map(|answer| answer.to_string()),
            placements: row.placements.and_then(|count| count.parse().ok()),
            bounds: row.best.zip(row.upper_bound).map(Into::into),
            placement: sites.map(|(green, red)| Placement::unchecked(to_cells(green), to_cells(red))),
            cause: Some(row.note).filter(|note| !note.is_empty()),
            program: row.program,
            memory_kb: row.memory_kb,
            fingerprint: row.fingerprint.and_then(|digits| u128::from_str_radix(&digits, 16).ok()),
            ..Self::bare(row.case, row.verdict)
        }
    }
}

impl std::fmt::Display for Answer {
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

pub(super) fn to_cells(from_one: &[[usize; 2]]) -> Vec<Cell> {
    from_one.iter().map(|[row, col]| Cell::new(row.saturating_sub(1), col.saturating_sub(1))).collect()
}

mod by_name {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    use crate::record::Verdict;

    pub(super) fn serialize<S: Serializer>(verdict: &Verdict, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(verdict)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Verdict, D::Error> {
        Verdict::named(Deserialize::deserialize(from)?).ok_or_else(|| D::Error::custom("no such verdict"))
    }
}
