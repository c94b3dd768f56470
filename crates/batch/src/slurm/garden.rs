//! One garden on many workers.

use std::io;
use std::time::Duration;

use gridwave_cluster::{Briefing, Cluster, Job, Loan, News, drive};
use gridwave_core::{Settings, Stop};
use gridwave_search::{Findings, Reply, SharedSearch, Ticket};

use super::messages::{Brief, Request};

const PIECE_TIME: Duration = Duration::from_millis(500);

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
    let briefing =
        Briefing::new(&Brief { garden: search.findings().garden().to_string(), engine: settings.engine.name().into() });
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
        Some(Loan {
            ticket,
            briefing: self.briefing.clone(),
            request: Request { piece, millis: PIECE_TIME.as_millis() as u64 },
        })
    }

    fn hand_in(&mut self, ticket: Ticket, reply: Reply, took: Duration) -> bool {
        self.search.hand_in(ticket, reply, took)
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
