//! A share of the work, in terms that depend on no engine and no bound.
//!
//! A task has *chosen* some sites and *barred* others. The rest are its candidates, and its subsets are
//! the chosen sites with any of those. Its steps are numbered as the [`order`](crate::order) numbers a
//! whole garden's, by the candidates that they take. So with nothing chosen or barred, they are the garden's own.

use std::ops::Range;

use gridwave_base::binomial;
use serde::{Deserialize, Serialize};

use crate::order::{Combination, Order};

const CHOSEN: u8 = b'+';
const BARRED: u8 = b'-';
const CANDIDATE: u8 = b'.';

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub(crate) struct Task {
    /// A mark for each site. Those after the last mark are candidates.
    marks: Vec<u8>,
    pub(crate) steps: Range<u128>,
}

type Stored = (String, u128, u128);

/// How a walk goes on from a subset.
pub(crate) enum Next {
    /// It ends, before the colourings that were not removed.
    Pause,
    /// All are decided, and so are the subsets that move the last site on by up to this many.
    Skip(usize),
}

impl Task {
    /// Some steps of the garden's own order.
    pub(crate) fn of_steps(steps: Range<u128>) -> Self {
        Self { marks: Vec::new(), steps }
    }

    pub(crate) fn new(
        order: &Order,
        chosen: &[usize],
        candidates: impl IntoIterator<Item = usize>,
        steps: Range<u128>,
    ) -> Self {
        let mut marks = vec![BARRED; order.sites];
        chosen.iter().for_each(|&site| marks[site] = CHOSEN);
        candidates.into_iter().for_each(|site| marks[site] = CANDIDATE);
        marks.truncate(marks.iter().rposition(|&mark| mark != CANDIDATE).map_or(0, |last| last + 1));
        Self { marks, steps }
    }

    pub(crate) fn len(&self) -> u128 {
        self.steps.end - self.steps.start
    }

    pub(crate) fn chosen(&self) -> impl Iterator<Item = usize> {
        (0..self.marks.len()).filter(|&site| self.marks[site] == CHOSEN)
    }

    pub(crate) fn candidates(&self, order: &Order) -> impl Iterator<Item = usize> {
        (0..order.sites).filter(|&site| self.marks.get(site).is_none_or(|&mark| mark == CANDIDATE))
    }

    /// Whether this could have come from a search in `order`, as one read from outside may not.
    pub(crate) fn fits(&self, order: &Order) -> bool {
        let all_steps = || {
            let candidates = order.sites.checked_sub(self.marks.iter().filter(|&&mark| mark != CANDIDATE).count())?;
            binomial(candidates, order.fluids.checked_sub(self.chosen().count())?)?.checked_mul(order.colourings)
        };
        self.marks.len() <= order.sites
            && self.marks.iter().all(|mark| [CHOSEN, BARRED, CANDIDATE].contains(mark))
            && !self.steps.is_empty()
            && all_steps().is_some_and(|all| self.steps.end <= all)
    }

    /// Shows each subset in turn to `visit`, with the ranks of its colourings that are to be decided. What
    /// is left comes back in halves, so that another thread can take one.
    pub(crate) fn walk(&self, order: &Order, mut visit: impl FnMut(&[usize], &mut Range<u128>) -> Next) -> Vec<Self> {
        let (chosen, candidates): (Vec<_>, Vec<_>) = (self.chosen().collect(), self.candidates(order).collect());
        let Range { start: mut step, end } = self.steps;
        let mut taken = Combination::nth(candidates.len(), order.fluids - chosen.len(), step / order.colourings);
        let (mut first_step, mut subset) = (step - step % order.colourings, Vec::with_capacity(order.fluids));
        while step < end {
            subset.clear();
            subset.extend(taken.members.iter().map(|&at| candidates[at]));
            if !chosen.is_empty() {
                subset.extend(&chosen);
                subset.sort_unstable();
            }
            let mut ranks = step - first_step..order.colourings.min(end - first_step);
            let skipped = match visit(&subset, &mut ranks) {
                Next::Pause => {
                    step = first_step + ranks.start;
                    break;
                }
                Next::Skip(subsets) if self.marks.is_empty() => subsets,
                Next::Skip(_) => 0,
            };
            first_step += (1 + skipped) as u128 * order.colourings;
            step = first_step.min(end);
            taken.members.last_mut().into_iter().for_each(|last| *last += skipped);
            taken.advance();
        }
        let middle = step + (end - step) / 2;
        let halves = [middle..end, step..middle].into_iter().filter(|half| !half.is_empty());
        halves.map(|steps| Self { marks: self.marks.clone(), steps }).collect()
    }
}

/// The steps of all `tasks`, unless they are more than any garden has.
pub(crate) fn count<'a>(tasks: impl IntoIterator<Item = &'a Task>) -> u128 {
    tasks.into_iter().fold(0, |all, task| all.saturating_add(task.len()))
}

impl From<Stored> for Task {
    fn from((marks, start, end): Stored) -> Self {
        Self { marks: marks.into_bytes(), steps: start..end }
    }
}

impl From<Task> for Stored {
    fn from(task: Task) -> Self {
        (task.marks.into_iter().map(char::from).collect(), task.steps.start, task.steps.end)
    }
}
