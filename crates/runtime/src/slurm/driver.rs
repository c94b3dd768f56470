//! Handing out pieces, and taking back those of workers that fail.

use std::io;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use gridwave_base::plural;
use gridwave_host::{seal, unseal};

use super::error::ClusterError;
use super::link::{Heard, Link, end_all};
use super::patience::{self, ATTEMPTS, Troubles};
use super::srun::Cluster;
use super::wire::{Briefing, GREETING, HEARTBEAT, PROTOCOL, THREADS};
use crate::job::{Job, Loan, News};

const REPORT_EVERY: Duration = Duration::from_millis(50);
/// When a silent worker's piece goes to another. Slurm can take minutes to notice a dead node.
const OVERDUE: Duration = Duration::from_secs(10);
/// When a silent worker is replaced.
const LOST: Duration = Duration::from_secs(600);
/// When the user is told why a worker has not started.
const SLOW_TO_START: Duration = Duration::from_secs(5);

/// One of the N places for a worker.
struct Seat<T> {
    link: Option<Link>,
    state: State<T>,
    briefing: Option<Briefing>,
    /// When its worker was last heard from, started or given work.
    heard: Instant,
    failures: u32,
    /// Those of its worker, once that has said.
    threads: Option<usize>,
}

enum State<T> {
    /// Until this time, or for good.
    Empty(Option<Instant>),
    Queued,
    Idle,
    /// Without its ticket once that is overdue.
    Busy {
        since: Instant,
        ticket: Option<T>,
    },
}

impl<T> Seat<T> {
    fn empty(failures: u32, pause: Option<Duration>) -> Self {
        let now = Instant::now();
        let state = State::Empty(pause.map(|pause| now + pause));
        Self { link: None, state, briefing: None, heard: now, failures, threads: None }
    }

    fn is_running(&self) -> bool {
        matches!(self.state, State::Idle | State::Busy { .. })
    }
}

struct Driver<'a, J> {
    cluster: &'a Cluster,
    job: &'a mut J,
    heard: Sender<Heard>,
    links_started: u64,
    /// Links that have failed, and may still be withdrawing their jobs.
    leaving: Vec<Link>,
    troubles: Troubles,
}

