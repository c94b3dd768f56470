//! Cheap cases on a cluster. They travel in bundles. A garden that needs more time comes back as a search.

use std::collections::BTreeMap;
use std::io;
use std::time::Duration;

use gridwave_core::{Kind, Problem, Settings};
use serde::{Deserialize, Serialize};

use super::rows::Position;
use super::waiting::{Fate, WaitingRoom};
use crate::attempt::Attempt;
use crate::solver::Solver;
use crate::unsolved::Unsolved;

/// The most cases, and cells, that are read and not yet solved.
const READ_AHEAD: [usize; 2] = [30_000, 200_000_000];
/// The most in one bundle.
const BUNDLE: [usize; 2] = [2000, 4_000_000];

type Bundled<'j> = (Unsolved<'j>, Problem);

/// What a worker is asked. Its reply has an attempt for each case, but for those that it did not come to. A change to
/// either needs a new protocol number.
#[derive(Serialize, Deserialize)]
pub(crate) struct BundleOrder {
    /// In the contest's format.
    pub(crate) cases: Vec<String>,
    /// The time for any case, and that for a garden.
    limits: [Option<Duration>; 2],
}

impl BundleOrder {
    pub(crate) fn attempt(&self, case: &str, settings: &Settings) -> Option<Attempt> {
        let (problem, [for_any, for_garden]): (Problem, _) = (case.parse().ok()?, self.limits);
        let settings =
            settings.within_running(for_any).within_running(for_garden.filter(|_| problem.kind() == Kind::Garden));
        Some(Attempt::of(&Solver::new(settings).solve(&problem)))
    }
}

pub(super) struct Bundle<'j> {
    cases: Vec<Bundled<'j>>,
    limits: [Option<Duration>; 2],
    attempts: Vec<Option<Attempt>>,
}

impl Bundle<'_> {
    pub(super) fn order(&self) -> BundleOrder {
        BundleOrder { cases: self.cases.iter().map(|(_, problem)| problem.to_string()).collect(), limits: self.limits }
    }

    /// Does here what a worker would.
    pub(super) fn run(&mut self) {
        let (order, settings) = (self.order(), self.cases[0].0.settings());
        self.attempts = order.cases.iter().map(|case| order.attempt(case, &settings)).collect();
    }

    /// Takes a worker's `attempts`, if they can be of its cases.
    pub(super) fn accept(&mut self, attempts: Vec<Option<Attempt>>) -> bool {
        let fits = |(attempt, (_, problem)): (&Option<Attempt>, &Bundled)| attempt.iter().all(|one| one.fits(problem));
        let is_sound =
            attempts.len() == self.cases.len() && attempts[0].is_some() && attempts.iter().zip(&self.cases).all(fits);
        self.attempts = if is_sound { attempts } else { Vec::new() };
        is_sound
    }
}

#[derive(Default)]
pub(super) struct Bundles<'j> {
    waiting: BTreeMap<Position, Box<Bundled<'j>>>,
    /// The cases and the cells that wait or are out.
    held: [usize; 2],
}

fn cells(problem: &Problem) -> usize {
    problem.size().0 * problem.size().1
}

impl<'j> Bundles<'j> {
    pub(super) fn is_empty(&self) -> bool {
        self.held[0] == 0
    }

    pub(super) fn has_room(&self) -> bool {
        self.held[0] < READ_AHEAD[0] && self.held[1] < READ_AHEAD[1]
    }

    /// Gives its position.
    pub(super) fn add(&mut self, case: Box<Bundled<'j>>) -> Position {
        self.held = [self.held[0] + 1, self.held[1] + cells(&case.1)];
        let position = case.0.position();
        self.waiting.insert(position, case);
        position
    }

    /// A fair share for one of a `crew`. `limits` are the time for any case, and that for a garden.
    pub(super) fn next(&mut self, crew: usize, limits: [Option<Duration>; 2]) -> Option<Bundle<'j>> {
        let (most, mut cases, mut size) = (self.waiting.len().div_ceil(2 * crew).min(BUNDLE[0]), Vec::new(), 0);
        while cases.len() < most && size < BUNDLE[1] {
            let (_, case) = self.waiting.pop_first()?;
            size += cells(&case.1);
            cases.push(*case);
        }
        (!cases.is_empty()).then_some(Bundle { cases, limits, attempts: Vec::new() })
    }

    /// What has become of the cases of `bundle` that were attempted. The others wait again.
    pub(super) fn finish(&mut self, bundle: Bundle<'j>, room: &WaitingRoom) -> Vec<io::Result<Fate<'j>>> {
        let (mut attempts, mut fates) = (bundle.attempts.into_iter(), Vec::new());
        for (mut case, problem) in bundle.cases {
            self.held = [self.held[0] - 1, self.held[1] - cells(&problem)];
            match attempts.next().flatten().map(|attempt| (attempt.saved(), attempt)) {
                None => _ = self.add((case, problem).into()),
                Some((None, attempt)) => fates.push(Ok(Fate::Done(case.finish(&problem, attempt)))),
                Some((Some(saved), attempt)) => {
                    case.spent += attempt.time();
                    fates.push(room.after(case, saved.findings()));
                }
            }
        }
        fates
    }

    /// The cases that wait, with the rows that they had before their turn.
    pub(super) fn dismiss(self) -> impl Iterator<Item = Fate<'j>> {
        self.waiting.into_values().map(|case| Fate::Done(case.0.done))
    }
}
