//! One line of a journal.

use gridwave_host::{seal, unseal};

use crate::attempt::Attempt;

/// Whether a journal goes once its run is whole. The last line that says so counts; with none, it is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Life {
    Temporary,
    Kept,
}

pub(super) fn read_life(line: &[u8]) -> Option<Life> {
    line.ends_with(b"\"\n").then(|| unseal(str::from_utf8(line).ok()?))?
}

pub(super) fn write(case: u128, attempt: &Attempt) -> String {
    seal(&(format_args!("{case:032x}"), attempt))
}

pub(super) fn read(line: &[u8]) -> Option<(u128, Attempt)> {
    let (case, attempt): (String, Attempt) = unseal(str::from_utf8(line).ok()?)?;
    Some((u128::from_str_radix(&case, 16).ok()?, attempt))
}
