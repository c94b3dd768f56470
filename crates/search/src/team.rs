//! Working through steps on many threads.
//!
//! The calling thread starts alone, since most searches end before a pool could start. Threads
//! meet only between pieces, about once a millisecond, to hand in a result and take the best so far.

use std::num::NonZeroUsize;
use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use gridwave_core::Stop;

use crate::backlog::{Backlog, next_size};
use crate::findings::Effort;
use crate::pace::Pace;
use crate::partial::{Best, Partial, Steps};
use crate::plan::{Plan, Worker};

/// How often a watcher hears of progress.
pub(crate) const WATCH_EVERY: Duration = Duration::from_millis(50);

/// What a team is asked to do.
pub(crate) struct Assignment {
    /// What is known already. The results are added to it.
    pub(crate) known: Partial,
    /// Moves of local search to make first.
    pub(crate) moves: u64,
    pub(crate) seed: u64,
    pub(crate) steps: Steps,
    /// By default, the idle threads of the caller's rayon pool, or else one thread a core.
    pub(crate) threads: Option<NonZeroUsize>,
}

/// Does `assignment` until it is done or `stop` says so. Only the calling thread calls `watch`.
pub(crate) fn run(
    plan: &Plan,
    assignment: Assignment,
    stop: &Stop,
    mut watch: impl FnMut(&Partial, Effort),
) -> (Partial, Effort) {
    let Assignment { known, moves, seed, steps, threads } = assignment;
    let ledger = Ledger {
        partial: known,
        moves,
        backlog: Backlog::new(steps),
        piece_size: u128::MAX,
        in_flight: 0,
        effort: Effort::default(),
    };
    let team = Team { plan, stop, ledger: Mutex::new(ledger), handed_in: Condvar::new() };

    let mut leader = plan.worker(seed);
    // Even a search that is stopped at once has a placement to show.
    team.do_a_piece(&mut *leader);
    if team.ledger().has_work() && stop.check().is_ok() {
        let help = |helper: usize| {
            if team.ledger().is_unfinished() {
                let mut worker = plan.worker(seed.wrapping_add(helper as u64));
                while stop.check().is_ok() && team.do_a_piece(&mut *worker) {}
            }
        };
        with_helpers(threads, &help, || {
            let mut watched = Instant::now();
            while stop.check().is_ok() && team.do_a_piece(&mut *leader) {
                if watched.elapsed() >= WATCH_EVERY {
                    let (partial, effort) = team.ledger().results();
                    watch(&partial, effort);
                    watched = Instant::now();
                }
            }
        });
    }
    let ledger = team.ledger.into_inner().unwrap_or_else(PoisonError::into_inner);
    (ledger.partial, ledger.effort)
}

/// Runs `lead` on this thread and `help` on the others, numbered from 1.
fn with_helpers(threads: Option<NonZeroUsize>, help: &(impl Fn(usize) + Sync), lead: impl FnOnce()) {
    if threads.is_none() && rayon::current_thread_index().is_some() {
        // Threads that are busy with other cases never look for these jobs, so no case waits on another.
        return rayon::in_place_scope(|scope| {
            (1..rayon::current_num_threads()).for_each(|helper| scope.spawn(move |_| help(helper)));
            lead();
        });
    }
    let threads = threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get);
    // Without more threads the search is slower, not wrong.
    match (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads - 1).build().ok()).flatten() {
        Some(pool) => pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, thread| help(thread.index() + 1));
            lead();
        }),
        None => lead(),
    }
}

struct Team<'a> {
    plan: &'a Plan<'a>,
    stop: &'a Stop,
    ledger: Mutex<Ledger>,
    handed_in: Condvar,
}

struct Ledger {
    partial: Partial,
    moves: u64,
    backlog: Backlog,
    piece_size: u128,
    in_flight: usize,
    effort: Effort,
}

enum Piece {
    Climb(u64),
    Search(Range<u128>),
}

impl Team<'_> {
    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.ledger.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Says whether there was a piece to do.
    fn do_a_piece(&self, worker: &mut dyn Worker) -> bool {
        let Some((piece, mut best)) = self.take() else { return false };
        let (started, slice) = (Instant::now(), self.plan.slice());
        let mut pace = Pace::lasting(2 * slice);
        let (mut ledger, took);
        match piece {
            Piece::Climb(moves) => {
                let made = worker.climb(moves, &mut best, &mut pace);
                (took, ledger) = (started.elapsed(), self.ledger());
                ledger.moves = ledger.moves.saturating_sub(made);
            }
            Piece::Search(steps) => {
                let reached = worker.search(steps.clone(), &mut best, &mut pace);
                (took, ledger) = (started.elapsed(), self.ledger());
                ledger.partial.done.insert(steps.start..reached);
                ledger.backlog.give_back(reached..steps.end);
                ledger.piece_size = next_size(reached - steps.start, took, slice);
            }
        }
        ledger.partial.best.merge(&best);
        ledger.effort.add_piece(took, worker.take_simulated());
        ledger.in_flight -= 1;
        // No helper exists during the first piece, which is all that a tiny garden has.
        if ledger.effort.pieces > 1 {
            self.handed_in.notify_all();
        }
        true
    }

    fn take(&self) -> Option<(Piece, Best)> {
        // A piece in flight may yet give steps back.
        let must_wait = |ledger: &mut Ledger| !ledger.has_work() && ledger.in_flight > 0 && self.stop.check().is_ok();
        let mut ledger = self.handed_in.wait_while(self.ledger(), must_wait).unwrap_or_else(PoisonError::into_inner);
        let size = ledger.piece_size;
        let piece =
            if ledger.moves > 0 { Piece::Climb(ledger.moves) } else { Piece::Search(ledger.backlog.take(size)?) };
        ledger.in_flight += 1;
        Some((piece, ledger.partial.best.uncounted()))
    }
}

impl Ledger {
    fn has_work(&self) -> bool {
        self.moves > 0 || !self.backlog.is_empty()
    }

    fn is_unfinished(&self) -> bool {
        self.has_work() || self.in_flight > 0
    }

    fn results(&self) -> (Partial, Effort) {
        (self.partial.clone(), self.effort)
    }
}
