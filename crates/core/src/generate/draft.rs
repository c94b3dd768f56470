//! A case that is being made, and the one-cell-wide passages that lakes and gardens share.

use gridwave_base::Random;

use crate::Cell;

/// The size of the case being made, and its source of chance.
pub(super) struct Draft {
    pub(super) rows: usize,
    pub(super) cols: usize,
    pub(super) random: Random,
}

/// Which cells, in reading order, are the floor of a maze with one way between any two rooms.
/// The rooms are the cells whose row and column are both even.
pub(super) fn maze(draft: &mut Draft) -> Vec<bool> {
    let Draft { rows, cols, ref mut random } = *draft;
    let mut floor = vec![false; rows * cols];
    floor[0] = true;
    let (mut path, mut unseen) = (vec![Cell::new(0, 0)], Vec::new());
    while let Some(&room) = path.last() {
        unseen.clear();
        let around = room.neighbours(rows.div_ceil(2), cols.div_ceil(2));
        unseen.extend(around.filter(|next| !floor[2 * (next.row * cols + next.col)]));
        if unseen.is_empty() {
            path.pop();
            continue;
        }
        let next = unseen[random.below(unseen.len())];
        floor[2 * (next.row * cols + next.col)] = true;
        floor[(room.row + next.row) * cols + room.col + next.col] = true;
        path.push(next);
    }
    floor
}

/// A passage that winds from the top left corner to the middle.
pub(super) fn spiral(rows: usize, cols: usize) -> Vec<Cell> {
    let mut path = vec![Cell::new(0, 0)];
    let (mut across, mut down) = (cols - 1, rows - 1);
    for (leg, (row_step, col_step)) in [(0, 1), (1, 0), (0, -1), (-1, 0)].into_iter().cycle().enumerate() {
        let length = if leg % 2 == 0 { &mut across } else { &mut down };
        for _ in 0..*length {
            let Cell { row, col } = path[path.len() - 1];
            path.push(Cell::new(row.wrapping_add_signed(row_step), col.wrapping_add_signed(col_step)));
        }
        // A leg this short leaves no room for a wall before the next one.
        if leg > 0 && *length < 2 {
            break;
        }
        if leg > 0 {
            *length -= 2;
        }
    }
    path
}
