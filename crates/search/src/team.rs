//! Working through a ledger on many threads.
//!
//! The calling thread starts alone, since most searches end before a pool could start. Threads
//! meet only between pieces, every few milliseconds, to hand in a result and take the best so far.

use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use gridwave_core::Stop;
use gridwave_host::{cores, pool};

use crate::best::Best;
use crate::ceiling;
use crate::ledger::{Ledger, Piece, Reply, Ticket};
use crate::pace::Pace;
use crate::plan::Plan;
use crate::task::{self, Task};
use crate::worker::Worker;

/// How often a watcher hears of progress.
const WATCH_EVERY: Duration = Duration::from_millis(50);

/// How long the calling thread works before it starts the others.
const ALONE_FOR: Duration = Duration::from_millis(2);

/// How long a thread of the caller's pool helps before it looks whether it has work of its own.
const SHIFT: Duration = Duration::from_millis(250);

/// What a team is asked to do, in this order.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Assignment {
    /// Moves of local search.
    pub(crate) moves: u64,
    pub(crate) seed: u64,
    /// Whether to cut up and shuffle the tasks.
    pub(crate) spreads: bool,
    /// Whether the ledger is then to start its surveys.
    pub(crate) surveys: bool,
    /// Whether to search the tasks.
    pub(crate) searches: bool,
    /// By default, the idle threads of the caller's rayon pool, or else one thread a core.
    pub(crate) threads: Option<NonZeroUsize>,
}

/// Does `assignment` until it is done or `stop` says so. Only the calling thread calls `watch`.
pub(crate) fn run<T>(
    plan: &Plan,
    ledger: Ledger,
    assignment: Assignment,
    stop: &Stop,
    look: impl Fn(&Ledger) -> T,
    mut watch: impl FnMut(T),
) -> Ledger {
    let Assignment { seed, threads, .. } = assignment;
    let board = Board { ledger, to_do: assignment, has_begun: false, busy: 0, idle: 0 };
    let team = Team { plan, stop, board: Mutex::new(board), handed_in: Condvar::new() };

    let mut leader = plan.worker(seed);
    // Even a search that is stopped at once has a placement to show.
    let started = Instant::now();
    while team.do_a_piece(&mut *leader) && started.elapsed() < ALONE_FOR && stop.check().is_ok() {}
    if team.board().has_work() && stop.check().is_ok() {
        let help = |helper: usize, stop: &Stop| {
            if team.board().is_unfinished() {
                let mut worker = plan.worker(seed.wrapping_add(helper as u64));
                while stop.check().is_ok() && team.do_a_piece(&mut *worker) {}
            }
            team.stop.check().is_ok() && team.board().is_unfinished()
        };
        with_helpers(threads, stop, &help, || {
            let mut watched = Instant::now();
            while stop.check().is_ok() && team.do_a_piece(&mut *leader) {
                if watched.elapsed() >= WATCH_EVERY {
                    let seen = look(&team.board().ledger);
                    watch(seen);
                    watched = Instant::now();
                }
            }
        });
    }
    team.board.into_inner().unwrap_or_else(PoisonError::into_inner).ledger
}

/// Helps, under this number, until it is stopped. It says whether more help is wanted.
type Help<'a> = dyn Fn(usize, &Stop) -> bool + Sync + 'a;

/// Runs `lead` on this thread and `help` on the others.
fn with_helpers(threads: Option<NonZeroUsize>, stop: &Stop, help: &Help, lead: impl FnOnce()) {
    if threads.is_none() && rayon::current_thread_index().is_some() {
        // Threads that are busy with other cases never look for these jobs, so no case waits on another.
        let threads = rayon::current_num_threads();
        return rayon::in_place_scope(|scope| {
            (1..threads).for_each(|helper| work_shifts(scope, helper, stop, help));
            lead();
        });
    }
    // Without more threads the search is slower, not wrong.
    match Some(cores(threads) - 1).filter(|&helpers| helpers > 0).and_then(|helpers| pool(helpers).ok()) {
        Some(pool) => pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, thread| _ = help(thread.index() + 1, stop));
            lead();
        }),
        None => lead(),
    }
}

