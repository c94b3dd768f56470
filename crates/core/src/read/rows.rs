//! What the rows of a lake and of a garden have in common.

use super::error::ReadError;
use super::line::Line;
use crate::Problem;

/// Collects the cells of one kind of grid.
pub(super) trait RowReader {
    /// Takes `line` if it is a row in the contest's own form, which is quick to tell.
    fn add_clean(&mut self, line: Line) -> bool;
    /// Takes `line` as the next row.
    fn add(&mut self, line: Line) -> Result<(), ReadError>;
    /// Takes `line`, from byte `start` on, as all the rows. It has the right number of symbols.
    fn add_all(&mut self, line: Line, start: usize) -> Result<(), ReadError>;
    fn finish(self: Box<Self>, warnings: &mut Vec<String>) -> Result<Problem, ReadError>;
}
