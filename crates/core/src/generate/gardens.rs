//! The shapes of gardens.

use super::draft::{Draft, spiral};
use crate::{Cell, Garden, Invalid, Soil};

/// Says which cells are land, in reading order.
pub(super) type Terrain = fn(&mut Draft) -> Vec<bool>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Siting {
    Anywhere,
    /// As many as the contest allows, with the fluids that have the most placements.
    MostPlacements,
    /// Every other cell of the middle row, where each two tie from border to border, with as many fluids as the contest allows.
    MostTies,
}

impl Siting {
    /// A garden with this `land`, and with those of its [`amounts`](Self::amounts) that are `given`.
    pub(super) fn make(self, draft: &mut Draft, land: Terrain, given: [Option<usize>; 3]) -> Result<Garden, Invalid> {
        let (rows, cols) = (draft.rows, draft.cols);
        let (sites, green, red) = self.amounts(draft, given);
        if sites > rows * cols {
            return Err(Invalid::TooManySites { sites, rows, cols });
        }
        let land = land(draft);
        let mut cells: Vec<Cell> = Cell::all(rows, cols).collect();
        draft.random.draw(&mut cells, rows * cols);
        // Other cells are used only when the shape has too few of the right ones.
        let off_the_line = |cell: &Cell| {
            let (down, across) = (cell.row.abs_diff(rows / 2), cell.col.abs_diff(cols / 2));
            (self == Self::MostTies).then_some(((down + across) % 2, down, across))
        };
        cells.sort_by_key(|cell| (!land[cell.row * cols + cell.col], off_the_line(cell)));
        let mut soil: Vec<Soil> = land.iter().map(|&land| if land { Soil::Land } else { Soil::Lake }).collect();
        for cell in &cells[..sites] {
            soil[cell.row * cols + cell.col] = Soil::Site;
        }
        Garden::new(rows, cols, green, red, soil)
    }

    /// Sites, green fluids and red fluids.
    fn amounts(self, draft: &mut Draft, [sites, green, red]: [Option<usize>; 3]) -> (usize, usize, usize) {
        let least = green.unwrap_or(1).saturating_add(red.unwrap_or(1));
        let most = Garden::CONTEST_SITES.min(draft.rows * draft.cols).max(least);
        let random = &mut draft.random;
        let sites = sites.unwrap_or(if self == Self::Anywhere { random.between(least, most) } else { most });
        let mut fluids = |wanted: usize, room: usize| match self {
            Self::Anywhere => random.between(1, room.clamp(1, Garden::CONTEST_FLUIDS)),
            _ => wanted.min(room).clamp(1, Garden::CONTEST_FLUIDS),
        };
        let (usual_green, usual_red) = match self {
            Self::MostPlacements => (sites.div_ceil(3), sites / 3),
            _ => (sites / 2, sites / 2),
        };
        let green = green.unwrap_or_else(|| fluids(usual_green, sites.saturating_sub(red.unwrap_or(1))));
        let red = red.unwrap_or_else(|| fluids(usual_red, sites.saturating_sub(green)));
        (sites, green, red)
    }
}

pub(super) fn open(draft: &mut Draft) -> Vec<bool> {
    vec![true; draft.rows * draft.cols]
}

pub(super) fn lakes(draft: &mut Draft) -> Vec<bool> {
    (0..draft.rows * draft.cols).map(|_| draft.random.chance(4, 5)).collect()
}

pub(super) fn winding(draft: &mut Draft) -> Vec<bool> {
    let mut land = vec![false; draft.rows * draft.cols];
    for cell in spiral(draft.rows, draft.cols) {
        land[cell.row * draft.cols + cell.col] = true;
    }
    land
}

pub(super) fn cut_off(draft: &mut Draft) -> Vec<bool> {
    let moat = Cell::new(draft.random.below(draft.rows), draft.random.below(draft.cols));
    let is_land = |cell: Cell| draft.random.chance(9, 10) && cell.row != moat.row && cell.col != moat.col;
    Cell::all(draft.rows, draft.cols).map(is_land).collect()
}
