//! What can be asked of a garden, besides its best placement.

use std::fmt;

use crate::Cell;

/// Some sites that must be green, red or empty, and perhaps other numbers of fluids. [`Garden::ask`](crate::Garden::ask)
/// gives the garden that has only the placements which obey it. The default asks nothing.
///
/// It displays as the flags that ask it, such as `--green r1c1,r2c2 --without r1c3`. With `{:#}`, a long list is cut short.
///
/// ```
/// use gridwave_core::{Cell, Garden, Question};
///
/// let garden: Garden = "2 3 1 1\n2 1 2\n1 2 1\n".parse()?;
/// assert_eq!(garden.placements(), 6);
/// assert_eq!(garden.ask(&Question::default().green([Cell::new(0, 0)]))?.placements(), 2);
/// assert_eq!(garden.ask(&Question::default().fluids(2, 1).red([Cell::new(1, 1)]))?.placements(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Question {
    pub(super) fluids: Option<[usize; 2]>,
    /// The green sites, the red ones and the barred ones, each in reading order.
    cells: [Vec<Cell>; 3],
}

const MOST_IN_SHORT: usize = 6;
const FLAGS: [&str; 3] = ["--green", "--red", "--without"];

impl Question {
    /// The one that asks nothing.
    pub(super) const NONE: &Self = &Self { fluids: None, cells: [const { Vec::new() }; 3] };

    /// Replaces the garden's numbers of fluids.
    pub fn fluids(self, green: usize, red: usize) -> Self {
        Self { fluids: Some([green, red]), ..self }
    }

    /// Adds `sites` that must have a green fluid.
    pub fn green(self, sites: impl IntoIterator<Item = Cell>) -> Self {
        self.with(0, sites)
    }

    /// Adds `sites` that must have a red fluid.
    pub fn red(self, sites: impl IntoIterator<Item = Cell>) -> Self {
        self.with(1, sites)
    }

    /// Adds `sites` that must have no fluid. They are still land.
    pub fn without(self, sites: impl IntoIterator<Item = Cell>) -> Self {
        self.with(2, sites)
    }

    fn with(mut self, list: usize, sites: impl IntoIterator<Item = Cell>) -> Self {
        self.cells[list].extend(sites);
        self.cells[list].sort_unstable();
        self
    }

    /// The sites that must be green, and those that must be red, in reading order.
    pub fn fixed(&self) -> [&[Cell]; 2] {
        [&self.cells[0], &self.cells[1]]
    }

    /// The sites that must have no fluid, in reading order.
    pub fn barred(&self) -> &[Cell] {
        &self.cells[2]
    }

    /// Whether it asks nothing.
    pub fn is_empty(&self) -> bool {
        self == Self::NONE
    }

    /// Whether it replaces the numbers of fluids.
    #[doc(hidden)]
    pub fn has_fluids(&self) -> bool {
        self.fluids.is_some()
    }

    /// Reads what a question that leaves the fluids displays.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let (pairs @ [_, ..], []) = words.as_chunks() else { return None };
        pairs.iter().try_fold(Self::default(), |question, [flag, cells]| {
            Some(question.with(FLAGS.iter().position(|own| own == flag)?, Cell::parse_list(cells)?))
        })
    }
}

impl fmt::Display for Question {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let most = if f.alternate() { MOST_IN_SHORT } else { usize::MAX };
        let list = |cells: &[Cell]| {
            let more = (cells.len() > most).then(|| "…".into());
            cells.iter().take(most).map(Cell::to_string).chain(more).collect::<Vec<_>>().join(",")
        };
        let lists = FLAGS.iter().zip(&self.cells).filter(|(_, cells)| !cells.is_empty());
        let fluids = self.fluids.map(|[green, red]| format!("--fluids {green}+{red}"));
        let flags = fluids.into_iter().chain(lists.map(|(flag, cells)| format!("{flag} {}", list(cells))));
        f.write_str(&flags.collect::<Vec<_>>().join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Garden, Invalid, Placement, Problem};

    fn garden() -> Garden {
        "2 4 2 1\n2 1 2 2\n0 2 1 2\n".parse().unwrap()
    }

    fn asked(text: &str) -> Result<Garden, Invalid> {
        garden().ask(&Question::parse(text).unwrap())
    }

    #[test]
    fn a_question_that_no_placement_obeys_names_the_cell_or_the_count() {
        for (question, cause) in [
            ("--green r1c2", "r1c2 is not a site"),
            ("--without r9c1", "r9c1 is not a site"),
            ("--green r1c1,r1c1", "r1c1 is used twice"),
            ("--red r1c3 --without r1c3", "r1c3 is used twice"),
            ("--red r1c1,r1c3", "the garden has 1 red fluid, not 2"),
            ("--without r1c1,r1c3,r1c4", "3 fluids but 2 sites"),
        ] {
            assert_eq!(asked(question).unwrap_err().to_string(), cause);
        }
        assert_eq!(garden().ask(&Question::default().fluids(0, 1)), Err(Invalid::NoFluid));
    }

    #[test]
    fn a_placement_must_obey_the_question() {
        let garden = asked("--green r1c3 --without r2c2").unwrap();
        let cells = |text| Cell::parse_list(text).unwrap();
        let fault = |green, red| Placement::new(&garden, cells(green), cells(red)).err().map(|fault| fault.to_string());
        assert_eq!(fault("r1c1 r1c3", "r1c4"), None);
        assert_eq!(fault("r1c1 r1c4", "r1c3").unwrap(), "r1c3 must be green");
        assert_eq!(fault("r1c1 r1c3", "r2c2").unwrap(), "r2c2 is not a site");
    }

    #[test]
    fn the_text_of_a_garden_keeps_its_question_and_a_new_question_replaces_it() {
        let one = asked("--without r2c2 --green r1c4 --green r1c1").unwrap();
        assert_eq!(one.to_string(), format!("{}question: --green r1c1,r1c4 --without r2c2\n", garden()));
        assert_eq!(one.to_string().parse::<Problem>().unwrap(), Problem::Garden(one.clone()));
        assert_eq!(one.ask(&Question::default()), Ok(garden()));
        let error = format!("{}question: --green r1c2\n", garden()).parse::<Garden>().unwrap_err();
        assert_eq!(error.line(), 4);
    }
}
