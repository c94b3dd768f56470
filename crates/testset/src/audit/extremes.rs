//! The extremes that a test set should reach, and a case that reaches each.

use gridwave_core::{Bloom, Cell, Kind, Problem, Recipe, Shape, Thaw};
use gridwave_diagnose::{Board, longest_spreading, work};
use gridwave_search::Search;

/// Far more cells than a program can visit in a second or two.
const TOO_MUCH_WORK: u64 = 500_000_000;

/// Something that some test should be.
pub(super) struct Extreme {
    pub(super) id: &'static str,
    /// Follows "no test".
    pub(super) words: &'static str,
    pub(super) is_reached: fn(&Board) -> bool,
    /// Empty for the garden that spreads longest.
    shape: &'static str,
    /// Rows, columns, sites, green and red, where they are not 0.
    sizes: [usize; 5],
}

const fn extreme(
    id: &'static str,
    words: &'static str,
    shape: &'static str,
    sizes: [usize; 5],
    is_reached: fn(&Board) -> bool,
) -> Extreme {
    Extreme { id, words, is_reached, shape, sizes }
}

const FULL: [usize; 5] = [0; 5];
/// With as many green as red fluids, swapping the colours would give a second best placement.
const ORDERED: [usize; 5] = [7, 8, 5, 2, 1];

fn size(board: &Board) -> (usize, usize) {
    board.problem.size()
}

/// Those whose cases reach several come first.
#[rustfmt::skip]
static OF_LAKES: &[Extreme] = &[
    extreme("largest-answer", "has the largest answer, 1499", "most-days", FULL, |board| board.right >= 1499),
    extreme("longest-queue", "melts 500,000 cells on one day, which overflows a short queue", "checkerboard", FULL, |board| most_melting(board) >= 500_000),
    extreme("largest-size", "is 1500 x 1500", "random", FULL, |board| size(board) == (1500, 1500)),
    extreme("slow-melting", "is too slow for scanning the whole lake each day", "most-days", FULL, |board| board.right * work(&board.problem) as u64 >= 4 * TOO_MUCH_WORK),
    extreme("slow-searching", "is too slow for searching afresh from a swan each day", "most-days", FULL, |board| searching_afresh(board) >= TOO_MUCH_WORK),
    extreme("smallest-size", "has only two cells", "most-days", [1, 2, 0, 0, 0], |board| work(&board.problem) == 2),
    extreme("one-row", "is one row of more than two cells", "row", [1, 0, 0, 0, 0], |board| size(board).0 == 1 && size(board).1 > 2),
    extreme("one-column", "is one column of more than two cells", "column", [0, 1, 0, 0, 0], |board| size(board).1 == 1 && size(board).0 > 2),
    extreme("answer-0", "has the answer 0", "zero", [30, 40, 0, 0, 0], |board| board.right == 0),
];

#[rustfmt::skip]
static OF_GARDENS: &[Extreme] = &[
    extreme("slow-spreading", "is too slow for scanning the whole garden each second", "", FULL, |board| seconds(board) * work(&board.problem) as u64 >= 20 * TOO_MUCH_WORK),
    extreme("largest-answer", "grows 256 flowers or more, which overflows a byte", "most-flowers", FULL, |board| board.right >= 256),
    extreme("largest-size", "is 50 x 50", "lakes", FULL, |board| size(board) == (50, 50)),
    extreme("longest-queue", "has 2,400 cells of land, which overflows a short queue", "open", FULL, |board| size(board).0 * size(board).1 - board.blocked() >= 2400),
    extreme("longest-spread", "spreads for 256 seconds from its best placement", "spiral", [0, 0, 3, 1, 1], |board| seconds(board) >= 256),
    extreme("most-placements", "has the most placements, 4200", "most-placements", FULL, |board| amounts(board)[3] >= 4200),
    extreme("most-sites", "has 10 sites", "most-placements", FULL, |board| amounts(board)[0] >= 10),
    extreme("most-fluids", "has 5 green and 5 red fluids", "most-flowers", FULL, |board| amounts(board)[1].min(amounts(board)[2]) >= 5),
    extreme("slow-ordering", "is too slow for trying the fluids in every order", "most-flowers", FULL, |board| in_every_order(board) >= TOO_MUCH_WORK),
    extreme("smallest-size", "is 2 x 2", "open", [2, 2, 2, 1, 1], |board| size(board) == (2, 2)),
    extreme("answer-0", "has the answer 0", "cut-off", [5, 6, 3, 1, 1], |board| board.right == 0),
    extreme("only-best-green-red-unused", "has one best placement, with its sites green, then red, then unused: the first or the last that some order tries", "lakes", ORDERED, |board| only_best(board).is_some_and(|runs| runs == "GR-")),
    extreme("only-best-green-unused-red", "has one best placement, with its sites green, then unused, then red: the first or the last that some order tries", "lakes", ORDERED, |board| only_best(board).is_some_and(|runs| runs == "G-R")),
    extreme("only-best-red-green-unused", "has one best placement, with its sites red, then green, then unused: the first or the last that some order tries", "lakes", ORDERED, |board| only_best(board).is_some_and(|runs| runs == "RG-")),
    extreme("only-best-red-unused-green", "has one best placement, with its sites red, then unused, then green: the first or the last that some order tries", "lakes", ORDERED, |board| only_best(board).is_some_and(|runs| runs == "R-G")),
    extreme("only-best-unused-green-red", "has one best placement, with its sites unused, then green, then red: the first or the last that some order tries", "lakes", ORDERED, |board| only_best(board).is_some_and(|runs| runs == "-GR")),
    extreme("only-best-unused-red-green", "has one best placement, with its sites unused, then red, then green: the first or the last that some order tries", "lakes", ORDERED, |board| only_best(board).is_some_and(|runs| runs == "-RG")),
    extreme("only-best-between", "has one best placement, which no usual order tries first or last", "lakes", ORDERED, |board| only_best(board).is_some_and(|runs| runs.len() > 3)),
];

