//! Repeating a run whose time is in doubt, alone: the runs beside it may have slowed it, or gridwave may have been stopped.

use std::io;
use std::sync::{PoisonError, RwLock};

use crate::trial::Trial;

/// Lets runs go side by side, and a repeated one alone.
#[derive(Debug, Default)]
pub(crate) struct Referee(RwLock<()>);

impl Referee {
    /// What `run` gives, or gives again if that is in doubt.
    pub(crate) fn trial(&self, run: impl Fn() -> io::Result<Trial>) -> io::Result<Trial> {
        let beside_others = self.0.read().unwrap_or_else(PoisonError::into_inner);
        let first = run()?;
        drop(beside_others);
        if !first.is_in_doubt {
            return Ok(first);
        }
        let _alone = self.0.write().unwrap_or_else(PoisonError::into_inner);
        run()
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::time::Duration;

    use super::*;
    use crate::process::{Quota, Run, RunEnd};
    use crate::trial::Exercise;

    /// The runs of a command with a limit of a second, if each has these milliseconds: watched, unwatched and of CPU time.
    fn runs(ending: fn() -> RunEnd, millis: [u64; 3]) -> usize {
        let (referee, runs) = (Referee::default(), Cell::new(0));
        let exercise = Exercise::new(&std::env::temp_dir(), &"1 2\nLL\n".parse().unwrap(), 0).unwrap();
        let fake = || {
            runs.set(runs.get() + 1);
            assert_eq!(referee.0.try_read().is_err(), runs.get() == 2, "only the second run is alone");
            let ([time, unwatched, cpu], stdout) = (millis.map(Duration::from_millis), runs.get().to_string().into());
            let (stderr, printed, memory_kb, own_memory_kb) = Default::default();
            let run = Run { ending: ending(), stdout, stderr, printed, time, unwatched, cpu, memory_kb, own_memory_kb };
            Ok(exercise.judge(run, Quota { counts_cpu: false, ..Quota::of_a_tool(1) }))
        };
        assert_eq!(referee.trial(fake).unwrap().output, runs.get().to_string(), "the last run counts");
        runs.get()
    }

    #[test]
    fn only_a_run_that_was_close_starved_or_unwatched_is_repeated_alone_and_once() {
        assert_eq!(runs(|| RunEnd::Exited(0), [1100, 0, 1100]), 2);
        assert_eq!(runs(|| RunEnd::Stopped, [1500, 0, 400]), 2);
        assert_eq!(runs(|| RunEnd::Exited(0), [100, 5000, 2]), 2);
        assert_eq!(runs(|| RunEnd::Stopped, [1500, 0, 1500]), 1, "an endless loop");
        assert_eq!(runs(|| RunEnd::Stopped, [1500, 0, 2]), 1, "a sleeper");
        assert_eq!(runs(|| RunEnd::Exited(0), [900, 50, 400]), 1);
    }
}
