//! Words for people, and keeping users' text from acting on a terminal.

use std::borrow::Cow;
use std::fmt::{Display, Write};
use std::path::Path;

/// `text` with control characters, and those that reorder a line, written as escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    let acts = |char: char| char.is_control() || matches!(char, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(acts) {
        return text.into();
    }
    text.chars().map(|char| if acts(char) { char.escape_default().to_string() } else { char.to_string() }).collect()
}

/// `text` for a spreadsheet, which takes a cell that starts like a formula for one, unless a quote comes first.
pub fn as_cell(text: &str) -> Cow<'_, str> {
    match text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) {
        true => format!("'{}", printable(text)).into(),
        false => printable(text),
    }
}

/// The same for a name, which must not turn into a number, a date or a truth value either.
pub fn as_name_cell(name: &str) -> Cow<'_, str> {
    #[rustfmt::skip]
    const UNITS: [&str; 31] = [
        "e", "t", "am", "pm", "jan", "january", "feb", "february", "mar", "march", "apr", "april", "may", "jun", "june",
        "jul", "july", "aug", "august", "sep", "sept", "september", "oct", "october", "nov", "november", "dec", "december",
        "년", "월", "일",
    ];
    let is_unit = |word: &str| UNITS.iter().any(|unit| unit.eq_ignore_ascii_case(word));
    let mut words = name.split(|char: char| !char.is_alphabetic()).filter(|word| !word.is_empty());
    let is_value = words.all(is_unit) && name.contains(char::is_numeric)
        || ["true", "false"].iter().any(|value| value.eq_ignore_ascii_case(name));
    if is_value { format!("'{}", printable(name)).into() } else { as_cell(name) }
}

/// `path` with `/` between its parts, and `\xFF` for a byte that is not UTF-8, so that different paths stay different.
pub fn path_name(path: impl AsRef<Path>) -> String {
    let mut name = String::new();
    for chunk in path.as_ref().as_os_str().as_encoded_bytes().utf8_chunks() {
        name.push_str(chunk.valid());
        chunk.invalid().iter().for_each(|byte| _ = write!(name, "\\x{byte:02X}"));
    }
    if cfg!(windows) { name.replace('\\', "/") } else { name }
}

/// `1,234,567`.
pub fn grouped(number: u128) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// "1 row" or "2 rows".
pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `items` with spaces between them: `r1c4 r7c2`.
pub fn listed(items: &[impl Display]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

/// The whole number that `word` is, as a person or a program that computes in fractions writes it: `3`, `3.0` or `1e+05`.
/// `1.000` is none, since it is one in some countries and a thousand in others.
pub fn whole_number(word: &str) -> Option<u64> {
    word.parse().ok().or_else(|| {
        let (whole, fraction) = word.split_once('.').map_or((word, None), |(whole, rest)| (whole, Some(rest)));
        let is_doubtful = fraction == Some("") || fraction == Some("000") && whole.len() <= 3 && whole != "0";
        let is_plain =
            word.starts_with(|char: char| char.is_ascii_digit()) && (fraction.is_some() || word.contains('+'));
        let value: f64 = word.parse().ok().filter(|_| is_plain && !is_doubtful)?;
        (value.fract() == 0.0 && value < 2f64.powi(53)).then_some(value as u64)
    })
}

/// Whether `char` is white space, invisible, or what spreadsheets and Markdown put around a value.
#[inline]
pub fn is_filler(char: char) -> bool {
    matches!(char, ' ' | ',' | ';' | '|' | '"' | '\'' | '`' | '“' | '”') || char.is_whitespace() || is_invisible(char)
}

/// Whether `char` takes no room on a screen.
#[inline]
pub fn is_invisible(char: char) -> bool {
    matches!(char, '\u{1a}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// Names those of `count` shards that are not among the sorted `present`, as a job array would: `2,5-8`.
pub fn missing_shards(present: impl IntoIterator<Item = usize>, count: usize) -> Option<String> {
    let (mut gaps, mut next) = (Vec::new(), 1);
    for index in present.into_iter().chain([count + 1]) {
        match index.saturating_sub(next) {
            0 => {}
            1 => gaps.push(next.to_string()),
            _ => gaps.push(format!("{next}-{}", index - 1)),
        }
        next = index + 1;
    }
    (!gaps.is_empty()).then(|| format!("missing from the {count} shards: {}", gaps.join(",")))
}

#[cfg(test)]
mod tests {
    use super::whole_number;

    #[test]
    fn a_whole_number_may_be_written_as_a_fraction_unless_that_is_ambiguous() {
        for (word, number) in
            [("3", 3), ("3.0", 3), ("3.000000", 3), ("0.000", 0), ("1e+05", 100_000), ("1.499e+03", 1499)]
        {
            assert_eq!(whole_number(word), Some(number), "{word}");
        }
        for word in ["", "3.", ".0", "3.5", "1.000", "-3.0", "1e5", "1e+99", "inf", "NaN", "3.0.0"] {
            assert_eq!(whole_number(word), None, "{word}");
        }
    }
}