impl Extreme {
    pub(super) fn all(kind: Kind) -> &'static [Self] {
        if kind == Kind::Lake { OF_LAKES } else { OF_GARDENS }
    }

    /// Cases of which most reach it.
    pub(super) fn candidates(&self, kind: Kind, seed: u64) -> impl Iterator<Item = Problem> {
        let recipes = Shape::named(kind, self.shape)
            .into_iter()
            .flat_map(move |shape| (0..3000).map(move |more| Recipe::new(shape, seed.wrapping_add(more))));
        let made = recipes.filter_map(|mut recipe| {
            [recipe.rows, recipe.cols, recipe.sites, recipe.green, recipe.red] =
                self.sizes.map(|size| (size > 0).then_some(size));
            recipe.make().ok()
        });
        made.chain(self.shape.is_empty().then(longest_spreading))
    }
}

/// The most cells that melt on one day, up to the day of the meeting.
fn most_melting(board: &Board) -> usize {
    let (Problem::Lake(lake), 500_000..) = (&board.problem, board.blocked()) else { return 0 };
    let (thaw, mut counts) = (Thaw::new(lake), vec![0; board.right as usize + 1]);
    Cell::all(lake.rows(), lake.cols())
        .for_each(|cell| counts.get_mut(thaw.melts_on(cell) as usize).into_iter().for_each(|count| *count += 1));
    counts.into_iter().skip(1).max().unwrap_or(0)
}

/// The cells that the first swan can reach on each day before the meeting, added up.
fn searching_afresh(board: &Board) -> u64 {
    let most_visits = board.right * work(&board.problem) as u64;
    let (Problem::Lake(lake), TOO_MUCH_WORK..) = (&board.problem, most_visits) else { return 0 };
    let (rows, cols, thaw) = (lake.rows(), lake.cols(), Thaw::new(lake));
    let (mut by_day, mut is_seen, mut visits) = (vec![Vec::new(); board.right as usize], vec![false; rows * cols], 0);
    by_day[0].push(lake.swans()[0]);
    for day in 0..by_day.len() {
        while let Some(cell) = by_day[day].pop() {
            visits += board.right - day as u64;
            for next in cell
                .neighbours(rows, cols)
                .filter(|next| !std::mem::replace(&mut is_seen[next.row * cols + next.col], true))
            {
                by_day.get_mut(day.max(thaw.melts_on(next) as usize)).into_iter().for_each(|later| later.push(next));
            }
        }
    }
    visits
}

/// Sites, green fluids, red fluids and placements.
fn amounts(board: &Board) -> [u128; 4] {
    let Problem::Garden(garden) = &board.problem else { return [0; 4] };
    [
        garden.sites().len() as u128,
        garden.green() as u128,
        garden.red() as u128,
        garden.placements().to_u128().unwrap_or(u128::MAX),
    ]
}

fn seconds(board: &Board) -> u64 {
    let (Problem::Garden(garden), Some(best)) = (&board.problem, &board.best) else { return 0 };
    Bloom::new(garden, best).seconds().into()
}

/// If a garden has only one best placement, its runs of green, red and unused sites in reading order, as in `G-R`.
fn only_best(board: &Board) -> Option<String> {
    let (Problem::Garden(garden), Some(best)) = (&board.problem, &board.best) else { return None };
    let mark = |site: &Cell| {
        if best.green().contains(site) {
            'G'
        } else if best.red().contains(site) {
            'R'
        } else {
            '-'
        }
    };
    let mut runs: Vec<char> = garden.sites().iter().map(mark).collect();
    runs.dedup();
    let is_only = || Search::new(garden).run().optimal() == Some(1);
    (garden.green() != garden.red() && is_only()).then(|| runs.into_iter().collect())
}

/// The cells visited by a search that tells fluids of one colour apart.
fn in_every_order(board: &Board) -> u64 {
    let ([_, green, red, _], orders) = (amounts(board), |count| (1..=count).product::<u128>());
    (work(&board.problem) * orders(green) * orders(red)) as u64
}
