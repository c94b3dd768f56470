//! Explaining the failures that judging found.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use gridwave_batch::{Suite, Verdict};
use gridwave_core::Kind;
use gridwave_host::{cores, pool};
use rayon::ThreadPool;
use rayon::prelude::*;

use crate::catalogue::Board;
use crate::explain::{Examiner, Explanation, Known, Observation, explain, in_traceback, locate, stuck_unread};
use crate::judge::{Judge, Judged, Standing};
use crate::samples::Samples;
use crate::workshop::{Entrant, Program};

/// The time for each program's fresh cases: first any, and then those that test its explanations.
const FRESH_TIME: [Duration; 2] = [Duration::from_millis(500), Duration::from_secs(2)];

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

impl Judge<'_> {
    /// Adds explanations to the `standings` of `entrants`. Unless it fails fast, that runs the failing ones on more cases.
    pub fn review(&self, entrants: &[Entrant], standings: &mut [Standing], suite: &Suite) -> io::Result<()> {
        if self.fails_fast {
            for standing in standings {
                let crashed = standing.cases.iter().find(|judged| judged.record.verdict == Verdict::RuntimeError);
                standing.lines.extend(crashed.and_then(|judged| {
                    Some((judged.record.case.clone(), in_traceback(&judged.trial.as_ref()?.stderr)?))
                }));
            }
            return Ok(());
        }
        let shown: Vec<usize> = standings
            .iter()
            .flat_map(|standing| [Kind::Lake, Kind::Garden].map(|kind| smallest_failure(standing, kind)))
            .flatten()
            .collect();
        let Some(first) = standings.first().filter(|_| !shown.is_empty()) else { return Ok(()) };
        // The cases are read once more, for all the programs.
        let records = || first.cases.iter().map(|judged| &judged.record);
        let problems = self.batch.revisit(suite, records()).take_while(|_| !self.batch.settings.stop.is_cancelled());
        let known = |(index, (problem, record)): (usize, (Option<_>, &gridwave_batch::Record))| {
            Some((index, Arc::new(Known::of(Board::new(problem?, record.expected?), None, shown.contains(&index)))))
        };
        let known: HashMap<usize, Arc<Known>> = problems.zip(records()).enumerate().filter_map(known).collect();
        let pool = pool(cores(self.batch.jobs))?;
        pool.install(|| {
            standings.par_iter_mut().zip(entrants).with_max_len(1).for_each(|(standing, entrant)| {
                for kind in [Kind::Lake, Kind::Garden] {
                    // Its verdicts stand even if it cannot be run again.
                    let _ =
                        entrant.program.as_ref().map(|program| self.review_one(program, standing, kind, &known, &pool));
                }
            })
        });
        Ok(())
    }

    fn review_one(
        &self,
        program: &Program,
        standing: &mut Standing,
        kind: Kind,
        known: &HashMap<usize, Arc<Known>>,
        pool: &ThreadPool,
    ) -> io::Result<()> {
        let observe = |index: usize| Observation::new(known.get(&index)?.clone(), standing.cases[index].trial.clone()?);
        let Some((smallest, seen)) = smallest_failure(standing, kind).and_then(|index| Some((index, observe(index)?)))
        else {
            return Ok(());
        };
        // Against a wrong answer file, a right program would be blamed.
        let solved =
            seen.case.board.as_ref().and_then(|board| {
                Board::solved(board.problem.clone(), &self.batch.settings.within(Some(FRESH_TIME[1])))
            });
        if solved.is_none_or(|solved| solved.right != seen.case.right) {
            return Ok(());
        }
        let mut examiner = Examiner::new(self.workshop, program, kind, self.limits, &self.batch.settings, pool);
        (0..standing.cases.len())
            .filter(|&index| standing.cases[index].record.problem == Some(kind))
            .filter_map(observe)
            .for_each(|seen| examiner.note(seen));
        if seen.trial.verdict == Verdict::TimeLimit {
            let unread =
                stuck_unread(&examiner)?.map(|words| Explanation { traits: vec![words], ..Default::default() });
            standing.explanations.extend(unread);
            return Ok(());
        }
        examiner.width = 1;
        examiner.try_some(Samples::small(kind, 1), 60, &self.batch.settings.stop.within(Some(FRESH_TIME[0])))?;
        standing.explanations.push(explain(&mut examiner, FRESH_TIME[1])?.0);
        standing
            .lines
            .extend(locate(&examiner, &seen)?.map(|line| (standing.cases[smallest].record.case.clone(), line)));
        Ok(())
    }
}
