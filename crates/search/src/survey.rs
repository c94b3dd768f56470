//! Proving how far off an unfinished search can be.
//!
//! The same search ends far sooner if it only asks whether anything beats a high *aim*. So a long
//! search gives some of its time to such surveys of the whole garden, each with a lower aim than the last.

use std::time::Duration;

use crate::task::Task;

/// A search that ends sooner pays for no survey.
const DELAY: Duration = Duration::from_millis(500);
/// Until the ceiling is within twice the best, surveys take this share of the time so far, but at most the
/// second of what the whole search is likely to take.
const EAGER_SHARES: [f64; 2] = [0.6, 0.12];
/// They take this share in any case.
const STEADY_SHARE: f64 = 0.02;

#[derive(Debug)]
pub(crate) struct Survey {
    whole: Task,
    aim: u32,
    pub(crate) left: Vec<Task>,
    /// The pieces that are out.
    pub(crate) out: usize,
    pub(crate) spent: Duration,
    /// No placement grows more.
    pub(crate) ceiling: u32,
}

impl Survey {
    pub(crate) fn new(whole: Task, ceiling: u32) -> Self {
        Self { whole, aim: ceiling, left: Vec::new(), out: 0, spent: Duration::ZERO, ceiling }
    }

    /// The aim, if it is time for a piece of survey. This run has been `busy` for so long, has `done` this
    /// share of its search, and has found `flowers`.
    pub(crate) fn due(&mut self, busy: Duration, done: f64, flowers: u32) -> Option<u32> {
        let twice = 2 * flowers.max(1);
        let [busy, whole] = [busy.saturating_sub(DELAY), busy - self.spent].map(|time| time.as_secs_f64());
        let eager =
            if self.ceiling > twice { (EAGER_SHARES[0] * busy).min(EAGER_SHARES[1] * whole / done) } else { 0.0 };
        (self.ceiling > flowers && self.spent.as_secs_f64() < eager.max(STEADY_SHARE * busy)).then_some(())?;
        if self.left.is_empty() && self.out == 0 {
            // The aims come down to exactly twice the best, and then creep.
            let aims = std::iter::successors(Some(twice), |aim| aim.checked_add(aim / 2));
            let creeping = flowers + (self.ceiling - flowers) * 3 / 4;
            self.aim = aims.take_while(|&aim| aim < self.ceiling).last().unwrap_or(creeping);
            self.left.push(self.whole.clone());
        }
        (!self.left.is_empty()).then_some(self.aim.max(flowers))
    }

    /// Takes back what is `left` of a piece. The best known is now `flowers`.
    pub(crate) fn hand_in(&mut self, left: Vec<Task>, flowers: u32) {
        self.left.extend(left);
        self.out -= 1;
        if self.left.is_empty() && self.out == 0 {
            self.ceiling = self.aim.max(flowers);
        }
    }
}
