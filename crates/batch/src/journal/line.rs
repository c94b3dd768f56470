//! One line of a journal.

use gridwave_host::{seal, unseal};

use crate::attempt::Attempt;

pub(super) fn write(case: u128, attempt: &Attempt) -> String {
    seal(&(format_args!("{case:032x}"), attempt))
}

pub(super) fn read(line: &[u8]) -> Option<(u128, Attempt)> {
    let (case, attempt): (String, Attempt) = unseal(str::from_utf8(line).ok()?)?;
    Some((u128::from_str_radix(&case, 16).ok()?, attempt))
}
