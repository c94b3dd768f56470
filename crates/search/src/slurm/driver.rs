//! Handing out pieces, and taking back those of workers that fail.

use std::io;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use super::link::{Heard, Link, end_all};
use super::wire::{Briefing, GREETING, PROTOCOL, Reply, Request};
use super::{Cluster, ClusterEvent};
use crate::backlog::{Backlog, next_size};
use crate::findings::Effort;
use crate::order::Order;
use crate::partial::Partial;
use crate::seal::{seal, unseal};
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
    piece_size: u128,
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
        piece: Option<Range<u128>>,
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
    backlog: Backlog,
    partial: Partial,
    effort: Effort,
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
            backlog: Backlog::new(self.steps_left()),
            partial: self.clone().threads(NonZeroUsize::MIN).warm_up().partial,
            effort: Effort::default(),
        };
        let findings = |driver: &Driver| {
            self.findings(driver.partial.clone(), Effort { elapsed: started.elapsed(), ..driver.effort })
        };
        let mut seats: Vec<Seat> = std::iter::repeat_with(Seat::default).take(cluster.workers.get()).collect();
        let mut watched = Instant::now();

        let mut drive = || {
            while self.settings.stop.check().is_ok()
                && !(driver.backlog.is_empty() && seats.iter().all(|seat| seat.piece().is_none()))
            {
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

impl Seat {
    fn piece(&self) -> Option<&Range<u128>> {
        if let State::Busy { piece, .. } = &self.state { piece.as_ref() } else { None }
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
                // Pieces shrink towards the end, so that the workers finish together.
                let share = self.backlog.len() / self.cluster.workers.get() as u128;
                if let Some(steps) = self.backlog.take(share.clamp(seat.piece_size / 16, seat.piece_size)) {
                    let (best, millis) = (self.partial.best.uncounted(), 2 * PIECE_TIME.as_millis() as u64);
                    link.send(seal(&Request { steps: steps.clone(), best, millis }).into());
                    seat.state = State::Busy { since: Instant::now(), piece: Some(steps) };
                }
            }
            State::Busy { since, .. } if since.elapsed() > LOST => return Ok(Some(self.dismiss(seat, "fell silent"))),
            State::Busy { since, piece } if since.elapsed() > OVERDUE => {
                piece.take().into_iter().for_each(|piece| self.backlog.give_back(piece))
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

    fn accept(&mut self, seat: &mut Seat, reply: Reply) -> bool {
        let State::Busy { since, piece } = &seat.state else { return false };
        // An overdue piece has gone to another worker, and must not count twice.
        if let Some(piece) = piece {
            let is_within = |done: &Range<u128>| piece.start <= done.start && done.end <= piece.end;
            if reply.done.is_empty() || !reply.done.iter().all(is_within) || !reply.best.fits(&self.order) {
                return false;
            }
            reply.done.gaps(piece).for_each(|rest| self.backlog.give_back(rest));
            seat.piece_size = next_size(crate::partial::count(&reply.done), since.elapsed(), PIECE_TIME);
            seat.failures = 0;
            self.effort.add_piece(since.elapsed(), reply.simulated);
            self.partial.merge(&Partial { done: reply.done, best: reply.best });
        }
        seat.state = State::Idle;
        true
    }

    /// Empties `seat`, takes back its work, and says what happened.
    fn dismiss(&mut self, seat: &mut Seat, what: &str) -> String {
        seat.piece().cloned().into_iter().for_each(|piece| self.backlog.give_back(piece));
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
