//! What a job is: state that hands out pieces of work, and takes them back.
//!
//! A runner holds a lock while it calls a job, and none while a piece runs. So a job only chooses and adds up, and all
//! that takes time is in its pieces. A job measures no time: it is told when each piece ran.

use std::ops::Range;
use std::time::Duration;

use gridwave_base::running_time;

use crate::briefing::Briefing;

/// Work that is done in pieces, by any number of workers.
pub trait Job: Send {
    /// Some of its work.
    type Piece: Piece;
    /// What the thread that started it is told now and then.
    type Report;

    /// How often that is.
    const REPORT_EVERY: Duration = Duration::from_millis(50);

    /// A piece that `worker` can do now. If there is none, a finished piece or a report may bring one.
    fn next(&mut self, worker: Worker) -> Option<Self::Piece>;

    /// Takes back a piece that ran for this `time`, by the clock of [`running_time`]. One that was lost on the way has not
    /// run, and its time is empty.
    fn finish(&mut self, piece: Self::Piece, time: Range<Duration>);

    /// Where it stands, or what is new since it was last asked.
    fn report(&mut self) -> Self::Report;

    /// Whether it will hand out no more pieces, and has no need of those that are out.
    fn is_over(&self) -> bool;
}

/// Some of a job's work, with all that this needs.
pub trait Piece: Send {
    /// Does the work, or as much as fits in a short time, and keeps the result.
    fn run(&mut self);
}

/// Runs `piece` on this thread, and says when.
pub(crate) fn timed(piece: &mut impl Piece) -> Range<Duration> {
    let start = running_time();
    piece.run();
    start..running_time().max(start)
}

/// A job whose pieces can travel to other machines.
pub trait Portable: Job {
    /// What a [remote](Role::Remote) worker must know first, and the sealed line that asks it for `piece`.
    fn request(&mut self, piece: &Self::Piece) -> (Briefing, String);

    /// Puts the result of the sealed `reply` in `piece`, and says whether that can be its result. If not, nothing changes.
    fn accept(piece: &mut Self::Piece, reply: &str) -> bool;
}

/// Who asks for a piece.
#[derive(Clone, Copy, Debug)]
pub struct Worker<'a> {
    /// What it can do.
    pub role: Role<'a>,
    /// The number of workers that share the job's work.
    pub crew: usize,
}

/// What a worker can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role<'a> {
    /// The calling thread, before any other is started. It takes only the pieces of a job that is likely to end at once.
    Caller,
    /// A thread of a rayon pool. It takes any piece, and that may use the pool's parallel iterators.
    Thread,
    /// The thread that drives a cluster. It takes only the pieces that cannot travel.
    Driver,
    /// A worker of a cluster, with the briefing that it has. It takes only the pieces that can travel.
    Remote(Option<&'a Briefing>),
}
