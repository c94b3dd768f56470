//! Counts of placements, which can have thousands of digits.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{AddAssign, Sub};
use std::str::FromStr;

use num_bigint::{BigUint, ParseBigIntError};

/// A whole number of any size. `Display` and `FromStr` use all its digits.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(crate) BigUint);

impl Count {
    /// The number, if it fits.
    pub fn to_u128(&self) -> Option<u128> {
        (&self.0).try_into().ok()
    }

    /// About the number, or infinity if it is too large.
    pub fn to_f64(&self) -> f64 {
        self.share_of(&1.into())
    }

    /// This number divided by `whole`.
    pub fn share_of(&self, whole: &Self) -> f64 {
        let [(own, own_shift), (whole, whole_shift)] = [self, whole].map(|count| {
            let shift = count.0.bits().saturating_sub(64);
            ((&count.0 >> shift).iter_u64_digits().next().unwrap_or(0) as f64, shift as i32)
        });
        own / whole * 2f64.powi(own_shift - whole_shift)
    }

    /// Its first two digits and its power of ten, such as `3.1e68`.
    pub fn rough(&self) -> String {
        let digits = self.to_string();
        let first_three: u32 = format!("{digits:0<3.3}").parse().expect("these are digits");
        match (first_three + 5) / 10 {
            100 => format!("1.0e{}", digits.len()),
            tenths => format!("{}.{}e{}", tenths / 10, tenths % 10, digits.len() - 1),
        }
    }
}

impl From<u128> for Count {
    fn from(number: u128) -> Self {
        Self(number.into())
    }
}

impl PartialEq<u128> for Count {
    fn eq(&self, other: &u128) -> bool {
        self.to_u128() == Some(*other)
    }
}

impl PartialOrd<u128> for Count {
    fn partial_cmp(&self, other: &u128) -> Option<Ordering> {
        Some(self.to_u128().map_or(Ordering::Greater, |own| own.cmp(other)))
    }
}

impl AddAssign<&Self> for Count {
    fn add_assign(&mut self, other: &Self) {
        self.0 += &other.0;
    }
}

impl Sub for &Count {
    type Output = Count;

    /// Panics if `other` is the larger.
    fn sub(self, other: Self) -> Count {
        Count(&self.0 - &other.0)
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Count {
    type Err = ParseBigIntError;

    fn from_str(digits: &str) -> Result<Self, ParseBigIntError> {
        digits.parse().map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rough_count_is_rounded_to_two_digits() {
        let rough = |digits: &str| digits.parse::<Count>().unwrap().rough();
        assert_eq!(["7", "3149", "3150", "9949", "9950"].map(rough), ["7.0e0", "3.1e3", "3.2e3", "9.9e3", "1.0e4"]);
    }

    #[test]
    fn shares_of_counts_beyond_floating_point_are_right() {
        let [part, whole] = ["1", "4"].map(|first| format!("{first:0<400}").parse::<Count>().unwrap());
        assert_eq!((part.share_of(&whole), whole.to_f64(), Count::from(12).to_f64()), (0.25, f64::INFINITY, 12.0));
    }
}
