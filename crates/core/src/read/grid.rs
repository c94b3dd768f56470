//! Deciding which lines are a case's grid. What is in them is left to [`RowReader`].

use super::error::{self, ReadError};
use super::garden_rows::GardenRows;
use super::lake_rows::LakeRows;
use super::line::{Line, Lines};
use super::rows::RowReader;
use super::{Reader, Size};
use crate::{Kind, Problem};

/// Reads the grid that follows `size`. Even on failure, `lines` is left after the case.
pub(super) fn read(
    reader: &Reader,
    size: &Size,
    lines: &mut Lines,
    warnings: &mut Vec<String>,
) -> Result<Problem, ReadError> {
    let start = *lines;
    let problem = read_rows(reader, size, lines).and_then(|rows| match lines.peek() {
        Some(line) if is_extra_row(reader, size, start, line, *lines) => Err(error::extra_row(size, line)),
        Some(line) if size.kind == Kind::Lake && is_stray_row(line, *lines) => Err(error::extra_row(size, line)),
        _ => rows.finish(warnings),
    });
    problem.map_err(|error| {
        let rows_left = size.rows.saturating_sub(lines.last_number() - start.last_number());
        skip_rest(reader, lines, Some((size, rows_left)));
        if looks_swapped(size, start) { error::swapped(size) } else { error }
    })
}

fn read_rows<'a>(reader: &Reader, size: &'a Size, lines: &mut Lines) -> Result<Box<dyn RowReader + 'a>, ReadError> {
    if let Some(wanted) = reader.kind.filter(|&wanted| wanted != size.kind) {
        return Err(error::other_problem(size, wanted));
    }
    size.kind.check_size(size.rows, size.cols).map_err(|cause| error::at_size(size, &cause))?;
    let bytes_left = lines.bytes_left() + size.line.text.len();
    let mut rows: Box<dyn RowReader> = match size.kind {
        Kind::Lake => Box::new(LakeRows::new(size, bytes_left, reader.instructions)),
        Kind::Garden => Box::new(GardenRows::new(size)),
    };
    if let Some(start) = size.cells_at {
        let found = size.line.tail(start).width();
        if found != size.cells() {
            return Err(error::cell_count(size, found));
        }
        return rows.add_all(size.line, start).map(|()| rows);
    }
    let mut taken = 0;
    while taken < size.rows {
        let before = *lines;
        let Some(line) = lines.next() else { return Err(error::missing_rows(size, taken, None)) };
        if size.kind == Kind::Garden && size.cols <= 4 && is_next_size_line(before) {
            *lines = before;
            return Err(error::missing_rows(size, taken, Some(line)));
        }
        if !rows.add_clean(line) {
            if line.is_decoration() && line.width() != size.cols {
                continue;
            }
            if !could_be_row(size, line) {
                *lines = before;
                return Err(error::missing_rows(size, taken, Some(line)));
            }
            let is_whole_grid = taken == 0 && size.rows > 1 && line.width() == size.cells();
            if is_whole_grid && !lines.peek().is_some_and(|next| next.width() >= size.cols && next.is_row_of(size.kind))
            {
                return rows.add_all(line, 0).map(|()| rows);
            }
            rows.add(line)?;
        }
        taken += 1;
    }
    Ok(rows)
}

/// Whether `line`, where a row is due, is meant as one, however faulty.
fn could_be_row(size: &Size, line: Line) -> bool {
    let starts_case = Size::parse(line).is_some();
    match size.kind {
        Kind::Lake => !starts_case && (line.resembles_row_of(Kind::Lake) || line.width() == size.cols),
        Kind::Garden if starts_case && !line.is_row_of(Kind::Garden) => line.word_count() == size.cols,
        Kind::Garden => line.resembles_row_of(Kind::Garden) || line.word_count() == size.cols && size.cols > 3,
    }
}

/// Whether `line` is a row, or as wide as one and a single slip from it.
pub(super) fn is_nearly_a_row(size: &Size, line: Line) -> bool {
    let slips = line.symbols().filter(|symbol| !symbol.is_cell_of(size.kind)).take(2).count();
    slips == 0 || slips == 1 && size.cols > 2 && line.width() == size.cols
}

/// Whether `line`, the first in `lines`, is some cells of a lake on their own. Dots that stand apart are an ellipsis.
fn is_stray_row(line: Line, mut lines: Lines) -> bool {
    let adjoins = line.number == lines.last_number() + 1;
    lines.next();
    line.is_row_of(Kind::Lake)
        && !line.is_drawing()
        && (adjoins || line.text.contains('X') && !starts_without_size(line, lines.peek()))
}

/// Whether the next line, though it could be a row of a narrow garden, has a small grid of its own below it.
fn is_next_size_line(mut lines: Lines) -> bool {
    let follows = lines.last_number();
    let Some(size) = lines.next().and_then(Size::parse).filter(|size| size.cells() > 1 && size.rows <= 2) else {
        return false;
    };
    let is_own_row = |row: usize, line: Line| match size.kind {
        Kind::Lake => line.is_row_of(Kind::Lake) && line.width() == size.cols,
        Kind::Garden => {
            size.line.number > follows + 1 && line.number == size.line.number + row && line.word_count() == size.cols
        }
    };
    (1..=size.rows).all(|row| lines.next().is_some_and(|line| is_own_row(row, line) && line.is_row_of(size.kind)))
}

