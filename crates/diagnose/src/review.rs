//! Explaining the failures that judging found.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::sync::Arc;
use std::time::Duration;

use gridwave_batch::{Record, Suite};
use gridwave_core::{Kind, Problem};
use gridwave_judge::{Judge, Scorecard};
use gridwave_runtime::{cores, pool};
use rayon::prelude::*;

use crate::catalogue::Board;
use crate::explain::{
    Examiner, Explanation, FaultyLine, Known, Located, Observation, Slowness, Symptom, explain, in_traceback, locate,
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
    pub lines: Vec<(FaultyLine, Option<String>)>,
    /// The smallest input found for each way in which it fails, with its name if it is of the suite.
    pub examples: Vec<(Counterexample, Option<String>)>,
}

/// Whether the program was run on its case, and failed it.
fn has_failed(record: &Record) -> bool {
    record.verdict.is_failure() && record.time.is_some()
}

/// The indices of the smallest cases on which it fails in each way. A hang on a tiny case does not hide slowness.
fn smallest_failures(card: &Scorecard) -> Vec<usize> {
    let cells = |record: &Record| record.size.map_or(0, |(rows, cols)| rows * cols);
    let mut failures = Vec::from_iter(card.records().enumerate().filter(|(_, record)| has_failed(record)));
    failures.sort_by_key(|(_, record)| cells(record));
    let mut ways = BTreeSet::new();
    failures.retain(|(_, record)| {
        ways.insert((record.problem == Some(Kind::Lake), record.verdict, cells(record) > MOST_TINY_CELLS))
    });
    failures.into_iter().map(|(index, _)| index).collect()
}

/// A review for each of the `cards`. Unless `judge` fails fast, that runs the failing programs on more cases.
pub fn review(judge: &Judge, cards: &[Scorecard], suite: &Suite) -> io::Result<Vec<Review>> {
    let (shown, settings) = (BTreeSet::from_iter(cards.iter().flat_map(smallest_failures)), &judge.batch.settings);
    // The cases are read once more, for all the programs.
    let is_wanted = |(index, _): &(usize, &Record)| shown.contains(index) || !shown.is_empty() && !judge.fails_fast;
    let wanted = || cards.iter().take(1).flat_map(Scorecard::records).enumerate().filter(is_wanted);
    let problems = judge.batch.revisit(suite, wanted().map(|(_, record)| record));
    let known = |(problem, (index, record)): (Option<Problem>, (usize, &Record))| {
        let board = Board::new(problem?, record.expected?);
        // A garden's facts need its best placement.
        let solved = (board.kind() == Kind::Garden)
            .then(|| Board::solved(board.problem.clone(), &settings.within(Some(FRESH_TIME[0]))));
        let known = Known::of(solved.flatten().unwrap_or(board), None, shown.contains(&index));
        Some((index, Arc::new(Known { name: Some(record.case.clone()), ..known })))
    };
    let problems = problems.take_while(|_| !settings.stop.is_cancelled());
    let known: HashMap<usize, Arc<Known>> = problems.zip(wanted()).filter_map(known).collect();
    let pool = pool(cores(judge.batch.jobs))?;
    let review = |card: &Scorecard| {
        let mut review = Review::default();
        let Ok(program) = &card.entrant.program else { return review };
        let fails = |&kind: &Kind| card.records().any(|record| record.problem == Some(kind) && has_failed(record));
        for kind in [Kind::Lake, Kind::Garden].into_iter().filter(fails) {
            let mut examiner = Examiner::new(judge.workshop, program, kind, judge.limits, settings, &pool);
            let own = card.cases.iter().enumerate().filter(|(_, judged)| judged.record.problem == Some(kind));
            let seen =
                own.filter_map(|(index, judged)| Observation::new(known.get(&index)?.clone(), judged.trial.clone()?));
            seen.for_each(|seen| examiner.note(seen));
            // Its verdicts stand even if it cannot be run again.
            let _ = review.add(&mut examiner, !judge.fails_fast);
        }
        review
    };
    Ok(pool.install(|| cards.par_iter().with_max_len(1).map(review).collect()))
}

impl Review {
    /// Explains the failures that `examiner` has seen, as far as that can be done if it `may_run` the program or not.
    fn add(&mut self, examiner: &mut Examiner, may_run: bool) -> io::Result<()> {
        (examiner.width, examiner.is_impatient) = (1, false);
        let wrong = examiner.smallest_failure(Observation::has_gone_wrong).cloned();
        let can_be_counted =
            examiner.program.language_name().is_some() && examiner.evidence.iter().any(Observation::fails);
        if may_run && (wrong.is_some() || can_be_counted) {
            examiner.try_some(Samples::small(examiner.kind, 1), 60, examiner.ration(FRESH_TIME[0]))?;
        }
        let symptoms: BTreeSet<Symptom> = examiner.evidence.iter().map(|seen| seen.symptom).collect();
        let smallest = |&symptom: &Symptom| examiner.smallest_failure(|seen| seen.symptom == symptom).cloned();
        let failures: Vec<Observation> = symptoms.iter().filter_map(smallest).collect();
        self.examples.extend(failures.iter().map(|seen| (Counterexample::of(seen), seen.case.name.clone())));
        if !may_run {
            let crashed = failures.iter().filter(|seen| seen.symptom == Symptom::Crash);
            self.lines
                .extend(crashed.filter_map(|seen| Some((in_traceback(&seen.trial.stderr)?, seen.case.name.clone()))));
            return Ok(());
        }
        if let Some(mut seen) = wrong {
            if examiner.overlook_prints().is_some() {
                seen.overlook_prints();
            }
            let (explanation, _) = explain(examiner, Some(&seen).filter(|seen| seen.fails()), FRESH_TIME[1])?;
            let located = if seen.fails() { locate(examiner, &seen, !explanation.mistakes.is_empty())? } else { None };
            if let Some(Located::Traced(line) | Located::Reported(line)) = located {
                self.lines.push((line, seen.case.name.clone()));
            }
            self.explanations.push(explanation);
        } else if let Some(words) = stuck_unread(examiner)? {
            self.explanations.push(Explanation { traits: vec![words], ..Default::default() });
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
