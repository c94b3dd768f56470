//! The lake's rules, literally: each day, search afresh, then rescan the lake for ice to melt.

use crate::{Cell, Lake, Stop, Stopped};

pub(super) fn meeting_day(lake: &Lake, stop: &Stop) -> Result<u32, Stopped> {
    // A dry border gives every cell four neighbours.
    let stride = lake.cols() + 2;
    let index = |cell: Cell| (cell.row + 1) * stride + cell.col + 1;
    let mut water = vec![false; (lake.rows() + 2) * stride];
    for (step, cell) in Cell::all(lake.rows(), lake.cols()).enumerate() {
        stop.check_rarely(step)?;
        water[index(cell)] = lake.is_water(cell);
    }
    let mut day = 0;
    while !swans_meet(lake.swans().map(index), water.clone(), stride, stop)? {
        stop.check()?;
        water = melted(&water, stride);
        day += 1;
    }
    Ok(day)
}

fn melted(water: &[bool], stride: usize) -> Vec<bool> {
    let (mut next, cols) = (water.to_vec(), stride - 2);
    for first in (stride + 1..water.len() - stride).step_by(stride) {
        for neighbour in [first - stride, first - 1, first + 1, first + stride] {
            next[first..][..cols].iter_mut().zip(&water[neighbour..]).for_each(|(cell, is_water)| *cell |= is_water);
        }
    }
    next
}

fn swans_meet(
    [swan, partner]: [usize; 2],
    mut unseen_water: Vec<bool>,
    stride: usize,
    stop: &Stop,
) -> Result<bool, Stopped> {
    let (mut ahead, mut steps) = (vec![swan], 0);
    while let Some(at) = ahead.pop() {
        steps += 1;
        stop.check_rarely(steps)?;
        for next in [at - stride, at + stride, at - 1, at + 1] {
            if std::mem::take(&mut unseen_water[next]) {
                ahead.push(next);
            }
        }
    }
    Ok(!unseen_water[partner])
}
