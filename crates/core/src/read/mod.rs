//! Finding the cases in a text, however it was saved or pasted.
//!
//! Labels vary, so the reader goes by structure: a case is a size line followed by its grid, and a
//! lone integer after the grid, with at most a label between, is its expected answer. Other lines
//! are notes, unless they look like part of a grid: then they are a broken case, never skipped.

mod answer;
mod clean_lake;
mod departures;
mod error;
mod garden_rows;
mod grid;
mod lake_rows;
mod line;
mod reader;
mod rows;
mod size;

use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::{Garden, Kind, Lake, Problem, Question};
use answer::Numbering;
pub use error::ReadError;
use line::{Line, Lines};
pub use reader::Reader;
use size::Size;

/// One case of a text, valid or not.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry {
    /// The case, or what is wrong with it.
    pub problem: Result<Problem, ReadError>,
    /// The answer that follows the grid.
    pub expected: Option<u64>,
    /// What the reader had to guess at.
    pub warnings: Vec<String>,
    /// Whether its size line's fluids cannot be placed, so that it has one of each colour instead.
    #[doc(hidden)]
    pub has_other_fluids: bool,
    lines: RangeInclusive<usize>,
}

impl Reader {
    /// Every case in `text`, in order. A text without any gives one entry that says so.
    ///
    /// Time and memory are linear in the text, whatever its size lines claim.
    pub fn read(&self, text: &str) -> Vec<Entry> {
        self.entries(text).collect()
    }

    /// Like [`read`](Self::read), but one case at a time.
    #[doc(hidden)]
    pub fn entries<T: AsRef<str>>(&self, text: T) -> Entries<T> {
        Entries { reader: *self, text, bytes_read: 0, lines_read: 0, was_bare: false }
    }

    /// Refuses a text by its `head`, if its first line declares more cells than the limit.
    #[doc(hidden)]
    pub fn check_size(&self, head: &str) -> Result<(), ReadError> {
        let size = Lines::new(head).next().and_then(Size::parse).filter(|size| size.cells() > 0);
        size.map_or(Ok(()), |size| {
            size.kind.check_size(size.rows, size.cols).map_err(|cause| error::at_size(&size, &cause))
        })
    }

    /// Whether `text` has a size line with a row of its grid, or a grid that only lacks its size line.
    #[doc(hidden)]
    pub fn finds_a_case(&self, text: &str) -> bool {
        let mut lines = Lines::new(text);
        while let Some(line) = lines.next() {
            let Some(next) = lines.peek() else {
                return Size::parse(line).is_some_and(|size| size.cells_follow());
            };
            let sized = Size::parse(line).is_some_and(|size| size.cells_follow() || grid::is_nearly_a_row(&size, next));
            if sized || [Kind::Lake, Kind::Garden].iter().any(|&kind| line.has_landmark(kind) && next.is_row_of(kind)) {
                return true;
            }
        }
        false
    }

    /// Reads a lake in the contest's format from `source`, which holds `len` bytes, without keeping
    /// the text. For anything else it gives `None`: start again with [`read`](Self::read).
    #[doc(hidden)]
    pub fn stream_lake(&self, source: impl Read, len: u64) -> io::Result<Option<Lake>> {
        if self.kind == Some(Kind::Garden) { Ok(None) } else { clean_lake::read(source, len, self.instructions) }
    }

    /// The case before it, if any, `was_bare` of an answer or not.
    fn next_entry(&self, lines: &mut Lines, was_bare: bool) -> Option<Entry> {
        let is_first = lines.last_number() == 0;
        let (mut note, mut numbering, mut warnings) = (None::<Line>, None, Vec::new());
        // The first size line that has no grid, with the error that it would be.
        let mut bare: Option<(Line, ReadError)> = None;
        let mut has_other_fluids = false;
        let (first, problem) = loop {
            let Some(line) = lines.next() else {
                let (line, error) = bare.take().filter(|_| is_first)?;
                break (line, Err(error));
            };
            let size = Size::parse(line);
            if let Some(size) = size.as_ref().filter(|size| grid::is_absent(size, *lines)) {
                bare = bare.or_else(|| Some((line, grid::read(self, size, &mut { *lines }, &mut Vec::new()).err()?)));
                continue;
            } else if let Some(size) = size {
                let start = *lines;
                let problem = grid::read(self, &size, lines, &mut warnings);
                if self.takes_any_fluids && size.kind == Kind::Garden && problem.is_err() {
                    (*lines, has_other_fluids) = (start, true);
                    break (line, grid::read(self, &Size { fluids: [1, 1], ..size }, lines, &mut warnings));
                }
                break (line, problem);
            } else if let Some(after) = grid::after_short_size(line, *lines) {
                *lines = after;
                break (line, Err(error::no_size_line(line, Some(line))));
            }
            let follows_faulty_size =
                note.is_some_and(Line::starts_with_a_number) && line.starts_like_a_lake() && !line.is_drawing();
            if follows_faulty_size || grid::starts_without_size(line, lines.peek()) {
                grid::skip_rest(self, lines, None);
                break (line, Err(error::no_size_line(line, note)));
            }
            let own =
                |number| Numbering { number, may_be_a_total: is_first && number > 1, follows_a_bare_case: was_bare };
            (numbering, note) = (line.lone_number().map(own).or(numbering), Some(line));
        };
        warnings.extend(bare.map(|(line, _)| error::no_grid(line)));
        let span = first.number..=lines.last_number();
        let numbering =
            numbering.filter(|numbering| !numbering.may_be_a_total || !self.is_total(numbering.number, *lines));
        let expected = answer::read(lines, numbering, &mut warnings);
        Some(Entry { problem, expected, warnings, has_other_fluids, lines: span })
    }

