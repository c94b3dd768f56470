//! What a run tells the thread that started it.

/// What a run tells the thread that started it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event<T> {
    /// The next result, in the suite's order.
    Finished(T),
    /// There are no more results for now. This comes many times a second.
    Progress(Progress),
    /// Something is amiss that the run can outlast, in words for the user.
    Trouble(String),
}

impl<T> Event<T> {
    pub(crate) fn map<U>(self, change: impl FnOnce(T) -> U) -> Event<U> {
        match self {
            Self::Finished(result) => Event::Finished(change(result)),
            Self::Progress(progress) => Event::Progress(progress),
            Self::Trouble(words) => Event::Trouble(words),
        }
    }
}

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Input files done, counting the share that is done of those in flight.
    pub done: f64,
    /// Input files in all.
    pub total: usize,
    /// On a cluster, the workers that have started.
    pub workers: Option<usize>,
}
