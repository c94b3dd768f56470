//! The number of ways to choose sites and colours.

use std::cell::RefCell;

use num_bigint::BigUint;

use crate::Count;

/// The ways to choose some sites, and then to colour some fluids.
#[derive(Clone, Copy, Debug, Default)]
pub struct Choice {
    /// The numbers of sites to take and to leave.
    pub sites: [usize; 2],
    /// The numbers of fluids to make green and red.
    pub colours: [usize; 2],
}

impl Choice {
    /// The ways of all `choices` together.
    ///
    /// Each count is made from the one that this thread made before it, so that many similar choices cost little more than
    /// one. From nothing, a count for 20,000 fluids takes a tenth of a second.
    pub fn sum(choices: impl IntoIterator<Item = Self>) -> Count {
        thread_local! {
            static LAST: RefCell<(Choice, BigUint)> = (Choice::default(), 1u8.into()).into();
        }
        let mut sum = BigUint::ZERO;
        for next in choices {
            LAST.with_borrow_mut(|(last, ways)| {
                let nearest_with_one_way =
                    Self { sites: without_fewer(next.sites), colours: without_fewer(next.colours) };
                if nearest_with_one_way.steps_to(next) < last.steps_to(next) {
                    (*last, *ways) = (nearest_with_one_way, 1u8.into());
                }
                step(ways, last.sites, next.sites);
                step(ways, last.colours, next.colours);
                sum += &*ways;
                *last = next;
            });
        }
        Count(sum)
    }

    fn steps_to(self, other: Self) -> usize {
        (0..2).map(|at| self.sites[at].abs_diff(other.sites[at]) + self.colours[at].abs_diff(other.colours[at])).sum()
    }
}

fn without_fewer([one, other]: [usize; 2]) -> [usize; 2] {
    if one < other { [0, other] } else { [one, 0] }
}

/// Replaces a factor of `ways`, the ways to divide a set into parts of the sizes `from`, with that for `to`.
fn step(ways: &mut BigUint, mut from: [usize; 2], to: [usize; 2]) {
    while from != to {
        // As many steps as fit in a word are taken at once.
        let (mut times, mut over) = (1u64, 1u64);
        while from != to && times.max(over) < 1 << 40 {
            let part = usize::from(from[0] == to[0]);
            if from[part] < to[part] {
                from[part] += 1;
                (times, over) = (times * (from[0] + from[1]) as u64, over * from[part] as u64);
            } else {
                (times, over) = (times * from[part] as u64, over * (from[0] + from[1]) as u64);
                from[part] -= 1;
            }
        }
        *ways *= times;
        *ways /= over;
    }
}

/// The number of ways to choose `k` of `n`, or `None` if it does not fit.
pub fn binomial(n: usize, k: usize) -> Option<u128> {
    let Some(rest) = n.checked_sub(k) else { return Some(0) };
    let fewer = k.min(rest);
    (1..=fewer).try_fold(1, |ways, i| scale(ways, n - fewer + i, i))
}

/// `value * times / over` rounded down, or `None` if the result itself does not fit.
pub fn scale(value: u128, times: usize, over: usize) -> Option<u128> {
    let (times, over) = (times as u128, over as u128);
    (value / over).checked_mul(times)?.checked_add(value % over * times / over)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_of_choices_match_their_binomials() {
        let mut random = crate::Random::new(1);
        let mut pair = |most| [random.below(most), random.below(most)];
        let choices: Vec<_> = (0..300).map(|_| Choice { sites: pair(40), colours: pair(15) }).collect();
        let ways = |[some, others]: [usize; 2]| binomial(some + others, some).unwrap();
        for choices in choices.chunks(7) {
            let expected: u128 = choices.iter().map(|choice| ways(choice.sites) * ways(choice.colours)).sum();
            assert_eq!(Choice::sum(choices.iter().copied()), expected);
        }
        let vast = Choice::sum([Choice { sites: [30, 370], colours: [15, 15] }]);
        assert_eq!(vast.to_string(), "221027720440463222665782719404799008101624407013504000");
    }

    #[test]
    fn binomials_match_pascals_triangle_up_to_overflow() {
        let mut row = vec![Some(1u128)];
        for n in 0..140 {
            for (k, &ways) in row.iter().enumerate() {
                assert_eq!(binomial(n, k), ways, "C({n}, {k})");
            }
            assert_eq!(binomial(n, n + 1), Some(0));
            let sums = row.windows(2).map(|pair| pair[0]?.checked_add(pair[1]?));
            row = [Some(1)].into_iter().chain(sums).chain([Some(1)]).collect();
        }
    }
}
