//! The job of working on many items at once, with the results in order.
//!
//! Items come from numbered *sources*, as cases come from files. A piece reads from one source, or works on some items that
//! have been read. Only so many results may wait for a slow one, so memory does not grow with the items.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::time::Duration;

use gridwave_base::running_time;

use crate::job::{Job, Piece, Role, Worker};

/// A piece starts no further item after this long, so that one slow item holds up no others for long.
const SLICE: Duration = Duration::from_micros(500);
/// The results that may wait for an earlier one, and again for a report.
const BACKLOG: usize = 10_000;

/// One item of a source.
pub trait Item: Send {
    /// Whether its source has no more. Every source has at least one.
    fn is_last(&self) -> bool {
        true
    }

    /// How much of its source it is, from 0 to 1.
    fn share(&self) -> f64 {
        1.0
    }
}

/// The number of a source that is taken whole. Such a source is opened by [`std::iter::once`].
impl Item for usize {}

/// A source's number, and an item's number in it.
type Place = (usize, usize);

/// Does one piece of work on every item of some sources.
pub struct InOrder<'a, S: Iterator, T> {
    open: &'a (dyn Fn(usize) -> S + Sync),
    work: &'a (dyn Fn(S::Item) -> T + Sync),
    unopened: Range<usize>,
    /// Those that have more items, and that no piece is reading, by the place of their next.
    sources: BTreeMap<Place, S>,
    unworked: VecDeque<(Place, S::Item)>,
    /// The items that were read in the last whole slice.
    read_at_once: usize,
    /// The place of the next result, and the later ones that are there, each with the place of the one after it.
    awaited: Place,
    early: BTreeMap<Place, (T, Place)>,
    ready: Vec<T>,
    done: f64,
}

/// What [`InOrder`] reports.
#[derive(Debug)]
pub struct Results<T> {
    /// The next results, in order.
    pub results: Vec<T>,
    /// The sources that are done, counting the share that is done of the others.
    pub done: f64,
}

/// A piece of [`InOrder`].
pub struct Items<'a, S: Iterator, T> {
    open: &'a (dyn Fn(usize) -> S + Sync),
    work: &'a (dyn Fn(S::Item) -> T + Sync),
    /// The place to read from, with its source once that is open.
    reading: Option<(Place, Option<S>)>,
    unworked: VecDeque<(Place, S::Item)>,
    results: Vec<(Place, (T, Place))>,
    done: f64,
}

impl<'a, S: Iterator<Item: Item>, T> InOrder<'a, S, T> {
    /// Does `work` on every item of so many `sources`, which `open` gives.
    pub fn new(sources: usize, open: &'a (dyn Fn(usize) -> S + Sync), work: &'a (dyn Fn(S::Item) -> T + Sync)) -> Self {
        let (unopened, (sources, unworked, awaited, early, ready, done)) = (0..sources, Default::default());
        Self { open, work, unopened, sources, unworked, read_at_once: 1, awaited, early, ready, done }
    }

    /// A backlog of later sources must not hold up the one that is awaited.
    fn has_room_for(&self, (source, item): Place) -> bool {
        let is_awaited = source == self.awaited.0 && item < self.awaited.1 + BACKLOG;
        self.ready.len() < BACKLOG && (self.early.len() < BACKLOG || is_awaited)
    }
}

impl<'a, S: Iterator<Item: Item> + Send, T: Send> Job for InOrder<'a, S, T> {
    type Piece = Items<'a, S, T>;
    type Report = Results<T>;

    /// Results are of use as soon as they are there.
    const REPORT_EVERY: Duration = Duration::from_millis(10);

    fn next(&mut self, Worker { role, crew }: Worker) -> Option<Self::Piece> {
        // No item is known to be quick.
        (role != Role::Caller).then_some(())?;
        let (reading, unworked, results) = Default::default();
        let mut piece = Items { open: self.open, work: self.work, reading, unworked, results, done: 0.0 };
        let next_read = self.sources.keys().next().filter(|&&place| self.has_room_for(place));
        // Only one piece can read a source, so that goes on before the others run out of items.
        if next_read.is_some() && self.unworked.len() < crew * self.read_at_once {
            piece.reading = self.sources.pop_first().map(|(place, source)| (place, Some(source)));
        } else if !self.unworked.is_empty() {
            piece.unworked = self.unworked.drain(..self.unworked.len().div_ceil(crew).min(self.read_at_once)).collect();
        } else {
            self.has_room_for((self.unopened.start, 0)).then_some(())?;
            piece.reading = Some(((self.unopened.next()?, 0), None));
        }
        Some(piece)
    }

