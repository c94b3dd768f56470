//! A share of the placements, as a mark for each site. It depends on no engine and no bound.
//!
//! ```text
//!     g+-3.      The first site is green. The second has a fluid of either colour. The third has none.
//!                The other fluids lie on any of the last three.
//! ```
//!
//! A search starts from the task that has only the colours of the garden's question. With as many green fluids as red and
//! none of them fixed, a task that names a colour also holds the mirror of each of its placements.
//! A task that starts with `*` is *folded* by the garden's [symmetries](crate::symmetry).

use std::fmt::{self, Write};
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use gridwave_base::{Choice, Count};
use serde::{Deserialize, Serialize};

use crate::combination::{Combination, is_within};
use crate::sizes::Sizes;

/// What a task says of one site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// `g`: it has a green fluid.
    Green,
    /// `r`: it has a red fluid.
    Red,
    /// `+`: it has a fluid of either colour.
    Chosen,
    /// `-`: it has no fluid.
    Barred,
    /// `.`: it may have a fluid.
    Candidate,
}

use Mark::{Barred, Candidate, Chosen, Green, Red};

impl Mark {
    /// The colour with fewer fluids, and their number.
    pub(crate) fn rarer(sizes: &Sizes) -> (Self, usize) {
        if sizes.green < sizes.red() { (Green, sizes.green) } else { (Red, sizes.red()) }
    }
}

const FOLDED: char = '*';
const SYMBOLS: [(Mark, char); 5] = [(Green, 'g'), (Red, 'r'), (Chosen, '+'), (Barred, '-'), (Candidate, '.')];

/// Some placements of a garden. It is stored as runs of one mark, since a garden may have a million sites.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Task {
    runs: Arc<[(Mark, u32)]>,
    is_folded: bool,
}

/// A task in the making.
#[derive(Clone, Default)]
struct Runs(Vec<(Mark, u32)>);

impl Runs {
    fn with(mut self, more: impl IntoIterator<Item = (Mark, u32)>) -> Self {
        for (mark, length) in more.into_iter().filter(|&(_, length)| length > 0) {
            match self.0.last_mut() {
                Some((last, so_far)) if *last == mark => *so_far = so_far.saturating_add(length),
                _ => self.0.push((mark, length)),
            }
        }
        self
    }

    /// The task, unless it has no placement. Candidates that must all be chosen, or all barred, are marked so.
    fn task(self, sizes: &Sizes, is_folded: bool) -> Option<Task> {
        let candidates_are = match choice(&self.0, sizes)?.sites {
            [0, _] => Barred,
            [_, 0] => Chosen,
            _ => return Some(Task { runs: self.0.into(), is_folded }),
        };
        Some(Task { runs: Self::default().with(replaced(self.0, Candidate, candidates_are)).0.into(), is_folded })
    }
}

fn replaced(runs: impl IntoIterator<Item = (Mark, u32)>, from: Mark, to: Mark) -> impl Iterator<Item = (Mark, u32)> {
    runs.into_iter().map(move |(mark, length)| (if mark == from { to } else { mark }, length))
}

fn fixed_marks(sizes: &Sizes) -> impl Iterator<Item = (usize, Mark)> {
    [Green, Red].into_iter().zip(&sizes.fixed).flat_map(|(mark, sites)| sites.iter().map(move |&site| (site, mark)))
}

/// What `runs` leave to choose, if they are a garden's and leave any way.
fn choice(runs: &[(Mark, u32)], sizes: &Sizes) -> Option<Choice> {
    let mut counts = [0usize; 5];
    runs.iter().for_each(|&(mark, length)| counts[mark as usize] += length as usize);
    (counts.iter().sum::<usize>() == sizes.sites).then_some(())?;
    let [green, red, chosen, _, candidates] = counts;
    let wanted = sizes.fluids.checked_sub(green + red + chosen)?;
    let colours = [sizes.green.checked_sub(green)?, sizes.red().checked_sub(red)?];
    Some(Choice { sites: [wanted, candidates.checked_sub(wanted)?], colours })
}

impl Task {
    /// Every placement.
    pub fn whole(sizes: &Sizes) -> Self {
        Self::filled(sizes, fixed_marks(sizes), Candidate).expect("every garden has a placement")
    }

    /// The task that gives these sites these marks, and bars the others, unless it has no placement.
    pub fn new(sizes: &Sizes, marks: impl IntoIterator<Item = (usize, Mark)>) -> Option<Self> {
        Self::filled(sizes, marks, Barred)
    }

