//! Hunting for an input that a program fails: find one, question the suspects, shrink it.

mod hunt;
mod json;
mod plan;
mod save;
mod shrink;

use std::num::NonZeroUsize;
use std::time::Duration;

use gridwave_batch::Verdict;
use gridwave_core::Recipe;
use gridwave_core::{Kind, Problem, Settings};

use crate::limits::RunLimits;
use crate::trial::{Trial, is_tiny};
use crate::workshop::{Entrant, Unfit, Workshop};
use hunt::Hunt;
pub use json::stress_json;

/// How to hunt.
#[derive(Debug)]
pub struct Stress<'w> {
    /// The problem that the program solves.
    pub kind: Kind,
    /// Where programs run.
    pub workshop: &'w Workshop,
    /// What each run may use.
    pub limits: RunLimits,
    /// The solver of the right answers, and how to interrupt.
    pub settings: Settings,
    /// Runs at a time. By default, one a core.
    pub jobs: Option<NonZeroUsize>,
    /// Decides the cases.
    pub seed: u64,
    /// How long to look for a failure, if not for ever.
    pub budget: Option<Duration>,
}

/// A case that was tried.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// The input.
    pub problem: Problem,
    /// The right answer.
    pub answer: u64,
    /// What the program did.
    pub trial: Trial,
    /// What made the input, unless it was shrunk.
    pub recipe: Option<Recipe>,
}

/// What is wrong with the program.
#[derive(Debug)]
pub struct Failure {
    /// The smallest input found that it fails.
    pub example: Counterexample,
    /// Whether it ran out of time on an input too small for speed to be the cause.
    pub hangs: bool,
    /// The mistake that explains all its answers, if one does.
    pub mistake: Option<String>,
}

/// How a hunt ended.
#[derive(Debug)]
pub struct StressReport {
    /// The cases that the program passed before any failure.
    pub passed: usize,
    /// How many of those were at the contest's full size.
    pub passed_at_full_size: usize,
    /// Absent if it passed them all.
    pub failure: Option<Failure>,
}

impl Stress<'_> {
    /// Hunts until something fails or the budget ends. `watch` hears how many cases have passed.
    pub fn run(&self, entrant: &Entrant, watch: impl FnMut(usize)) -> Result<StressReport, Unfit> {
        let program = entrant.program.as_ref().map_err(Unfit::clone)?;
        self.hunt(program, watch).map_err(|error| Unfit::Unavailable(error.to_string()))
    }

    fn hunt(&self, program: &crate::workshop::Program, watch: impl FnMut(usize)) -> std::io::Result<StressReport> {
        let mut hunt = Hunt::new(self, program)?;
        let mut report = StressReport { passed: 0, passed_at_full_size: 0, failure: None };
        if let Some(found) = hunt.find(&mut report, watch)? {
            let evidence = hunt.question_suspects()?;
            let found =
                evidence.into_iter().chain([found]).min_by_key(Counterexample::awkwardness).expect("there is one");
            let example = hunt.shrink(found)?;
            report.failure = Some(Failure { hangs: example.hangs(), example, mistake: hunt.suspects.culprit() });
        }
        Ok(report)
    }
}

impl Counterexample {
    fn fails(&self) -> bool {
        self.trial.verdict.is_failure()
    }

    fn cells(&self) -> usize {
        self.problem.size().0 * self.problem.size().1
    }

    fn hangs(&self) -> bool {
        self.trial.verdict == Verdict::TimeLimit && is_tiny(&self.problem)
    }

    /// A wrong answer is quicker to shrink than a hang, and says more.
    fn awkwardness(&self) -> (bool, usize) {
        (self.trial.verdict == Verdict::TimeLimit, self.cells())
    }
}