    fn finish(&mut self, Items { reading, unworked, results, done, .. }: Self::Piece, _: Range<Duration>) {
        if let Some((place, Some(source))) = reading {
            self.sources.insert(place, source);
            self.read_at_once = unworked.len();
        }
        // What a piece did not come to is earlier than what waits, unless it has just been read.
        if unworked.front().zip(self.unworked.front()).is_some_and(|(back, waiting)| back.0 < waiting.0) {
            unworked.into_iter().rev().for_each(|item| self.unworked.push_front(item));
        } else {
            self.unworked.extend(unworked);
        }
        for (place, result) in results {
            if place != self.awaited {
                self.early.insert(place, result);
                continue;
            }
            let mut next = Some(result);
            while let Some((result, after)) = next {
                self.ready.push(result);
                (self.awaited, next) = (after, self.early.remove(&after));
            }
        }
        self.done += done;
    }

    fn report(&mut self) -> Results<T> {
        Results { results: std::mem::take(&mut self.ready), done: self.done }
    }

    fn is_over(&self) -> bool {
        self.awaited.0 == self.unopened.end && self.ready.is_empty()
    }
}

impl<S: Iterator<Item: Item> + Send, T: Send> Piece for Items<'_, S, T> {
    fn run(&mut self) {
        let ends = running_time() + SLICE;
        if let Some((place, source)) = self.reading.take() {
            self.read(place, source.unwrap_or_else(|| (self.open)(place.0)), ends);
            // Several items are shared out first, since each may be slow.
            if self.reading.is_some() || self.unworked.len() > 1 {
                return;
            }
        }
        while let Some((place @ (source, at), item)) = self.unworked.pop_front() {
            let after = if item.is_last() { (source + 1, 0) } else { (source, at + 1) };
            self.done += item.share();
            self.results.push((place, ((self.work)(item), after)));
            if self.unworked.is_empty() || running_time() > ends {
                break;
            }
        }
    }
}

impl<S: Iterator<Item: Item>, T> Items<'_, S, T> {
    fn read(&mut self, (number, first): Place, mut source: S, ends: Duration) {
        for at in first.. {
            let item = source.next().expect("the last item says so");
            let is_last = item.is_last();
            self.unworked.push_back(((number, at), item));
            if is_last || running_time() > ends {
                self.reading = (!is_last).then_some(((number, at + 1), Some(source)));
                return;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io;
    use std::num::NonZeroUsize;

    use super::*;
    use crate::threads::Threads;

    impl Item for (Place, bool) {
        fn is_last(&self) -> bool {
            self.1
        }
    }

    const LENGTHS: [usize; 5] = [1, 6 * BACKLOG, 2, 1, 6 * BACKLOG];

    fn source(number: usize) -> impl Iterator<Item = (Place, bool)> {
        (0..LENGTHS[number]).map(move |item| ((number, item), item + 1 == LENGTHS[number]))
    }

    #[test]
    fn results_come_in_order() {
        for threads in [1, 2, 8] {
            let (mut job, mut handed) = (InOrder::new(LENGTHS.len(), &source, &|(place, _)| place), Vec::new());
            let watch = |Results { results, .. }| {
                handed.extend(results);
                Ok(())
            };
            Threads::new(NonZeroUsize::new(threads)).run(&mut job, watch).unwrap();
            assert!(handed.into_iter().eq((0..LENGTHS.len()).flat_map(source).map(|(place, _)| place)));
        }
    }

    #[test]
    fn only_so_many_results_wait_for_a_slow_one() {
        let worker = Worker { role: Role::Thread, crew: 2 };
        let mut job = InOrder::new(3 * BACKLOG, &std::iter::once, &|_| ());
        let mut slow = job.next(worker).unwrap();
        while let Some(mut piece) = job.next(worker) {
            piece.run();
            job.finish(piece, Duration::ZERO..Duration::ZERO);
        }
        assert_eq!(job.report().results.len(), 0);
        slow.run();
        job.finish(slow, Duration::ZERO..Duration::ZERO);
        assert!(job.next(worker).is_none(), "they wait for a report too");
        assert_eq!((job.report().results.len(), job.next(worker).is_some()), (BACKLOG + 1, true));
    }

    #[test]
    fn the_items_of_one_source_are_worked_on_at_once() {
        let (all_there, open) = (std::sync::Barrier::new(4), |_| (0..4).map(|at| ((0, at), at == 3)));
        let (work, mut leaders) = (|_| all_there.wait().is_leader(), 0);
        let watch = |Results { results, .. }| {
            leaders += results.into_iter().filter(|&is_leader| is_leader).count();
            Ok(())
        };
        Threads::new(NonZeroUsize::new(4)).run(&mut InOrder::new(1, &open, &work), watch).unwrap();
        assert_eq!(leaders, 1);
    }

    #[test]
    fn a_failure_to_take_the_results_ends_the_run() {
        let mut job = InOrder::new(LENGTHS.len(), &source, &|_| ());
        let ended = Threads::new(NonZeroUsize::new(4)).run(&mut job, |_| Err(io::Error::other("full")));
        assert_eq!(ended.unwrap_err().to_string(), "full");
    }
}
