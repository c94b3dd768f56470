//! Sharing the making of a table among threads. No result may depend on which thread made what.

use std::sync::Mutex;

use gridwave_base::locked;
use rayon::prelude::*;

/// The result of `work` on each of `items`, in order. At most so many `threads` of the caller's rayon pool take the items
/// one by one, and each makes its `scratch` once. One thread needs no pool.
///
/// Nothing, if any item gives nothing. No item is begun after that, so the work need not leave its scratch in order then.
pub(crate) fn map<I: Send, S, T: Send>(
    threads: usize,
    items: impl Iterator<Item = I> + Send,
    scratch: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, I) -> Option<T> + Sync,
) -> Option<Vec<T>> {
    let threads = threads.min(items.size_hint().1.unwrap_or(usize::MAX));
    if threads <= 1 {
        let mut own = None;
        return items.map(|item| work(own.get_or_insert_with(&scratch), item)).collect();
    }
    let items = Mutex::new(Some(items.enumerate()));
    let share = |_| {
        let (mut own, taken) = (None, std::iter::from_fn(|| locked(&items).as_mut()?.next()));
        let results: Option<Vec<_>> =
            taken.map(|(at, item)| Some((at, work(own.get_or_insert_with(&scratch), item)?))).collect();
        locked(&items).take_if(|_| results.is_none());
        results
    };
    let shares: Option<Vec<_>> = (0..threads).into_par_iter().with_max_len(1).map(share).collect();
    let mut results: Vec<_> = shares?.into_iter().flatten().collect();
    results.sort_unstable_by_key(|&(at, _)| at);
    Some(results.into_iter().map(|(_, result)| result).collect())
}

/// Fills a `table` that has a row of `width` entries for each cell. `fill` is given some rows, and the first one's cell.
pub(crate) fn fill_rows<T: Send>(threads: usize, table: &mut [T], width: usize, fill: impl Fn(&mut [T], usize) + Sync) {
    /// So many rows stay in the cache while each site's column is written.
    const ROWS: usize = 256;
    map(
        threads,
        table.chunks_mut(ROWS * width).enumerate(),
        || (),
        |(), (at, rows)| {
            fill(rows, ROWS * at);
            Some(())
        },
    );
}

#[cfg(test)]
mod tests {
    use super::map;

    #[test]
    fn results_are_in_order_and_no_scratch_is_used_after_a_failure() {
        for threads in [1, 8] {
            assert_eq!(map(threads, 0..1000, || (), |(), item| Some(item)), Some(Vec::from_iter(0..1000)));
            let fail = |has_failed: &mut bool, item| {
                assert!(!std::mem::replace(has_failed, item % 100 == 50));
                (!*has_failed).then_some(())
            };
            assert_eq!(map(threads, 0..1000, || false, fail), None);
        }
    }
}
