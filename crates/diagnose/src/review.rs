//! Explaining the failures that judging found.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::sync::Arc;
use std::time::Duration;

use gridwave_batch::{Record, Suite, Verdict};
use gridwave_core::{Kind, Problem};
use gridwave_host::{cores, pool};
use gridwave_judge::{Judge, Standing};
use rayon::prelude::*;

use crate::catalogue::Board;
use crate::explain::{
    Examiner, Explanation, Known, Line, Located, Observation, Slowness, Symptom, explain, in_traceback, locate,
    slowness, stuck_unread,
};
use crate::samples::{MOST_TINY_CELLS, Samples};
use crate::stress::Counterexample;

/// The time for each program's fresh cases: first any, and then those that test its explanations.
const FRESH_TIME: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(3)];

/// What is known of one program's failures.
#[derive(Debug, Default)]
pub struct Review {
    /// One for each problem that it fails.
    pub explanations: Vec<Explanation>,
    /// Lines at fault. One that goes wrong comes with the name of a case that shows it.
    pub lines: Vec<(Line, Option<String>)>,
    /// Small inputs that it fails, which may not be of the suite.
    pub examples: Vec<Counterexample>,
}

/// What tells failures apart, as far as a verdict and the case's size can: a hang on a small case is not slowness.
pub fn sort_of_failure(verdict: Verdict, (rows, cols): (usize, usize)) -> (Verdict, bool) {
    (verdict, verdict == Verdict::TimeLimit && rows * cols > MOST_TINY_CELLS)
}

/// The indices of the smallest cases of each problem on which it fails in each way, the smallest first.
pub fn smallest_failures(standing: &Standing) -> Vec<usize> {
    let record = |index: usize| &standing.cases[index].record;
    let has_failed = |&index: &usize| standing.cases[index].trial.is_some() && record(index).verdict.is_failure();
    let (mut failures, mut sorts) = (Vec::from_iter((0..standing.cases.len()).filter(has_failed)), BTreeSet::new());
    failures.sort_by_key(|&index| record(index).size.map(|(rows, cols)| rows * cols));
    let sort = |record: &Record| {
        (record.problem == Some(Kind::Lake), record.size.map(|size| sort_of_failure(record.verdict, size)))
    };
    failures.retain(|&index| sorts.insert(sort(record(index))));
    failures
}

/// A review for each of the `standings`. Unless `judge` fails fast, that runs the failing programs on more cases.
pub fn review(judge: &Judge, standings: &[Standing], suite: &Suite) -> io::Result<Vec<Review>> {
    let shown: Vec<usize> = standings.iter().flat_map(smallest_failures).collect();
    let Some(first) = standings.first().filter(|_| !shown.is_empty() && !judge.fails_fast) else {
        return Ok(standings.iter().map(Review::of_tracebacks).collect());
    };
    // The cases are read once more, for all the programs.
    let problems =
        judge.batch.revisit(suite, first.records()).take_while(|_| !judge.batch.settings.stop.is_cancelled());
    let known = |(index, (problem, record)): (usize, (Option<_>, &Record))| {
        // A garden's facts need its best placement.
        let board = match problem? {
            garden @ Problem::Garden(_) => Board::solved(garden, &judge.batch.settings.within(Some(FRESH_TIME[0])))?,
            lake => Board::new(lake, record.expected?),
        };
        Some((index, Arc::new(Known::of(board, None, shown.contains(&index)))))
    };
    let known: HashMap<usize, Arc<Known>> = problems.zip(first.records()).enumerate().filter_map(known).collect();
    let pool = pool(cores(judge.batch.jobs))?;
    let review = |standing: &Standing| {
        let mut review = Review::default();
        let observe = |index: usize| Observation::new(known.get(&index)?.clone(), standing.cases[index].trial.clone()?);
        for (kind, program) in [Kind::Lake, Kind::Garden]
            .into_iter()
            .flat_map(|kind| Some((kind, standing.entrant.program.as_ref().ok()?)))
        {
            let is_own = |&index: &usize| standing.cases[index].record.problem == Some(kind);
            let mut examiner = Examiner::new(judge.workshop, program, kind, judge.limits, &judge.batch.settings, &pool);
            (0..standing.cases.len()).filter(is_own).filter_map(observe).for_each(|seen| examiner.note(seen));
            let mut smallest = smallest_failures(standing)
                .into_iter()
                .filter(is_own)
                .filter_map(|index| Some((observe(index)?, &*standing.cases[index].record.case)));
            let wrong = smallest.find(|(seen, _)| seen.symptom <= Symptom::Crash || seen.symptom == Symptom::Memory);
            // Its verdicts stand even if it cannot be run again.
            let _ = review.add(&mut examiner, wrong);
        }
        review
    };
    Ok(pool.install(|| standings.par_iter().with_max_len(1).map(review).collect()))
}

impl Review {
    /// What can be said without another run.
    fn of_tracebacks(standing: &Standing) -> Self {
        let crashed = standing.cases.iter().find(|judged| judged.record.verdict == Verdict::RuntimeError);
        let line = crashed
            .and_then(|judged| Some((in_traceback(&judged.trial.as_ref()?.stderr)?, Some(judged.record.case.clone()))));
        Self { lines: line.into_iter().collect(), ..Self::default() }
    }

    /// Explains the failures that `examiner` has seen. `wrong` is the smallest that it ended on, with the name of its case.
    fn add(&mut self, examiner: &mut Examiner, wrong: Option<(Observation, &str)>) -> io::Result<()> {
        (examiner.width, examiner.is_impatient) = (1, false);
        let can_be_counted =
            examiner.program.language_name().is_some() && examiner.evidence.iter().any(Observation::fails);
        if wrong.is_some() || can_be_counted {
            examiner.try_some(Samples::small(examiner.kind, 1), 60, examiner.ration(FRESH_TIME[0]))?;
        }
        let symptoms: BTreeSet<Symptom> = examiner.evidence.iter().map(|seen| seen.symptom).collect();
        let smallest = |&symptom: &Symptom| examiner.smallest_failure(|seen| seen.symptom == symptom).cloned();
        let failures: Vec<Observation> = symptoms.iter().filter_map(smallest).collect();
        self.examples.extend(failures.iter().filter(|seen| seen.case.is_tiny).map(Counterexample::of));
        if let Some((mut seen, case)) = wrong {
            if examiner.overlook_prints().is_some() {
                seen.overlook_prints();
            }
            let (explanation, _) = explain(examiner, Some(&seen).filter(|seen| seen.fails()), FRESH_TIME[1])?;
            let located = if seen.fails() { locate(examiner, &seen, !explanation.mistakes.is_empty())? } else { None };
            if let Some(Located::Traced(line) | Located::Reported(line)) = located {
                self.lines.push((line, Some(case.into())));
            }
            self.explanations.push(explanation);
        } else {
            let unread = stuck_unread(examiner)?;
            self.explanations.extend(unread.map(|words| Explanation { traits: vec![words], ..Default::default() }));
        }
        for seen in failures.iter().filter(|seen| seen.symptom >= Symptom::Flood) {
            let mut lines = match slowness(examiner, seen)? {
                Slowness::Needless(lines) => lines,
                Slowness::Spinning(line) => vec![line],
                Slowness::InOrder(line) if !symptoms.contains(&Symptom::Stuck) => vec![line],
                _ => Vec::new(),
            };
            lines.retain(|line| self.lines.iter().all(|(known, _)| known.location != line.location));
            self.lines.extend(lines.into_iter().map(|line| (line, None)));
        }
        Ok(())
    }
}
