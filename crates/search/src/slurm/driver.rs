//! Handing out pieces, and taking back those of workers that fail.

use std::io;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use super::link::{Heard, Link, end_all};
use super::wire::{Briefing, GREETING, PROTOCOL, Request};
use super::{Cluster, ClusterEvent};
use crate::ledger::{Ledger, Outcome, Ticket};
use crate::order::Order;
use crate::seal::{seal, unseal};
use crate::task;
use crate::team::WATCH_EVERY;
use crate::{Findings, Search};

const PIECE_TIME: Duration = Duration::from_millis(500);
/// When a silent worker's piece goes to another. Slurm can take minutes to notice a dead node.
const OVERDUE: Duration = Duration::from_secs(10);
/// When a silent worker is replaced.
const LOST: Duration = Duration::from_secs(600);
/// Workers that may fail in a row, with no result between them, before their seat is given up.
const ATTEMPTS: u32 = 3;

/// One of the N places for a worker.
#[derive(Default)]
struct Seat {
    link: Option<Link>,
    state: State,
    failures: u32,
}

#[derive(Default)]
enum State {
    #[default]
    Queued,
    Idle,
    /// Without its piece once that is overdue.
    Busy {
        since: Instant,
        piece: Option<Ticket>,
    },
}

struct Driver<'a> {
    cluster: &'a Cluster,
    order: Order,
    briefing: Arc<str>,
    heard: Sender<Heard>,
    links_started: u64,
    /// Links that have failed, and may still be withdrawing their jobs.
    leaving: Vec<Link>,
    ledger: Ledger,
}

impl<'g> Search<'g> {
    /// Like [`run_watched`](Self::run_watched), on Slurm. What was found is returned even on failure.
    #[doc(hidden)]
    pub fn run_on(
        self,
        cluster: &Cluster,
        mut watch: impl FnMut(ClusterEvent<'_, 'g>),
    ) -> (Findings<'g>, io::Result<()>) {
        let started = Instant::now();
        let (heard, hearing) = mpsc::channel();
        let briefing = Briefing { garden: self.garden.to_string(), engine: self.settings.engine.name().into() };
        let mut driver = Driver {
            cluster,
            order: Order::of(self.garden),
            briefing: seal(&briefing).into(),
            heard,
            links_started: 0,
            leaving: Vec::new(),
            ledger: self.clone().threads(NonZeroUsize::MIN).work(false, |_| (), |()| ()),
        };
        let findings =
            |driver: &Driver| self.findings(driver.ledger.partial(), driver.ledger.effort.after(started.elapsed()));
        let mut seats: Vec<Seat> = std::iter::repeat_with(Seat::default).take(cluster.workers.get()).collect();
        let mut watched = Instant::now();

        let mut drive = || {
            while self.settings.stop.check().is_ok() && !driver.ledger.is_finished() {
                let mut failures = Vec::new();
                for seat in &mut seats {
                    failures.extend(driver.tend(seat)?);
                }
                if let Ok((number, line)) = hearing.recv_timeout(WATCH_EVERY)
                    && let Some(seat) =
                        seats.iter_mut().find(|seat| seat.link.as_ref().is_some_and(|link| link.number == number))
                {
                    failures.extend(driver.hear(seat, line)?);
                }
                seats.retain(|seat| seat.failures < ATTEMPTS);
                if let Some(last) = failures.last().filter(|_| seats.is_empty()) {
                    return Err(io::Error::other(format!(
                        "every worker failed {ATTEMPTS} times in a row; the last {last}"
                    )));
                }
                failures.iter().for_each(|failure| watch(ClusterEvent::Lost(failure)));
                if watched.elapsed() >= WATCH_EVERY {
                    let running = seats.iter().filter(|seat| !matches!(seat.state, State::Queued)).count();
                    watch(ClusterEvent::Progress(&findings(&driver), running));
                    watched = Instant::now();
                }
            }
            Ok(())
        };
        let outcome = drive();

        let findings = findings(&driver);
        for seat in seats {
            // A worker that is left to end by itself shows as completed, not as cancelled.
            let is_idle = matches!(seat.state, State::Idle);
            driver.leaving.extend(seat.link.map(|mut link| {
                if is_idle {
                    link.hang_up();
                }
                link
            }));
        }
        end_all(driver.leaving, Duration::from_millis(300));
        (findings, outcome)
    }
}

/// Why a worker failed, if it did. An error ends the whole search.
type Failure = io::Result<Option<String>>;

impl Driver<'_> {
    /// Starts a worker, gives it work, or gives up on it, as `seat` needs.
    fn tend(&mut self, seat: &mut Seat) -> Failure {
        let Some(link) = &seat.link else {
            seat.link = Some(self.start_link()?);
            return Ok(None);
        };
        match &mut seat.state {
            State::Idle => {
                if let Some((ticket, piece)) = self.ledger.lend(2 * self.cluster.workers.get()) {
                    link.send(seal(&Request { piece, millis: PIECE_TIME.as_millis() as u64 }).into());
                    seat.state = State::Busy { since: Instant::now(), piece: Some(ticket) };
                }
            }
            State::Busy { since, .. } if since.elapsed() > LOST => return Ok(Some(self.dismiss(seat, "fell silent"))),
            State::Busy { since, piece } if since.elapsed() > OVERDUE => {
                piece.take().into_iter().for_each(|ticket| self.ledger.recall(ticket))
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

    fn hear(&mut self, seat: &mut Seat, line: Option<String>) -> Failure {
        let Some(line) = line else { return Ok(Some(self.dismiss(seat, "ended without its result"))) };
        if let State::Queued = seat.state {
            // A site's prologue may print anything before the worker starts.
            return match line.trim_end().strip_prefix(GREETING) {
                Some(PROTOCOL) => {
                    seat.link.iter().for_each(|link| link.send(self.briefing.clone()));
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

    fn accept(&mut self, seat: &mut Seat, outcome: Outcome) -> bool {
        let State::Busy { since, piece } = &mut seat.state else { return false };
        let fits = |ticket: &Ticket| {
            outcome.left.iter().all(|task| task.fits(&self.order))
                && task::count(&outcome.left) <= self.ledger.steps_of(ticket)
                && (outcome.best.firsts.is_empty() || outcome.best.fits(&self.order))
        };
        if !piece.as_ref().is_none_or(fits) {
            return false;
        }
        // An overdue piece has gone to another worker, and must not count twice.
        if let Some(ticket) = piece.take() {
            self.ledger.hand_in(ticket, outcome, since.elapsed());
            seat.failures = 0;
        }
        seat.state = State::Idle;
        true
    }

    /// Empties `seat`, takes back its work, and says what happened.
    fn dismiss(&mut self, seat: &mut Seat, what: &str) -> String {
        if let State::Busy { piece: Some(ticket), .. } = std::mem::take(&mut seat.state) {
            self.ledger.recall(ticket);
        }
        let mut link = seat.link.take().expect("only a started worker fails");
        link.hang_up();
        let words = link.last_words();
        link.cancel();
        self.leaving.retain_mut(|link| !link.has_ended());
        self.leaving.push(link);
        *seat = Seat { failures: seat.failures + 1, ..Seat::default() };
        if words.is_empty() { what.into() } else { format!("{what}: {words}") }
    }
}
