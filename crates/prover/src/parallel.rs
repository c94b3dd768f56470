//! Sharing the making of a table among threads. No result may depend on which thread made what.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// The result of `work` on each of `items`, in order. At most so many `threads` of the caller's rayon pool take the items
/// one by one, and each makes its `scratch` once. One thread needs no pool.
pub(crate) fn map<I: Send, S, T: Send>(
    threads: usize,
    items: impl Iterator<Item = I> + Send,
    scratch: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, I) -> T + Sync,
) -> Vec<T> {
    let threads = threads.min(items.size_hint().1.unwrap_or(usize::MAX));
    if threads <= 1 {
        let mut own = None;
        return items.map(|item| work(own.get_or_insert_with(&scratch), item)).collect();
    }
    let items = Mutex::new(items.enumerate());
    let share = |_| {
        let (mut own, next) = (None, || items.lock().unwrap_or_else(PoisonError::into_inner).next());
        let results = std::iter::from_fn(next).map(|(at, item)| (at, work(own.get_or_insert_with(&scratch), item)));
        results.collect::<Vec<_>>()
    };
    let mut results: Vec<_> = (0..threads).into_par_iter().with_max_len(1).flat_map_iter(share).collect();
    results.sort_unstable_by_key(|&(at, _)| at);
    results.into_iter().map(|(_, result)| result).collect()
}

/// Fills a `table` that has a row of `width` entries for each cell. `fill` is given some rows, and the first one's cell.
pub(crate) fn fill_rows<T: Send>(threads: usize, table: &mut [T], width: usize, fill: impl Fn(&mut [T], usize) + Sync) {
    /// So many rows stay in the cache while each site's column is written.
    const ROWS: usize = 256;
    map(threads, table.chunks_mut(ROWS * width).enumerate(), || (), |(), (at, rows)| fill(rows, ROWS * at));
}
