//! How much of a search's time goes to the local search.
//!
//! It goes first, to give the exact search a floor. Then it runs beside that while it keeps finding more. Where a proof is
//! hopeless, it has nearly all of the time.

use std::time::Duration;

use gridwave_core::Garden;
use gridwave_prover::{Climb, Sizes};

/// With more colourings than this, only a garden with a very low ceiling is ever proved.
const HOPELESS: u128 = 10u128.pow(24);
/// What the exact search gets of the time where it is hopeless.
const HOPELESS_SHARE: f64 = 0.05;
/// Elsewhere, the local search gets at most this share of what the proof is likely to take.
const MOST_SHARE: f64 = 0.05;
/// It gets this share of the time even when it has long found nothing.
const LEAST_SHARE: f64 = 0.01;

#[derive(Debug)]
pub(crate) struct Climbing {
    seed: u64,
    /// The work that is still to be done before the exact search starts.
    pub(crate) warm_up: usize,
    /// If a proof is hopeless, about the seconds that the tables for it would take.
    hopeless_set_up: Option<f64>,
    spent: Duration,
    /// What had been spent when it last found more flowers.
    spent_until_gain: Duration,
}

impl Climbing {
    /// Beside an exact search.
    pub(crate) fn beside(garden: &Garden, seed: u64) -> Self {
        let (all, cells, sites) =
            (Sizes::of(garden).all_colourings(), garden.rows() * garden.cols(), garden.sites().len());
        // The exact search grows about as the root of the colourings. With many sites, one ascent takes more.
        let fluids = garden.green() + garden.red();
        let moves = (all.isqrt() / 40).saturating_sub(20).max((all / 50_000).min((10 * sites * fluids) as u128));
        let warm_up = moves.saturating_mul(cells as u128 / 2 + 300).min(100_000_000) as usize;
        let hopeless_set_up = (all > HOPELESS).then(|| 4e-9 * (sites as f64).powi(2) * cells as f64);
        Self { warm_up, hopeless_set_up, ..Self::alone(seed) }
    }

    /// The same for a search that has had its warm-up.
    pub(crate) fn warm(self) -> Self {
        Self { warm_up: 0, ..self }
    }

    /// With no exact search.
    pub(crate) fn alone(seed: u64) -> Self {
        Self {
            seed,
            warm_up: usize::MAX,
            hopeless_set_up: None,
            spent: Duration::ZERO,
            spent_until_gain: Duration::ZERO,
        }
    }

    pub(crate) fn is_hopeless(&self) -> bool {
        self.hopeless_set_up.is_some()
    }

    /// Whether it is its turn, in a run that has been `busy` for so long and has `done` this share of its search.
    pub(crate) fn is_due(&self, busy: Duration, done: f64) -> bool {
        let [busy, spent, until_gain] = [busy, self.spent, self.spent_until_gain].map(|time| time.as_secs_f64());
        let exact = busy - spent;
        self.warm_up > 0
            || match self.hopeless_set_up {
                Some(set_up) => exact + set_up > HOPELESS_SHARE * busy,
                None => {
                    spent < (4.0 * until_gain + 0.5).min(exact).min(MOST_SHARE * exact / done).max(LEAST_SHARE * busy)
                }
            }
    }

    pub(crate) fn next(&mut self) -> Climb {
        self.seed = self.seed.wrapping_add(1 << 20);
        Climb { seed: self.seed, work: if self.warm_up > 0 { self.warm_up } else { usize::MAX } }
    }

    pub(crate) fn hand_in(&mut self, work: usize, took: Duration, has_gained: bool) {
        self.warm_up = self.warm_up.saturating_sub(work);
        self.spent += took;
        if has_gained {
            self.spent_until_gain = self.spent;
        }
    }

    pub(crate) fn spent(&self) -> Duration {
        self.spent
    }
}
