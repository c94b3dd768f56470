//! Showing work that lasts. Only the thread that started the work draws.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::time::{Duration, Instant};

use gridwave_batch::Progress;
use gridwave_search::Findings;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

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
    /// Off a terminal, when the next plain line is due, if there are to be any.
    next_line: Option<Duration>,
    /// Seconds and files done, over the last moments.
    recent: VecDeque<(f64, f64)>,
}

impl Bar {
    pub(crate) fn new(session: &Session) -> Self {
        Self {
            started: Instant::now(),
            is_wanted: !session.quiet && io::stderr().is_terminal(),
            bar: None,
            next_line: None,
            recent: VecDeque::from([(0.0, 0.0)]),
        }
    }

    /// Like [`new`](Self::new), but off a terminal it prints a line now and then, for a log.
    pub(crate) fn or_lines(session: &Session) -> Self {
        let bar = Self::new(session);
        Self { next_line: (!session.quiet && !bar.is_wanted).then_some(Duration::from_secs(1)), ..bar }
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

    /// Prints through `say` without tearing the bar.
    pub(crate) fn aside(&self, say: impl FnOnce()) {
        match &self.bar {
            Some(bar) => bar.suspend(say),
            None => say(),
        }
    }

    pub(crate) fn files(&mut self, Progress { done, total, .. }: Progress) {
        // Only the recent rate counts: a huge garden that is left when the tiny cases are done sets the pace.
        let now = self.elapsed().as_secs_f64();
        self.recent.push_back((now, done));
        while self.recent[1].0 < now - (now / 4.0).clamp(0.5, 30.0) {
            self.recent.pop_front();
        }
        let rate = (done - self.recent[0].1) / (now - self.recent[0].0);
        let speed = if rate >= 10.0 { words::roughly(rate) } else { format!("{rate:.2}") };
        let share = done / total as f64;
        self.set(share, || {
            format!(
                "{}  {} of {total} files, {speed}/s, {}",
                words::percent(share),
                done as usize,
                left(total as f64 - done, rate)
            )
        });
    }

    /// Shows a search of `assigned` placements, of which `before` were decided in earlier runs.
    pub(crate) fn search(&mut self, so_far: &Findings, before: u128, assigned: u128, more: &str) {
        let (decided, seconds) = (so_far.decided(), self.elapsed().as_secs_f64());
        let (share, rate) = (decided as f64 / assigned as f64, (decided - before) as f64 / seconds);
        self.set(share, || {
            let (percent, left) = (words::percent(share), left((assigned - decided) as f64, rate));
            format!("{percent}  best so far {}, {left}, {} placements/s{more}", so_far.flowers(), words::roughly(rate))
        });
    }
}

fn left(work: f64, rate: f64) -> String {
    if rate > 0.0 { format!("{} left", words::time(work / rate)) } else { "time left unknown".into() }
}
