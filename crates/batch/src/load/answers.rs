//! Answer files: one whole number for each case of their input.

use gridwave_core::internal::{is_filler, plural};

use super::{Case, Fault, Source, decode};

/// Gives `cases` the answers in the file `name`, which win over any in the input itself.
pub(super) fn attach(name: &str, source: &Source, cases: &mut [Case]) {
    let text = source.bytes().and_then(decode).map_err(|fault| fault.to_string());
    let answers = text.and_then(|(text, _)| parse(&text)).and_then(|answers| match answers.len() {
        count if count == cases.len() => Ok(answers),
        0 => Err("it is empty".into()),
        count => Err(format!("it has {} for {}", plural(count, "number"), plural(cases.len(), "case"))),
    });
    for (index, case) in cases.iter_mut().enumerate() {
        case.expected = match &answers {
            Ok(answers) => Ok(Some(answers[index])),
            Err(cause) => Err(Fault::Unusable(format!("answer file {name}: {cause}"))),
        };
    }
}

pub(crate) fn parse(text: &str) -> Result<Vec<u64>, String> {
    let words = (1..).zip(text.lines()).flat_map(|(line, text)| text.split(is_filler).map(move |word| (line, word)));
    let number = |(line, word): (usize, &str)| {
        word.parse()
            .map_err(|_| format!("line {line} has `{}`, not a count", word.chars().take(24).collect::<String>()))
    };
    words.filter(|(_, word)| !word.is_empty()).map(number).collect()
}