    fn filled(sizes: &Sizes, marks: impl IntoIterator<Item = (usize, Mark)>, others: Mark) -> Option<Self> {
        let mut marks: Vec<_> = marks.into_iter().collect();
        marks.sort_by_key(|&(site, _)| site);
        let (mut runs, mut next) = (Runs::default(), 0);
        for (site, mark) in marks {
            (runs, next) = (runs.with([(others, site.checked_sub(next)? as u32), (mark, 1)]), site + 1);
        }
        runs.with([(others, sizes.sites.checked_sub(next)? as u32)]).task(sizes, false)
    }

    /// Whether it has every placement, in more than one subset.
    pub(crate) fn is_whole(&self, sizes: &Sizes) -> bool {
        let candidates = self.runs.iter().filter(|(mark, _)| *mark == Candidate).map(|&(_, length)| length as usize);
        sizes.subsets > 1 && candidates.sum::<usize>() + sizes.fixed_count() == sizes.sites
    }

    /// Whether its parts are folded, in a garden with so many `symmetries`.
    pub(crate) fn folds(&self, sizes: &Sizes, symmetries: usize) -> bool {
        self.is_folded || symmetries > 1 && self.is_whole(sizes)
    }

    /// The same marks. If it `is_folded`, it stands for the orbit of each of its placements that leads one, and not for its
    /// others. So the parts of a whole task must be all folded, or none. Each is still [counted](Self::count) by its marks.
    pub(crate) fn folded(self, is_folded: bool) -> Self {
        Self { is_folded, ..self }
    }

    pub(crate) fn is_folded(&self) -> bool {
        self.is_folded
    }

    /// Whether this could have come from a search of these `sizes`, as one read from outside may not.
    pub fn fits(&self, sizes: &Sizes) -> bool {
        let obeys = |(mark, fixed): (Mark, &Vec<usize>)| is_within(fixed, self.sites(mark));
        Runs(self.runs.to_vec()).task(sizes, self.is_folded).as_ref() == Some(self)
            && [Green, Red].into_iter().zip(&sizes.fixed).all(obeys)
    }

