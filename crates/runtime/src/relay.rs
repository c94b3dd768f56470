//! Working on many items at once, and handing on the results in order.
//!
//! Items come from numbered *sources*, as cases come from files. Each thread of a rayon pool takes the next item of
//! the earliest source that is open, or else opens the next. Results go down a channel to the calling thread, which
//! puts them in order. Only so many may wait there for a slow one, so memory does not grow with the items.
//!
//! Items are not jobs of the pool: a thread that waits for the helpers of its search would take one, and that item's
//! time would be added to the search's. A thread turns to the pool's jobs once no item is left.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::meter::{Meter, Total};
use crate::pool::pool;

/// Tiny items are collected together, since waking the calling thread costs more than one of them.
const COLLECT_EVERY: Duration = Duration::from_millis(20);
/// Results that may wait for an earlier one.
const BACKLOG: usize = 30_000;

/// One item of a source.
pub trait Item {
    /// Whether its source has no more. Every source has at least one.
    fn is_last(&self) -> bool;
    /// How much of its source it is, from 0 to 1.
    fn share(&self) -> f64;
}

/// What the calling thread is handed.
#[derive(Debug)]
pub enum Handed<T> {
    /// The next result in order.
    Result(T),
    /// There are no more for now, and this many sources are done.
    Pause(f64),
}

/// A source's number, and an item's number in it.
type Place = (usize, usize);

/// The items that nobody has taken.
struct Feed<S> {
    state: Mutex<State<S>>,
    changed: Condvar,
}

struct State<S> {
    unopened: std::ops::Range<usize>,
    /// Each with the number of its next item.
    open: BTreeMap<usize, (usize, S)>,
    /// The sources that are being opened.
    opening: usize,
    /// The result that is to be handed on next, and how many later ones are taken.
    awaited: Place,
    backlog: usize,
    /// One for each thread that has not run out of items. Collecting ends when none is left.
    working: Vec<mpsc::Sender<()>>,
    is_abandoned: bool,
}

/// Does `work` on every item of the `sources` that `open` gives. An error from `hand` ends the run,
/// once the items in flight are done.
pub fn in_order<S: Iterator<Item: Item> + Send, T: Send>(
    threads: usize,
    sources: usize,
    open: impl Fn(usize) -> S + Sync,
    work: impl Fn(S::Item, Meter) -> T + Sync,
    mut hand: impl FnMut(Handed<T>) -> io::Result<()>,
) -> io::Result<()> {
    let (pool, total) = (pool(threads)?, Total::default());
    let ((results, finished), (working, all_done)) = (mpsc::channel(), mpsc::channel());
    let working = vec![working; pool.current_num_threads()];
    let state = State {
        unopened: 0..sources,
        open: BTreeMap::new(),
        opening: 0,
        awaited: (0, 0),
        backlog: 0,
        working,
        is_abandoned: false,
    };
    let feed = Feed { state: Mutex::new(state), changed: Condvar::new() };
    pool.in_place_scope(|scope| {
        let (feed, open, work, total) = (&feed, &open, &work, &total);
        scope.spawn_broadcast(move |_, _| {
            let _on_leaving = OnDrop(|| {
                feed.change(|state| {
                    state.working.pop();
                    state.is_abandoned |= std::thread::panicking();
                })
            });
            while let Some((place, item)) = feed.take(open) {
                let (is_last, meter) = (item.is_last(), total.meter(item.share()));
                let _ = results.send((place, work(item, meter), is_last));
            }
        });
        let _on_any_end = OnDrop(|| feed.change(|state| state.is_abandoned = true));
        collect(feed, &finished, &all_done, total, &mut hand)
    })
}

/// Runs on a panic too, so that no thread waits for one that has gone.
struct OnDrop<F: Fn()>(F);

impl<F: Fn()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

