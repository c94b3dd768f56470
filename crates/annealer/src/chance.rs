//! Random real numbers.

use gridwave_base::Random;

/// Above 0, and at most 1.
pub(crate) fn fraction(random: &mut Random) -> f64 {
    (random.below(1 << 30) + 1) as f64 / f64::from(1 << 30)
}

/// Between `low` and `high`, with each order of size as likely as any other.
pub(crate) fn log_uniform(random: &mut Random, low: f64, high: f64) -> f64 {
    low * (high / low).powf(fraction(random))
}
