//! Keeping `bits` from being slower than `queue`.
//!
//! Where its bounds rule out little, they cost more than they save. So `bits` gets an advance: a small share of the time that
//! `queue` would take for the whole search. Once it has fallen that far behind, `queue` takes over its tasks.

use std::time::Duration;

use gridwave_core::{Count, Garden};

/// That share. The tree starts with its hardest part, and needs so much to show what it can do.
const ADVANCE: f64 = 0.04;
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
    on_queue: Duration,
    /// The fewest seconds for each placement that a piece of `queue` has taken. Small tasks make a piece seem slower.
    fewest_each: Option<f64>,
    /// What stands for that until then: the time to clear the grid.
    least_each: f64,
}

impl Race {
    pub(super) fn new(garden: &Garden, placements: &Count) -> Self {
        let least_each = 1e-9 * (20 + garden.rows() * garden.cols() / 16) as f64;
        Self { placements: placements.to_f64(), by_bits: 0.0, on_queue: Duration::ZERO, fewest_each: None, least_each }
    }

    pub(super) fn note_bits(&mut self, decided: &Count) {
        self.by_bits += decided.to_f64();
    }

    /// Notes a piece of `queue`. It shows the speed only if it `is_full`, and did not run out of tasks.
    pub(super) fn note_queue(&mut self, decided: &Count, took: Duration, is_full: bool) {
        self.on_queue += took;
        let each = Some(took.as_secs_f64() / decided.to_f64()).filter(|each| is_full && each.is_finite());
        self.fewest_each = self.fewest_each.into_iter().chain(each).reduce(f64::min);
    }

    /// The seconds that `queue` takes for so many placements.
    fn queue_seconds(&self, placements: f64) -> f64 {
        placements * self.fewest_each.unwrap_or(self.least_each)
    }

    /// Whether `queue` is to have the next piece, if all pieces together have been `busy` for so long.
    pub(super) fn is_bits_behind(&self, busy: Duration) -> bool {
        let own = busy.saturating_sub(self.on_queue + LEAST_ADVANCE).as_secs_f64();
        own > self.queue_seconds(TRUSTED * self.by_bits + ADVANCE * self.placements)
    }

    /// Whether `bits` has time to go through the placements twice.
    pub(super) fn is_bits_far_ahead(&self, busy: Duration) -> bool {
        3.0 * (busy - self.on_queue).as_secs_f64() < self.queue_seconds(self.by_bits.max(ADVANCE * self.placements))
    }
}

#[cfg(test)]
mod tests {
    use gridwave_core::Soil;

    use super::*;

    #[test]
    fn queue_takes_over_only_once_bits_has_used_up_its_advance() {
        let garden = Garden::new(40, 40, 1, 1, vec![Soil::Site; 1600]).unwrap();
        let (mut race, millis) = (Race::new(&garden, &1_000_000u128.into()), Duration::from_millis);
        assert_eq!([3, 10].map(|busy| race.is_bits_behind(millis(busy))), [false, true]);
        // A piece that ran out of tasks says nothing. The next shows that the whole search would take 10 s.
        race.note_queue(&1u128.into(), millis(1), false);
        assert!(race.is_bits_behind(millis(11)));
        race.note_queue(&300u128.into(), millis(3), true);
        assert_eq!([400, 420].map(|busy| race.is_bits_behind(millis(busy))), [false, true]);
        race.note_bits(&500_000u128.into());
        assert_eq!([4000, 4200].map(|busy| race.is_bits_behind(millis(busy))), [false, true]);
        assert_eq!([1600, 1700].map(|busy| race.is_bits_far_ahead(millis(busy))), [true, false]);
    }
}
