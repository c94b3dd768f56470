//! Spreading a suite's cases over threads, with the results in order.

use std::io;
use std::num::NonZeroUsize;

use gridwave_cases::Case;
use gridwave_runtime::{Handed, Item, Meter, cores, in_order};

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

/// An input that is worked on whole, or a case that came alone.
impl<T: ?Sized> Item for Indexed<&T> {
    fn is_last(&self) -> bool {
        true
    }

    fn share(&self) -> f64 {
        1.0
    }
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
        Handed::Pause(done) => each(Event::Progress(Progress { done, total, workers: None })),
    })
}
