//! Running one program on cases of one problem, and remembering what it did.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::sync::Arc;
use std::time::Duration;

use gridwave_base::Random;
use gridwave_batch::Verdict;
use gridwave_core::{Kind, Problem, Settings, Stop};
use rayon::ThreadPool;
use rayon::prelude::*;

use super::observation::{Known, Observation, Symptom};
use crate::catalogue::Board;
use crate::limits::RunLimits;
use crate::samples::{Sample, is_tiny};
use crate::trial::Trial;
use crate::workshop::{Program, Workshop};

/// What a run on a tiny case gets at least, to show whether it ends: if the program has ended on another, and if not.
const AMPLE_TIME: [Duration; 2] = [Duration::from_secs(2), Duration::from_secs(10)];

pub(crate) struct Examiner<'a> {
    pub(crate) workshop: &'a Workshop,
    pub(crate) program: &'a Program,
    pub(crate) kind: Kind,
    pub(crate) settings: &'a Settings,
    pub(crate) limits: RunLimits,
    pub(crate) pool: &'a ThreadPool,
    /// The cases that are run at a time.
    pub(crate) width: usize,
    pub(crate) random: Random,
    /// One for each different case. Until there is a [`hang`](Self::hang), a stuck run is only suspected of it.
    pub(crate) evidence: Vec<Observation>,
    /// The time of the quickest run that ended: about what the program takes to start.
    pub(crate) quickest: Option<Duration>,
    /// A tiny case that it did not end on, given ample time.
    pub(crate) hang: Option<Observation>,
    /// A tiny case that it ended on, but too late. From then on, its time limit is longer by as much.
    pub(crate) slow_start: Option<Observation>,
    by_key: HashMap<u64, Observation>,
    hasher: RandomState,
}

impl<'a> Examiner<'a> {
    pub(crate) fn new(
        workshop: &'a Workshop,
        program: &'a Program,
        kind: Kind,
        limits: RunLimits,
        settings: &'a Settings,
        pool: &'a ThreadPool,
    ) -> Self {
        let (evidence, quickest, hang, slow_start, by_key, hasher) = Default::default();
        let (width, random) = (pool.current_num_threads(), Random::new(0));
        Self {
            workshop,
            program,
            kind,
            settings,
            limits,
            pool,
            width,
            random,
            evidence,
            quickest,
            hang,
            slow_start,
            by_key,
            hasher,
        }
    }

    pub(crate) fn time_limit(&self) -> Option<Duration> {
        self.limits.allowance(self.kind, self.program.language()).time
    }

    fn key(&self, problem: &Problem) -> u64 {
        self.hasher.hash_one(problem.to_string())
    }

    pub(crate) fn is_fresh(&self, problem: &Problem) -> bool {
        !self.by_key.contains_key(&self.key(problem))
    }

    /// Takes note of a run that was made elsewhere.
    pub(crate) fn note(&mut self, seen: Observation) {
        if !matches!(seen.symptom, Symptom::Stuck | Symptom::Slow | Symptom::Memory) {
            self.quickest = self.quickest.into_iter().chain([seen.trial.time]).min();
        }
        let key = seen.case.board.as_ref().map(|board| self.key(&board.problem));
        if key.is_none_or(|key| self.by_key.insert(key, seen.clone()).is_none()) {
            self.evidence.push(seen);
        }
    }

    /// One run, which is not noted.
    pub(crate) fn ask(&self, board: &Board, limits: &RunLimits) -> io::Result<Trial> {
        self.workshop.ask(self.program, &self.workshop.question(&board.problem, board.right)?, limits)
    }

    pub(crate) fn within(&self, time: Duration) -> RunLimits {
        RunLimits { time: Some(Some(time)), is_prompt: true, ..self.limits }
    }

