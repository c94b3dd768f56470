//! How much of a search's time goes to the local search.
//!
//! It goes first, to give the exact search a cutoff. Then it runs beside that while it keeps finding more. Where a proof is
//! hopeless, it has nearly all of the time.

use std::time::Duration;

use gridwave_prover::{Anneal, Plan};

/// With more colourings than this, only a garden with a very low ceiling is ever proved.
const HOPELESS: u128 = 10u128.pow(24);
/// What the exact search gets of the time where it is hopeless.
const HOPELESS_SHARE: f64 = 0.05;
/// Elsewhere, the local search gets at most this share of what the proof is likely to take.
const MOST_SHARE: f64 = 0.05;
/// It gets this share of the time even when it has long found nothing.
const LEAST_SHARE: f64 = 0.01;
/// Nobody minds waiting so long for the tables.
const PROMPT_SET_UP: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub(crate) struct Annealing {
    seed: u64,
    /// The work that is still to be handed out before the exact search starts.
    pub(super) warm_up: usize,
    /// If a proof is hopeless, about the seconds that the tables for it would take.
    hopeless_set_up: Option<f64>,
    /// The time that it had taken when it last found more flowers.
    spent_until_gain: Duration,
}

impl Annealing {
    /// Beside an exact search, whose `earlier` runs have taken so long. They have had as much of the warm-up.
    pub(crate) fn beside(plan: &Plan, seed: u64, earlier: Duration) -> Self {
        let garden = &plan.garden;
        let (all, cells, sites) = (plan.sizes.all_colourings(), garden.rows() * garden.cols(), garden.sites().len());
        // The exact search grows about as the root of the colourings. With many sites, one ascent takes more.
        let fluids = garden.green() + garden.red();
        let moves = (all.isqrt() / 80).saturating_sub(20).max((all / 50_000).min((10 * sites * fluids) as u128));
        let warm_up = moves.saturating_mul(cells as u128 / 2 + 300).min(100_000_000);
        // Tables that take long wait until as much time has gone on a good placement.
        let warm_up =
            warm_up.max(plan.set_up_time().saturating_sub(PROMPT_SET_UP).as_nanos()).saturating_sub(earlier.as_nanos());
        let hopeless_set_up = (all > HOPELESS).then(|| 4e-9 * (sites as f64).powi(2) * cells as f64);
        Self { hopeless_set_up, ..Self::alone(Anneal { seed, work: warm_up as usize }) }
    }

    /// With no exact search: all of its work is the warm-up.
    pub(crate) fn alone(Anneal { seed, work }: Anneal) -> Self {
        Self { seed, warm_up: work, hopeless_set_up: None, spent_until_gain: Duration::ZERO }
    }

    pub(super) fn is_hopeless(&self) -> bool {
        self.hopeless_set_up.is_some()
    }

    /// Whether it gets a `slice` of time after the warm-up. It has `spent` so much beside an `exact` search, which has
    /// `done` this share of its work.
    pub(super) fn is_due(&self, [exact, spent]: [Duration; 2], slice: Duration, done: f64) -> bool {
        let [exact, spent, until_gain] = [exact, spent, self.spent_until_gain].map(|time| time.as_secs_f64());
        let busy = exact + spent;
        match self.hopeless_set_up {
            Some(set_up) => exact + set_up > HOPELESS_SHARE * busy,
            None => {
                let allowed =
                    (4.0 * until_gain + 0.5).min(exact).min(MOST_SHARE * exact / done).max(LEAST_SHARE * busy);
                spent + slice.as_secs_f64() < allowed
            }
        }
    }

    /// A piece for one of a `crew`. They share the warm-up, so that more threads do no more of it. A share of less than a
    /// `slice` would not be worth a thread's buffers.
    pub(super) fn next(&mut self, crew: usize, slice: Duration) -> Anneal {
        self.seed = self.seed.wrapping_add(1 << 20);
        let share = (self.warm_up / crew).max(slice.as_nanos() as usize).min(self.warm_up);
        self.warm_up -= share;
        Anneal { seed: self.seed, work: if share > 0 { share } else { usize::MAX } }
    }

    pub(super) fn note_gain(&mut self, spent: Duration) {
        self.spent_until_gain = spent;
    }
}