    /// Whether the text has `total` cases that each have an answer, where `lines` follow the first grid.
    fn is_total(&self, total: u64, mut lines: Lines) -> bool {
        // A first answer that is no larger is taken anyway, and there may be millions of cases.
        answer::read(&mut lines, None, &mut Vec::new()).is_some_and(|answer| answer > total)
            && (1..total).all(|_| self.next_entry(&mut lines, false).is_some_and(|entry| entry.expected.is_some()))
            && self.next_entry(&mut lines, false).is_none()
    }

    /// A size line without a grid among the notes that end a text, if `lines` are those.
    fn last_bare_size<'a>(&self, mut lines: Lines<'a>) -> Option<Line<'a>> {
        let mut rest = lines;
        let size = std::iter::from_fn(|| lines.next()).find_map(Size::parse)?;
        (grid::is_absent(&size, lines) && self.next_entry(&mut rest, false).is_none()).then_some(size.line)
    }
}

/// The cases of a text, from [`Reader::entries`].
#[derive(Clone, Debug)]
pub struct Entries<T> {
    reader: Reader,
    text: T,
    bytes_read: usize,
    lines_read: usize,
    was_bare: bool,
}

impl<T: AsRef<str>> Entries<T> {
    /// How much of the text has been read, from 0 to 1.
    pub fn share_read(&self) -> f64 {
        self.bytes_read as f64 / self.text.as_ref().len().max(1) as f64
    }
}

impl<T: AsRef<str>> Iterator for Entries<T> {
    type Item = Entry;

    fn next(&mut self) -> Option<Entry> {
        let (text, is_first) = (self.text.as_ref(), self.lines_read == 0);
        let mut lines = Lines::after(self.lines_read, &text[self.bytes_read..]);
        let mut entry = self.reader.next_entry(&mut lines, self.was_bare);
        if let Some(entry) = &mut entry {
            entry.warnings.extend(self.reader.last_bare_size(lines).map(error::no_grid));
            self.was_bare = entry.expected.is_none();
        }
        (self.bytes_read, self.lines_read) = (text.len() - lines.bytes_left(), lines.last_number().max(1));
        entry.or_else(|| {
            let problem = Err(error::no_case(is_first.then(|| Lines::new(text).next())?));
            Some(Entry { problem, expected: None, warnings: Vec::new(), has_other_fluids: false, lines: 1..=1 })
        })
    }
}

/// Reads a text that holds exactly one case, of this `kind` if one is given. A garden's last line may be its question.
fn only_case(text: &str, kind: Option<Kind>) -> Result<Problem, ReadError> {
    let last = text.trim_end().rsplit_once('\n');
    let asked = last.and_then(|(case, last)| Some((case, last.strip_prefix(Garden::QUESTION)?)));
    let asked = asked.and_then(|(case, question)| Some((case, Question::parse(question)?)));
    let mut entries = Reader { kind, ..Reader::default() }.read(asked.as_ref().map_or(text, |(case, _)| case));
    if let Some(second) = entries.get(1).filter(|_| entries[0].problem.is_ok()) {
        return Err(error::second_case(*second.lines.start()));
    }
    match (entries.swap_remove(0).problem?, asked) {
        (Problem::Garden(garden), Some((case, question))) => {
            let at_its_line = |cause| error::bad_question(case.lines().count() + 1, &cause);
            garden.ask(&question).map(Problem::Garden).map_err(at_its_line)
        }
        (problem, _) => Ok(problem),
    }
}

impl FromStr for Problem {
    type Err = ReadError;

    /// Reads a text that holds exactly one case.
    fn from_str(text: &str) -> Result<Self, ReadError> {
        only_case(text, None)
    }
}

impl FromStr for Lake {
    type Err = ReadError;

    /// Reads a text that holds exactly one case, which is a lake.
    fn from_str(text: &str) -> Result<Self, ReadError> {
        let Problem::Lake(lake) = only_case(text, Some(Kind::Lake))? else { unreachable!("only a lake is read") };
        Ok(lake)
    }
}

impl FromStr for Garden {
    type Err = ReadError;

    /// Reads a text that holds exactly one case, which is a garden.
    fn from_str(text: &str) -> Result<Self, ReadError> {
        let Problem::Garden(garden) = only_case(text, Some(Kind::Garden))? else {
            unreachable!("only a garden is read")
        };
        Ok(garden)
    }
}
