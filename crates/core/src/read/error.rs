//! What can be wrong with a case, and what to change.

use super::Size;
use super::line::Line;
use crate::{Cell, Invalid, Kind};
use gridwave_base::plural;

/// Why a text is not a valid case. It displays as one line that names the place and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ReadError {
    message: String,
    advice: String,
    line: usize,
    excerpt: String,
    mark: usize,
}

impl ReadError {
    /// Characters kept on each side of the marked place.
    const CONTEXT: usize = 32;

    fn new(line: Line, offset: usize, message: String, advice: impl Into<String>) -> Self {
        let (before, after) = line.text.split_at(offset);
        let start = before.char_indices().rev().nth(Self::CONTEXT).map_or(0, |(start, _)| start);
        let end = after.char_indices().nth(Self::CONTEXT).map_or(after.len(), |(end, _)| end);
        let before = format!("{}{}", if start > 0 { "…" } else { "" }, &before[start..]);
        let excerpt = format!("{before}{}{}", &after[..end], if end < after.len() { "…" } else { "" });
        Self { message, advice: advice.into(), line: line.number, excerpt, mark: before.len() }
    }

    /// The number of the faulty line, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The faulty line, cut down if it is long, and the byte offset of the fault in it.
    pub fn excerpt(&self) -> (&str, usize) {
        (&self.excerpt, self.mark)
    }

    /// What to change.
    pub fn advice(&self) -> &str {
        &self.advice
    }
}

const SIZE_ADVICE: &str = "start a lake with `ROWS COLUMNS`, and a garden with `ROWS COLUMNS GREEN RED`";

pub(super) fn no_case(first: Option<Line>) -> ReadError {
    match first {
        Some(line) => ReadError::new(
            line,
            0,
            format!("line {} is not a size line, and no case follows", line.number),
            SIZE_ADVICE,
        ),
        None => ReadError::new(Line { number: 1, text: "" }, 0, "line 1: the input is empty".into(), SIZE_ADVICE),
    }
}

pub(super) fn second_case(number: usize) -> ReadError {
    ReadError::new(Line { number, text: "" }, 0, format!("line {number} starts a second case"), "give one case only")
}

pub(super) fn bad_question(number: usize, cause: &Invalid) -> ReadError {
    ReadError::new(Line { number, text: "" }, 0, format!("line {number}: {cause}"), "correct the question")
}

pub(super) fn no_size_line(row: Line, note: Option<Line>) -> ReadError {
    match note.filter(|note| note.starts_with_a_number()) {
        Some(line) => {
            let message = format!("line {} is not a size line: it should be two or four whole numbers", line.number);
            ReadError::new(line, 0, message, SIZE_ADVICE)
        }
        None => ReadError::new(row, 0, format!("line {}: the size line is missing", row.number), SIZE_ADVICE),
    }
}

fn about_size(size: &Size, cause: impl std::fmt::Display, advice: impl Into<String>) -> ReadError {
    ReadError::new(size.line, 0, format!("line {}: {cause}", size.line.number), advice)
}

pub(super) fn at_size(size: &Size, cause: &Invalid) -> ReadError {
    let advice = match size.kind {
        Kind::Lake => "check the size line: `ROWS COLUMNS`",
        Kind::Garden => "check the size line, `ROWS COLUMNS GREEN RED`, and the sites, which are the cells with a 2",
    };
    about_size(size, cause, advice)
}

pub(super) fn other_problem(size: &Size, wanted: Kind) -> ReadError {
    about_size(size, format_args!("this is the size line of a {}, not of a {wanted}", size.kind), SIZE_ADVICE)
}

pub(super) fn swapped(size: &Size) -> ReadError {
    let (rows, cols) = (plural(size.cols, "row"), plural(size.rows, "column"));
    let advice = format!("rows come first: write `{} {}`", size.cols, size.rows);
    about_size(size, format_args!("the size looks swapped: the grid has {rows} of {cols}"), advice)
}

pub(super) fn cell_count(size: &Size, found: usize) -> ReadError {
    let cause = format_args!("{} after the size, not {}", plural(found, "cell"), size.cells());
    about_size(size, cause, "put each row on a line of its own to see which is wrong")
}

