//! One garden on many workers.

use std::io;
use std::time::Duration;

use gridwave_cluster::{Briefing, Cluster, Job, Loan, News, drive};
use gridwave_core::{Settings, Stop};
use gridwave_search::{Findings, SharedSearch, Ticket};

use super::messages::{Reply, Request, briefing};

/// What a search on a cluster tells the thread that started it.
#[derive(Debug)]
#[non_exhaustive]
pub enum SearchEvent<'a> {
    /// The findings so far, and how many workers have started. This comes about 20 times a second.
    Progress(&'a Findings<'a>, usize),
    /// Something is amiss that the search can outlast, in words for the user.
    Trouble(&'a str),
}

/// Runs `search` on `cluster`, with the engine of `settings`, until it is finished or they stop it.
pub fn search_on(
    cluster: &Cluster,
    search: &mut SharedSearch,
    settings: &Settings,
    mut watch: impl FnMut(SearchEvent),
) -> io::Result<()> {
    let briefing = briefing(settings, Some(search.findings().garden()));
    let mut hear = |search: &SharedSearch, news: News| match news {
        News::Running(workers) => watch(SearchEvent::Progress(&search.findings(), workers)),
        News::Trouble(words) => watch(SearchEvent::Trouble(words)),
    };
    drive(
        cluster,
        &mut GardenJob { search, briefing, workers: cluster.workers.get(), stop: &settings.stop, hear: &mut hear },
    )
}

struct GardenJob<'a> {
    search: &'a mut SharedSearch,
    briefing: Briefing,
    workers: usize,
    stop: &'a Stop,
    hear: &'a mut dyn FnMut(&SharedSearch, News),
}

impl Job for GardenJob<'_> {
    type Ticket = Ticket;
    type Request = Request;
    type Reply = Reply;

    fn lend(&mut self, _: Option<&Briefing>) -> Option<Loan<Self>> {
        let (ticket, piece) = self.search.lend(self.workers)?;
        Some(Loan { ticket, briefing: self.briefing.clone(), request: Request::Piece(piece) })
    }

    fn hand_in(&mut self, ticket: Ticket, reply: Reply, took: Duration) -> bool {
        hand_in_piece(self.search, ticket, reply, took)
    }

    fn recall(&mut self, ticket: Ticket) {
        self.search.recall(ticket);
    }

    fn is_over(&self) -> bool {
        self.stop.check().is_err() || self.search.is_finished()
    }

    fn hear(&mut self, news: News) -> io::Result<()> {
        (self.hear)(self.search, news);
        Ok(())
    }
}

pub(super) fn hand_in_piece(search: &mut SharedSearch, ticket: Ticket, reply: Reply, took: Duration) -> bool {
    let Reply::Piece(reply) = reply else {
        search.recall(ticket);
        return false;
    };
    search.hand_in(ticket, reply, took)
}