/// Whether `line`, the first in `lines`, goes on with the `grid` that should have ended.
fn is_extra_row(reader: &Reader, size: &Size, grid: Lines, line: Line, lines: Lines) -> bool {
    let (adjoins, is_row, is_as_wide) =
        (line.number == lines.last_number() + 1, line.is_row_of(size.kind), line.width() == size.cols);
    let is_mistyped_row = adjoins && is_as_wide && size.cols > 2 && line.resembles_row_of(size.kind);
    let looks_extra = match size.kind {
        Kind::Lake if is_row => {
            is_as_wide || adjoins && !line.is_drawing() && (line.width() > 3 || line.text.contains(['X', 'L']))
        }
        Kind::Lake => is_mistyped_row && line.text.contains(['X', 'L']),
        // A run of digits is the answer, unless it is as wide as a row, or is no likely count of flowers.
        Kind::Garden if line.word_count() == 1 => {
            let is_packed = grid.peek().is_some_and(|first| first.word_count() == 1);
            let is_no_count = line.text.trim_start().starts_with('0')
                || line.lone_number().is_some_and(|count| count > size.cells() as u64);
            let is_short_row = adjoins && is_no_count && (3..=size.cols).contains(&line.width());
            is_row && (is_short_row || is_as_wide && (size.cols > 3 || size.cols > 1 && is_packed && is_no_count))
        }
        Kind::Garden if is_row => adjoins || is_as_wide,
        Kind::Garden => is_mistyped_row && line.word_count() == size.cols,
    };
    looks_extra && !starts_a_case(reader, lines)
}

/// Whether the next line is a size line. `2 2 1 1` could also be a row, so there a grid must follow.
fn starts_a_case(reader: &Reader, mut lines: Lines) -> bool {
    let is_set_apart = is_next_size_line(lines);
    let Some(line) = lines.next() else { return false };
    let Some(size) = Size::parse(line) else { return after_short_size(line, lines).is_some() };
    is_set_apart
        || !size.line.is_row_of(Kind::Garden)
        || size.kind == Kind::Lake && lines.peek().is_some_and(|next| next.resembles_row_of(Kind::Lake))
        || read_rows(reader, &size, &mut lines).is_ok_and(|rows| rows.finish(&mut Vec::new()).is_ok())
}

/// Whether nothing like a grid follows `size`, which is then only a note, such as a date. At the end of the
/// text, one with sides that a lake of the contest may have is more likely a case that was cut off.
pub(super) fn is_absent(size: &Size, mut lines: Lines) -> bool {
    while lines.peek().is_some_and(|line| line.is_decoration() && line.width() != size.cols) {
        lines.next();
    }
    let is_like_a_row = |line: Line| {
        could_be_row(size, line) || line.starts_like_a_lake() || line.is_row_of(Kind::Garden) && line.width() > 1
    };
    let is_allowed = || [size.rows, size.cols].iter().all(|side| Kind::Lake.contest_sides().contains(side));
    let is_other =
        |line: Line| if Size::parse(line).is_some() { !could_be_row(size, line) } else { !is_like_a_row(line) };
    !size.cells_follow() && lines.peek().map_or_else(|| !is_allowed(), is_other)
}

/// What follows the garden, if `line` is its size line with one number missing, and `lines` has its rows.
pub(super) fn after_short_size<'a>(line: Line, mut lines: Lines<'a>) -> Option<Lines<'a>> {
    let ([rows, cols, _], 3, None) = line.leading_numbers::<3>() else { return None };
    let is_row = |line: Line| line.is_row_of(Kind::Garden) && line.word_count() as u64 == cols;
    (rows > 0 && cols > 1 && (0..rows).all(|_| lines.next().is_some_and(is_row))).then_some(lines)
}

/// Whether `line`, which is no size line, opens a grid.
pub(super) fn starts_without_size(line: Line, next: Option<Line>) -> bool {
    let goes_on = |kind| next.is_some_and(|next| next.is_row_of(kind) && next.width() == line.width());
    let is_dots = line.symbols().all(|symbol| symbol.char == '.');
    let is_number = line.word_count() == 1 && line.width() < 3;
    if line.is_drawing() {
        return false;
    }
    line.has_landmark(Kind::Lake)
        || line.has_landmark(Kind::Garden) && line.word_count() > 1
        || line.is_row_of(Kind::Lake) && !is_dots && goes_on(Kind::Lake)
        || line.is_row_of(Kind::Garden) && !is_number && goes_on(Kind::Garden)
}

/// Passes over what is left of a broken grid, of which some rows may still be due.
pub(super) fn skip_rest(reader: &Reader, lines: &mut Lines, mut due: Option<(&Size, usize)>) {
    while let Some(line) = lines.peek() {
        let is_due = due.is_some_and(|(size, rows)| rows > 0 && could_be_row(size, line));
        let is_row = line.resembles_row_of(Kind::Lake) || line.is_row_of(Kind::Garden) && line.width() > 1;
        if !(is_due || is_row) || starts_a_case(reader, *lines) {
            return;
        }
        due = due.map(|(size, rows)| (size, rows.saturating_sub(1)));
        lines.next();
    }
}

fn looks_swapped(size: &Size, mut lines: Lines) -> bool {
    let fits = |line: &Line| line.is_row_of(size.kind) && line.width() == size.rows;
    let found = std::iter::from_fn(|| lines.next()).take_while(fits).take(size.cols.saturating_add(1)).count();
    size.rows != size.cols && found == size.cols && found > 0
}
