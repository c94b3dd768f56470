//! What a test set misses: the catalogue's mistakes and wrong solutions that pass it, and the
//! extremes that it does not reach.

mod extremes;
mod findings;
mod fix;

use std::collections::{BTreeSet, HashMap};
use std::io;

use gridwave_batch::{Batch, Event, Record, Suite, Verdict};
use gridwave_core::{Kind, Placement, Problem};
use gridwave_diagnose::{Board, Mistake, Model, work};
use gridwave_host::fingerprint;
use gridwave_judge::{Entrant, Judge, RunLimits, Workshop};
use gridwave_runtime::{cores, pool};
use rayon::prelude::*;

use extremes::Extreme;
pub use findings::{AuditReport, Catch, Section, Suspect};

/// A test with more work is spared the mistakes that smaller ones have caught twice.
const LARGE: u128 = 100_000;
/// The tests that are run at a time. It decides which are spared, so it does not follow the threads.
const ROUND: usize = 4;

/// How to audit.
#[derive(Debug)]
pub struct Audit<'a> {
    /// How to read and solve the tests.
    pub batch: &'a Batch,
    /// Where the wrong solutions run.
    pub workshop: &'a Workshop,
    /// Those.
    pub solutions: &'a [Entrant],
    /// What each of their runs may use.
    pub limits: RunLimits,
}

/// A test that was solved.
struct Test {
    record: Record,
    problem: Problem,
    right: u32,
    best: Option<Placement>,
}

impl Test {
    fn board(&self) -> Board {
        let mut board = Board::new(self.problem.clone(), self.right.into());
        board.best.clone_from(&self.best);
        board
    }
}

