//! Showing work that lasts. Only one thread draws at a time.

use std::collections::{BTreeMap, VecDeque};
use std::io::{self, IsTerminal};
use std::time::Duration;

use gridwave_base::{plural, printable, running_time};
use gridwave_batch::{Batch, Outcome, Progress, Solver, Standing};
use gridwave_core::Stop;
use gridwave_search::{Findings, Goal};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use crate::input::Given;
use crate::session::Session;
use crate::{console, words};

/// Work that ends sooner shows nothing.
const DELAY: Duration = Duration::from_millis(300);
const STEPS: u64 = 1000;
const MOST_GARDENS_SHOWN: usize = 8;
/// A log tells of a new best at most this often.
const GAIN_EVERY: Duration = Duration::from_secs(1);

/// A bar on a terminal, which goes when dropped.
pub(crate) struct Bar {
    /// By the clock that stands still while the process is stopped, as the work does.
    started: Duration,
    delay: Duration,
    is_wanted: bool,
    bar: Option<ProgressBar>,
    /// Without a bar, when the next plain line is due, if there are to be any.
    next_line: Option<Duration>,
    /// Seconds and the work done by then, as far back as the rate is taken.
    recent: VecDeque<(f64, f64)>,
    /// What ends the work in any case.
    stop: Stop,
    /// The gardens of a batch that are being searched.
    in_hand: Vec<Standing>,
    /// The most flowers that a plain line has told of, for each garden, and when a gain was last told of.
    told: BTreeMap<String, u32>,
    last_gain: Duration,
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
        let (started, (bar, recent, stop, in_hand, told, last_gain)) = (running_time(), Default::default());
        Self { started, delay: DELAY, is_wanted, bar, next_line, recent, stop, in_hand, told, last_gain }
    }

    /// For work that ends at the deadline of `stop` at the latest.
    pub(crate) fn until(self, stop: &Stop) -> Self {
        Self { stop: stop.clone(), ..self }
    }

    pub(crate) fn elapsed(&self) -> Duration {
        running_time().saturating_sub(self.started)
    }

    /// Shows that `share` of the work is done.
    pub(crate) fn set(&mut self, share: f64, message: impl FnOnce() -> String) {
        let elapsed = self.elapsed();
        if self.is_wanted && elapsed >= self.delay {
            let bar = self.bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("{prefix}{bar:12.cyan/blue} {wide_msg}")
                    .expect("the template is valid");
                ProgressBar::new(STEPS).with_style(style).with_finish(ProgressFinish::AndClear)
            });
            let line =
                |garden| standing(garden).chars().take(console::window().width - 1).chain(['\n']).collect::<String>();
            bar.set_prefix(self.in_hand.iter().take(MOST_GARDENS_SHOWN).map(line).collect::<String>());
            bar.set_message(message());
            bar.set_position((share * STEPS as f64) as u64);
        } else if self.next_line.is_some_and(|due| elapsed >= due) {
            self.log(message());
            self.in_hand.iter().take(MOST_GARDENS_SHOWN).for_each(|garden| self.log(standing(garden)));
            self.next_line = Some(elapsed + elapsed.min(Duration::from_secs(60)));
        }
    }

    fn log(&self, message: String) {
        console::remark(format_args!("[{}] {message}", words::clock(self.elapsed())));
    }

    /// Gives a new best a line, where there is no bar to show it.
    pub(crate) fn note_best(&mut self, case: &str, flowers: u32) {
        let (now, told) = (self.elapsed(), *self.told.entry(case.into()).or_insert(flowers));
        if self.next_line.is_some() && flowers > told && now >= self.last_gain + GAIN_EVERY {
            self.log(format!(
                "{}new best: {flowers} flowers",
                if case.is_empty() { String::new() } else { format!("{}: ", printable(case)) }
            ));
            self.told.insert(case.into(), flowers);
            self.last_gain = now;
        }
    }

    /// Notes the gardens that are being searched, to be shown with the files.
    pub(crate) fn hold(&mut self, gardens: Vec<Standing>) {
        gardens.iter().for_each(|garden| self.note_best(&garden.case, garden.best));
        self.in_hand = gardens;
    }

    /// Shows at once that work of unknown length has begun.
    pub(crate) fn announce(&mut self, message: &str) {
        self.delay = Duration::ZERO;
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

    pub(crate) fn files(&mut self, Progress { done, total, workers, hard_gardens, most_time_left, .. }: Progress) {
        // Only the recent rate counts: a huge lake that is left when the tiny cases are done sets the pace.
        let rate = self.rate(done, |now| (now / 4.0).clamp(0.5, 30.0));
        let (share, budget_left) = (done / total as f64, self.stop.time_left());
        self.set(share, || {
            let pace = match hard_gardens {
                0 if rate >= 10.0 => format!("{}/s", words::roughly(rate)),
                0 => format!("{rate:.2}/s"),
                _ => plural(hard_gardens, "hard garden"),
            };
            let left = match budget_left.into_iter().chain(most_time_left).min() {
                Some(most) => format!("at most {} left", words::time(most.as_secs_f64())),
                None => left(total as f64 - done, if hard_gardens == 0 { rate } else { 0.0 }, None),
            };
            let workers = workers.map(|count| format!(", {} running", plural(count, "worker"))).unwrap_or_default();
            format!("{}  {} of {total} files, {pace}, {left}{workers}", words::percent(share), (done + 1e-6) as usize)
        });
    }

    pub(crate) fn search(&mut self, so_far: &Findings, target: Option<u32>, more: &str) {
        if let Some(counted) = so_far.share_counted() {
            return self.set(counted, || format!("{}  counting the best placements{more}", words::percent(counted)));
        }
        let decided = target.map_or(so_far.share_decided(), |target| so_far.share_below(target));
        self.note_best("", so_far.flowers());
        // A run starts by making tables and with the local search. Any long stretch after that is a fair sample of the search.
        let is_starting = self.elapsed() < Duration::from_secs(2);

        let rate = self.rate(decided, |now| now * 0.5);
        // A search is cut into a thousand or so unequal tasks, and the first few say little.
        let sample = self.recent.front().map_or(0.0, |&(_, then)| decided - then);
        let left = match sample < 0.01 {
            true if rate > 0.0 && self.elapsed().as_secs() >= 5 => {
                format!("perhaps {}", left(1.0 - decided, rate, self.stop.time_left()))
            }
            is_early => left(1.0 - decided, if is_early || is_starting { 0.0 } else { rate }, self.stop.time_left()),
        };
        self.set(decided, || {
            let (percent, rate) =
                (words::percent(decided), Some(rate * so_far.assigned().to_f64()).filter(|rate| rate.is_finite()));
            let rate = rate.map(|rate| format!(", {} placements/s", words::roughly(rate))).unwrap_or_default();
            let (least, most) = (so_far.flowers(), so_far.upper_bound());
            format!("{percent}  best so far {least}, at most {most}, {left}{rate}{more}")
        });
    }
}

