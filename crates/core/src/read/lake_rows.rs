//! The cells of a lake, in any spacing and letter case.

use super::Size;
use super::error::{self, ReadError};
use super::line::Line;
use super::rows::RowReader;
use crate::lake::LakeBuilder;
use crate::{InstructionSet, Kind, Problem};

pub(super) struct LakeRows<'a> {
    size: &'a Size<'a>,
    instructions: InstructionSet,
    /// Absent when the text is too short for its size line, which is never trusted for allocation.
    builder: Option<LakeBuilder>,
    rows_taken: usize,
    plain: Vec<u8>,
    cut_lines: Vec<usize>,
}

impl<'a> LakeRows<'a> {
    pub(super) fn new(size: &'a Size, bytes_left: usize, instructions: InstructionSet) -> Self {
        let builder = (size.cells() <= bytes_left).then(|| LakeBuilder::new(size.rows, size.cols));
        Self { size, instructions, builder, rows_taken: 0, plain: Vec::new(), cut_lines: Vec::new() }
    }

    /// Takes `line`, from byte `start` on, as `rows` rows. A single row may repeat its last cell, as one of the contest's
    /// own tests does: such cells change no answer, and are cut.
    fn add_cells(&mut self, line: Line, start: usize, rows: usize) -> Result<(), ReadError> {
        let wanted = rows * self.size.cols;
        let (mut found, mut last, mut swan_beyond, mut only_repeats) = (0, 0, None, rows == 1);
        self.plain.clear();
        for symbol in line.tail(start).symbols() {
            if !symbol.is_cell_of(Kind::Lake) {
                return Err(error::bad_cell(Kind::Lake, line, start + symbol.offset));
            }
            let cell = (symbol.char as u8).to_ascii_uppercase();
            found += 1;
            if found > wanted {
                swan_beyond = swan_beyond.or((cell == b'L').then_some(symbol.offset));
                only_repeats &= cell == last;
                continue;
            }
            last = cell;
            self.plain.push(cell);
            if self.plain.len() == self.size.cols {
                if let Some(builder) = &mut self.builder {
                    builder.add_row(self.instructions, self.rows_taken, &self.plain);
                }
                self.rows_taken += 1;
                self.plain.clear();
            }
        }
        if found < wanted || found > wanted && !only_repeats || swan_beyond.is_some() {
            return Err(error::row_width(self.size, line, found, swan_beyond));
        }
        if found > wanted {
            self.cut_lines.push(line.number);
        }
        Ok(())
    }
}

impl RowReader for LakeRows<'_> {
    fn add_clean(&mut self, line: Line) -> bool {
        let text = line.text.trim_ascii().as_bytes();
        let builder = self.builder.as_mut().filter(|_| text.len() == self.size.cols);
        let taken = builder.is_some_and(|builder| builder.add_row(self.instructions, self.rows_taken, text));
        self.rows_taken += usize::from(taken);
        taken
    }

    fn add(&mut self, line: Line) -> Result<(), ReadError> {
        self.add_cells(line, 0, 1)
    }

    fn add_all(&mut self, line: Line, start: usize) -> Result<(), ReadError> {
        self.add_cells(line, start, self.size.rows)
    }

    fn finish(self: Box<Self>, warnings: &mut Vec<String>) -> Result<Problem, ReadError> {
        let builder = self.builder.ok_or_else(|| error::missing_rows(self.size, self.rows_taken, None))?;
        let (count, swans) = (builder.swan_count, builder.swans.clone());
        let lake = builder.into_lake().ok_or_else(|| error::swan_count(self.size, count, &swans))?;
        if !self.cut_lines.is_empty() {
            warnings.push(error::cut_rows(self.size, &self.cut_lines));
        }
        Ok(Problem::Lake(lake))
    }
}
