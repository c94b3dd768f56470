//! Running one program on cases of one problem, and remembering what it did.

use std::collections::{HashMap, HashSet};
use std::io;
use std::sync::Arc;
use std::time::Duration;

use gridwave_base::Random;
use gridwave_batch::Verdict;
use gridwave_core::{Kind, Settings, Stop};
use gridwave_host::fingerprint;
use gridwave_judge::{Program, RunLimits, Trial, Workshop};
use rayon::ThreadPool;
use rayon::prelude::*;

use super::line::in_sanitizer_report;
use super::observation::{Known, Observation, Symptom};
use crate::catalogue::Board;
use crate::samples::{Sample, is_tiny};

/// What a run on a tiny case gets at least, to show whether it ends: if the program has ended on another, and if not.
const AMPLE_TIME: [Duration; 2] = [Duration::from_secs(2), Duration::from_secs(10)];

/// A limit on the time that a program's runs may take in one stage. Unless a run is slow, it counts as its language's usual
/// time, so every machine tries the same cases, on any number of threads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ration {
    until: Duration,
}

pub(crate) struct Examiner<'a> {
    pub(crate) workshop: &'a Workshop,
    pub(crate) program: &'a Program,
    pub(crate) kind: Kind,
    pub(crate) settings: &'a Settings,
    pub(crate) limits: RunLimits,
    pub(crate) pool: &'a ThreadPool,
    /// The cases that are run at a time. It changes no finding.
    pub(crate) width: usize,
    /// Whether a run on a tiny case is stopped early. That saves time only if the program may hang.
    pub(crate) is_impatient: bool,
    /// Whether a run is judged by the last number that it prints, to see what fault its other prints hide.
    pub(crate) reads_last_number: bool,
    /// For a program under the sanitizers, the line that is watched. A run crashes if that is reported, and else passes.
    watched: Option<String>,
    /// The time that the runs in the evidence have taken.
    spent: Duration,
    pub(crate) random: Random,
    /// One for each different case. Until there is a [`hang`](Self::hang), a stuck run is only suspected of it.
    pub(crate) evidence: Vec<Observation>,
    /// The time of the quickest run that ended: about what the program takes to start.
    pub(crate) quickest: Option<Duration>,
    /// A tiny case that it did not end on, given ample time.
    pub(crate) hang: Option<Observation>,
    /// A tiny case that it ended on, but too late. From then on, its time limit is longer by as much.
    pub(crate) slow_start: Option<Observation>,
    by_key: HashMap<u128, Observation>,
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
        Self {
            workshop,
            program,
            kind,
            settings,
            limits,
            pool,
            width: pool.current_num_threads(),
            is_impatient: true,
            reads_last_number: false,
            watched: None,
            spent: Duration::ZERO,
            random: Random::new(0),
            evidence: Vec::new(),
            quickest: None,
            hang: None,
            slow_start: None,
            by_key: HashMap::new(),
        }
    }

    /// The same program under the sanitizers, which fails just where they report the line `location`.
    pub(crate) fn watching(&self, location: &str) -> Option<Self> {
        let checked = self.workshop.checked(self.program)?;
        let fresh = Self::new(self.workshop, checked, self.kind, self.limits, self.settings, self.pool);
        Some(Self { watched: Some(location.into()), ..fresh })
    }

    /// If some wrong output has other things before a number, judges all runs by their last numbers, and gives the smallest such run.
    pub(crate) fn overlook_prints(&mut self) -> Option<Observation> {
        let noisy =
            self.smallest_failure(|seen| seen.symptom == Symptom::Wrong && seen.trial.last_number.is_some())?.clone();
        self.reads_last_number = true;
        self.evidence.iter_mut().chain(self.by_key.values_mut()).for_each(Observation::overlook_prints);
        Some(noisy)
    }

    /// What a run on the case of `seen` usually takes in the program's language.
    fn usual_time(&self, seen: &Observation) -> Duration {
        let (millis, nanos_a_cell) = match self.program.language_name() {
            Some("Python" | "PyPy") => (50, 2000),
            Some("Java") => (120, 50),
            Some("JavaScript") => (60, 50),
            Some(_) if self.watched.is_none() => (3, 20),
            _ => (15, 50),
        };
        Duration::from_millis(millis) + Duration::from_nanos(seen.case.work.min(1 << 30) as u64 * nanos_a_cell)
    }

    pub(crate) fn time_limit(&self) -> Option<Duration> {
        self.limits.quota(self.kind, self.program).time
    }

    /// A ration of `time` from now.
    pub(crate) fn ration(&self, time: Duration) -> Ration {
        Ration { until: self.spent + time }
    }

    pub(crate) fn may_go_on(&self, ration: Ration) -> bool {
        self.spent < ration.until && !self.settings.stop.is_cancelled()
    }

    /// Takes note of a run that was made elsewhere.
    pub(crate) fn note(&mut self, seen: Observation) {
        if !matches!(seen.symptom, Symptom::Stuck | Symptom::Slow | Symptom::Memory) {
            self.quickest = self.quickest.into_iter().chain([seen.trial.time]).min();
        }
        let key = seen.problem().map(fingerprint);
        if key.is_none_or(|key| self.by_key.insert(key, seen.clone()).is_none()) {
            // A program may also sleep, and its quickest run shows for how long.
            let least = if seen.trial.was_cut_off { seen.trial.time } else { self.quickest.unwrap_or_default() };
            let (taken, usual) = (seen.trial.cpu.max(least), self.usual_time(&seen));
            self.spent += if taken > 4 * usual + Duration::from_millis(60) { taken } else { usual };
            self.evidence.push(seen);
        }
    }

    /// One run, which is not noted.
    pub(crate) fn ask(&self, board: &Board, limits: &RunLimits) -> io::Result<Trial> {
        let Some(location) = &self.watched else {
            return self.workshop.try_on(self.program, &board.problem, board.right, limits);
        };
        let trial = self.workshop.sanitize(self.program, &board.problem, is_tiny(&board.problem))?;
        let verdict = match in_sanitizer_report(&trial.stderr, self.program) {
            Some(line) if line.location == *location => Verdict::RuntimeError,
            // A run that ends early shows nothing of the line.
            None if !trial.was_cut_off && trial.verdict != Verdict::Skipped => Verdict::Accepted,
            _ => Verdict::Skipped,
        };
        Ok(Trial { verdict, ..trial })
    }

    pub(crate) fn within(&self, time: Duration) -> RunLimits {
        RunLimits { time: Some(Some(time)), is_prompt: true, ..self.limits }
    }

    /// What the program does on each of `samples`, up to the first run that `is_enough` or uses up the `ration`. Later ones are
    /// forgotten, so that the number of threads changes nothing. A case that it has had is not run again.
    pub(crate) fn try_until(
        &mut self,
        samples: Vec<Sample>,
        ration: Option<Ration>,
        is_enough: impl Fn(&Observation) -> bool,
    ) -> io::Result<Vec<Observation>> {
        // Each hang would cost the whole limit, so tiny cases get a few times what the program takes to start.
        let noise = Duration::from_millis(if self.limits.quota(self.kind, self.program).counts_cpu { 30 } else { 150 });
        let patience = self.quickest.map_or(Duration::from_secs(1), |quickest| 3 * quickest + noise);
        let on_tiny = self.within(self.time_limit().map_or(patience, |limit| limit.min(patience)));
        let try_one = |Sample { problem, recipe }| {
            if let Some(seen) = self.by_key.get(&fingerprint(&problem)) {
                return Ok(Some(seen.clone()));
            }
            let Some(board) = Board::solved(problem, self.settings) else { return Ok(None) };
            let is_brief = self.is_impatient && is_tiny(&board.problem);
            let trial = self.ask(&board, if is_brief { &on_tiny } else { &self.limits })?;
            let is_kept = trial.verdict.is_failure();
            let mut seen = Observation::new(Arc::new(Known::of(board, recipe, is_kept)), trial);
            seen.iter_mut().filter(|_| self.reads_last_number).for_each(Observation::overlook_prints);
            Ok(seen)
        };
        let tried: io::Result<Vec<_>> = self.pool.install(|| samples.into_par_iter().map(try_one).collect());
        let mut tried: Vec<Observation> = tried?.into_iter().flatten().collect();
        let is_last = |seen: &Observation| {
            self.note(seen.clone());
            is_enough(seen) || ration.is_some_and(|ration| !self.may_go_on(ration))
        };
        tried.truncate(tried.iter().position(is_last).map_or(usize::MAX, |last| last + 1));
        Ok(tried)
    }

    /// Runs the stuck case `seen` again with ample time, to tell a hang from a slow start or a busy moment.
    /// If it ends, and is the last suspect, no stuck run counts.
    pub(crate) fn wait_for(&mut self, seen: &Observation, is_last: bool) -> io::Result<()> {
        let (Some(board), limit) = (&seen.case.board, self.time_limit()) else { return Ok(()) };
        let ample = AMPLE_TIME[usize::from(self.quickest.is_none())].max(limit.unwrap_or_default());
        let again = Observation::new(seen.case.clone(), self.ask(board, &self.within(ample))?);
        if let Some(again) = again.as_ref().filter(|again| again.symptom == Symptom::Stuck) {
            let cause = format!("it had not ended after {ample:?}; --time-limit changes the limit");
            self.hang = Observation::new(seen.case.clone(), Trial { cause: Some(cause), ..again.trial.clone() });
            return Ok(());
        }
        let is_kept =
            |other: &Observation| other.symptom != Symptom::Stuck || !is_last && !Arc::ptr_eq(&other.case, &seen.case);
        self.evidence.retain(is_kept);
        self.by_key.retain(|_, other| is_kept(other));
        let Some(again) = again else { return Ok(()) };
        if let Some(limit) = limit.filter(|&limit| again.trial.time > limit && self.slow_start.is_none()) {
            self.limits.time = Some(Some(limit + again.trial.time));
            let seconds = again.trial.time.as_secs_f64();
            let cause = Some(format!("it took {seconds:.2} s; the limit is {limit:?}; --time-limit changes it"));
            let late = Trial { verdict: Verdict::TimeLimit, cause, ..again.trial.clone() };
            self.slow_start = Observation::new(seen.case.clone(), late);
        }
        self.note(again);
        Ok(())
    }

    /// Tries those of `samples` that are new, until `count` are done or the `ration` is used up. Returns how many were.
    pub(crate) fn try_some(
        &mut self,
        mut samples: impl Iterator<Item = Sample>,
        count: usize,
        ration: Ration,
    ) -> io::Result<usize> {
        let mut done = 0;
        while done < count && self.may_go_on(ration) {
            let mut keys = HashSet::new();
            let is_new = |sample: &Sample| {
                let key = fingerprint(&sample.problem);
                !self.by_key.contains_key(&key) && keys.insert(key)
            };
            let going = samples.by_ref().take_while(|_| !self.settings.stop.is_cancelled());
            let next: Vec<Sample> = going.filter(is_new).take(self.width.min(count - done)).collect();
            if next.is_empty() {
                break;
            }
            done += self.try_until(next, Some(ration), |_| false)?.len().max(1);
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

/// Ends one round of running models, which as a rule takes a hundredth of this. Some are very slow on a large case.
pub(crate) fn thinking(stop: &Stop) -> Stop {
    stop.within(Some(Duration::from_secs(10)))
}
