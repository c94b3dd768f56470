//! Showing work that lasts. Only one thread draws at a time.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use gridwave_base::plural;
use gridwave_batch::{Batch, Outcome, Progress, Solver};
use gridwave_core::Problem;
use gridwave_search::{Findings, Goal};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::session::Session;
use crate::{console, words};

/// Work that ends sooner shows nothing.
const DELAY: Duration = Duration::from_millis(300);
const STEPS: u64 = 1000;

/// A bar on a terminal, which goes when dropped.
pub(crate) struct Bar {
    started: Instant,
    is_wanted: bool,
    bar: Option<ProgressBar>,
    /// Without a bar, when the next plain line is due, if there are to be any.
    next_line: Option<Duration>,
    /// Seconds and the work done by then, as far back as the rate is taken.
    recent: VecDeque<(f64, f64)>,
}

impl Bar {
    /// A terminal that cannot redraw a line gets a plain one now and then.
    pub(crate) fn new(session: &Session) -> Self {
        Self::with_lines_if(session, io::stderr().is_terminal())
    }

    /// Like [`new`](Self::new), and so does a log.
    pub(crate) fn or_lines(session: &Session) -> Self {
        Self::with_lines_if(session, true)
    }

    fn with_lines_if(session: &Session, takes_lines: bool) -> Self {
        let is_wanted = !session.quiet && !ProgressDrawTarget::stderr().is_hidden();
        let next_line = (!session.quiet && !is_wanted && takes_lines).then_some(Duration::from_secs(1));
        Self { started: Instant::now(), is_wanted, bar: None, next_line, recent: VecDeque::new() }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Shows that `share` of the work is done.
    pub(crate) fn set(&mut self, share: f64, message: impl FnOnce() -> String) {
        let elapsed = self.elapsed();
        if self.is_wanted && elapsed >= DELAY {
            let bar = self.bar.get_or_insert_with(|| {
                let style =
                    ProgressStyle::with_template("{bar:12.cyan/blue} {wide_msg}").expect("the template is valid");
                ProgressBar::new(STEPS).with_style(style).with_finish(ProgressFinish::AndClear)
            });
            bar.set_message(message());
            bar.set_position((share * STEPS as f64) as u64);
        } else if self.next_line.is_some_and(|due| elapsed >= due) {
            console::remark(message());
            self.next_line = Some(elapsed + elapsed.min(Duration::from_secs(60)));
        }
    }

    /// Shows at once that work of unknown length has begun.
    pub(crate) fn announce(&mut self, message: &str) {
        self.started =
            self.started.checked_sub(DELAY).filter(|_| self.bar.is_none() && self.is_wanted).unwrap_or(self.started);
        self.set(1.0, || message.into());
    }

    /// Prints through `say` without tearing the bar.
    pub(crate) fn aside<T>(&self, say: impl FnOnce() -> T) -> T {
        match &self.bar {
            Some(bar) => bar.suspend(say),
            None => say(),
        }
    }

    /// The work done in a second, over the last `window` seconds.
    fn rate(&mut self, done: f64, window: impl Fn(f64) -> f64) -> f64 {
        let now = self.elapsed().as_secs_f64();
        if self.recent.back().is_none_or(|&(then, _)| now - then > window(now) / 100.0) {
            self.recent.push_back((now, done));
        }
        while self.recent.get(1).is_some_and(|&(then, _)| then < now - window(now)) {
            self.recent.pop_front();
        }
        let (then, done_then) = self.recent[0];
        if now > then { (done - done_then) / (now - then) } else { 0.0 }
    }

    pub(crate) fn files(&mut self, Progress { done, total, workers, .. }: Progress) {
        // Only the recent rate counts: a huge garden that is left when the tiny cases are done sets the pace.
        let rate = self.rate(done, |now| (now / 4.0).clamp(0.5, 30.0));
        let speed = if rate >= 10.0 { words::roughly(rate) } else { format!("{rate:.2}") };
        let share = done / total as f64;
        self.set(share, || {
            let workers = workers.map(|count| format!(", {} running", plural(count, "worker"))).unwrap_or_default();
            let left = left(total as f64 - done, rate);
            format!(
                "{}  {} of {total} files, {speed}/s, {left}{workers}",
                words::percent(share),
                (done + 1e-6) as usize
            )
        });
    }

    pub(crate) fn search(&mut self, so_far: &Findings, more: &str) {
        let (decided, assigned) = (so_far.decided() as f64, so_far.assigned() as f64);
        // Any long stretch of a search is a fair sample of it, but for the start, which makes its tables and bounds.
        let rate = self.rate(decided, |now| now * 0.6);
        // A search is cut into a thousand or so unequal tasks, and the first few say little.
        let left = match decided < assigned / 100.0 {
            true if rate > 0.0 && self.elapsed().as_secs() >= 5 => {
                format!("perhaps {}", left(assigned - decided, rate))
            }
            is_early => left(assigned - decided, if is_early { 0.0 } else { rate }),
        };
        self.set(decided / assigned, || {
            let (percent, rate) = (words::percent(decided / assigned), words::roughly(rate));
            let (least, most) = (so_far.flowers(), so_far.upper_bound());
            format!("{percent}  best so far {least}, at most {most}, {left}, {rate} placements/s{more}")
        });
    }
}

fn left(work: f64, rate: f64) -> String {
    if rate > 0.0 { format!("{} left", words::time(work / rate)) } else { "time left unknown".into() }
}

/// Solves `problem` on the batch's threads, with a bar if that lasts.
pub(crate) fn solve<'p>(
    session: &Session,
    batch: &Batch,
    problem: &'p Problem,
    goal: Goal,
    limit: Option<Duration>,
) -> Outcome<'p> {
    let (mut solver, mut bar) = (Solver::new(batch.settings.within(limit)), None);
    (solver.goal, solver.threads) = (goal, batch.jobs);
    solver.solve_watched(problem, |so_far| bar.get_or_insert_with(|| Bar::new(session)).search(so_far, ""))
}