pub(super) fn missing_rows(size: &Size, found: usize, next: Option<Line>) -> ReadError {
    let other = if size.kind == Kind::Lake { Kind::Garden } else { Kind::Lake };
    if found == 0 && next.is_some_and(|line| line.is_row_of(other) && line.width() == size.cols) {
        return about_size(
            size,
            format_args!("the size line is a {}'s, but the grid is a {other}'s", size.kind),
            SIZE_ADVICE,
        );
    }
    let end = next.map_or("the input ends".into(), |line| format!("line {} is not a row", line.number));
    let cause = format_args!("{} declared, but after {found} {end}", plural(size.rows, "row"));
    about_size(size, cause, "add the missing rows, or correct the size line")
}

pub(super) fn extra_row(size: &Size, line: Line) -> ReadError {
    let ordinals = ["second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth"];
    let which = ordinals.get(size.rows - 1).map_or(format!("row {}", size.rows + 1), |nth| format!("a {nth} row"));
    let message = format!("line {} is {}, of {} declared", line.number, which.replace("a e", "an e"), size.rows);
    ReadError::new(line, 0, message, format!("remove the row, or correct the size on line {}", size.line.number))
}

pub(super) fn row_width(size: &Size, line: Line, found: usize, swan: Option<usize>) -> ReadError {
    let but = if swan.is_some() { ", and a swan lies beyond them" } else { "" };
    let message = format!("line {} has {}, not {}{but}", line.number, plural(found, "column"), size.cols);
    let first_spare = line.symbols().nth(size.cols).map(|symbol| symbol.offset);
    let advice =
        format!("give the row {}, or correct the size on line {}", plural(size.cols, "cell"), size.line.number);
    ReadError::new(line, swan.or(first_spare).unwrap_or(line.text.trim_end().len()), message, advice)
}

pub(super) fn bad_cell(kind: Kind, line: Line, offset: usize) -> ReadError {
    let column = line.text[..offset].chars().count() + 1;
    let found = line.text[offset..].chars().next().unwrap_or_default();
    let (cause, advice) = match kind {
        Kind::Lake => ("is not a lake cell", "write `.` for water, `X` for ice and `L` for a swan"),
        Kind::Garden if matches!(found, '0'..='2') => ("runs into the cell before it", "put a space between cells"),
        Kind::Garden => ("is not a garden cell", "write `0` for lake, `1` for land and `2` for a site"),
    };
    // A lone sign of Windows-1252, such as a curly quote, reads as Korean or as nothing.
    let doubt = match found {
        '가'..='힣' | char::REPLACEMENT_CHARACTER => "; if your editor shows something else, save the file as UTF-8",
        _ => "",
    };
    ReadError::new(line, offset, format!("line {}, character {column}: {found:?} {cause}{doubt}", line.number), advice)
}

pub(super) fn swan_count(size: &Size, count: usize, first: &[Cell]) -> ReadError {
    let places = if count == 0 { String::new() } else { format!(": at {}", listed(first, count)) };
    about_size(size, format_args!("the lake has {}, not 2{places}", plural(count, "swan")), "write exactly two `L`s")
}

pub(super) fn no_grid(line: Line) -> String {
    format!("line {} has no grid below it, so it was taken for a note", line.number)
}

pub(super) fn cut_rows(size: &Size, lines: &[usize]) -> String {
    let (noun, verb) = if lines.len() == 1 { ("line", "was") } else { ("lines", "were") };
    format!(
        "{noun} {} {verb} cut to {}",
        listed(&lines[..lines.len().min(5)], lines.len()),
        plural(size.cols, "column")
    )
}

/// "a, b and c", or "a, b, c and 9 more" when there are `count` in all.
fn listed(first: &[impl ToString], count: usize) -> String {
    let mut words: Vec<String> = first.iter().map(ToString::to_string).collect();
    if count > first.len() {
        words.push(format!("{} more", count - first.len()));
    }
    let last = words.pop().unwrap_or_default();
    if words.is_empty() { last } else { format!("{} and {last}", words.join(", ")) }
}
