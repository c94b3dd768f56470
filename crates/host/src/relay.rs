//! Working on many items at once, and handing on the results in order.
//!
//! Items come from numbered *sources*, as cases come from files. Each thread takes the next item of
//! the earliest source that is open, or else opens the next. The calling thread collects what is
//! finished a few dozen times a second, so tiny items never wake it one by one.
//!
//! Results that wait for a slow one are bounded, so memory does not grow with the items. A thread
//! with nothing to take runs the pool's jobs, which is how a large search gets every core. Items are
//! never jobs of the pool, so no item's clock runs while its thread works on another.

use std::collections::{BTreeMap, VecDeque};
use std::io;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::meter::{Meter, Total};
use crate::pool::pool;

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

struct Desk<S, T> {
    next_source: usize,
    /// Each with the number of its next item.
    open: BTreeMap<usize, (usize, S)>,
    /// Threads that are opening a source.
    opening: usize,
    /// Each with whether it is the last of its source.
    finished: Vec<(Place, T, bool)>,
    /// The result that is to be handed on next, and how many later ones are taken.
    awaited: Place,
    backlog: usize,
    working: usize,
    is_abandoned: bool,
}

struct Relay<S, T> {
    sources: usize,
    desk: Mutex<Desk<S, T>>,
    needs_collecting: Condvar,
    total: Total,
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
    let pool = pool(threads)?;
    let desk = Desk {
        next_source: 0,
        open: BTreeMap::new(),
        opening: 0,
        finished: Vec::new(),
        awaited: (0, 0),
        backlog: 0,
        working: pool.current_num_threads(),
        is_abandoned: false,
    };
    let relay = Relay { sources, desk: Mutex::new(desk), needs_collecting: Condvar::new(), total: Total::default() };
    pool.in_place_scope(|scope| {
        scope.spawn_broadcast(|_, _| {
            let _shift = OnDrop(|| relay.leave());
            relay.work(&open, &work);
        });
        let _watch = OnDrop(|| relay.desk().is_abandoned = true);
        relay.collect(&mut hand)
    })
}

/// Runs on a panic too, so that no thread waits for one that has gone.
struct OnDrop<F: Fn()>(F);

impl<F: Fn()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

impl<S: Iterator<Item: Item>, T> Relay<S, T> {
    fn desk(&self) -> MutexGuard<'_, Desk<S, T>> {
        self.desk.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn work(&self, open: &impl Fn(usize) -> S, work: &impl Fn(S::Item, Meter) -> T) {
        let mut desk = self.desk();
        while !desk.is_abandoned {
            let (place, item) = if let Some(taken) = desk.take_item() {
                drop(desk);
                taken
            } else if desk.next_source < self.sources && desk.may_take((desk.next_source, 0)) {
                let number = desk.next_source;
                (desk.next_source, desk.opening, desk.backlog) = (number + 1, desk.opening + 1, desk.backlog + 1);
                drop(desk);
                let mut source = open(number);
                let item = source.next().expect("a source has an item");
                let mut desk = self.desk();
                desk.opening -= 1;
                desk.open.extend((!item.is_last()).then_some((number, (1, source))));
                ((number, 0), item)
            } else if desk.next_source == self.sources && desk.open.is_empty() && desk.opening == 0 {
                return;
            } else {
                drop(desk);
                if rayon::yield_now() != Some(rayon::Yield::Executed) {
                    std::thread::sleep(Duration::from_micros(500));
                }
                desk = self.desk();
                continue;
            };
            let (is_last, meter) = (item.is_last(), self.total.meter(item.share()));
            let result = work(item, meter);
            desk = self.desk();
            desk.finished.push((place, result, is_last));
            if desk.finished.len() == BACKLOG / 8 {
                self.needs_collecting.notify_one();
            }
        }
    }

    fn leave(&self) {
        let mut desk = self.desk();
        desk.working -= 1;
        desk.is_abandoned |= std::thread::panicking();
        self.needs_collecting.notify_one();
    }

    fn collect(&self, hand: &mut impl FnMut(Handed<T>) -> io::Result<()>) -> io::Result<()> {
        let (mut waiting, mut awaited) = (VecDeque::<(Place, T, bool)>::new(), (0, 0));
        loop {
            let is_early = |desk: &mut Desk<S, T>| desk.working > 0 && desk.finished.len() < BACKLOG / 8;
            let woken = self.needs_collecting.wait_timeout_while(self.desk(), COLLECT_EVERY, is_early);
            let mut desk = woken.unwrap_or_else(PoisonError::into_inner).0;
            let (finished, is_over) = (std::mem::take(&mut desk.finished), desk.working == 0);
            drop(desk);
            for result in finished {
                waiting.insert(waiting.partition_point(|earlier| earlier.0 < result.0), result);
            }
            let mut handed = 0;
            while let Some((_, result, is_last)) = waiting.pop_front_if(|next| next.0 == awaited) {
                awaited = if is_last { (awaited.0 + 1, 0) } else { (awaited.0, awaited.1 + 1) };
                handed += 1;
                hand(Handed::Result(result))?;
            }
            hand(Handed::Pause(self.total.done()))?;
            if is_over {
                return Ok(());
            }
            let mut desk = self.desk();
            (desk.awaited, desk.backlog) = (awaited, desk.backlog - handed);
        }
    }
}

impl<S: Iterator<Item: Item>, T> Desk<S, T> {
    /// A backlog of later sources must not hold up the one that is awaited.
    fn may_take(&self, (source, item): Place) -> bool {
        self.backlog < BACKLOG || source == self.awaited.0 && item < self.awaited.1 + BACKLOG
    }

    fn take_item(&mut self) -> Option<(Place, S::Item)> {
        let place = self.open.first_key_value().map(|(&source, &(item, _))| (source, item));
        let (place, mut entry) = place.filter(|&place| self.may_take(place)).zip(self.open.first_entry())?;
        let (next, source) = entry.get_mut();
        let item = source.next().expect("the last item says so");
        (*next, self.backlog) = (place.1 + 1, self.backlog + 1);
        if item.is_last() {
            entry.remove();
        }
        Some((place, item))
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