    /// The placements of all `tasks`.
    pub fn count<'a>(sizes: &Sizes, tasks: impl IntoIterator<Item = &'a Self>) -> Count {
        let times = |task: &Self| if task.has_colours() { sizes.placements_per_colouring() as usize } else { 1 };
        Choice::sum(tasks.into_iter().flat_map(|task| std::iter::repeat_n(task.choice(sizes), times(task))))
    }

    fn choice(&self, sizes: &Sizes) -> Choice {
        choice(&self.runs, sizes).expect("a task fits its garden")
    }

    /// How many of its candidates are to be chosen.
    pub fn wanted(&self, sizes: &Sizes) -> usize {
        self.choice(sizes).sites[0]
    }

    fn has_colours(&self) -> bool {
        self.runs.iter().any(|(mark, _)| matches!(mark, Green | Red))
    }

    fn runs(&self) -> impl Iterator<Item = (Mark, Range<usize>)> {
        self.runs.iter().scan(0, |end, &(mark, length)| {
            *end += length as usize;
            Some((mark, *end - length as usize..*end))
        })
    }

    fn runs_within(&self, sites: Range<usize>) -> impl Iterator<Item = (Mark, u32)> {
        self.runs().map(move |(mark, run)| (mark, (run.start.max(sites.start)..run.end.min(sites.end)).len() as u32))
    }

    /// The sites that have `mark`, in order.
    pub fn sites(&self, mark: Mark) -> impl Iterator<Item = usize> {
        self.runs().filter(move |(own, _)| *own == mark).flat_map(|(_, sites)| sites)
    }

    /// The sites that have a fluid, with their marks, in order.
    pub fn chosen(&self) -> impl Iterator<Item = (usize, Mark)> {
        let runs = self.runs().filter(|(mark, _)| matches!(mark, Green | Red | Chosen));
        runs.flat_map(|(mark, sites)| sites.map(move |site| (site, mark)))
    }

    /// The first candidate, or else the first site that may have either colour.
    pub fn first_undecided(&self, sizes: &Sizes) -> Option<usize> {
        let has_both_colours = || !self.choice(sizes).colours.contains(&0);
        self.sites(Candidate).next().or_else(|| self.sites(Chosen).next().filter(|_| has_both_colours()))
    }

    /// The share of the smaller of its [`halves`](Self::halves), by any candidate or else by any chosen site.
    pub(crate) fn smaller_half(&self, sizes: &Sizes) -> f64 {
        let Choice { sites, colours } = self.choice(sizes);
        let [one, other] = if sites[0] > 0 { sites } else { colours };
        one.min(other) as f64 / (one + other).max(1) as f64
    }

    /// Its placements, divided by what they do with `site`, each part with its share: a candidate is chosen or
    /// barred, and a chosen site is green or red. Nothing, if the site is decided already.
    pub fn halves(&self, sizes: &Sizes, site: usize) -> Option<Vec<(Self, f64)>> {
        let Choice { sites, colours } = self.choice(sizes);
        let (marks, weights) = match self.runs().find(|(_, sites)| sites.contains(&site))?.0 {
            Candidate => ([Chosen, Barred], sites),
            // The other half is the mirror of this one.
            Chosen if sizes.is_mirrored() && !self.has_colours() => ([Green, Red], [1, 0]),
            Chosen => ([Green, Red], colours),
            _ => return None,
        };
        let half = |(mark, weight): (Mark, usize)| {
            let task = self.with(sizes, site, mark).filter(|_| weight > 0)?;
            Some((task, weight as f64 / (weights[0] + weights[1]) as f64))
        };
        Some(marks.into_iter().zip(weights).filter_map(half).collect())
    }

    /// The same with another `mark` for `site`, unless that has no placement.
    pub(crate) fn with(&self, sizes: &Sizes, site: usize, mark: Mark) -> Option<Self> {
        let runs = Runs::default().with(self.runs_within(0..site)).with([(mark, 1)]);
        runs.with(self.runs_within(site + 1..sizes.sites)).task(sizes, self.is_folded)
    }

    /// Its placements, divided by where all the fluids of the rarer colour are, with the next last. One colour must be
    /// rarer.
    pub(crate) fn by_rare_colour(&self, sizes: &Sizes) -> Vec<Self> {
        let (mark, all) = Mark::rarer(sizes);
        let open = self.runs().filter(|(mark, _)| matches!(mark, Chosen | Candidate));
        let (sites, count) = (Vec::from_iter(open.flat_map(|(_, sites)| sites)), all - self.sites(mark).count());
        let placed = |some: Vec<usize>| {
            let (mut runs, mut next) = (Runs::default(), 0);
            for site in some.into_iter().map(|at| sites[at]) {
                (runs, next) = (runs.with(self.runs_within(next..site)).with([(mark, 1)]), site + 1);
            }
            runs.with(self.runs_within(next..sizes.sites)).task(sizes, self.is_folded)
        };
        let mut tasks: Vec<Self> = Combination::all(sites.len(), count).filter_map(placed).collect();
        tasks.reverse();
        tasks
    }

    /// The tasks that a search of it starts with, with the next last. Every flower borders the rarer colour. So where
    /// that has few ways to lie, those are the best way to divide a whole garden.
    pub(crate) fn openings(&self, sizes: &Sizes) -> Vec<Self> {
        if self.is_whole(sizes) && sizes.has_rare_colour() { self.by_rare_colour(sizes) } else { vec![self.clone()] }
    }

    /// The first of its subsets in reading order.
    pub fn earliest(&self, sizes: &Sizes) -> Vec<usize> {
        let mut sites: Vec<usize> = self.chosen().map(|(site, _)| site).collect();
        sites.extend(self.sites(Candidate).take(self.wanted(sizes)));
        sites.sort_unstable();
        sites
    }

    /// What comes after the subset that has `taken` these candidates, in lexicographic order, with the next last.
    pub(crate) fn after(&self, sizes: &Sizes, taken: &[usize]) -> Vec<Self> {
        let (mut head, mut next, mut tasks) = (Runs::default(), 0, Vec::new());
        for &site in taken {
            head = head.with(replaced(self.runs_within(next..site), Candidate, Barred));
            next = site + 1;
            tasks.extend(
                head.clone().with([(Barred, 1)]).with(self.runs_within(next..sizes.sites)).task(sizes, self.is_folded),
            );
            head = head.with([(Chosen, 1)]);
        }
        tasks
    }

    /// Shows each subset in turn to `visit`: the sites with a colour, the other chosen ones, and the candidates that it takes.
    /// `visit` goes on, or it stops with what is left of its subset. Returns all that is left, with the next last.
    pub(crate) fn walk(&self, sizes: &Sizes, mut visit: impl FnMut(&[usize]) -> ControlFlow<Vec<Self>>) -> Vec<Self> {
        let candidates: Vec<usize> = self.sites(Candidate).collect();
        let coloured = self.chosen().filter(|&(_, mark)| mark != Chosen).map(|(site, _)| site);
        let mut subset: Vec<usize> = coloured.chain(self.sites(Chosen)).collect();
        let (chosen, mut taken) = (subset.len(), Combination::first(candidates.len(), sizes.fluids - subset.len()));
        loop {
            subset.truncate(chosen);
            subset.extend(taken.members.iter().map(|&at| candidates[at]));
            if let ControlFlow::Break(of_the_subset) = visit(&subset) {
                return [self.after(sizes, &subset[chosen..]), of_the_subset].concat();
            }
            if !taken.advance() {
                return Vec::new();
            }
        }
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_folded {
            f.write_char(FOLDED)?;
        }
        for &(mark, length) in self.runs.iter() {
            if length > 1 {
                write!(f, "{length}")?;
            }
            f.write_char(SYMBOLS[mark as usize].1)?;
        }
        Ok(())
    }
}

