//! The line that starts a case.

use super::line::Line;
use crate::Kind;

/// `R C` or `N M G R`.
pub(super) struct Size<'a> {
    pub(super) line: Line<'a>,
    pub(super) kind: Kind,
    pub(super) rows: usize,
    pub(super) cols: usize,
    pub(super) fluids: [usize; 2],
    /// Where the cells start, if the whole case is on this line.
    pub(super) cells_at: Option<usize>,
}

impl<'a> Size<'a> {
    pub(super) fn parse(line: Line<'a>) -> Option<Self> {
        Self::parse_from(line, 0).or_else(|| {
            let (label, rest) = line.split_label()?;
            let names_input = ["input", "입력"].iter().any(|word| label.contains(word));
            Self::parse_from(line, line.text.len() - rest.text.len()).filter(|size| names_input || size.cells_follow())
        })
    }

    fn parse_from(line: Line<'a>, offset: usize) -> Option<Self> {
        let (numbers, count, rest) = line.tail(offset).leading_numbers::<4>();
        let kind = match count {
            2 => Kind::Lake,
            4 => Kind::Garden,
            _ => return None,
        };
        let [rows, cols, green, red] = numbers.map(|number| usize::try_from(number).unwrap_or(usize::MAX));
        let cells_at = rest.map(|rest| offset + rest);
        if let Some(cells) = cells_at.map(|at| line.tail(at)) {
            // A stray row of a garden also starts with four numbers.
            let is_whole = cells.width() == rows.saturating_mul(cols);
            let splits_size =
                || line.is_drawing() && line.text[..line.text.len() - cells.text.len()].trim().contains("  ");
            let stray_row = line.is_row_of(Kind::Garden) && (!is_whole || splits_size());
            if stray_row || !(cells.resembles_row_of(kind) || kind == Kind::Lake && cells.starts_like_a_lake()) {
                return None;
            }
        }
        Some(Self { line, kind, rows, cols, fluids: [green, red], cells_at })
    }

    pub(super) fn cells_follow(&self) -> bool {
        self.cells_at.is_some()
    }

    pub(super) fn cells(&self) -> usize {
        self.rows.saturating_mul(self.cols)
    }
}
