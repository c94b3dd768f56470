//! Explaining the failures that judging found.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use gridwave_batch::{Suite, Verdict};
use gridwave_core::{Kind, Problem};
use gridwave_host::{cores, pool};
use gridwave_judge::{Entrant, Judge, Judged, Program, Standing};
use rayon::ThreadPool;
use rayon::prelude::*;

use crate::catalogue::Board;
use crate::explain::{
    Examiner, Explanation, Known, Line, Located, Observation, Symptom, explain, in_traceback, locate, stuck_unread,
};
use crate::samples::Samples;
use crate::stress::Counterexample;

/// The time for each program's fresh cases: first any, and then those that test its explanations.
const FRESH_TIME: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(3)];

fn is_explicable(judged: &Judged) -> bool {
    matches!(judged.record.verdict, Verdict::WrongAnswer | Verdict::RuntimeError | Verdict::MemoryLimit)
}

/// The index of its smallest such failure of this `kind`, or of its smallest case if it ends on none.
fn smallest_failure(standing: &Standing, kind: Kind) -> Option<usize> {
    let own = || standing.cases.iter().enumerate().filter(|(_, judged)| judged.record.problem == Some(kind));
    let never_ends = own().all(|(_, judged)| judged.record.verdict == Verdict::TimeLimit);
    let failures = own().filter(|(_, judged)| never_ends || is_explicable(judged));
    failures.min_by_key(|(_, judged)| judged.record.size.map(|(rows, cols)| rows * cols)).map(|(index, _)| index)
}

/// What is known of one program's failures.
#[derive(Debug, Default)]
pub struct Review {
    /// One for each problem that it fails.
    pub explanations: Vec<Explanation>,
    /// Lines at fault, each with the name of a case that shows it.
    pub lines: Vec<(String, Line)>,
    /// The smallest input found on which it answers wrongly or crashes, which may not be one of the suite.
    pub example: Option<Counterexample>,
}

/// A review for each of the `standings` of `entrants`. Unless `judge` fails fast, that runs the failing ones on more cases.
pub fn review(judge: &Judge, entrants: &[Entrant], standings: &[Standing], suite: &Suite) -> io::Result<Vec<Review>> {
    let mut reviews: Vec<Review> = standings.iter().map(|_| Review::default()).collect();
    if judge.fails_fast {
        for (review, standing) in reviews.iter_mut().zip(standings) {
            let crashed = standing.cases.iter().find(|judged| judged.record.verdict == Verdict::RuntimeError);
            review.lines.extend(
                crashed.and_then(|judged| {
                    Some((judged.record.case.clone(), in_traceback(&judged.trial.as_ref()?.stderr)?))
                }),
            );
        }
        return Ok(reviews);
    }
    let shown: Vec<usize> = standings
        .iter()
        .flat_map(|standing| [Kind::Lake, Kind::Garden].map(|kind| smallest_failure(standing, kind)))
        .flatten()
        .collect();
    let Some(first) = standings.first().filter(|_| !shown.is_empty()) else { return Ok(reviews) };
    // The cases are read once more, for all the programs.
    let records = || first.cases.iter().map(|judged| &judged.record);
    let problems = judge.batch.revisit(suite, records()).take_while(|_| !judge.batch.settings.stop.is_cancelled());
    let known = |(index, (problem, record)): (usize, (Option<_>, &gridwave_batch::Record))| {
        // A garden's facts need its best placement.
        let board = match problem? {
            garden @ Problem::Garden(_) => Board::solved(garden, &judge.batch.settings.within(Some(FRESH_TIME[0])))?,
            lake => Board::new(lake, record.expected?),
        };
        Some((index, Arc::new(Known::of(board, None, shown.contains(&index)))))
    };
    let known: HashMap<usize, Arc<Known>> = problems.zip(records()).enumerate().filter_map(known).collect();
    let pool = pool(cores(judge.batch.jobs))?;
    pool.install(|| {
        reviews.par_iter_mut().zip(standings).zip(entrants).with_max_len(1).for_each(|((review, standing), entrant)| {
            for kind in [Kind::Lake, Kind::Garden] {
                // Its verdicts stand even if it cannot be run again.
                let _ =
                    entrant.program.as_ref().map(|program| review.add(judge, program, standing, kind, &known, &pool));
            }
        })
    });
    Ok(reviews)
}

impl Review {
    fn add(
        &mut self,
        judge: &Judge,
        program: &Program,
        standing: &Standing,
        kind: Kind,
        known: &HashMap<usize, Arc<Known>>,
        pool: &ThreadPool,
    ) -> io::Result<()> {
        let observe = |index: usize| Observation::new(known.get(&index)?.clone(), standing.cases[index].trial.clone()?);
        let Some((smallest, seen)) = smallest_failure(standing, kind).and_then(|index| Some((index, observe(index)?)))
        else {
            return Ok(());
        };
        let mut examiner = Examiner::new(judge.workshop, program, kind, judge.limits, &judge.batch.settings, pool);
        (0..standing.cases.len())
            .filter(|&index| standing.cases[index].record.problem == Some(kind))
            .filter_map(observe)
            .for_each(|seen| examiner.note(seen));
        if seen.trial.verdict == Verdict::TimeLimit {
            let unread =
                stuck_unread(&examiner)?.map(|words| Explanation { traits: vec![words], ..Default::default() });
            self.explanations.extend(unread);
            return Ok(());
        }
        (examiner.width, examiner.is_impatient) = (1, false);
        examiner.try_some(Samples::small(kind, 1), 60, examiner.ration(FRESH_TIME[0]))?;
        self.example = self
            .example
            .take()
            .or(examiner.smallest_failure(|seen| seen.symptom <= Symptom::Crash).map(Counterexample::of));
        let mut seen = seen;
        if examiner.overlook_prints().is_some() {
            seen.overlook_prints();
        }
        let (explanation, _) = explain(&mut examiner, Some(&seen).filter(|seen| seen.fails()), FRESH_TIME[1])?;
        let located = if seen.fails() { locate(&examiner, &seen, !explanation.mistakes.is_empty())? } else { None };
        if let Some(Located::Traced(line) | Located::Reported(line)) = located {
            self.lines.push((standing.cases[smallest].record.case.clone(), line));
        }
        self.explanations.push(explanation);
        Ok(())
    }
}
