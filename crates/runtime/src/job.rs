//! What the driver asks of the work that it carries.

use std::io;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::slurm::Briefing;

/// Work that is lent out in pieces.
pub trait Job {
    /// Stands for a piece while it is out.
    type Ticket;
    /// What a worker is asked.
    type Request: Serialize;
    /// What it answers.
    type Reply: DeserializeOwned;

    /// A piece for a worker that was last given `briefing`, if any is waiting.
    fn lend(&mut self, briefing: Option<&Briefing>) -> Option<Loan<Self>>;

    /// Takes in a reply, and says whether it fits its piece. If not, the piece is to be lent again.
    fn hand_in(&mut self, ticket: Self::Ticket, reply: Self::Reply, took: Duration) -> bool;

    /// Takes back a piece that was lost, to be lent again.
    fn recall(&mut self, ticket: Self::Ticket);

    /// Whether it is done, or is to stop.
    fn is_over(&self) -> bool;

    /// An error ends the job.
    fn hear(&mut self, news: News) -> io::Result<()>;
}

/// One piece of a job.
pub struct Loan<J: Job + ?Sized> {
    /// To hand it in with.
    pub ticket: J::Ticket,
    /// What the worker must know first. It is sent only if it is new to that worker.
    pub briefing: Briefing,
    /// The work.
    pub request: J::Request,
}

/// What a job hears of.
#[derive(Clone, Copy, Debug)]
pub enum News<'a> {
    /// So many workers have started. This comes at the start, and then about 20 times a second.
    Running(usize),
    /// Every worker has started, and they have so many threads together.
    Ready(usize),
    /// Something is amiss that the job can outlast, in words for the user.
    Trouble(&'a str),
}