impl Audit<'_> {
    /// Audits `suite`. `watch` hears what share is done. After an interruption the findings mean nothing.
    pub fn run(&self, suite: &Suite, mut watch: impl FnMut(f64)) -> io::Result<AuditReport> {
        let mut findings = AuditReport::default();
        self.batch.validate(suite, |event| {
            if let Event::Finished((name, departures)) = event {
                findings.invalid.extend(departures.into_iter().map(|departure| (name.to_owned(), departure)));
            }
            Ok(())
        })?;
        let tests = self.solve(suite, &mut findings)?;
        findings.tests = tests.iter().map(|test| test.record.case.clone()).collect();
        let mut duties: Vec<Vec<usize>> = Vec::new();
        for kind in
            [Kind::Lake, Kind::Garden].into_iter().filter(|&kind| tests.iter().any(|test| test.problem.kind() == kind))
        {
            let (rows, reachers) = self.try_catalogue(kind, &tests, &mut watch)?;
            findings.rows.extend(rows);
            for (extreme, reachers) in Extreme::all(kind).iter().zip(reachers) {
                findings.missed.extend(reachers.is_empty().then_some((kind, extreme.id, extreme.words)));
                duties.push(reachers);
            }
        }
        findings.rows.extend(self.try_solutions(&tests, &mut watch)?);
        duties.extend(findings.rows.iter().map(|row| row.catchers().collect()));
        findings.redundant =
            dispensable(&tests, duties).into_iter().map(|index| findings.tests[index].clone()).collect();
        findings.duplicates = duplicates(&tests);
        Ok(findings)
    }

    /// The tests that can be solved. Their wrong answers go among the `findings`.
    fn solve(&self, suite: &Suite, findings: &mut AuditReport) -> io::Result<Vec<Test>> {
        let solve = |record: Record, problem: Option<Problem>| {
            let problem = problem?;
            let outcome = self.batch.solver_of(&record).solve(&problem);
            let (right, best) = (outcome.answer()?, outcome.placement());
            Some(Test { record, problem, right, best })
        };
        let mut tests = Vec::new();
        self.batch.map_each(suite, solve, |event| {
            if let Event::Finished(Some(test)) = event {
                let Test { record, right, .. } = &test;
                let wrong = record
                    .expected
                    .filter(|&expected| expected != u64::from(*right))
                    .map(|expected| format!("it has {expected}, but the answer is {right}"));
                findings.wrong_answers.extend(wrong.or(record.cause.clone()).map(|cause| (record.case.clone(), cause)));
                tests.push(test);
            }
            Ok(())
        })?;
        Ok(tests)
    }

    /// A row for each mistake of one problem, and for each of its extremes the first tests that reach it.
    fn try_catalogue(
        &self,
        kind: Kind,
        tests: &[Test],
        watch: &mut impl FnMut(f64),
    ) -> io::Result<(Vec<Suspect>, Vec<Vec<usize>>)> {
        let (pool, stop) = (pool(cores(self.batch.jobs))?, &self.batch.settings.stop);
        let row = |mistake: &Mistake| Suspect {
            name: mistake.id.into(),
            mistake: Some((kind, mistake.sentence)),
            catches: vec![Catch::NotRun; tests.len()],
        };
        let (mut rows, mut reachers) =
            (Mistake::all(kind).iter().map(row).collect::<Vec<_>>(), vec![Vec::new(); Extreme::all(kind).len()]);
        // A judge would not take a test that is beyond the contest's limits.
        let mut order: Vec<usize> = (0..tests.len())
            .filter(|&index| tests[index].problem.kind() == kind && tests[index].problem.beyond_contest().is_empty())
            .collect();
        order.sort_by_key(|&index| work(&tests[index].problem));
        let mut counts = vec![0; rows.len()];
        for (number, round) in order.chunks(ROUND).enumerate() {
            let try_one = |&index: &usize| {
                let board = tests[index].board();
                let is_spared = |count: usize| count >= 2 && work(&board.problem) > LARGE;
                let catch =
                    |(mistake, &count)| match (!is_spared(count)).then(|| Model::of(mistake).fails(&board, stop)) {
                        Some(Ok(true)) => Catch::Caught,
                        Some(Ok(false)) => Catch::Passed,
                        _ => Catch::NotRun,
                    };
                let reaches =
                    |(extreme, found): (&Extreme, &Vec<usize>)| found.len() < 2 && (extreme.is_reached)(&board);
                let catches: Vec<Catch> =
                    Mistake::all(kind).par_iter().zip(&counts).with_max_len(1).map(catch).collect();
                (catches, Extreme::all(kind).iter().zip(&reachers).map(reaches).collect::<Vec<bool>>())
            };
            let tried: Vec<_> = pool.install(|| round.par_iter().map(try_one).collect());
            for (&index, (catches, reached)) in round.iter().zip(tried) {
                for ((row, count), catch) in rows.iter_mut().zip(&mut counts).zip(catches) {
                    (row.catches[index], *count) = (catch, *count + usize::from(catch == Catch::Caught));
                }
                reachers
                    .iter_mut()
                    .zip(reached)
                    .filter(|(_, is_reached)| *is_reached)
                    .for_each(|(found, _)| found.push(index));
            }
            watch((number * ROUND) as f64 / order.len() as f64);
            if stop.is_cancelled() {
                break;
            }
        }
        Ok((rows, reachers))
    }

    /// They are judged by the right answers, whatever the answer files say.
    fn try_solutions(&self, tests: &[Test], watch: &mut impl FnMut(f64)) -> io::Result<Vec<Suspect>> {
        if self.solutions.is_empty() {
            return Ok(Vec::new());
        }
        let suite = Suite::from_cases(
            tests.iter().map(|test| (&test.record.case, test.problem.clone(), Some(test.right.into()))),
        );
        let judge = Judge { workshop: self.workshop, limits: self.limits, batch: self.batch, fails_fast: false };
        let mut rows = Vec::new();
        for card in judge.run(self.solutions, &suite, |progress| watch(progress.done / progress.total as f64))? {
            if let Some(unfit) = card.unfit.filter(|_| !self.batch.settings.stop.is_cancelled()) {
                return Err(io::Error::other(format!("{} cannot be run: {}", card.entrant.name, unfit.headline())));
            }
            let catches = card.cases.iter().map(|judged| match judged.record.verdict {
                Verdict::Accepted => Catch::Passed,
                Verdict::Skipped => Catch::NotRun,
                _ => Catch::Caught,
            });
            rows.push(Suspect { catches: catches.collect(), name: card.entrant.name.clone(), mistake: None });
        }
        Ok(rows)
    }
}

/// Tests that can all go together: each of the `duties`, a list of the tests that do it, keeps one. The largest go first.
fn dispensable(tests: &[Test], mut duties: Vec<Vec<usize>>) -> BTreeSet<usize> {
    let mut order: Vec<usize> = (0..tests.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse((work(&tests[index].problem), index)));
    let can_go = |&index: &usize| {
        let can_go = duties.iter().all(|doers| doers[..] != [index]);
        duties.iter_mut().filter(|_| can_go).for_each(|doers| doers.retain(|&doer| doer != index));
        can_go
    };
    order.into_iter().filter(can_go).collect()
}

fn duplicates(tests: &[Test]) -> Vec<Vec<String>> {
    let (mut groups, mut places) = (Vec::<Vec<String>>::new(), HashMap::new());
    for test in tests {
        let place = *places.entry(fingerprint(&test.problem)).or_insert(groups.len());
        groups.resize(groups.len().max(place + 1), Vec::new());
        groups[place].push(test.record.case.clone());
    }
    groups.retain(|group| group.len() > 1);
    groups
}
