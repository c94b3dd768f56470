//! Handing out pieces, and taking back those of workers that fail.

use std::io;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use gridwave_base::{plural, running_time};

use super::error::ClusterError;
use super::link::{Heard, Link, end_all};
use super::patience::{self, ATTEMPTS, Troubles};
use super::srun::Cluster;
use super::wire::{GREETING, HEARTBEAT, PROTOCOL, THREADS};
use crate::briefing::Briefing;
use crate::job::{Portable, Role, Worker, timed};

/// How long the driver does its own pieces before it looks after the workers again.
const OWN_WORK: Duration = Duration::from_millis(20);
/// When a silent worker's piece goes to another. Slurm can take minutes to notice a dead node.
const OVERDUE: Duration = Duration::from_secs(10);
/// When a silent worker is replaced.
const LOST: Duration = Duration::from_secs(600);
/// When the user is told why a worker has not started.
const SLOW_TO_START: Duration = Duration::from_secs(5);

/// What the thread that drives a job is told.
#[derive(Debug)]
pub enum News<'a, R> {
    /// The job's report, and the number of workers that have started.
    Report(R, usize),
    /// Every worker has started, and they have so many threads together.
    Ready(usize),
    /// Something is amiss that the job can outlast, in words for the user.
    Trouble(&'a str),
}

/// One of the N places for a worker.
struct Slot<P> {
    link: Option<Link>,
    state: State<P>,
    briefing: Option<Briefing>,
    /// When its worker was last heard from, started or given work.
    heard: Duration,
    failures: u32,
    /// Those of its worker, once that has said.
    threads: Option<usize>,
}

enum State<P> {
    /// Until this time, or for good.
    Empty(Option<Duration>),
    Queued,
    Idle,
    /// Without its piece once that is overdue.
    Busy {
        since: Duration,
        piece: Option<P>,
    },
}

impl<P> Slot<P> {
    fn empty(failures: u32, until: Option<Duration>) -> Self {
        Self { link: None, state: State::Empty(until), briefing: None, heard: Duration::ZERO, failures, threads: None }
    }

    fn is_running(&self) -> bool {
        matches!(self.state, State::Idle | State::Busy { .. })
    }
}

/// Runs `job` on `cluster` until it is over, and tells `watch` of it on this thread. An error from that ends the run. No
/// worker is left behind, and the job has all its pieces back, even on failure.
pub fn drive<J: Portable>(
    cluster: &Cluster,
    job: &mut J,
    mut watch: impl FnMut(News<J::Report>) -> io::Result<()>,
) -> Result<(), ClusterError> {
    cluster.check()?;
    drive_with(cluster.size(), &|worker| cluster.srun(worker), &running_time, job, &mut watch)
}

/// The same for so many `workers`, which `srun` starts by their numbers, by the time of `clock`.
pub(super) fn drive_with<J: Portable>(
    workers: usize,
    srun: &dyn Fn(usize) -> Command,
    clock: &dyn Fn() -> Duration,
    job: &mut J,
    watch: &mut dyn FnMut(News<J::Report>) -> io::Result<()>,
) -> Result<(), ClusterError> {
    let ((heard, hearing), (links_started, leaving, troubles)) = (mpsc::channel(), Default::default());
    let mut driver = Driver { srun, clock, job, watch, heard, running: 0, links_started, leaving, troubles };
    let mut slots: Vec<_> = (0..workers).map(|_| Slot::empty(0, Some(Duration::ZERO))).collect();
    let outcome = driver.run(&mut slots, &hearing);
    for Slot { mut link, mut state, .. } in slots {
        // A worker that is left to end by itself shows as completed, not as cancelled.
        link.iter_mut().filter(|_| matches!(state, State::Idle)).for_each(Link::hang_up);
        driver.take_back(&mut state);
        driver.leaving.extend(link);
    }
    end_all(driver.leaving, Duration::from_millis(300));
    outcome
}

struct Driver<'a, J: Portable> {
    srun: &'a dyn Fn(usize) -> Command,
    clock: &'a dyn Fn() -> Duration,
    job: &'a mut J,
    watch: &'a mut dyn FnMut(News<J::Report>) -> io::Result<()>,
    heard: Sender<Heard>,
    /// The workers that have started.
    running: usize,
    links_started: u64,
    /// Links that have failed, and may still be withdrawing their jobs.
    leaving: Vec<Link>,
    troubles: Troubles,
}

