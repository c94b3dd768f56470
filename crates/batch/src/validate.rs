//! Checking an input against the contest's exact format and limits.

use gridwave_core::Reader;

use crate::find::Input;
use crate::load::decode;

/// Each way in which `input` departs from what the contest allows.
pub fn departures(input: &Input, reader: &Reader) -> Vec<String> {
    match input.source.bytes().and_then(decode) {
        Ok((text, form)) => {
            let saved_as = form.map(|form| format!("line 1: the file is {form}, not plain ASCII"));
            saved_as
                .into_iter()
                .chain(gridwave_core::internal::departures(reader, text.trim_start_matches('\u{feff}')))
                .collect()
        }
        Err(fault) => vec![fault.to_string()],
    }
}
