//! Keeping `bits` from being slower than `queue`.
//!
//! Where its bounds rule out little, they cost more than they save. So `bits` gets an advance: a small share of the time
//! that `queue` would take for the whole search. Whenever it has fallen that far behind, `queue` takes its tasks.
//! The time of its tables is left out, since that is spent whichever engine goes on.

use std::time::Duration;

use gridwave_core::{Count, Garden};

/// That share. The tree starts with its hardest part, and needs so much to show what it can do.
const ADVANCE: f64 = 0.04;
/// It also gets this share of the time that `queue` has had, so that it can catch up.
const SECOND_CHANCE: f64 = 0.02;
/// The speed of `queue` varies with the placements, so only this share of what `bits` seems to have saved is counted.
const TRUSTED: f64 = 0.75;
/// A search that ends sooner would be slowed by even one piece of `queue`.
const LEAST_ADVANCE: Duration = Duration::from_millis(2);

#[derive(Debug)]
pub(super) struct Race {
    /// Those that this run has to decide.
    placements: f64,
    /// Those that `bits` has decided.
    by_bits: f64,
    on_bits: Duration,
    on_queue: Duration,
    /// The fewest seconds for each placement that a piece of `queue` has taken. Small tasks make a piece seem slower.
    fewest_each: Option<f64>,
    /// What stands for that until then: the time to clear the grid.
    least_each: f64,
}

impl Race {
    pub(super) fn new(garden: &Garden, placements: f64) -> Self {
        let least_each = 1e-9 * (20 + garden.rows() * garden.cols() / 16) as f64;
        let (by_bits, on_bits, on_queue, fewest_each) = Default::default();
        Self { placements, by_bits, on_bits, on_queue, fewest_each, least_each }
    }

    pub(super) fn note_bits(&mut self, decided: &Count, took: Duration) {
        self.by_bits += decided.to_f64();
        self.on_bits += took;
    }

    /// Notes a piece of `queue`. It shows the speed only if it `is_full`, and did not run out of tasks.
    pub(super) fn note_queue(&mut self, grown: u64, took: Duration, is_full: bool) {
        self.on_queue += took;
        let each = (is_full && grown > 0).then(|| took.as_secs_f64() / grown as f64);
        self.fewest_each = self.fewest_each.into_iter().chain(each).reduce(f64::min);
    }

    /// The seconds that `queue` takes for so many placements.
    fn queue_seconds(&self, placements: f64) -> f64 {
        placements * self.fewest_each.unwrap_or(self.least_each)
    }

    /// Whether `queue` is to have the next piece.
    pub(super) fn is_bits_behind(&self) -> bool {
        let own = self.on_bits.saturating_sub(LEAST_ADVANCE + self.on_queue.mul_f64(SECOND_CHANCE));
        own.as_secs_f64() > self.queue_seconds(TRUSTED * self.by_bits + ADVANCE * self.placements)
    }

    /// Whether `bits` has time to go through the placements twice.
    pub(super) fn is_bits_far_ahead(&self) -> bool {
        3.0 * self.on_bits.as_secs_f64() < self.queue_seconds(self.by_bits.max(ADVANCE * self.placements))
    }
}

#[cfg(test)]
mod tests {
    use gridwave_core::Soil;

    use super::*;

    #[test]
    fn queue_has_the_tasks_only_while_bits_has_used_up_its_advance() {
        let garden = Garden::new(40, 40, 1, 1, vec![Soil::Site; 1600]).unwrap();
        let (mut race, millis) = (Race::new(&garden, 1e6), Duration::from_millis);
        let is_behind_after = |race: &mut Race, decided: u128, took| {
            race.note_bits(&decided.into(), millis(took));
            race.is_bits_behind()
        };
        assert_eq!([3, 7].map(|took| is_behind_after(&mut race, 0, took)), [false, true]);
        // A piece that ran out of tasks says nothing. The next shows that the whole search would take 10 s.
        race.note_queue(1, millis(1), false);
        assert!(race.is_bits_behind());
        race.note_queue(300, millis(3), true);
        assert_eq!([390, 10].map(|took| is_behind_after(&mut race, 0, took)), [false, true]);
        race.note_queue(50_000, millis(500), true);
        assert!(!race.is_bits_behind() && !race.is_bits_far_ahead());
        assert!(!is_behind_after(&mut race, 500_000, 100) && race.is_bits_far_ahead());
    }
}
