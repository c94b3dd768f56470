//! Running a job on rayon's threads.
//!
//! A thread works in a *shift*: it takes one piece after another, and wakes other threads while there are pieces. When it
//! finds none, it goes back to the pool. There it helps with the parallel iterators of other threads' pieces, or sleeps.

use std::cell::{Cell, OnceCell};
use std::io;
use std::num::NonZeroUsize;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use gridwave_base::{locked, running_time};
use rayon::{Scope, ThreadPool};

use crate::job::{Job, Role, Worker, timed};
use crate::machine::{cores, pool};

/// How long the calling thread works alone. Most searches end before a pool could start.
const ALONE_FOR: Duration = Duration::from_millis(2);
/// After this long, a thread of the caller's pool looks whether it has work of its own.
const SHIFT: Duration = Duration::from_millis(250);

thread_local! {
    static IS_IN_A_PIECE: Cell<bool> = const { Cell::new(false) };
}

/// The threads that run jobs. They start when a job first needs them, and stay for the next.
#[derive(Debug)]
pub struct Threads {
    wanted: Option<NonZeroUsize>,
    /// Nothing, if it could not start. Without it a job is slower, not wrong.
    pool: OnceCell<Option<ThreadPool>>,
}

impl Threads {
    /// So many threads. By default, those of the rayon pool that the caller is in, or else one a core.
    pub fn new(wanted: Option<NonZeroUsize>) -> Self {
        Self { wanted, pool: OnceCell::new() }
    }

    /// A pool of so many threads, or else of one a core, which starts now.
    pub fn start(wanted: Option<NonZeroUsize>) -> io::Result<Self> {
        Ok(Self { wanted, pool: Some(pool(cores(wanted))?).into() })
    }

    fn pool(&self) -> Option<&ThreadPool> {
        self.pool.get_or_init(|| pool(cores(self.wanted)).ok()).as_ref()
    }

    /// Does `work` in its pool, and tells it the number of threads that a parallel iterator has there.
    pub fn install<T: Send>(&self, work: impl FnOnce(usize) -> T + Send) -> T {
        match self.pool() {
            Some(pool) => pool.install(|| work(pool.current_num_threads())),
            None => work(1),
        }
    }

    /// Runs `job` until it is over, and gives its reports to `watch` on this thread. An error from that ends the run, once
    /// the pieces that are out are back.
    pub fn run<J: Job>(&self, job: &mut J, watch: impl FnMut(J::Report) -> io::Result<()>) -> io::Result<()> {
        let mut taken = Duration::ZERO;
        while taken < ALONE_FOR
            && let Some(mut piece) = job.next(Worker { role: Role::Caller, crew: 1 })
        {
            let time = timed(&mut piece);
            taken += time.end - time.start;
            job.finish(piece, time);
        }
        if job.is_over() {
            return Ok(());
        }
        if self.wanted.is_none() && self.pool.get().is_none() && rayon::current_thread_index().is_some() {
            let run = Run::new(job, rayon::current_num_threads(), true);
            return rayon::in_place_scope(|scope| run.lead(Some(scope), watch));
        }
        match self.pool() {
            Some(pool) => {
                let run = Run::new(job, pool.current_num_threads(), false);
                pool.in_place_scope(|scope| run.lead(Some(scope), watch))
            }
            None => Run::new(job, 1, true).lead(None, watch),
        }
    }
}

/// What the threads of one run share.
struct Run<'j, J> {
    state: Mutex<State<'j, J>>,
    changed: Condvar,
    crew: usize,
    /// Whether the calling thread is one of the crew. In its own pool it must be, since all the others may be busy.
    caller_works: bool,
}

struct State<'j, J> {
    job: &'j mut J,
    /// The threads that have no shift.
    idle: usize,
    pieces_out: usize,
    is_caller_idle: bool,
    is_abandoned: bool,
}

impl<'j, J: Job> Run<'j, J> {
    fn new(job: &'j mut J, crew: usize, caller_works: bool) -> Self {
        let idle = crew - usize::from(caller_works);
        let state = State { job, idle, pieces_out: 0, is_caller_idle: false, is_abandoned: false };
        Self { state: state.into(), changed: Condvar::new(), crew, caller_works }
    }

