//! The shapes of gardens.

use super::maze::{maze, spiral};
use super::{Canvas, Recipe, Shape};
use crate::{Cell, Garden, Invalid, Soil};

#[derive(Clone, Copy, Debug)]
pub(super) struct Maker {
    /// Which cells are land, in reading order.
    land: fn(&mut Canvas) -> Vec<bool>,
    sites: Sites,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Sites {
    Anywhere,
    /// As many as the contest allows, with the fluids that have the most placements.
    MostPlacements,
    /// Every other cell of the middle row, where each two tie from border to border, with as many fluids as the contest allows.
    MostTies,
}

const fn shape(name: &'static str, land: fn(&mut Canvas) -> Vec<bool>, sites: Sites, about: &'static str) -> Shape {
    Shape { name, about, maker: super::Maker::Garden(Maker { land, sites }) }
}

pub(super) const SHAPES: &[Shape] = &[
    shape("lakes", lakes, Sites::Anywhere, "a fifth of the cells are lake"),
    shape("open", open, Sites::Anywhere, "all land"),
    shape("maze", maze, Sites::Anywhere, "a maze with one way between any two cells"),
    shape("spiral", winding, Sites::Anywhere, "one path that winds to the middle: the longest spread"),
    shape("cut-off", cut_off, Sites::Anywhere, "islands, some of which no fluid reaches"),
    shape("most-placements", open, Sites::MostPlacements, "all land, ten sites, seven fluids: the slowest to search"),
    shape(
        "most-flowers",
        open,
        Sites::MostTies,
        "all land, ten fluids in a row, with a line of flowers between each two",
    ),
];

impl Maker {
    pub(super) fn make(self, canvas: &mut Canvas, recipe: &Recipe) -> Result<Garden, Invalid> {
        let (rows, cols) = (canvas.rows, canvas.cols);
        let (sites, green, red) = self.amounts(canvas, recipe);
        if sites > rows * cols {
            return Err(Invalid::TooManySites { sites, rows, cols });
        }
        let land = (self.land)(canvas);
        let mut cells: Vec<Cell> = Cell::all(rows, cols).collect();
        canvas.random.draw(&mut cells, rows * cols);
        // Other cells are used only when the shape has too few of the right ones.
        let off_the_line = |cell: &Cell| {
            let (down, across) = (cell.row.abs_diff(rows / 2), cell.col.abs_diff(cols / 2));
            (self.sites == Sites::MostTies).then_some(((down + across) % 2, down, across))
        };
        cells.sort_by_key(|cell| (!land[cell.row * cols + cell.col], off_the_line(cell)));
        let mut soil: Vec<Soil> = land.iter().map(|&land| if land { Soil::Land } else { Soil::Lake }).collect();
        for cell in &cells[..sites] {
            soil[cell.row * cols + cell.col] = Soil::Site;
        }
        Garden::new(rows, cols, green, red, soil)
    }

    /// Sites, green fluids and red fluids.
    fn amounts(self, canvas: &mut Canvas, recipe: &Recipe) -> (usize, usize, usize) {
        let least = recipe.green.unwrap_or(1).saturating_add(recipe.red.unwrap_or(1));
        let most = Garden::CONTEST_SITES.min(canvas.rows * canvas.cols).max(least);
        let random = &mut canvas.random;
        let sites =
            recipe.sites.unwrap_or(if self.sites == Sites::Anywhere { random.between(least, most) } else { most });
        let mut fluids = |wanted: usize, room: usize| match self.sites {
            Sites::Anywhere => random.between(1, room.clamp(1, Garden::CONTEST_FLUIDS)),
            _ => wanted.min(room).clamp(1, Garden::CONTEST_FLUIDS),
        };
        let (green, red) = match self.sites {
            Sites::MostPlacements => (sites.div_ceil(3), sites / 3),
            _ => (sites / 2, sites / 2),
        };
        let green = recipe.green.unwrap_or_else(|| fluids(green, sites.saturating_sub(recipe.red.unwrap_or(1))));
        let red = recipe.red.unwrap_or_else(|| fluids(red, sites.saturating_sub(green)));
        (sites, green, red)
    }
}

fn open(canvas: &mut Canvas) -> Vec<bool> {
    vec![true; canvas.rows * canvas.cols]
}

fn lakes(canvas: &mut Canvas) -> Vec<bool> {
    (0..canvas.rows * canvas.cols).map(|_| canvas.random.chance(4, 5)).collect()
}

fn winding(canvas: &mut Canvas) -> Vec<bool> {
    let mut land = vec![false; canvas.rows * canvas.cols];
    for cell in spiral(canvas.rows, canvas.cols) {
        land[cell.row * canvas.cols + cell.col] = true;
    }
    land
}

fn cut_off(canvas: &mut Canvas) -> Vec<bool> {
    let moat = Cell::new(canvas.random.below(canvas.rows), canvas.random.below(canvas.cols));
    let is_land = |cell: Cell| canvas.random.chance(9, 10) && cell.row != moat.row && cell.col != moat.col;
    Cell::all(canvas.rows, canvas.cols).map(is_land).collect()
}
