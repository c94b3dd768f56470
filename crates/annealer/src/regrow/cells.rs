//! Regrowing one cell at a time, for gardens whose growth takes too many seconds for [`frames`](super::frames).
//!
//! Cells are looked at in order of time, so all that came earlier is final. A cell that changes has its neighbours
//! looked at in the next second.

use gridwave_core::{Cell, Garden, Soil, Stop};

use super::change::{Change, NONE};

/// A cell's state is four times the second at which fluid came, plus the fluids. With both, it passes nothing on.
const BOTH: u32 = 3;
const LAKE: u32 = BOTH;
const DRY: u32 = u32::MAX;
/// One move can take a second in the largest gardens, so it looks whether to stop about every millisecond.
const LOOKS_PER_CHECK: usize = 1 << 15;

#[derive(Debug)]
pub(super) struct Cells {
    /// With lakes all round.
    states: Vec<u32>,
    stride: usize,
    /// The cells to look at in the next second, each once.
    next: Vec<u32>,
    is_next: Vec<bool>,
    /// Those to look at later: for each second, the start of a list in `links`, counted from 1.
    later: Vec<u32>,
    links: Vec<(u32, u32)>,
    waiting: usize,
    log: Vec<(u32, u32)>,
    /// The cells looked at so far.
    pub(super) work: usize,
}

impl Cells {
    /// `garden` without a fluid.
    pub(super) fn new(garden: &Garden) -> Self {
        let stride = garden.cols() + 1;
        let mut states = vec![LAKE; (garden.rows() + 2) * stride];
        for cell in Cell::all(garden.rows(), garden.cols()).filter(|&cell| garden.soil(cell) != Soil::Lake) {
            states[(cell.row + 1) * stride + cell.col] = DRY;
        }
        let (is_next, later) = (vec![false; states.len()], vec![0; states.len()]);
        Self {
            states,
            stride,
            next: Vec::new(),
            is_next,
            later,
            links: Vec::new(),
            waiting: 0,
            log: Vec::new(),
            work: 0,
        }
    }

    /// The flowers gained by `changes`. Nothing, if the work is stopped: it is then of no further use.
    pub(super) fn change(&mut self, changes: &[Change], stop: &Stop) -> Option<i32> {
        let mut gain = 0;
        for &Change { cell, fluid } in changes {
            let at = (cell.row + 1) * self.stride + cell.col;
            gain += self.set(at, if fluid == NONE { DRY } else { fluid.into() }, 0);
            self.look_later(at, 1);
        }
        let (mut second, mut now) = (0, Vec::new());
        while self.waiting + self.next.len() > 0 {
            second += 1;
            now.clear();
            std::mem::swap(&mut now, &mut self.next);
            now.iter().for_each(|&at| self.is_next[at as usize] = false);
            let mut link = std::mem::take(&mut self.later[second as usize]);
            while link > 0 {
                let (at, rest) = self.links[link as usize - 1];
                now.push(at);
                (link, self.waiting) = (rest, self.waiting - 1);
            }
            if self.work % LOOKS_PER_CHECK + now.len() + 1 >= LOOKS_PER_CHECK {
                stop.check().ok()?;
            }
            self.work += now.len() + 1;
            gain += now.iter().map(|&at| self.look_at(at as usize, second)).sum::<i32>();
        }
        self.links.clear();
        Some(gain)
    }

    pub(super) fn keep(&mut self) {
        self.log.clear();
    }

    pub(super) fn undo(&mut self) {
        self.log.drain(..).rev().for_each(|(at, state)| self.states[at as usize] = state);
    }

    fn around(&self, at: usize) -> [usize; 4] {
        [at - self.stride, at - 1, at + 1, at + self.stride]
    }

    /// Returns the flowers gained.
    fn look_at(&mut self, at: usize, second: u32) -> i32 {
        let (old, new) = (self.states[at], self.arriving(at));
        if old >> 2 < second || old == new {
            return 0;
        }
        if new >> 2 == second {
            return self.set(at, new, second);
        }
        // What it had is gone once its second has come. What is to come may yet change.
        let is_due = old >> 2 == second;
        let next_look = if is_due { new } else { new.min(old) };
        if next_look != DRY {
            self.look_later(at, next_look >> 2);
        }
        if is_due { self.set(at, DRY, second) } else { 0 }
    }

    /// The state that its neighbours would give a cell.
    fn arriving(&self, at: usize) -> u32 {
        let passed =
            self.around(at).map(|next| self.states[next]).map(|state| if state & BOTH == BOTH { DRY } else { state });
        let first = passed.into_iter().fold(DRY, u32::min);
        passed
            .into_iter()
            .fold(first, |all, state| all | if state <= first | BOTH { state } else { 0 })
            .saturating_add(4)
    }

    /// Returns the flowers gained.
    fn set(&mut self, at: usize, new: u32, second: u32) -> i32 {
        let old = std::mem::replace(&mut self.states[at], new);
        self.log.push((at as u32, old));
        // Written without a branch, which would be a coin toss.
        let mut len = self.next.len();
        self.next.extend([0; 4]);
        for next in self.around(at) {
            let is_new = (self.states[next] >> 2 > second) & !self.is_next[next];
            self.is_next[next] |= is_new;
            self.next[len] = next as u32;
            len += usize::from(is_new);
        }
        self.next.truncate(len);
        let is_flower = |state| i32::from(state & BOTH == BOTH && state != DRY);
        is_flower(new) - is_flower(old)
    }

    fn look_later(&mut self, at: usize, second: u32) {
        self.links.push((at as u32, self.later[second as usize]));
        (self.later[second as usize], self.waiting) = (self.links.len() as u32, self.waiting + 1);
    }
}
