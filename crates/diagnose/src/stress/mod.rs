//! Hunting for the inputs that a program fails, shrinking them, and explaining them.

mod counterexample;
mod faults;
mod hunt;
mod json;
mod plan;

use std::io;
use std::num::NonZeroUsize;
use std::time::Duration;

use gridwave_base::Random;
use gridwave_batch::Verdict;
use gridwave_core::{Kind, Settings};
use gridwave_judge::{Entrant, Program, RunLimits, Unfit, Workshop};
use gridwave_runtime::{cores, pool};

use crate::explain::{Examiner, Explanation, Symptom, explain, smallest_like};
pub use counterexample::Counterexample;
pub use faults::Fault;
pub use json::stress_json;

/// The program's time for testing explanations on fresh cases.
const EXPLAINING_TIME: Duration = Duration::from_secs(10);

/// How to hunt.
#[derive(Debug)]
pub struct Stress<'w> {
    /// The problem that the programs solve.
    pub kind: Kind,
    /// Where they run.
    pub workshop: &'w Workshop,
    /// What each run may use.
    pub limits: RunLimits,
    /// The solver of the right answers, and how to interrupt.
    pub settings: Settings,
    /// Runs at a time. By default, one a core.
    pub jobs: Option<NonZeroUsize>,
    /// Decides the cases.
    pub seed: u64,
    /// How long to look for a first failure, if not for ever. The worst cases are tried in any case.
    pub budget: Option<Duration>,
}

/// What a hunt tells of, as it goes.
#[derive(Debug)]
pub enum Finding<'a> {
    /// So many cases have passed.
    Passed(usize),
    /// After those, one has failed.
    Failed(Verdict),
    /// That one, shrunk. The hunt goes on for a few seconds.
    Shrunk(&'a Counterexample),
}

/// How a hunt ended.
#[derive(Debug, Default)]
pub struct StressReport {
    /// The cases that the program passed before any failure.
    pub passed: usize,
    /// How many of those were at the contest's full size.
    pub passed_at_full_size: usize,
    /// Each distinct fault, starting with the one that was found first.
    pub faults: Vec<Fault>,
    /// What is known of them all.
    pub explanation: Explanation,
}

impl StressReport {
    /// The fault that stands for them all: running out of time never hides a wrong answer.
    pub fn gravest(&self) -> Option<&Fault> {
        self.faults.iter().min_by_key(|fault| fault.example.trial.verdict)
    }
}

impl Stress<'_> {
    /// Hunts until something fails or the budget ends, and then a little longer.
    pub fn run(&self, entrant: &Entrant, watch: impl FnMut(Finding)) -> Result<StressReport, Unfit> {
        let program = entrant.program.as_ref().map_err(Unfit::clone)?;
        self.hunt(program, watch).map_err(|error| Unfit::Unavailable(error.to_string()))
    }

    /// The first failure, shrunk but not explained.
    pub fn first_failure(&self, program: &Program) -> io::Result<Option<Counterexample>> {
        let pool = pool(cores(self.jobs))?;
        let mut examiner = self.examiner(program, &pool);
        let found = hunt::find(&mut examiner, self.budget, |_| ())?;
        found
            .map(|found| smallest_like(&mut examiner, found, |_| true).map(|shrunk| Counterexample::of(&shrunk)))
            .transpose()
    }

    fn examiner<'a>(&'a self, program: &'a Program, pool: &'a rayon::ThreadPool) -> Examiner<'a> {
        let mut examiner = Examiner::new(self.workshop, program, self.kind, self.limits, &self.settings, pool);
        examiner.random = Random::new(self.seed);
        examiner
    }

    fn hunt(&self, program: &Program, mut watch: impl FnMut(Finding)) -> io::Result<StressReport> {
        let (pool, mut report) = (pool(cores(self.jobs))?, StressReport::default());
        let mut examiner = self.examiner(program, &pool);
        let found = hunt::find(&mut examiner, self.budget, |passed| {
            report.passed += passed.len();
            report.passed_at_full_size += passed.iter().filter(|seen| seen.case.is_full_size).count();
            watch(Finding::Passed(report.passed));
        })?;
        let Some(found) = found else { return Ok(report) };
        watch(Finding::Failed(found.trial.verdict));
        let shown = smallest_like(&mut examiner, found, |_| true)?;
        watch(Finding::Shrunk(&Counterexample::of(&shown)));
        let prints = examiner.overlook_prints();
        hunt::look_further(&mut examiner)?;
        hunt::settle_the_stuck(&mut examiner)?;
        let prints = prints.or_else(|| examiner.overlook_prints());
        // Behind its prints, a program may have a fault that is still to be shrunk.
        let is_only_prints = shown.symptom == Symptom::Wrong && shown.trial.last_number.is_some();
        let hidden = examiner.smallest_failure(|seen| is_only_prints && seen.symptom < Symptom::Stuck).cloned();
        let hidden = hidden.map(|seen| smallest_like(&mut examiner, seen, |_| true)).transpose()?;
        let main = if is_only_prints { hidden } else { Some(shown.clone()) };
        let (mut explanation, fit) = explain(&mut examiner, main.as_ref(), EXPLAINING_TIME)?;
        let mut faults = faults::distinct(&mut examiner, main, fit.as_ref(), &mut explanation)?;
        if let Some(prints) = prints {
            let fault = Fault::of(if is_only_prints { &shown } else { &prints });
            faults.insert(if is_only_prints { 0 } else { faults.len() }, fault);
        }
        Ok(StressReport { faults, explanation, ..report })
    }
}
