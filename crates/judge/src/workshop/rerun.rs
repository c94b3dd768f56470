//! Repeating a slow run alone, in case the runs beside it were to blame.

use std::io;
use std::sync::{PoisonError, RwLock};

use gridwave_batch::Verdict;

use crate::trial::Trial;

/// Lets runs go side by side, and a repeated one alone.
#[derive(Debug, Default)]
pub(crate) struct Referee(RwLock<()>);

impl Referee {
    /// What `run` gives, or gives again if that was close to the time limit.
    pub(crate) fn trial(&self, run: impl Fn() -> io::Result<Trial>) -> io::Result<Trial> {
        let beside_others = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let first = run()?;
        drop(beside_others);
        if !may_be_unfair(&first) {
            return Ok(first);
        }
        let _alone = self.0.write().unwrap_or_else(PoisonError::into_inner);
        run()
    }
}

fn may_be_unfair(trial: &Trial) -> bool {
    // A program that got a little of a CPU, but less than the limit's worth, was starved, not asleep.
    let was_starved = trial.time_limit.is_some_and(|limit| trial.wall / 20 < trial.cpu && trial.cpu < limit);
    let was_close = !trial.was_cut_off && trial.time == trial.wall;
    trial.verdict == Verdict::TimeLimit && (was_close || was_starved)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::time::Duration;

    use super::*;

    /// The runs that a program gets, with a limit of a second, if each goes like this.
    fn runs(verdict: Verdict, millis: u64, cpu_millis: u64, was_cut_off: bool) -> usize {
        let (referee, runs) = (Referee::default(), Cell::new(0));
        let fake = || {
            runs.set(runs.get() + 1);
            assert_eq!(referee.0.try_read().is_err(), runs.get() == 2, "only the second run is alone");
            let [time, cpu, limit] = [millis, cpu_millis, 1000].map(Duration::from_millis);
            let (last_number, stderr, cause, memory_kb) = Default::default();
            let (output, wall, time_limit) = (runs.get().to_string(), time, Some(limit));
            Ok(Trial {
                verdict,
                output,
                last_number,
                stderr,
                cause,
                time,
                wall,
                memory_kb,
                cpu,
                time_limit,
                was_cut_off,
            })
        };
        assert_eq!(referee.trial(fake).unwrap().output, runs.get().to_string(), "the last run counts");
        runs.get()
    }

    #[test]
    fn only_a_run_that_was_close_or_starved_is_repeated_alone_and_once() {
        assert_eq!(runs(Verdict::TimeLimit, 1100, 1100, false), 2);
        assert_eq!(runs(Verdict::TimeLimit, 1500, 400, true), 2);
        assert_eq!(runs(Verdict::TimeLimit, 1500, 1500, true), 1, "an endless loop");
        assert_eq!(runs(Verdict::TimeLimit, 1500, 2, true), 1, "a sleeper");
        assert_eq!(runs(Verdict::WrongAnswer, 990, 400, false), 1);
    }
}
