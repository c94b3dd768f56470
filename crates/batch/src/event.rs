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

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// Input files done, counting the share that is done of those in flight.
    pub done: f64,
    /// Input files in all.
    pub total: usize,
}
