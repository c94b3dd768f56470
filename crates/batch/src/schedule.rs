//! Spreading a suite's cases over threads, with the results in order.

use std::io;
use std::num::NonZeroUsize;

use gridwave_cases::{Case, Cases, Input};
use gridwave_core::{Reader, Stop};
use gridwave_host::{Handed, Item, Meter, cores, in_order};

use crate::event::{Event, Progress};
use crate::suite::Suite;

/// A case, or a whole input, with the index of its input.
pub(crate) struct Indexed<T>(pub(crate) usize, pub(crate) T);

impl Item for Indexed<Case> {
    fn is_last(&self) -> bool {
        self.1.is_last
    }

    fn share(&self) -> f64 {
        self.1.share
    }
}

impl Item for Indexed<&Input> {
    fn is_last(&self) -> bool {
        true
    }

    fn share(&self) -> f64 {
        1.0
    }
}

/// The cases of the input at `index`. Once `stop` is cancelled, no more files are read.
pub(crate) fn open<'s>(suite: &'s Suite, index: usize, reader: &Reader, stop: &Stop) -> Cases<'s> {
    let input = &suite.0.list[index];
    if stop.is_cancelled() { input.unread() } else { input.cases(reader) }
}

/// Does `work` on all that `open` gives for each input of `suite`. Only this thread calls `each`.
pub(crate) fn spread<S: Iterator<Item: Item> + Send, T: Send>(
    suite: &Suite,
    jobs: Option<NonZeroUsize>,
    open: impl Fn(usize) -> S + Sync,
    work: impl Fn(S::Item, Meter) -> T + Sync,
    mut each: impl FnMut(Event<T>) -> io::Result<()>,
) -> io::Result<()> {
    let total = suite.0.list.len();
    in_order(cores(jobs), total, open, work, |handed| match handed {
        Handed::Result(result) => each(Event::Finished(result)),
        Handed::Pause(done) => each(Event::Progress(Progress { done, total })),
    })
}