    fn state(&self) -> MutexGuard<'_, State<'j, J>> {
        locked(&self.state)
    }

    /// What the calling thread does.
    fn lead<'s>(
        &'s self,
        scope: Option<&Scope<'s>>,
        mut watch: impl FnMut(J::Report) -> io::Result<()>,
    ) -> io::Result<()> {
        let _on_any_end = OnDrop(|| self.state().is_abandoned = true);
        self.wake(self.state(), scope);
        loop {
            let mut state = if self.caller_works { self.work_for_a_while(scope) } else { self.wait_for_a_while() };
            let report = state.job.report();
            let is_over = state.is_abandoned || state.pieces_out == 0 && state.job.is_over();
            state.is_abandoned = is_over;
            self.wake(state, scope);
            watch(report)?;
            if is_over {
                return Ok(());
            }
        }
    }

    /// Until a report is due, or no thread finds a piece.
    fn wait_for_a_while(&self) -> MutexGuard<'_, State<'j, J>> {
        let waited = self.changed.wait_timeout_while(self.state(), J::REPORT_EVERY, |state| state.idle < self.crew);
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    /// The same, while it works.
    fn work_for_a_while<'s>(&'s self, scope: Option<&Scope<'s>>) -> MutexGuard<'s, State<'j, J>> {
        let due = running_time() + J::REPORT_EVERY;
        loop {
            let (mut state, left) = (self.work(scope, due).0, due.saturating_sub(running_time()));
            if left.is_zero() || state.pieces_out == 0 {
                return state;
            }
            state.is_caller_idle = true;
            drop(self.changed.wait_timeout(state, left));
        }
    }

    /// Does pieces `until` that time. Says too whether there may be more.
    fn work<'s>(&'s self, scope: Option<&Scope<'s>>, until: Duration) -> (MutexGuard<'s, State<'j, J>>, bool) {
        let mut state = self.state();
        while !state.is_abandoned
            && let Some(mut piece) = state.job.next(Worker { role: Role::Thread, crew: self.crew })
        {
            state.pieces_out += 1;
            self.wake(state, scope);
            let time = {
                let was_in_a_piece = IS_IN_A_PIECE.replace(true);
                let _on_any_end = OnDrop(|| IS_IN_A_PIECE.set(was_in_a_piece));
                timed(&mut piece)
            };
            state = self.state();
            state.pieces_out -= 1;
            state.job.finish(piece, time.clone());
            if std::mem::take(&mut state.is_caller_idle) {
                self.changed.notify_one();
            }
            if time.end >= until {
                return (state, true);
            }
        }
        (state, false)
    }

    /// Gives two idle threads a shift. Each that finds a piece wakes two more.
    fn wake<'s>(&'s self, mut state: MutexGuard<State<J>>, scope: Option<&Scope<'s>>) {
        let woken = if state.is_abandoned { 0 } else { state.idle.min(2) };
        state.idle -= woken;
        drop(state);
        scope.into_iter().for_each(|scope| (0..woken).for_each(|_| scope.spawn(|scope| self.shift(scope))));
    }

    fn shift<'s>(&'s self, scope: &Scope<'s>) {
        // So that no thread waits for one that has gone.
        let _on_a_panic = OnDrop(|| {
            if std::thread::panicking() {
                self.state().is_abandoned = true;
            }
        });
        // A piece that waits for its parallel iterator is given other work by rayon. Another piece would add to its time.
        let (mut state, goes_on) =
            if IS_IN_A_PIECE.get() { (self.state(), false) } else { self.work(Some(scope), running_time() + SHIFT) };
        if goes_on {
            return scope.spawn(|scope| self.shift(scope));
        }
        state.idle += 1;
        if state.idle == self.crew {
            self.changed.notify_one();
        }
    }
}

/// Runs on a panic too.
struct OnDrop<F: Fn()>(F);

impl<F: Fn()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}
