//! Exact counts.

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
