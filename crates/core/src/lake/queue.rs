//! The standard method: one queue melts the ice, another carries a swan and keeps its frontier
//! overnight. Neither visits a cell twice.

use std::mem;

use crate::{Cell, Lake, Stop, Stopped};

const ICE: u8 = 1;
/// Set on the lake's cells until the swan has looked at them; never on the shore around them.
const UNSEEN: u8 = 2;

pub(super) fn meeting_day(lake: &Lake, stop: &Stop) -> Result<u32, Stopped> {
    let stride = lake.cols() + 1;
    let index = |cell: Cell| (cell.row + 1) * stride + cell.col;
    let around = |at: u32| [at - 1, at + 1, at - stride as u32, at + stride as u32];
    let mut steps = 0;
    let mut step = || {
        steps += 1;
        stop.check_rarely(steps)
    };

    let mut cells = vec![0; (lake.rows() + 2) * stride];
    let mut melting = Vec::new();
    for cell in Cell::all(lake.rows(), lake.cols()) {
        step()?;
        if lake.is_water(cell) {
            cells[index(cell)] = UNSEEN;
            melting.push(index(cell) as u32);
        } else {
            cells[index(cell)] = UNSEEN | ICE;
        }
    }

    let [swan, partner] = lake.swans().map(|swan| index(swan) as u32);
    let (mut swimming, mut waiting, mut melted) = (vec![swan], Vec::new(), Vec::new());
    let mut day = 0;
    loop {
        while let Some(at) = swimming.pop() {
            step()?;
            if at == partner {
                return Ok(day);
            }
            for next in around(at) {
                let cell = &mut cells[next as usize];
                if *cell & UNSEEN != 0 {
                    *cell &= !UNSEEN;
                    if *cell & ICE == 0 { swimming.push(next) } else { waiting.push(next) }
                }
            }
        }
        for at in melting.drain(..) {
            step()?;
            for next in around(at) {
                if cells[next as usize] & ICE != 0 {
                    cells[next as usize] &= !ICE;
                    melted.push(next);
                }
            }
        }
        mem::swap(&mut melting, &mut melted);
        mem::swap(&mut swimming, &mut waiting);
        day += 1;
    }
}