fn work_shifts<'s>(scope: &rayon::Scope<'s>, helper: usize, stop: &'s Stop, help: &'s Help) {
    scope.spawn(move |scope| {
        if help(helper, &stop.within(Some(SHIFT))) {
            // Under a new number, so that its local search does not repeat itself.
            work_shifts(scope, helper + rayon::current_num_threads(), stop, help);
        }
    });
}

struct Team<'a> {
    plan: &'a Plan<'a>,
    stop: &'a Stop,
    board: Mutex<Board>,
    handed_in: Condvar,
}

struct Board {
    ledger: Ledger,
    to_do: Assignment,
    has_begun: bool,
    /// The threads that have a piece, and those that wait for one.
    busy: usize,
    idle: usize,
}

enum Job {
    Climb(u64),
    Spread,
    Search,
}

impl Team<'_> {
    fn board(&self) -> MutexGuard<'_, Board> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Says whether there was a piece to do.
    fn do_a_piece(&self, worker: &mut dyn Worker) -> bool {
        let Some((job, (ticket, Piece { mut tasks, mut best }))) = self.take() else { return false };
        let (started, mut pace) = (Instant::now(), Pace::lasting(self.plan.slice()));
        let (mut moves_made, mut has_bounds) = (0, false);
        match job {
            Job::Climb(moves) => moves_made = worker.climb(moves, &mut best, &mut pace),
            Job::Spread => has_bounds = self.spread(worker, &mut tasks, &best),
            Job::Search => tasks = tasks.iter().flat_map(|task| worker.search(task, &mut best, &mut pace)).collect(),
        }
        let (reply, took) = (Reply { left: tasks, best, simulated: worker.take_simulated() }, started.elapsed());

        let mut board = self.board();
        board.ledger.hand_in(ticket, reply, took);
        board.to_do.moves = board.to_do.moves.saturating_sub(moves_made);
        if has_bounds && board.to_do.surveys {
            board.ledger.start_surveys(Task::of_steps(0..self.plan.order.steps()), ceiling::of_shape(self.plan.garden));
        }
        board.busy -= 1;
        if board.idle > 0 {
            self.handed_in.notify_all();
        }
        true
    }

    /// Bounds make some tasks a million times cheaper than others. Once they are small and shuffled, any
    /// run of them is a fair sample, so the share of the steps that is done is the share of the time.
    fn spread(&self, worker: &mut dyn Worker, tasks: &mut Vec<Task>, best: &Best) -> bool {
        let has_bounds = worker.divide(tasks, best, self.plan.largest_task(task::count(&*tasks)));
        if has_bounds {
            // Multiples of the golden ratio take neighbours far apart.
            let mut keyed: Vec<_> = (0u32..).map(|at| at.wrapping_mul(0x9e37_79b9)).zip(tasks.drain(..)).collect();
            keyed.sort_unstable_by_key(|&(key, _)| std::cmp::Reverse(key));
            tasks.extend(keyed.into_iter().map(|(_, task)| task));
        }
        has_bounds
    }

    fn take(&self) -> Option<(Job, (Ticket, Piece))> {
        let mut board = self.board();
        // A piece that is out may yet give tasks back.
        board.idle += 1;
        let must_wait = |board: &mut Board| !board.has_work() && board.busy > 0 && self.stop.check().is_ok();
        board = self.handed_in.wait_while(board, must_wait).unwrap_or_else(PoisonError::into_inner);
        board.idle -= 1;
        // Spreading makes the tables, which another thread's climbing need not wait for. A tiny garden ends before it.
        let may_spread = std::mem::replace(&mut board.has_begun, true) && (board.to_do.moves == 0 || board.busy > 0);
        let taken = if may_spread && std::mem::take(&mut board.to_do.spreads) && board.ledger.waiting() > 0 {
            (Job::Spread, board.ledger.lend(1)?)
        } else if board.to_do.moves > 0 {
            (Job::Climb(board.to_do.moves), board.ledger.lend_none())
        } else {
            board.to_do.searches.then_some(())?;
            (Job::Search, board.ledger.lend(usize::MAX)?)
        };
        board.busy += 1;
        Some(taken)
    }
}

impl Board {
    fn has_work(&self) -> bool {
        self.to_do.moves > 0 || (self.to_do.spreads || self.to_do.searches) && self.ledger.waiting() > 0
    }

    fn is_unfinished(&self) -> bool {
        self.has_work() || self.busy > 0
    }
}
