//! Checking an input against the contest's exact format and limits.

use gridwave_core::Reader;

use crate::input::Input;
use crate::text::{decode, form_of};

impl Input {
    /// Each way in which it departs from what the contest allows.
    pub fn departures(&self, reader: &Reader) -> Vec<String> {
        match self.source.bytes().and_then(|bytes| Ok((form_of(&bytes), decode(bytes)?))) {
            Ok((form, text)) => {
                let saved_as = form.map(|form| format!("line 1: the file is {form}, not plain ASCII"));
                saved_as.into_iter().chain(reader.departures(text.trim_start_matches('\u{feff}'))).collect()
            }
            Err(error) => vec![error.to_string()],
        }
    }
}
