//! One line of a journal.

use gridwave_host::{Heading, seal, unseal};

use crate::attempt::Attempt;

pub(super) const HEADING: Heading = Heading { kind: "journal", version: 3 };

/// Whether a journal goes once its run is whole. The last line that says so counts; with none, it is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Life {
    Temporary,
    Kept,
}

/// The first lines of a journal.
pub(super) fn opening(life: Life) -> String {
    format!("{HEADING}\n{}", seal(&life))
}

pub(super) fn write(case: u128, attempt: &Attempt) -> String {
    seal(&(format_args!("{case:032x}"), attempt))
}

pub(super) fn read(line: &str) -> Option<(u128, Attempt)> {
    let (case, attempt): (String, Attempt) = unseal(line)?;
    Some((u128::from_str_radix(&case, 16).ok()?, attempt))
}