impl From<Task> for String {
    fn from(task: Task) -> Self {
        task.to_string()
    }
}

impl TryFrom<String> for Task {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let run = |run: &str| {
            let (mark, length) = SYMBOLS.iter().find_map(|&(mark, symbol)| Some((mark, run.strip_suffix(symbol)?)))?;
            Some((mark, if length.is_empty() { 1 } else { length.parse().ok()? }))
        };
        let marks = text.strip_prefix(FOLDED).unwrap_or(&text);
        let runs: Option<Vec<_>> = marks.split_inclusive(|char: char| !char.is_ascii_digit()).map(run).collect();
        Ok(Self { runs: Runs::default().with(runs.ok_or("it is not a task")?).0.into(), is_folded: marks != text })
    }
}

#[cfg(test)]
mod tests {
    use gridwave_core::{Cell, Garden, Question, Soil};

    use super::*;

    fn sizes(sites: usize, green: usize, red: usize) -> Sizes {
        Sizes::of(&Garden::new(1, sites, green, red, vec![Soil::Site; sites]).unwrap())
    }

    fn task(text: &str) -> Task {
        text.to_owned().try_into().unwrap()
    }

    #[test]
    fn a_task_counts_its_placements_and_their_mirrors() {
        let count = |sizes, text| Task::count(&sizes, [&task(text)]);
        assert_eq!(count(sizes(6, 2, 1), "g+-3."), 3 * 2);
        assert_eq!(count(sizes(6, 2, 2), "g+-3."), 3 * 3 * 2);
        assert_eq!(count(sizes(6, 2, 2), "2+-3."), 3 * 6);
    }

    #[test]
    fn only_a_task_with_a_placement_and_a_mark_for_each_site_fits() {
        let fits = |text| task(text).fits(&sizes(6, 2, 1));
        assert_eq!(task("*g+-3.").to_string(), "*g+-3.");
        assert!(fits("6.") && fits("*g+-3.") && fits("g+-3.") && fits("..+..."));
        assert_eq!(["5.", "7.", "4+2-", "2r4.", "4-2.", "4294967295.7."].map(fits), [false; 6]);
        assert!(["3", "x", ".*.", "99999999999."].iter().all(|text| Task::try_from(text.to_string()).is_err()));
    }

    #[test]
    fn with_a_fixed_site_a_task_must_have_its_colour_and_holds_no_mirrors() {
        let garden = Garden::new(1, 6, 2, 2, vec![Soil::Site; 6]).unwrap();
        let sizes = Sizes::of(&garden.ask(&Question::default().green([Cell::new(0, 1)])).unwrap());
        assert_eq!((Task::whole(&sizes), Task::count(&sizes, [&task(".g4.")])), (task(".g4."), 30.into()));
        assert_eq!(
            ["rg4.", "6.", "g5.", ".r4.", ".+4."].map(|text| task(text).fits(&sizes)),
            [true, false, false, false, false]
        );
    }

    #[test]
    fn a_walk_that_stops_leaves_the_later_subsets() {
        let (sizes, mut seen) = (sizes(6, 2, 1), Vec::new());
        let left = task(".+-3.").walk(&sizes, |subset| {
            seen.push(subset.to_vec());
            if seen.len() == 2 { ControlFlow::Break(Vec::new()) } else { ControlFlow::Continue(()) }
        });
        assert_eq!(seen, [[1, 0, 3], [1, 0, 4]]);
        assert_eq!(left, [task("-+-3."), task("2+3-+")]);
    }
}
