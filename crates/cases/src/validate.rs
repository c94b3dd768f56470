//! Checking an input against the contest's exact format and limits.

use encoding_rs::UTF_8;
use gridwave_core::Reader;

use crate::input::Input;
use crate::text::{decode, encoding_of};

impl Input {
    /// Each way in which it departs from what the contest allows.
    pub fn departures(&self, reader: &Reader) -> Vec<String> {
        match self.source().bytes().and_then(|bytes| Ok((encoding_of(&bytes), decode(bytes)?))) {
            Ok((encoding, text)) => {
                let form = match encoding.name() {
                    _ if encoding == UTF_8 => text.starts_with('\u{feff}').then_some("UTF-8 with a byte-order mark"),
                    "UTF-16LE" | "UTF-16BE" => Some("UTF-16"),
                    _ => Some("in a legacy encoding"),
                };
                let saved_as = form.map(|form| format!("line 1: the file is {form}, not plain ASCII"));
                saved_as.into_iter().chain(reader.departures(text.trim_start_matches('\u{feff}'))).collect()
            }
            Err(error) => vec![error.to_string()],
        }
    }
}
