//! Handing out pieces, and taking back those of workers that fail.

use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use gridwave_host::{seal, unseal};

use crate::job::{Job, Loan, News};
use crate::link::{Heard, Link, end_all};
use crate::srun::Cluster;
use crate::wire::{Briefing, GREETING, PROTOCOL};

const REPORT_EVERY: Duration = Duration::from_millis(50);
/// When a silent worker's piece goes to another. Slurm can take minutes to notice a dead node.
const OVERDUE: Duration = Duration::from_secs(10);
/// When a silent worker is replaced.
const LOST: Duration = Duration::from_secs(600);
/// Workers that may fail in a row, with no result between them, before their seat is given up.
const ATTEMPTS: u32 = 3;

/// One of the N places for a worker.
struct Seat<T> {
    link: Option<Link>,
    state: State<T>,
    briefing: Option<Briefing>,
    failures: u32,
}

enum State<T> {
    Queued,
    Idle,
    /// Without its ticket once that is overdue.
    Busy {
        since: Instant,
        ticket: Option<T>,
    },
}

impl<T> Seat<T> {
    fn empty(failures: u32) -> Self {
        Self { link: None, state: State::Queued, briefing: None, failures }
    }
}

struct Driver<'a, J> {
    cluster: &'a Cluster,
    job: &'a mut J,
    heard: Sender<Heard>,
    links_started: u64,
    /// Links that have failed, and may still be withdrawing their jobs.
    leaving: Vec<Link>,
}

/// Carries `job` on `cluster` until it is over. No worker is left behind, even on failure.
pub fn drive<J: Job>(cluster: &Cluster, job: &mut J) -> io::Result<()> {
    let (heard, hearing) = mpsc::channel();
    let mut driver = Driver { cluster, job, heard, links_started: 0, leaving: Vec::new() };
    let mut seats: Vec<_> = (0..cluster.workers.get()).map(|_| Seat::empty(0)).collect();
    let outcome = driver.run(&mut seats, &hearing);
    for Seat { link, state, .. } in seats {
        // A worker that is left to end by itself shows as completed, not as cancelled.
        driver.leaving.extend(link.map(|mut link| {
            if matches!(state, State::Idle) {
                link.hang_up();
            }
            link
        }));
    }
    end_all(driver.leaving, Duration::from_millis(300));
    outcome
}

impl<J: Job> Driver<'_, J> {
    fn run(&mut self, seats: &mut [Seat<J::Ticket>], hearing: &Receiver<Heard>) -> io::Result<()> {
        self.job.hear(News::Running(0))?;
        let mut reported = Instant::now();
        while !self.job.is_over() {
            let mut losses = Vec::new();
            for seat in seats.iter_mut().filter(|seat| seat.failures < ATTEMPTS) {
                losses.extend(self.tend(seat)?);
            }
            if let Ok((number, line)) = hearing.recv_timeout(REPORT_EVERY)
                && let Some(seat) =
                    seats.iter_mut().find(|seat| seat.link.as_ref().is_some_and(|link| link.number == number))
            {
                losses.extend(self.hear(seat, line)?);
            }
            if let Some(last) = losses.last().filter(|_| seats.iter().all(|seat| seat.failures >= ATTEMPTS)) {
                return Err(io::Error::other(format!(
                    "every worker failed {ATTEMPTS} times in a row; the last {last}"
                )));
            }
            for loss in losses {
                self.job.hear(News::Trouble(&format!("a worker {loss}; its work will be done again")))?;
            }
            if reported.elapsed() >= REPORT_EVERY {
                self.job
                    .hear(News::Running(seats.iter().filter(|seat| !matches!(seat.state, State::Queued)).count()))?;
                reported = Instant::now();
            }
        }
        Ok(())
    }

    /// Starts a worker, gives it work, or gives up on it, as `seat` needs. Says why it was lost, if it was.
    fn tend(&mut self, seat: &mut Seat<J::Ticket>) -> io::Result<Option<String>> {
        let Some(link) = &seat.link else {
            seat.link = Some(self.start_link()?);
            return Ok(None);
        };
        match &mut seat.state {
            State::Idle => {
                if let Some(Loan { ticket, briefing, request }) = self.job.lend(seat.briefing.as_ref()) {
                    if seat.briefing.as_ref() != Some(&briefing) {
                        link.send(briefing.0.clone());
                    }
                    link.send(seal(&request).into());
                    seat.briefing = Some(briefing);
                    seat.state = State::Busy { since: Instant::now(), ticket: Some(ticket) };
                }
            }
            State::Busy { since, .. } if since.elapsed() > LOST => return Ok(Some(self.dismiss(seat, "fell silent"))),
            State::Busy { since, ticket } if since.elapsed() > OVERDUE => {
                ticket.take().into_iter().for_each(|ticket| self.job.recall(ticket))
            }
            _ => {}
        }
        Ok(None)
    }

    fn start_link(&mut self) -> io::Result<Link> {
        self.links_started += 1;
        Link::start(self.cluster.srun(), self.links_started, self.heard.clone()).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => io::Error::other("Slurm is not available here: `srun` is not on the PATH"),
            _ => io::Error::other(format!("cannot start `srun`: {error}")),
        })
    }

    /// Takes in a line from the worker of `seat`. Says why it was lost, if it was.
    fn hear(&mut self, seat: &mut Seat<J::Ticket>, line: Option<String>) -> io::Result<Option<String>> {
        let Some(line) = line else { return Ok(Some(self.dismiss(seat, "ended without its result"))) };
        if let State::Queued = seat.state {
            // A site's prologue may print anything before the worker starts.
            return match line.trim_end().strip_prefix(GREETING) {
                Some(PROTOCOL) => {
                    seat.state = State::Idle;
                    Ok(None)
                }
                Some(other) => Err(io::Error::other(format!(
                    "a node has an incompatible gridwave (protocol {other}, not {PROTOCOL}): install this one there, or add --bcast"
                ))),
                None => Ok(None),
            };
        }
        let accepted = unseal(&line).is_some_and(|reply| self.accept(seat, reply));
        Ok((!accepted).then(|| self.dismiss(seat, "sent a garbled result")))
    }

    fn accept(&mut self, seat: &mut Seat<J::Ticket>, reply: J::Reply) -> bool {
        let State::Busy { since, ticket } = &mut seat.state else { return false };
        // An overdue piece has gone to another worker, and must not count twice.
        if let Some(ticket) = ticket.take() {
            if !self.job.hand_in(ticket, reply, since.elapsed()) {
                return false;
            }
            seat.failures = 0;
        }
        seat.state = State::Idle;
        true
    }

    /// Empties `seat`, takes back its work, and says what happened.
    fn dismiss(&mut self, seat: &mut Seat<J::Ticket>, what: &str) -> String {
        let Seat { link, state, .. } = std::mem::replace(seat, Seat::empty(seat.failures + 1));
        if let State::Busy { ticket: Some(ticket), .. } = state {
            self.job.recall(ticket);
        }
        let mut link = link.expect("only a started worker fails");
        link.hang_up();
        let words = link.last_words();
        link.cancel();
        self.leaving.retain_mut(|link| !link.has_ended());
        self.leaving.push(link);
        if words.is_empty() { what.into() } else { format!("{what}: {words}") }
    }
}
