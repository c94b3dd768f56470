//! Working through a ledger on many threads.
//!
//! The calling thread starts alone, since most searches end before a pool could start. Threads
//! meet only between pieces, every few milliseconds, to hand in a result and take the best so far.

use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use gridwave_core::Stop;
use gridwave_prover::{Pace, Plan, Split, Task, Work, Worker};
use gridwave_runtime::{cores, pool};

use crate::ledger::{Ledger, Piece, Reply, Ticket};

/// How often a watcher hears of progress.
const WATCH_EVERY: Duration = Duration::from_millis(50);

/// How long the calling thread works before it starts the others.
const ALONE_FOR: Duration = Duration::from_millis(2);

/// How long a thread of the caller's pool helps before it looks whether it has work of its own.
const SHIFT: Duration = Duration::from_millis(250);

/// What a team is asked to do, after the ledger's warm-up.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Assignment {
    /// Whether to cut up and shuffle the tasks, and then start the surveys.
    pub(crate) spreads: bool,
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
    let threads = assignment.threads;
    let board = Board { ledger, to_do: assignment, has_begun: false, busy: 0, idle: 0 };
    let team = Team { plan, stop, board: Mutex::new(board), handed_in: Condvar::new() };

    let mut leader = plan.worker();

    let started = Instant::now();
    while team.do_a_piece(&mut *leader) && started.elapsed() < ALONE_FOR && stop.check().is_ok() {}
    if team.board().has_work() && stop.check().is_ok() {
        let help = |stop: &Stop| {
            if team.board().is_unfinished() {
                let mut worker = plan.worker();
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

/// Helps until it is stopped. It says whether more help is wanted.
type Help<'a> = dyn Fn(&Stop) -> bool + Sync + 'a;

/// Runs `lead` on this thread and `help` on the others.
fn with_helpers(threads: Option<NonZeroUsize>, stop: &Stop, help: &Help, lead: impl FnOnce()) {
    if threads.is_none() && rayon::current_thread_index().is_some() {
        // Threads that are busy with other cases never look for these jobs, so no case waits on another.
        let threads = rayon::current_num_threads();
        return rayon::in_place_scope(|scope| {
            (1..threads).for_each(|_| work_shifts(scope, stop, help));
            lead();
        });
    }
    // Without more threads the search is slower, not wrong.
    match Some(cores(threads) - 1).filter(|&helpers| helpers > 0).and_then(|helpers| pool(helpers).ok()) {
        Some(pool) => pool.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| _ = help(stop));
            lead();
        }),
        None => lead(),
    }
}

fn work_shifts<'s>(scope: &rayon::Scope<'s>, stop: &'s Stop, help: &'s Help) {
    scope.spawn(move |scope| {
        if help(&stop.within(Some(SHIFT))) {
            work_shifts(scope, stop, help);
        }
    });
}

struct Team<'a, 'g> {
    plan: &'a Plan<'g>,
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
    Spread,
    Piece,
}

impl Team<'_, '_> {
    fn board(&self) -> MutexGuard<'_, Board> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Says whether there was a piece to do.
    fn do_a_piece(&self, worker: &mut dyn Worker) -> bool {
        let Some((job, (ticket, Piece { mut tasks, climb, mut best }))) = self.take() else { return false };
        let (started, mut pace) = (Instant::now(), Pace::lasting(self.plan.slice()));
        let (mut work, mut climbed, mut has_bounds) = (Work::default(), 0, false);
        match (job, climb) {
            (Job::Spread, _) => has_bounds = self.spread(&mut tasks),
            (_, Some(whole @ mut climb)) => {
                work = self.plan.climbers.climb(&mut climb, &mut best, &mut pace);
                climbed = whole.work - climb.work;
            }
            _ => tasks = tasks.iter().flat_map(|task| worker.search(task, &mut best, &mut pace)).collect(),
        }
        work += worker.take_work();
        let (reply, took) = (Reply { left: tasks, best, work, climbed }, started.elapsed());

        let mut board = self.board();
        board.ledger.hand_in(ticket, reply, took);
        if has_bounds {
            board.ledger.start_surveys();
        }
        board.busy -= 1;
        if board.idle > 0 {
            self.handed_in.notify_all();
        }
        true
    }

    /// Bounds make some tasks a million times cheaper than others. Once they are small and shuffled, any
    /// run of them is a fair sample, so the share of the placements that is decided is the share of the time.
    /// Says whether the search has bounds.
    fn spread(&self, tasks: &mut Vec<Task>) -> bool {
        let (Plan { sizes, .. }, has_bounds) = (self.plan, self.plan.prepare());
        let parts = self.plan.most_parts(Task::count(sizes, &*tasks).to_f64()).min(1000);
        let cut = |(split, task): (Option<Split>, &Task)| {
            let whole = std::slice::from_ref(task);
            split.and_then(|split| split.parts(sizes, whole)).unwrap_or_else(|| whole.into())
        };
        if parts > 1 {
            let small = self.plan.splits(tasks, parts, self.stop).zip(&*tasks).flat_map(cut);
            // Multiples of the golden ratio take neighbours far apart.
            let mut keyed: Vec<_> = (0u32..).map(|at| at.wrapping_mul(0x9e37_79b9)).zip(small).collect();
            keyed.sort_unstable_by_key(|&(key, _)| std::cmp::Reverse(key));
            *tasks = keyed.into_iter().map(|(_, task)| task).collect();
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
        let is_warming_up = board.ledger.is_warming_up();
        let may_spread = std::mem::replace(&mut board.has_begun, true) && (!is_warming_up || board.busy > 0)
            || !is_warming_up && !board.to_do.searches;
        board.has_work().then_some(())?;
        let taken = if may_spread
            && std::mem::take(&mut board.to_do.spreads)
            && let Some(all) = board.ledger.lend_all()
        {
            (Job::Spread, all)
        } else {
            board.has_work().then_some(())?;
            (Job::Piece, board.ledger.lend(usize::MAX)?)
        };
        board.busy += 1;
        Some(taken)
    }
}

impl Board {
    fn has_work(&self) -> bool {
        self.ledger.is_warming_up() || (self.to_do.spreads || self.to_do.searches) && self.ledger.has_work()
    }

    fn is_unfinished(&self) -> bool {
        self.has_work() || self.busy > 0
    }
}