fn left(work: f64, rate: f64, at_most: Option<Duration>) -> String {
    match at_most.map(|most| most.as_secs_f64()) {
        Some(most) if rate.max(0.0) * most < work => format!("stops in {}", words::time(most)),
        _ if rate > 0.0 => format!("{} left", words::time(work / rate)),
        _ => "time left unknown".into(),
    }
}

fn standing(Standing { case, best, upper_bound, share_decided, .. }: &Standing) -> String {
    format!(
        "{}: best so far {best}, at most {upper_bound}, {} decided",
        printable(case),
        words::percent(*share_decided)
    )
}

/// Solves `case` on the batch's threads, with a bar if that lasts.
pub(crate) fn solve<'p>(
    session: &Session,
    batch: &Batch,
    case: &'p Given,
    goal: Goal,
    limit: Option<Duration>,
) -> Outcome<'p> {
    let settings = batch.settings.within_running(limit);
    let solver = Solver::new(settings.clone()).goal(goal).threads(batch.jobs).store(session.store.clone());
    let mut bar = None;
    let outcome = solver.case(&case.name, case.checkpoint.clone()).solve_watched(&case.problem, |so_far| {
        let bar = bar.get_or_insert_with(|| Bar::new(session).until(&settings.stop));
        session.tell_of_saved_work(|say| bar.aside(say));
        bar.search(so_far, None, "");
    });
    drop(bar);
    session.tell_of_saved_work(|say| say());
    outcome
}