/// Each result comes with whether it is the last of its source.
fn collect<S, T>(
    feed: &Feed<S>,
    finished: &Receiver<(Place, T, bool)>,
    all_done: &Receiver<()>,
    total: &Total,
    hand: &mut impl FnMut(Handed<T>) -> io::Result<()>,
) -> io::Result<()> {
    let (mut waiting, mut awaited, mut handed) = (VecDeque::<(Place, T, bool)>::new(), (0, 0), 0);
    loop {
        let pause = if handed < BACKLOG / 4 { COLLECT_EVERY } else { Duration::ZERO };
        let is_over = all_done.recv_timeout(pause) == Err(RecvTimeoutError::Disconnected);
        for result in finished.try_iter() {
            waiting.insert(waiting.partition_point(|earlier| earlier.0 < result.0), result);
        }
        handed = 0;
        while let Some((_, result, is_last)) = waiting.pop_front_if(|next| next.0 == awaited) {
            awaited = if is_last { (awaited.0 + 1, 0) } else { (awaited.0, awaited.1 + 1) };
            handed += 1;
            hand(Handed::Result(result))?;
        }
        hand(Handed::Pause(total.done()))?;
        if is_over {
            return Ok(());
        }
        feed.change(|state| (state.awaited, state.backlog) = (awaited, state.backlog - handed));
    }
}

impl<S> Feed<S> {
    fn state(&self) -> MutexGuard<'_, State<S>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut State<S>)) {
        change(&mut self.state());
        self.changed.notify_all();
    }
}

impl<S: Iterator<Item: Item>> Feed<S> {
    /// The next item, once there is room for its result.
    fn take(&self, open: impl Fn(usize) -> S) -> Option<(Place, S::Item)> {
        let must_wait = |state: &mut State<S>| {
            !state.is_abandoned && state.next_place().map_or(state.opening > 0, |place| !state.has_room_for(place))
        };
        let mut state = self.changed.wait_while(self.state(), must_wait).unwrap_or_else(PoisonError::into_inner);
        let place @ (number, _) = state.next_place().filter(|_| !state.is_abandoned)?;
        state.backlog += 1;
        if let Some(mut entry) = state.open.first_entry() {
            let (next, source) = entry.get_mut();
            let item = source.next().expect("the last item says so");
            *next += 1;
            if item.is_last() {
                entry.remove();
            }
            return Some((place, item));
        }
        (state.unopened.start, state.opening) = (number + 1, state.opening + 1);
        drop(state);
        let mut source = open(number);
        let item = source.next().expect("a source has an item");
        let mut state = self.state();
        state.opening -= 1;
        state.open.extend((!item.is_last()).then_some((number, (1, source))));
        if !item.is_last() || state.unopened.is_empty() {
            self.changed.notify_all();
        }
        Some((place, item))
    }
}

impl<S> State<S> {
    fn next_place(&self) -> Option<Place> {
        let of_open = self.open.first_key_value().map(|(&source, &(item, _))| (source, item));
        of_open.or(self.unopened.clone().next().map(|source| (source, 0)))
    }

    /// A backlog of later sources must not hold up the one that is awaited.
    fn has_room_for(&self, (source, item): Place) -> bool {
        self.backlog < BACKLOG || source == self.awaited.0 && item < self.awaited.1 + BACKLOG
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    impl Item for (Place, bool) {
        fn is_last(&self) -> bool {
            self.1
        }

        fn share(&self) -> f64 {
            0.0
        }
    }

    const LENGTHS: [usize; 5] = [1, 3 * BACKLOG, 2, 1, 3 * BACKLOG];

    fn source(number: usize) -> impl Iterator<Item = (Place, bool)> {
        (0..LENGTHS[number]).map(move |item| ((number, item), item + 1 == LENGTHS[number]))
    }

    #[test]
    fn results_come_in_order_and_few_wait_for_a_slow_one() {
        for threads in [2, 8] {
            let (taken, mut handed) = (AtomicUsize::new(0), Vec::new());
            let work = |(place, _), _: Meter| {
                taken.fetch_add(1, SeqCst);
                while place == (0, 0) && taken.load(SeqCst) < BACKLOG {
                    std::thread::yield_now();
                }
                place
            };
            let hand = |result| {
                assert!(taken.load(SeqCst) - handed.len() <= 2 * BACKLOG + threads);
                handed.extend(if let Handed::Result(place) = result { Some(place) } else { None });
                Ok(())
            };
            in_order(threads, LENGTHS.len(), source, work, hand).unwrap();
            assert!(handed.into_iter().eq((0..LENGTHS.len()).flat_map(source).map(|(place, _)| place)));
        }
    }

    #[test]
    fn a_failure_to_hand_on_ends_the_run() {
        let ended = in_order(4, LENGTHS.len(), source, |_, _| (), |_| Err(io::Error::other("full")));
        assert_eq!(ended.unwrap_err().to_string(), "full");
    }
}
