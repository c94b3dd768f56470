//! The three stages of a hunt, each of which runs the program on a few cases at a time.

use std::io;
use std::time::Duration;

use gridwave_batch::{Solver, Verdict};
use gridwave_core::Recipe;
use gridwave_core::{Kind, Problem};
use gridwave_host::{cores, pool};
use rayon::prelude::*;

use super::plan::{self, Stage};
use super::{Counterexample, Stress, StressReport, shrink};
use crate::limits::RunLimits;
use crate::mistakes::Suspects;
use crate::trial::is_tiny;
use crate::workshop::Program;

/// The time that questioning the suspects may take, and again shrinking.
const FOLLOW_UP_TIME: Duration = Duration::from_secs(8);

pub(super) struct Hunt<'s> {
    stress: &'s Stress<'s>,
    program: &'s Program,
    pool: rayon::ThreadPool,
    pub(super) suspects: Suspects,
    limits: RunLimits,
    /// The time of the quickest run that ended: about what the program takes to start.
    quickest: Option<Duration>,
}

impl<'s> Hunt<'s> {
    pub(super) fn new(stress: &'s Stress, program: &'s Program) -> io::Result<Self> {
        let pool = pool(cores(stress.jobs))?;
        let suspects = Suspects::all(stress.kind, stress.settings.stop.clone());
        Ok(Self { stress, program, pool, suspects, limits: stress.limits, quickest: None })
    }

    /// The first case of the plan that fails, within the budget.
    pub(super) fn find(
        &mut self,
        report: &mut StressReport,
        mut watch: impl FnMut(usize),
    ) -> io::Result<Option<Counterexample>> {
        let Stress { kind, seed, budget, ref settings, .. } = *self.stress;
        let stop = settings.stop.within(budget);
        for stage in plan::stages(kind, seed) {
            // A program that is slow to start must still come to the extremes in time.
            let stage_stop = stop.within(budget.filter(|_| !stage.is_extreme()).map(|budget| budget / 20));
            for first in (0..stage.cases).step_by(self.width()) {
                let recipes = (first..stage.cases).take(self.width()).map(|index| stage.recipe(index));
                for tried in
                    self.try_all(recipes.filter_map(|recipe| Some((recipe.make().ok()?, Some(recipe)))).collect())?
                {
                    if tried.fails() {
                        return Ok(Some(tried));
                    }
                    let passed = usize::from(tried.trial.verdict == Verdict::Accepted);
                    report.passed += passed;
                    report.passed_at_full_size += if stage.is_extreme() { passed } else { 0 };
                }
                watch(report.passed);
                if stage_stop.check().is_err() {
                    break;
                }
            }
            if stop.check().is_err() {
                break;
            }
        }
        Ok(None)
    }

    /// Tries small cases that tell the suspects from one another and from a right solver. Returns those that failed.
    pub(super) fn question_suspects(&mut self) -> io::Result<Vec<Counterexample>> {
        let Stress { kind, seed, ref settings, .. } = *self.stress;
        let stop = settings.stop.within(Some(FOLLOW_UP_TIME));
        let sides = if kind == Kind::Lake { [4, 5, 12, 40] } else { [3, 4, 5, 7] };
        let mut candidates = (0..2000)
            .filter_map(|index| Stage::small(kind, !seed, sides[index % 4]).recipe(index / 4).make().ok())
            .filter(is_tiny);
        let mut failures = Vec::new();
        // A program that keeps hanging gives no answers to go by, and each hang costs its whole time limit.
        while !self.suspects.is_settled() && !failures.iter().any(Counterexample::hangs) {
            let is_telling = |problem: &Problem| {
                let right = stop.check().ok().and_then(|()| Solver::new(settings.clone()).solve(problem).answer());
                right.is_some_and(|right| self.suspects.would_learn_from(problem, right.into()))
            };
            let cases: Vec<_> =
                candidates.by_ref().filter(is_telling).take(self.width()).map(|problem| (problem, None)).collect();
            if cases.is_empty() {
                break;
            }
            failures.extend(self.try_all(cases)?.into_iter().filter(Counterexample::fails));
        }
        Ok(failures)
    }

    pub(super) fn shrink(&mut self, found: Counterexample) -> io::Result<Counterexample> {
        let verdict = found.trial.verdict;
        // Where size itself is the cause, a smaller input would only hide it.
        if verdict == Verdict::MemoryLimit || verdict == Verdict::TimeLimit && !found.hangs() {
            return Ok(found);
        }
        // On smaller inputs, a run that takes much longer than this one will not end.
        let usual = if found.hangs() { self.quickest.unwrap_or(Duration::from_millis(30)) } else { found.trial.time };
        let patience = 5 * usual + Duration::from_millis(100);
        let limit = self.stress.limits.allowance(self.stress.kind, None).time;
        self.limits.time = Some(Some(limit.map_or(patience, |limit| limit.min(patience))));

        let stop = self.stress.settings.stop.within(Some(FOLLOW_UP_TIME));
        let mut smallest = found.clone();
        'smaller: loop {
            let (problem, answer) = (smallest.problem.clone(), smallest.answer);
            let mut simpler =
                shrink::changes(&problem, answer).into_iter().filter_map(|change| change.apply(&problem)).peekable();
            while stop.check().is_ok() && simpler.peek().is_some() {
                let is_promising = |problem: &Problem| found.hangs() || !self.suspects.foresee_a_hang(problem);
                let cases = simpler.by_ref().filter(is_promising).take(self.width()).map(|problem| (problem, None));
                let tried = self.try_all(cases.collect())?;
                if let Some(smaller) = tried.into_iter().find(|tried| tried.trial.verdict == verdict) {
                    smallest = smaller;
                    continue 'smaller;
                }
            }
            break;
        }
        self.limits = self.stress.limits;
        if found.hangs() && smallest.problem != found.problem {
            return Ok(self
                .try_all(vec![(smallest.problem, None)])?
                .pop()
                .filter(Counterexample::fails)
                .unwrap_or(found));
        }
        Ok(smallest)
    }

    fn width(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// Runs the program on `cases` at once, and shows the suspects what it did.
    fn try_all(&mut self, cases: Vec<(Problem, Option<Recipe>)>) -> io::Result<Vec<Counterexample>> {
        let Stress { workshop, settings, .. } = self.stress;
        let ask = |problem: &Problem, answer| {
            workshop.ask(
                self.program,
                &workshop.question(problem, answer)?,
                &RunLimits { is_prompt: is_tiny(problem), ..self.limits },
            )
        };
        let try_one = |(problem, recipe)| {
            let answer = Solver::new(settings.clone()).solve(&problem).answer()?.into();
            Some(ask(&problem, answer).map(|trial| Counterexample { problem, answer, trial, recipe }))
        };
        let all: Vec<Counterexample> =
            self.pool.install(|| cases.into_par_iter().filter_map(try_one).collect::<io::Result<_>>())?;
        for tried in &all {
            if tried.trial.verdict != Verdict::TimeLimit {
                self.quickest = self.quickest.into_iter().chain([tried.trial.time]).min();
            }
            self.suspects.observe(&tried.problem, tried.answer, &tried.trial);
        }
        Ok(all)
    }
}
