//! What can be said of a case, in words that follow "lakes" or "gardens".

use gridwave_core::{Bloom, Cell, Garden, Growth, Lake, Placement, Problem};

use crate::catalogue::Board;

/// Every case of a problem has the same facts, in the same order: the simplest first.
#[derive(Debug)]
pub(crate) struct Facts {
    pub(super) flags: Vec<(&'static str, bool)>,
    /// In these words, `{}` stands for "at least 5" or "at most 5".
    pub(super) amounts: Vec<(&'static str, u64)>,
}

/// Something that a case may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Condition {
    Flag(usize),
    AtLeast(usize, u64),
    AtMost(usize, u64),
}

impl Facts {
    pub(super) fn of(board: &Board) -> Self {
        let ((rows, cols), answer) = (board.problem.size(), board.right);
        let mut flags = vec![
            ("whose answer is 0", answer == 0),
            ("whose answer is not 0", answer > 0),
            ("that are not square", rows != cols),
            ("with more rows than columns", rows > cols),
            ("with more columns than rows", rows < cols),
            ("whose answer is odd", answer % 2 == 1),
            ("whose answer is even", answer % 2 == 0),
        ];
        let mut amounts = vec![
            ("whose answer is {}", answer as usize),
            ("with {} rows", rows),
            ("with {} columns", cols),
            ("whose longer side is {}", rows.max(cols)),
            ("with {} cells", rows * cols),
        ];
        match &board.problem {
            Problem::Lake(lake) => {
                flags.extend(of_lake(lake, board.blocked()));
                amounts.extend([
                    ("with {} cells of water", rows * cols - board.blocked()),
                    ("with {} cells of ice", board.blocked()),
                ]);
            }
            Problem::Garden(garden) => {
                flags.extend(of_garden(garden, board.blocked()));
                amounts.extend([
                    ("with {} sites", garden.sites().len()),
                    ("with {} fluids", garden.green() + garden.red()),
                    ("with {} green fluids", garden.green()),
                    ("with {} red fluids", garden.red()),
                    ("with {} placements", garden.placements().to_f64() as usize),
                    (
                        "whose best placement spreads for {} seconds until its last flower",
                        board.best.as_ref().map_or(0, |best| last_flower(garden, best)),
                    ),
                ]);
            }
        }
        Self { flags, amounts: amounts.into_iter().map(|(words, amount)| (words, amount as u64)).collect() }
    }
}

fn of_lake(lake: &Lake, ice: usize) -> [(&'static str, bool); 17] {
    let (rows, cols, swans @ [first, second]) = (lake.rows(), lake.cols(), lake.swans());
    let is_walled_in = |swan: &Cell| swan.neighbours(rows, cols).all(|cell| !lake.is_water(cell));
    let is_on_an_edge = |swan: &Cell| swan.row == 0 || swan.col == 0 || swan.row + 1 == rows || swan.col + 1 == cols;
    [
        ("with no ice", ice == 0),
        ("with no water but the swans' cells", ice + 2 == rows * cols),
        ("with one row", rows == 1),
        ("with one column", cols == 1),
        ("with one row or one column", rows.min(cols) == 1),
        ("where the swans are neighbours", first.neighbours(rows, cols).any(|cell| cell == second)),
        ("where the swans are in one row", first.row == second.row),
        ("where the swans are in one column", first.col == second.col),
        ("where a swan has only ice around it", swans.iter().any(is_walled_in)),
        ("where both swans have only ice around them", swans.iter().all(is_walled_in)),
        ("where a swan is on an edge", swans.iter().any(is_on_an_edge)),
        ("where a swan is in the first row or column", swans.iter().any(|swan| swan.row == 0 || swan.col == 0)),
        (
            "where a swan is in the last row or column",
            swans.iter().any(|swan| swan.row + 1 == rows || swan.col + 1 == cols),
        ),
        ("where a swan is at r1c1", first == Cell::new(0, 0)),
        ("with some ice", ice > 0),
        ("with water besides the swans' cells", ice + 2 < rows * cols),
        ("with more than one row and one column", rows.min(cols) > 1),
    ]
}

fn of_garden(garden: &Garden, lake: usize) -> [(&'static str, bool); 8] {
    let (green, red, sites) = (garden.green(), garden.red(), garden.sites().len());
    [
        ("with more sites than fluids", sites > green + red),
        ("where every site is used", sites == green + red),
        ("where G and R differ", green != red),
        ("where G equals R", green == red),
        ("where G is more than R", green > red),
        ("where G is less than R", green < red),
        ("with some lake", lake > 0),
        ("with no lake", lake == 0),
    ]
}

/// The second in which the last flower of the `best` placement grows.
fn last_flower(garden: &Garden, best: &Placement) -> usize {
    let bloom = Bloom::new(garden, best);
    let grown = Cell::all(garden.rows(), garden.cols()).filter_map(|cell| bloom.at(cell));
    grown.filter(|(growth, _)| *growth == Growth::Flower).map(|(_, second)| second as usize).max().unwrap_or(0)
}

impl Condition {
    pub(super) fn holds(self, facts: &Facts) -> bool {
        match self {
            Self::Flag(index) => facts.flags[index].1,
            Self::AtLeast(index, least) => facts.amounts[index].1 >= least,
            Self::AtMost(index, most) => facts.amounts[index].1 <= most,
        }
    }

    /// The same but for its threshold.
    pub(super) fn is_like(self, other: Self) -> bool {
        match (self, other) {
            (Self::AtLeast(one, _), Self::AtLeast(other, _)) | (Self::AtMost(one, _), Self::AtMost(other, _)) => {
                one == other
            }
            _ => self == other,
        }
    }

    pub(super) fn words(self, facts: &Facts) -> String {
        match self {
            Self::Flag(index) => facts.flags[index].0.into(),
            Self::AtLeast(index, least) => facts.amounts[index].0.replace("{}", &format!("at least {least}")),
            Self::AtMost(index, most) => facts.amounts[index].0.replace("{}", &format!("at most {most}")),
        }
    }
}