    /// What the program does on each of `samples`. One that it has had is not run again.
    pub(crate) fn try_all(&mut self, samples: Vec<Sample>) -> io::Result<Vec<Observation>> {
        // Each hang would cost the whole limit, so tiny cases get a few times what the program takes to start.
        let noise = Duration::from_millis(if self.program.language().is_some() { 30 } else { 150 });
        let patience = self.quickest.map_or(Duration::from_secs(1), |quickest| 3 * quickest + noise);
        let on_tiny = self.within(self.time_limit().map_or(patience, |limit| limit.min(patience)));
        let try_one = |Sample { problem, recipe }| {
            if let Some(seen) = self.by_key.get(&self.key(&problem)) {
                return Ok(Some(seen.clone()));
            }
            let Some(board) = Board::solved(problem, self.settings) else { return Ok(None) };
            let trial = self.ask(&board, if is_tiny(&board.problem) { &on_tiny } else { &self.limits })?;
            let is_kept = trial.verdict.is_failure();
            Ok(Observation::new(Arc::new(Known::of(board, recipe, is_kept)), trial))
        };
        let tried: io::Result<Vec<_>> = self.pool.install(|| samples.into_par_iter().map(try_one).collect());
        let tried: Vec<Observation> = tried?.into_iter().flatten().collect();
        tried.iter().for_each(|seen| self.note(seen.clone()));
        Ok(tried)
    }

    /// Runs the stuck case `seen` again with ample time, to tell a hang from a slow start or a busy moment.
    /// If it ends, no stuck run counts.
    pub(crate) fn wait_for(&mut self, seen: &Observation) -> io::Result<()> {
        let (Some(board), limit) = (&seen.case.board, self.time_limit()) else { return Ok(()) };
        let ample = AMPLE_TIME[usize::from(self.quickest.is_none())].max(limit.unwrap_or_default());
        let again = Observation::new(seen.case.clone(), self.ask(board, &self.within(ample))?);
        if let Some(again) = again.as_ref().filter(|again| again.symptom == Symptom::Stuck) {
            let cause = format!("it had not ended after {ample:?}; --time-limit changes the limit");
            self.hang = Observation::new(seen.case.clone(), Trial { cause: Some(cause), ..again.trial.clone() });
            return Ok(());
        }
        self.evidence.retain(|seen| seen.symptom != Symptom::Stuck);
        self.by_key.retain(|_, seen| seen.symptom != Symptom::Stuck);
        let Some(again) = again else { return Ok(()) };
        if let Some(limit) = limit.filter(|&limit| again.trial.time > limit && self.slow_start.is_none()) {
            self.limits.time = Some(Some(limit + again.trial.time));
            let cause = format!(
                "it took {:.2} s; the limit is {limit:?}, which --time-limit changes",
                again.trial.time.as_secs_f64()
            );
            self.slow_start = Observation::new(
                seen.case.clone(),
                Trial { verdict: Verdict::TimeLimit, cause: Some(cause), ..again.trial.clone() },
            );
        }
        self.note(again);
        Ok(())
    }

    /// Tries those of `samples` that are new, until `count` are done or `stop` says so. Returns how many were.
    pub(crate) fn try_some(
        &mut self,
        samples: impl Iterator<Item = Sample>,
        count: usize,
        stop: &Stop,
    ) -> io::Result<usize> {
        let (mut samples, mut done) = (samples.take_while(|_| stop.check().is_ok()), 0);
        while done < count {
            let next: Vec<Sample> =
                samples.by_ref().filter(|sample| self.is_fresh(&sample.problem)).take(self.width).collect();
            if next.is_empty() {
                break;
            }
            done += self.try_all(next)?.len().max(1);
        }
        Ok(done)
    }

    /// The smallest case that it has failed and that is kept.
    pub(crate) fn smallest_failure(&self, is_wanted: impl Fn(&Observation) -> bool) -> Option<&Observation> {
        self.evidence
            .iter()
            .filter(|seen| seen.fails() && seen.case.board.is_some() && is_wanted(seen))
            .min_by_key(|seen| seen.case.work)
    }
}
