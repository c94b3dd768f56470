//! The lake's rules, literally: each day, search afresh, then rescan the lake for ice to melt.

use crate::{Cell, Lake, Stop, Stopped};

pub(super) fn meeting_day(lake: &Lake, stop: &Stop) -> Result<u32, Stopped> {
    let (rows, cols) = (lake.rows(), lake.cols());
    let mut water = scan(lake, stop, |cell| lake.is_water(cell))?;
    let mut day = 0;
    while !swans_meet(lake, &water, stop)? {
        let is_water = |cell: Cell| water[cell.row * cols + cell.col];
        water = scan(lake, stop, |cell| is_water(cell) || cell.neighbours(rows, cols).any(is_water))?;
        day += 1;
    }
    Ok(day)
}

fn scan(lake: &Lake, stop: &Stop, is_water: impl Fn(Cell) -> bool) -> Result<Vec<bool>, Stopped> {
    stop.check()?;
    let cells = Cell::all(lake.rows(), lake.cols()).enumerate();
    cells.map(|(step, cell)| stop.check_rarely(step).map(|()| is_water(cell))).collect()
}

fn swans_meet(lake: &Lake, water: &[bool], stop: &Stop) -> Result<bool, Stopped> {
    let [swan, partner] = lake.swans();
    let mut seen = vec![false; water.len()];
    let mut ahead = std::collections::VecDeque::from([swan]);
    let mut steps = 0;
    while let Some(cell) = ahead.pop_front() {
        if cell == partner {
            return Ok(true);
        }
        steps += 1;
        stop.check_rarely(steps)?;
        for next in cell.neighbours(lake.rows(), lake.cols()) {
            let index = next.row * lake.cols() + next.col;
            if water[index] && !seen[index] {
                seen[index] = true;
                ahead.push_back(next);
            }
        }
    }
    Ok(false)
}
