//! One garden on many workers.

use std::io;
use std::time::Duration;

use gridwave_core::{Garden, Settings, Stop};
use gridwave_runtime::{Briefing, Cluster, ClusterError, Job, Loan, News, drive};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};

use crate::findings::Findings;
use crate::ledger::{Piece, Reply, Ticket};
use crate::search::Search;
use crate::shared::SharedSearch;

/// What a worker is told first. A change to this or to the other messages needs a new protocol number.
#[derive(Debug, Serialize, Deserialize)]
pub struct Brief {
    /// The engine's name.
    pub engine: String,
    /// The garden that pieces are of. Bundles need none.
    pub garden: Option<String>,
}

/// The [`Brief`] for these `settings`.
pub fn briefing(settings: &Settings, garden: Option<&Garden>) -> Briefing {
    Briefing::new(&Brief { engine: settings.engine.name().into(), garden: garden.map(Garden::to_string) })
}

/// What a worker is asked.
#[derive(Debug, Serialize, Deserialize)]
pub enum Request<B> {
    /// Some of a search.
    Piece(Piece),
    /// Whole cases, which only a batch sends.
    Bundle(B),
}

/// What a worker says to a [`Request`].
#[derive(Debug, Serialize, Deserialize)]
pub enum Answer<B> {
    /// What it has done of a piece.
    Piece(Reply),
    /// What it has done of a bundle.
    Bundle(B),
}

/// What a search on a cluster tells the thread that started it.
#[derive(Debug)]
#[non_exhaustive]
pub enum SearchEvent<'a> {
    /// The findings so far, and how many workers have started. This comes about 20 times a second.
    Progress(&'a Findings<'a>, usize),
    /// Every worker has started, and they have so many threads together.
    Ready(usize),
    /// Something is amiss that the search can outlast, in words for the user.
    Trouble(&'a str),
}

impl<'g> Search<'g> {
    /// Like [`run_watched`](Self::run_watched), on the workers of `cluster`. Even if that fails, the findings hold all
    /// that was done.
    pub fn run_on(
        self,
        cluster: &Cluster,
        mut watch: impl FnMut(SearchEvent),
    ) -> (Findings<'g>, Result<(), ClusterError>) {
        let (garden, stop, briefing) =
            (self.garden, self.settings.stop.clone(), briefing(&self.settings, Some(self.garden)));
        let mut hear = |search: &SharedSearch, news: News| match news {
            News::Running(workers) => watch(SearchEvent::Progress(&search.findings(), workers)),
            News::Ready(threads) => watch(SearchEvent::Ready(threads)),
            News::Trouble(words) => watch(SearchEvent::Trouble(words)),
        };
        let mut job = GardenJob { search: self.share(), briefing, workers: cluster.size(), stop, hear: &mut hear };
        let outcome = drive(cluster, &mut job);
        let Findings { partial, effort, .. } = job.search.findings();
        (Findings { garden, partial, effort }, outcome)
    }
}

struct GardenJob<'a> {
    search: SharedSearch,
    briefing: Briefing,
    workers: usize,
    stop: Stop,
    hear: &'a mut dyn FnMut(&SharedSearch, News),
}

impl Job for GardenJob<'_> {
    type Ticket = Ticket;
    type Request = Request<()>;
    type Reply = Answer<IgnoredAny>;

    fn lend(&mut self, _: Option<&Briefing>) -> Option<Loan<Self>> {
        let (ticket, piece) = self.search.lend(self.workers)?;
        Some(Loan { ticket, briefing: self.briefing.clone(), request: Request::Piece(piece) })
    }

    fn hand_in(&mut self, ticket: Ticket, answer: Self::Reply, took: Duration) -> bool {
        self.search.hand_in(ticket, answer, took)
    }

    fn recall(&mut self, ticket: Ticket) {
        self.search.recall(ticket);
    }

    fn is_over(&self) -> bool {
        self.stop.check().is_err() || self.search.is_finished()
    }

    fn hear(&mut self, news: News) -> io::Result<()> {
        (self.hear)(&self.search, news);
        Ok(())
    }
}
