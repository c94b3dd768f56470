//! What a run tells the thread that started it.

use std::time::Duration;

/// What a run tells the thread that started it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event<T> {
    /// The next result, in the suite's order.
    Finished(T),
    /// There are no more results for now. This comes many times a second.
    Progress(Progress),
    /// The gardens that are being searched. This comes before each [`Progress`](Self::Progress).
    InHand(Vec<Standing>),
    /// Every worker of the cluster has started, and they have so many threads together.
    Ready(usize),
    /// Something is amiss that the run can outlast, in words for the user.
    Trouble(String),
}

impl<T> Event<T> {
    pub(crate) fn map<U>(self, change: impl FnOnce(T) -> U) -> Event<U> {
        match self {
            Self::Finished(result) => Event::Finished(change(result)),
            Self::Progress(progress) => Event::Progress(progress),
            Self::InHand(gardens) => Event::InHand(gardens),
            Self::Ready(threads) => Event::Ready(threads),
            Self::Trouble(words) => Event::Trouble(words),
        }
    }
}

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The input files that are done. One with several cases counts for the share of them that is done.
    pub done: f64,
    /// Input files in all.
    pub total: usize,
    /// On a cluster, the workers that have started.
    pub workers: Option<usize>,
    /// The gardens that take turns and are not finished. The speed so far says nothing of the time that they take.
    pub hard_gardens: usize,
    /// The longest that their time limits let the run go on, where that is known.
    pub most_time_left: Option<Duration>,
}

impl Progress {
    pub(crate) fn new(done: f64, total: usize) -> Self {
        Self { done, total, workers: None, hard_gardens: 0, most_time_left: None }
    }
}

/// How far the search of one garden has come.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standing {
    /// The name of its case.
    pub case: String,
    /// The most flowers found.
    pub best: u32,
    /// What no placement exceeds.
    pub upper_bound: u32,
    /// The share of its placements that is decided, from 0 to 1.
    pub share_decided: f64,
}
