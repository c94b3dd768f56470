//! What is done with each case as it is read. Only a cheap one is solved then, so that none waits for a hard garden.

use std::io;
use std::time::Duration;

use gridwave_core::Problem;

use super::waiting::{Fate, WaitingRoom};
use crate::attempt::Attempt;
use crate::intake::{Indexed, Intake};
use crate::solver::Solver;
use crate::unsolved::{Need, Unsolved};

/// The time that a cheap garden gets: the least, the most on threads, and the most on a cluster, where a turn of its own
/// costs more.
const CHEAP: [Duration; 3] = [Duration::from_millis(4), Duration::from_millis(100), Duration::from_millis(500)];

pub(super) struct FirstPass<'j> {
    pub(super) intake: &'j Intake<'j>,
    pub(super) room: &'j WaitingRoom,
    /// The time that each input can have of the budget.
    pub(super) fair_share: Duration,
    /// Whether cheap cases are left to a cluster.
    pub(super) is_remote: bool,
}

/// What the first pass has made of a case.
#[allow(clippy::large_enum_variant, reason = "nearly every case is done at once")]
pub(super) enum Passed<'j> {
    Here(Fate<'j>),
    ForBundle(Box<(Unsolved<'j>, Problem)>),
}

impl<'j> FirstPass<'j> {
    /// The time for a cheap garden that is this `share` of its input. It is one that is likely to take half of that.
    pub(super) fn time_for(&self, share: f64) -> Duration {
        let fair = Duration::try_from_secs_f64(self.fair_share.as_secs_f64() * share).unwrap_or(Duration::MAX);
        fair.clamp(CHEAP[0], CHEAP[1 + usize::from(self.is_remote)])
    }

    pub(super) fn take(&self, case: Indexed) -> io::Result<Passed<'j>> {
        let (mut case, problem, saved) = match self.intake.begin(case) {
            Need::Nothing(done) => return Ok(Passed::Here(Fate::Done(done))),
            Need::Solving(case, problem, saved) => (case, problem, saved),
        };
        let time = self.time_for(case.done.share);
        let fate = match (&problem, saved) {
            // One that an earlier run has begun has had its first turn.
            (Problem::Garden(garden), Some(saved)) => {
                let so_far = case.search(garden, Some((*saved).clone())).so_far();
                match case.needs_more(&so_far) {
                    true => self.room.admit(case, garden, Some(*saved))?,
                    false => self.room.after(case, so_far)?,
                }
            }
            (Problem::Garden(garden), None) if case.search(garden, None).likely_time() > time / 2 => {
                self.room.admit(case, garden, None)?
            }
            _ if self.is_remote => return Ok(Passed::ForBundle((case, problem).into())),
            (Problem::Garden(garden), None) => {
                let settings = case.settings().within_running(Some(time));
                let findings = case.search(garden, None).settings(settings).run();
                case.spent += findings.effort().elapsed;
                self.room.after(case, findings)?
            }
            (Problem::Lake(_), _) => {
                let attempt = Attempt::of(&Solver::new(case.settings()).solve(&problem));
                Fate::Done(case.finish(&problem, attempt))
            }
        };
        Ok(Passed::Here(fate))
    }
}
