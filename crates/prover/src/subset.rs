//! The colourings of one subset, in groups that an engine decides at once.

use std::ops::ControlFlow;

use crate::combination::has_more_ways;
use crate::sizes::Sizes;
use crate::task::{Mark, Task};

/// A subset, some of whose sites have a colour. Its buffers serve one subset after another.
#[derive(Debug, Default)]
pub(crate) struct Subset {
    /// In order.
    pub(crate) sites: Vec<usize>,
    /// The position of each, in the order in which they were given.
    pub(crate) given: Vec<usize>,
    /// Each site, with its place in that order.
    sorted: Vec<(usize, usize)>,
    marks: Vec<Mark>,
    /// The positions that had no colour at the start. The first `decided` of them have one now.
    open: Vec<usize>,
    pub(crate) decided: usize,
    /// How many of the others are to be green.
    pub(crate) greens_left: usize,
}

impl Subset {
    /// Becomes `sites`, the first of which have these `colours`. The others get theirs in the order given.
    #[inline]
    pub(crate) fn set(&mut self, sizes: &Sizes, sites: &[usize], colours: &[(usize, Mark)]) {
        self.sorted.clear();
        self.sorted.extend(sites.iter().copied().zip(0..));
        // They mostly come in a few sorted runs, which this merges.
        self.sorted.sort_by_key(|&(site, _)| site);
        self.sites.clear();
        self.sites.extend(self.sorted.iter().map(|&(site, _)| site));
        self.given.resize(sites.len(), 0);
        self.sorted.iter().enumerate().for_each(|(position, &(_, place))| self.given[place] = position);

        let of_mirrors = [(sites[0], Mark::Green)];
        let colours = if sizes.is_mirrored() && colours.is_empty() { &of_mirrors } else { colours };
        self.marks.clear();
        self.marks.resize(sites.len(), Mark::Chosen);
        colours.iter().zip(&self.given).for_each(|(&(_, mark), &position)| self.marks[position] = mark);
        self.given[colours.len()..].clone_into(&mut self.open);
        (self.decided, self.greens_left) =
            (0, sizes.green - colours.iter().filter(|(_, mark)| *mark == Mark::Green).count());
    }

    /// The positions that have no colour, in the order in which they are to get one.
    pub(crate) fn open(&self) -> &[usize] {
        &self.open[self.decided..]
    }

    pub(crate) fn is_open(&self, position: usize) -> bool {
        self.marks[position] == Mark::Chosen
    }

    /// Whether the site at `position` is green in every colouring.
    pub(crate) fn is_green(&self, position: usize) -> bool {
        self.marks[position] == Mark::Green
    }

    /// Gives its sites a colour, one after another, until at most `most` colourings are left. That is a *group*. It shows
    /// `visit` each step on the way, and whether that is a group. `visit` says whether to go below a step, or else it
    /// breaks, and is done with that step. Returns what is left then.
    #[inline]
    pub(crate) fn each_group(
        &mut self,
        sizes: &Sizes,
        most: usize,
        mut visit: impl FnMut(&Self, bool) -> ControlFlow<(), bool>,
    ) -> ControlFlow<Vec<Task>> {
        loop {
            let is_group = !has_more_ways(self.open().len(), self.greens_left, most);
            let ControlFlow::Continue(goes_below) = visit(self, is_group) else {
                return ControlFlow::Break(self.later_groups(sizes));
            };
            if goes_below && !is_group {
                self.marks[self.open[self.decided]] = Mark::Green;
                (self.decided, self.greens_left) = (self.decided + 1, self.greens_left - 1);
                continue;
            }
            let Some(last_green) = self.open[..self.decided].iter().rposition(|&position| self.is_green(position))
            else {
                return ControlFlow::Continue(());
            };
            self.open[last_green..self.decided].iter().for_each(|&position| self.marks[position] = Mark::Chosen);
            self.marks[self.open[last_green]] = Mark::Red;
            (self.decided, self.greens_left) = (last_green + 1, self.greens_left + 1);
        }
    }

    fn later_groups(&mut self, sizes: &Sizes) -> Vec<Task> {
        let decided = self.open[..self.decided].iter();
        let steps: Vec<_> =
            decided.map(|&at| (self.sites[at], std::mem::replace(&mut self.marks[at], Mark::Chosen))).collect();
        let (mut task, mut later) =
            (Task::new(sizes, self.sites.iter().copied().zip(self.marks.iter().copied())), Vec::new());
        for (site, mark) in steps {
            let above = task.expect("a step has a colouring");
            later.extend(above.with(sizes, site, Mark::Red).filter(|_| mark == Mark::Green));
            task = above.with(sizes, site, mark);
        }
        later
    }
}

/// The sites that `task` gives a colour.
pub(crate) fn colours_of(task: &Task) -> Vec<(usize, Mark)> {
    task.chosen().filter(|&(_, mark)| mark != Mark::Chosen).collect()
}