/// Carries `job` on `cluster` until it is over. No worker is left behind, even on failure.
pub fn drive<J: Job>(cluster: &Cluster, job: &mut J) -> Result<(), ClusterError> {
    cluster.check()?;
    let (heard, hearing) = mpsc::channel();
    let mut driver =
        Driver { cluster, job, heard, links_started: 0, leaving: Vec::new(), troubles: Troubles::default() };
    let mut seats: Vec<_> = (0..cluster.workers.get()).map(|_| Seat::empty(0, Some(Duration::ZERO))).collect();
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
    fn run(&mut self, seats: &mut [Seat<J::Ticket>], hearing: &Receiver<Heard>) -> Result<(), ClusterError> {
        self.job.hear(News::Running(0))?;
        let (mut reported, mut wait, mut told_threads) = (Instant::now(), Duration::ZERO, 0);
        while !self.job.is_over() {
            let mut losses = Vec::new();
            // All that has come is heard first, so that a driver that was held up finds no worker overdue.
            for (number, line) in hearing.recv_timeout(wait).into_iter().chain(hearing.try_iter()) {
                if let Some(seat) =
                    seats.iter_mut().find(|seat| seat.link.as_ref().is_some_and(|link| link.number == number))
                {
                    losses.extend(self.hear(seat, line)?);
                }
            }
            for seat in seats.iter_mut() {
                losses.extend(self.tend(seat)?);
            }
            wait = REPORT_EVERY;
            losses.iter().try_for_each(|loss| self.bear(seats, loss))?;
            if let Some(threads) = seats.iter().map(|seat| seat.threads).sum::<Option<usize>>()
                && std::mem::replace(&mut told_threads, threads) != threads
            {
                self.job.hear(News::Ready(threads))?;
            }
            if reported.elapsed() >= REPORT_EVERY {
                self.explain_waiting(seats)?;
                self.job.hear(News::Running(seats.iter().filter(|seat| seat.is_running()).count()))?;
                reported = Instant::now();
            }
        }
        Ok(())
    }

    /// Tells of a lost worker, or gives up if no seat is likely to have one again.
    fn bear(&mut self, seats: &[Seat<J::Ticket>], loss: &str) -> Result<(), ClusterError> {
        let too_long = self.troubles.note_loss(loss, Instant::now());
        if seats.iter().all(|seat| matches!(seat.state, State::Empty(None))) {
            return Err(ClusterError::Refused { last_loss: loss.into() });
        }
        if let Some(lasted) = too_long.filter(|_| seats.iter().all(|seat| seat.failures >= ATTEMPTS)) {
            return Err(ClusterError::Outage { seconds: lasted.as_secs(), last_loss: loss.into() });
        }
        self.tell(&format!("a worker {loss}; its work will be done again"))
    }

    fn explain_waiting(&mut self, seats: &[Seat<J::Ticket>]) -> Result<(), ClusterError> {
        let is_late = |seat: &&Seat<_>| matches!(seat.state, State::Queued) && seat.heard.elapsed() > SLOW_TO_START;
        let Some(late) = seats.iter().find(is_late) else { return Ok(()) };
        let why = Some(late.link.iter().flat_map(Link::complaints).collect::<Vec<_>>().join("; "))
            .filter(|why| !why.is_empty());
        let why = why.unwrap_or("srun has said nothing; see `squeue --name=gridwave`".into());
        let waiting = seats.iter().filter(|seat| matches!(seat.state, State::Queued)).count();
        self.tell(&format!("still waiting for {waiting} of {} to start: {why}", plural(seats.len(), "worker")))
    }

    fn tell(&mut self, words: &str) -> Result<(), ClusterError> {
        if self.troubles.are_news(words, Instant::now()) {
            self.job.hear(News::Trouble(words))?;
        }
        Ok(())
    }

    /// Starts a worker, gives it work, or gives up on it, as `seat` needs. Says why it was lost, if it was.
    fn tend(&mut self, seat: &mut Seat<J::Ticket>) -> Result<Option<String>, ClusterError> {
        let now = Instant::now();
        match (&mut seat.state, &seat.link) {
            (State::Empty(Some(until)), _) if now >= *until => {
                (seat.link, seat.state, seat.heard) = (Some(self.start_link()?), State::Queued, now);
            }
            (State::Idle, Some(link)) => {
                if let Some(Loan { ticket, briefing, request }) = self.job.lend(seat.briefing.as_ref()) {
                    if seat.briefing.as_ref() != Some(&briefing) {
                        link.send(briefing.0.clone());
                    }
                    link.send(seal(&request).into());
                    (seat.briefing, seat.heard) = (Some(briefing), Instant::now());
                    seat.state = State::Busy { since: seat.heard, ticket: Some(ticket) };
                }
            }
            (State::Busy { .. }, _) if now - seat.heard > LOST => return Ok(Some(self.dismiss(seat, "fell silent"))),
            (State::Busy { ticket: ticket @ Some(_), .. }, _) if now - seat.heard > OVERDUE => {
                ticket.take().into_iter().for_each(|ticket| self.job.recall(ticket));
                self.tell(&format!(
                    "a worker has been silent for {} s; its work will be done again",
                    OVERDUE.as_secs()
                ))?;
            }
            _ => {}
        }
        Ok(None)
    }

    fn start_link(&mut self) -> Result<Link, ClusterError> {
        self.links_started += 1;
        Link::start(self.cluster.srun(), self.links_started, self.heard.clone()).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => ClusterError::NoSlurm,
            _ => ClusterError::CannotStart(error),
        })
    }

    /// Takes in a line from the worker of `seat`. Says why it was lost, if it was.
    fn hear(&mut self, seat: &mut Seat<J::Ticket>, line: Option<String>) -> Result<Option<String>, ClusterError> {
        let Some(line) = line else { return Ok(Some(self.dismiss(seat, "ended without its result"))) };
        if let State::Queued = seat.state {
            // A site's prologue may print anything before the worker starts.
            return match line.trim_end().strip_prefix(GREETING) {
                Some(PROTOCOL) => {
                    seat.state = State::Idle;
                    Ok(None)
                }
                Some(other) => Err(ClusterError::Incompatible(other.into())),
                None => Ok(None),
            };
        }
        seat.heard = Instant::now();
        if line.trim_end() == HEARTBEAT {
            return Ok(None);
        }
        if let Some(threads) = line.trim_end().strip_prefix(THREADS).and_then(|threads| threads.parse::<u32>().ok()) {
            seat.threads = Some(threads as usize);
            return Ok(None);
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
            self.troubles.note_result();
        }
        seat.state = State::Idle;
        true
    }

    /// Empties `seat`, takes back its work, and says what happened.
    fn dismiss(&mut self, seat: &mut Seat<J::Ticket>, what: &str) -> String {
        let mut link = seat.link.take().expect("only a started worker fails");
        link.hang_up();
        let (words, failures) = (link.last_words(), seat.failures + 1);
        let left = std::mem::replace(seat, Seat::empty(failures, patience::pause(failures, &words)));
        if let State::Busy { ticket: Some(ticket), .. } = left.state {
            self.job.recall(ticket);
        }
        link.cancel();
        self.leaving.retain_mut(|link| !link.has_ended());
        self.leaving.push(link);
        if words.is_empty() { what.into() } else { format!("{what}: {words}") }
    }
}
