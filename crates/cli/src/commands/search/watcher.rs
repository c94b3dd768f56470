//! Showing a running search, and saving its checkpoint now and then.

use std::time::{Duration, Instant};

use gridwave_base::plural;
use gridwave_batch::SearchEvent;
use gridwave_search::Findings;

use super::files::Stored;
use crate::progress::Bar;
use crate::session::Session;
use crate::{console, words};

pub(super) struct Watcher<'a> {
    pub(super) session: &'a Session,
    pub(super) save_every: Duration,
    pub(super) bar: Bar,
    pub(super) checkpoint: Option<&'a Stored<'a>>,
    pub(super) saved: Option<Instant>,
    pub(super) time_limit: Option<Duration>,
}

impl Watcher<'_> {
    pub(super) fn see(&mut self, so_far: &Findings, more: &str) {
        self.bar.search(so_far, more);
        if let Some(file) =
            self.checkpoint.filter(|_| self.saved.is_none_or(|saved| saved.elapsed() >= self.save_every))
        {
            // A full disk may yet be cleared, and stopping would lose more than going on.
            if let Err(error) = file.save(so_far) {
                self.bar.aside(|| console::warning(format_args!("{error:#}; the search goes on")));
            }
            self.saved = Some(Instant::now());
        }
    }

    pub(super) fn see_climb(&mut self, so_far: &Findings) {
        let elapsed = self.bar.elapsed();
        let share = self.time_limit.map_or(0.0, |limit| elapsed.div_duration_f64(limit));
        let left = self.time_limit.map_or("Ctrl-C stops".into(), |limit| {
            format!("{} left", words::time(limit.saturating_sub(elapsed).as_secs_f64()))
        });
        let rate = so_far.effort().simulated as f64 / elapsed.as_secs_f64();
        self.bar.set(share, || format!("best so far {}, {left}, {} subsets/s", so_far.flowers(), words::roughly(rate)));
    }

    pub(super) fn hear(&mut self, event: SearchEvent) {
        match event {
            SearchEvent::Progress(so_far, running) => {
                self.see(so_far, &format!(", {} running", plural(running, "worker")))
            }
            SearchEvent::Trouble(words) => self.bar.aside(|| self.session.warn(words)),
            _ => {}
        }
    }
}