impl<J: Portable> Driver<'_, J> {
    fn run(&mut self, slots: &mut [Slot<J::Piece>], hearing: &Receiver<Heard>) -> Result<(), ClusterError> {
        // No worker is started for a job that needs none.
        while self.work() {
            self.report()?;
        }
        let (mut reported, mut wait, mut told_threads) = ((self.clock)(), Duration::ZERO, 0);
        while !self.job.is_over() {
            let mut losses = Vec::new();
            // All that has come is heard first, so that a driver that was held up finds no worker overdue.
            for (number, line) in hearing.recv_timeout(wait).into_iter().chain(hearing.try_iter()) {
                let is_sender = |slot: &&mut Slot<_>| slot.link.as_ref().is_some_and(|link| link.number == number);
                if let Some(slot) = slots.iter_mut().find(is_sender) {
                    losses.extend(self.hear(slot, line)?);
                }
            }
            let heard_until = (self.clock)();
            self.running = slots.iter().filter(|slot| slot.is_running()).count();
            let has_worked = self.work();
            if has_worked || heard_until >= reported + J::REPORT_EVERY {
                self.explain_waiting(slots)?;
                self.report()?;
                reported = heard_until;
            }
            for (number, slot) in slots.iter_mut().enumerate() {
                losses.extend(self.tend(number, slot, heard_until)?);
            }
            wait = if has_worked { Duration::ZERO } else { J::REPORT_EVERY };
            losses.iter().try_for_each(|loss| self.bear(slots, loss))?;
            if let Some(threads) = slots.iter().map(|slot| slot.threads).sum::<Option<usize>>()
                && std::mem::replace(&mut told_threads, threads) != threads
            {
                (self.watch)(News::Ready(threads))?;
            }
        }
        Ok(())
    }

    /// Does pieces that cannot travel, for a moment. Says whether there were any.
    fn work(&mut self) -> bool {
        let (ends, mut has_worked) = (running_time() + OWN_WORK, false);
        while running_time() < ends
            && let Some(mut piece) = self.job.next(Worker { role: Role::Driver, crew: self.running.max(1) })
        {
            let time = timed(&mut piece);
            self.job.finish(piece, time);
            has_worked = true;
        }
        has_worked
    }

    fn report(&mut self) -> io::Result<()> {
        (self.watch)(News::Report(self.job.report(), self.running))
    }

    /// Gives the job the piece that a worker in this `state` has, to be done again.
    fn take_back(&mut self, state: &mut State<J::Piece>) {
        if let State::Busy { since, piece } = state
            && let Some(piece) = piece.take()
        {
            self.job.finish(piece, *since..*since);
        }
    }

    /// Tells of a lost worker, or gives up if no slot is likely to have one again.
    fn bear(&mut self, slots: &[Slot<J::Piece>], loss: &str) -> Result<(), ClusterError> {
        let too_long = self.troubles.note_loss(loss, (self.clock)());
        if slots.iter().all(|slot| matches!(slot.state, State::Empty(None))) {
            return Err(ClusterError::Refused { last_loss: loss.into() });
        }
        if let Some(lasted) = too_long.filter(|_| slots.iter().all(|slot| slot.failures >= ATTEMPTS)) {
            return Err(ClusterError::Outage { seconds: lasted.as_secs(), last_loss: loss.into() });
        }
        self.tell(&format!("a worker {loss}; its work will be done again"))
    }

    fn explain_waiting(&mut self, slots: &[Slot<J::Piece>]) -> Result<(), ClusterError> {
        let now = (self.clock)();
        let is_late = |slot: &&Slot<_>| matches!(slot.state, State::Queued) && now > slot.heard + SLOW_TO_START;
        let Some(late) = slots.iter().find(is_late) else { return Ok(()) };
        let why = Some(late.link.iter().flat_map(Link::complaints).collect::<Vec<_>>().join("; "))
            .filter(|why| !why.is_empty());
        let why = why.unwrap_or("srun has said nothing; see `squeue --name=gridwave`".into());
        let waiting = slots.iter().filter(|slot| matches!(slot.state, State::Queued)).count();
        self.tell(&format!("still waiting for {waiting} of {} to start: {why}", plural(slots.len(), "worker")))
    }

    fn tell(&mut self, words: &str) -> Result<(), ClusterError> {
        if self.troubles.are_news(words, (self.clock)()) {
            (self.watch)(News::Trouble(words))?;
        }
        Ok(())
    }

    /// Starts a worker, gives it work, or gives up on it, as `slot` needs. Says why it was lost, if it was.
    fn tend(
        &mut self,
        number: usize,
        slot: &mut Slot<J::Piece>,
        heard_until: Duration,
    ) -> Result<Option<String>, ClusterError> {
        let silence = heard_until.saturating_sub(slot.heard);
        match (&slot.state, &slot.link) {
            (&State::Empty(Some(until)), _) if heard_until >= until => {
                (slot.link, slot.state, slot.heard) = (Some(self.start_link(number)?), State::Queued, heard_until);
            }
            (State::Idle, Some(link)) => {
                let worker = Worker { role: Role::Remote(slot.briefing.as_ref()), crew: self.running };
                if let Some(piece) = self.job.next(worker) {
                    let (briefing, request) = self.job.request(&piece);
                    if slot.briefing.as_ref() != Some(&briefing) {
                        link.send(briefing.0.clone());
                    }
                    link.send(request.into());
                    (slot.briefing, slot.heard) = (Some(briefing), (self.clock)());
                    slot.state = State::Busy { since: slot.heard, piece: Some(piece) };
                }
            }
            (State::Busy { .. }, _) if silence > LOST => return Ok(Some(self.dismiss(slot, "fell silent"))),
            (State::Busy { piece: Some(_), .. }, _) if silence > OVERDUE => {
                self.take_back(&mut slot.state);
                let seconds = OVERDUE.as_secs();
                self.tell(&format!("a worker has been silent for {seconds} s; its work will be done again"))?;
            }
            _ => {}
        }
        Ok(None)
    }

    fn start_link(&mut self, worker: usize) -> Result<Link, ClusterError> {
        self.links_started += 1;
        Link::start((self.srun)(worker), self.links_started, self.heard.clone()).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => ClusterError::NoSlurm,
            _ => ClusterError::CannotStart(error),
        })
    }

    /// Takes in a line from the worker of `slot`. Says why it was lost, if it was.
    fn hear(&mut self, slot: &mut Slot<J::Piece>, line: Option<String>) -> Result<Option<String>, ClusterError> {
        let Some(line) = line else { return Ok(Some(self.dismiss(slot, "ended without its result"))) };
        if let State::Queued = slot.state {
            // A site's prologue may print anything before the worker starts.
            return match line.trim_end().strip_prefix(GREETING) {
                Some(PROTOCOL) => {
                    slot.state = State::Idle;
                    Ok(None)
                }
                Some(other) => Err(ClusterError::Incompatible(other.into())),
                None => Ok(None),
            };
        }
        slot.heard = (self.clock)();
        if line.trim_end() == HEARTBEAT {
            return Ok(None);
        }
        if let Some(threads) = line.trim_end().strip_prefix(THREADS).and_then(|threads| threads.parse::<u32>().ok()) {
            slot.threads = Some(threads as usize);
            return Ok(None);
        }
        Ok((!self.accept(slot, &line)).then(|| self.dismiss(slot, "sent a garbled result")))
    }

    fn accept(&mut self, slot: &mut Slot<J::Piece>, reply: &str) -> bool {
        let State::Busy { since, piece } = &mut slot.state else { return false };
        if piece.as_mut().is_some_and(|piece| !J::accept(piece, reply)) {
            return false;
        }
        // An overdue piece has gone to another worker, and must not count twice.
        if let Some(piece) = piece.take() {
            self.job.finish(piece, *since..slot.heard.max(*since));
            slot.failures = 0;
            self.troubles.note_result();
        }
        slot.state = State::Idle;
        true
    }

    /// Empties `slot`, takes back its work, and says what happened.
    fn dismiss(&mut self, slot: &mut Slot<J::Piece>, what: &str) -> String {
        let mut link = slot.link.take().expect("only a started worker fails");
        link.hang_up();
        let (words, failures) = (link.last_words(), slot.failures + 1);
        self.take_back(&mut slot.state);
        *slot = Slot::empty(failures, patience::pause(failures, &words).map(|pause| (self.clock)() + pause));
        link.cancel();
        self.leaving.retain_mut(|link| !link.has_ended());
        self.leaving.push(link);
        if words.is_empty() { what.into() } else { format!("{what}: {words}") }
    }
}
