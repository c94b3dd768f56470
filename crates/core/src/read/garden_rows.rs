//! The cells of a garden, spaced or packed.

use super::Size;
use super::error::{self, ReadError};
use super::line::Line;
use super::rows::RowReader;
use crate::{Garden, Kind, Problem, Soil};

pub(super) struct GardenRows<'a> {
    size: &'a Size<'a>,
    soil: Vec<Soil>,
    /// Whether a row so far had separators. A run of digits after such rows is an answer, not a row.
    spaced: bool,
}

impl<'a> GardenRows<'a> {
    pub(super) fn new(size: &'a Size) -> Self {
        Self { size, soil: Vec::with_capacity(size.cells().min(4096)), spaced: false }
    }
}

impl RowReader for GardenRows<'_> {
    fn add_clean(&mut self, line: Line) -> bool {
        let text = line.text.trim_ascii().as_bytes();
        let is_clean = |pair: &[u8]| matches!(pair, [b'0'..=b'2'] | [b'0'..=b'2', b' ']);
        let clean = text.len() + 1 == 2 * self.size.cols && text.chunks(2).all(is_clean);
        if clean {
            self.soil.extend(text.iter().step_by(2).map(|&digit| soil(digit)));
            self.spaced = self.size.cols > 1;
        }
        clean
    }

    fn add(&mut self, line: Line) -> Result<(), ReadError> {
        let before = self.soil.len();
        let words = line.word_count();
        self.add_all(line, 0)?;
        self.spaced |= words > 1;
        // A long row is not cut: programs that read numbers would shift every later cell instead.
        let found = if self.spaced { words } else { self.soil.len() - before };
        if found != self.size.cols {
            return Err(error::row_width(self.size, line, found, None));
        }
        match line.symbols().find(|symbol| self.spaced && !symbol.starts_word) {
            Some(second_digit) => Err(error::bad_cell(Kind::Garden, line, second_digit.offset)),
            None => Ok(()),
        }
    }

    fn add_all(&mut self, line: Line, start: usize) -> Result<(), ReadError> {
        for symbol in line.tail(start).symbols() {
            if !symbol.is_cell_of(Kind::Garden) {
                return Err(error::bad_cell(Kind::Garden, line, start + symbol.offset));
            }
            self.soil.push(soil(symbol.char as u8));
        }
        Ok(())
    }

    fn finish(self: Box<Self>, _: &mut Vec<String>) -> Result<Problem, ReadError> {
        let Size { rows, cols, fluids: [green, red], .. } = *self.size;
        let garden = Garden::new(rows, cols, green, red, self.soil);
        garden.map(Problem::Garden).map_err(|cause| error::at_size(self.size, &cause))
    }
}

fn soil(digit: u8) -> Soil {
    match digit {
        b'0' => Soil::Lake,
        b'1' => Soil::Land,
        _ => Soil::Site,
    }
}
