//! Showing a running search, and saving it now and then.

use std::time::Duration;

use gridwave_base::{listed, plural};
use gridwave_search::{Findings, Keeper, SearchEvent};

use super::history::History;
use crate::progress::Bar;
use crate::session::Session;
use crate::words;

pub(super) struct Watcher<'a, 's> {
    pub(super) session: &'a Session,
    pub(super) bar: Bar,
    pub(super) keeper: &'a mut Keeper<'s>,
    pub(super) time_limit: Option<Duration>,
    pub(super) history: &'a mut History,
    pub(super) target: Option<u32>,
    pub(super) has_shown_proof: bool,
}

impl Watcher<'_, '_> {
    pub(super) fn see(&mut self, so_far: &Findings, more: &str) {
        if so_far.share_counted().is_some() && !std::mem::replace(&mut self.has_shown_proof, true) {
            let (flowers, best) = (so_far.flowers(), so_far.placement());
            let (green, red) = (listed(best.green()), listed(best.red()));
            self.bar.aside(|| {
                self.session.say(format_args!("Proved: {flowers} flowers, with green {green} and red {red}."))
            });
        }
        self.bar.search(so_far, self.target, more);
        self.keep(so_far);
    }

    fn keep(&mut self, so_far: &Findings) {
        self.history.see(self.session, so_far);
        self.keeper.save_now_and_then(so_far);
        self.session.tell_of_saved_work(|say| self.bar.aside(say));
    }

    pub(super) fn see_annealing(&mut self, so_far: &Findings) {
        self.keep(so_far);
        self.bar.note_best("", so_far.flowers());
        let elapsed = self.bar.elapsed();
        let share = self.time_limit.map_or(0.0, |limit| elapsed.div_duration_f64(limit));
        let left = self.time_limit.map_or("Ctrl-C stops".into(), |limit| {
            format!("{} left", words::time(limit.saturating_sub(elapsed).as_secs_f64()))
        });
        let rate = so_far.effort().simulated as f64 / elapsed.as_secs_f64();
        self.bar.set(share, || format!("best so far {}, {left}, {} moves/s", so_far.flowers(), words::roughly(rate)));
    }

    pub(super) fn hear(&mut self, event: SearchEvent) {
        match event {
            SearchEvent::Progress(so_far, running) => {
                self.see(so_far, &format!(", {} running", plural(running, "worker")))
            }
            SearchEvent::Ready(threads) => self.bar.aside(|| self.session.say(words::ready(threads))),
            SearchEvent::Trouble(words) => self.bar.aside(|| self.session.warn(words)),
            _ => {}
        }
    }
}
