//! Answer files: one whole number for each case of their input.

use gridwave_base::{is_filler, plural, whole_number};

use crate::error::LoadError;
use crate::input::Input;

/// The answers to so many `cases` in `file`.
pub(crate) fn read(file: &Input, cases: usize) -> Result<Vec<u64>, LoadError> {
    let text = file.source().text().map_err(|error| error.to_string());
    let answers = text.and_then(|text| parse(&text)).and_then(|answers| match answers.len() {
        count if count == cases => Ok(answers),
        0 => Err("it is empty".into()),
        count => Err(format!("it has {} for {}", plural(count, "number"), plural(cases, "case"))),
    });
    answers.map_err(|cause| LoadError::NoAnswer(format!("answer file {}: {cause}", file.name)))
}

pub(crate) fn parse(text: &str) -> Result<Vec<u64>, String> {
    let words = (1..).zip(text.lines()).flat_map(|(line, text)| text.split(is_filler).map(move |word| (line, word)));
    let number = |(line, word): (usize, &str)| {
        whole_number(word)
            .ok_or_else(|| format!("line {line} has `{}`, not a count", word.chars().take(24).collect::<String>()))
    };
    words.filter(|(_, word)| !word.is_empty()).map(number).collect()
}
