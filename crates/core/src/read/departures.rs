//! How a text departs from the contest's exact format and limits: all that the reader forgives.

use super::line::{Line, Lines};
use super::{Entry, Reader};
use crate::{Kind, Problem};
use gridwave_base::plural;

impl Reader {
    /// How `text` departs from the contest's exact format and limits: each way once, with the first
    /// line that shows it. A valid input has none.
    ///
    /// ```
    /// let reader = gridwave_core::Reader::default();
    /// assert!(reader.departures("1 2\nLL\n").is_empty());
    /// assert_eq!(reader.departures("1 2\nll\n"), ["line 2 has lower-case cells"]);
    /// ```
    pub fn departures(&self, text: &str) -> Vec<String> {
        let mut entries = self.entries(text);
        let (first, second) = (entries.next(), entries.next());
        let another = |second: &Entry| {
            format!("line {} starts another case; the contest has one to a file", second.lines.start())
        };
        let mut found: Vec<String> = second.iter().map(another).chain(first.iter().flat_map(of_case)).collect();
        if let (Some(entry @ Entry { problem: Ok(problem), .. }), None) = (&first, &second) {
            found.extend(of_format(text, entry, problem));
        }
        found.extend(second.into_iter().chain(entries).flat_map(|entry| of_case(&entry)));
        found
    }
}

fn of_case(entry: &Entry) -> Vec<String> {
    let at = entry.lines.start();
    match &entry.problem {
        Ok(problem) => problem.beyond_contest().iter().map(|limit| format!("line {at}: {limit}")).collect(),
        Err(error) => vec![error.to_string()],
    }
}

fn of_format(text: &str, entry: &Entry, problem: &Problem) -> Vec<String> {
    let exact = problem.to_string();
    if text == exact {
        return Vec::new();
    }
    let mut found = Departures::default();
    let (mut lines, mut exact_lines) = (Lines::new(text), exact.lines());
    while let Some(line) = lines.next_even_if_blank() {
        let read = &text[..text.len() - lines.bytes_left()];
        if read.ends_with("\r\n") || read.ends_with('\r') {
            found.note(line, "ends with a carriage return");
        }
        if line.is_blank() {
            found.note(line, "is blank");
        } else if !entry.lines.contains(&line.number) || line.is_decoration() {
            found.note(line, "is not part of the case (a note, a label or an answer)");
        } else {
            let is_size = line.number == *entry.lines.start();
            compare(line, exact_lines.next().unwrap_or_default(), problem.kind() == Kind::Lake && !is_size, &mut found);
        }
    }
    if !text.ends_with(['\n', '\r']) {
        found.note(Line { number: lines.last_number(), text: "" }, "has no final newline");
    }
    found.into_words()
}

fn compare(line: Line, exact: &str, is_lake_row: bool, found: &mut Departures) {
    let trimmed = line.text.trim_matches([' ', '\t']);
    if trimmed.len() < line.text.len() {
        found.note(line, "starts or ends with white space");
    }
    if trimmed == exact {
        return;
    }
    let has_lower_case = is_lake_row && line.symbols().any(|symbol| symbol.char.is_ascii_lowercase());
    let is_long = line.width() > exact.bytes().filter(|&byte| byte != b' ').count();
    let is_spaced = if is_lake_row { trimmed.len() > line.width() } else { !is_long };
    let is_plain = trimmed.chars().all(|char| char.is_ascii_graphic() || matches!(char, ' ' | '\t'));
    let kinds = [
        (!is_plain, "has an invisible or non-ASCII character"),
        (has_lower_case, "has lower-case cells"),
        (is_long && is_lake_row, "is longer than the size line declares"),
        (is_long && !is_lake_row, "holds more than its own numbers, written without leading zeros"),
        (is_plain && is_spaced && is_lake_row, "has something between or around its cells"),
        (is_plain && is_spaced && !is_lake_row, "is not numbers with single spaces between them"),
    ];
    kinds.iter().filter(|(applies, _)| *applies).for_each(|(_, kind)| found.note(line, kind));
}

/// Kinds of departure, each with its first line and its number of lines.
#[derive(Default)]
struct Departures(Vec<(&'static str, usize, usize)>);

impl Departures {
    fn note(&mut self, line: Line, kind: &'static str) {
        match self.0.iter_mut().find(|(known, ..)| *known == kind) {
            Some((.., count)) => *count += 1,
            None => self.0.push((kind, line.number, 1)),
        }
    }

    fn into_words(self) -> Vec<String> {
        let in_words = |(kind, first, count)| match count {
            1 => format!("line {first} {kind}"),
            _ => format!("line {first} {kind} (and {})", plural(count - 1, "more line")),
        };
        self.0.into_iter().map(in_words).collect()
    }
}
