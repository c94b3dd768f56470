//! Which piece of a search comes next. That depends only on what has been found, and on the time that pieces have taken.

use std::ops::Range;
use std::time::Duration;

use gridwave_core::Engine;
use gridwave_prover::{Goal, Task, Work};
use gridwave_runtime::{Job, Role, Worker};

use super::annealing::Annealing;
use super::frontier::List;
use super::piece::{Order, SearchPiece, Step};
use super::search_job::{SearchJob, Spending, Tables};
use super::snapshot::Snapshot;
use crate::partial::Partial;
use crate::probe::{self, Probe};
use crate::shard::Shard;

/// The most tasks in a thread's piece. Each is counted twice, which would show with many more.
const MOST_TASKS: usize = 8;
/// A search that ends sooner counts its optima as it goes, whatever that costs.
const ALWAYS_COUNTED: Duration = Duration::from_millis(300);

impl SearchJob {
    /// Whether it knows all that it will find out, though tasks may be left.
    fn is_settled(&self) -> bool {
        let (known, count_for) = (&self.frontier.partial, self.objective.count_for);
        let is_past = |time: Duration| count_for.is_some_and(|most| time >= most);
        self.objective.is_settled_by(known)
            || self.is_hopeless() && known.is_at_upper_bound() && is_past(self.busy())
            || self.counting_since.is_some_and(|since| is_past(self.elapsed() - since))
    }

    /// The time of all the finished pieces.
    fn busy(&self) -> Duration {
        self.on_main + self.on_annealing.finished + self.on_probes.finished
    }

    fn is_hopeless(&self) -> bool {
        self.annealing.as_ref().is_some_and(Annealing::is_hopeless)
    }

    /// Whether a better placement may yet be found.
    fn can_gain(&self) -> bool {
        !self.frontier.partial.is_at_upper_bound() && !self.frontier.is_done(List::Proof)
    }

    fn is_warming_up(&self) -> bool {
        self.annealing.as_ref().is_some_and(|annealing| annealing.warm_up > 0) && self.can_gain()
    }

    /// That of the exact search which is under way.
    fn main_list(&self) -> List {
        match (self.frontier.is_done(List::Proof), self.objective.target) {
            (true, None) if self.objective.counts() => List::Count,
            (false, Some(_)) if self.tables == (Tables::Made { has_probes: true }) => List::Probe,
            _ => List::Proof,
        }
    }

    /// A probe for a target starts when it is first asked for.
    fn has_tasks(&self) -> bool {
        let list = self.main_list();
        !self.objective.is_heuristic
            && (self.frontier.has_waiting(list) || list == List::Probe && self.frontier.is_done(list))
    }

    /// The share of this run's work that is done, as far as that says how long the rest will take.
    fn share_done(&self) -> f64 {
        match self.objective.target {
            Some(_) => 0.0,
            None => (self.share_decided() - self.share_before) / (1.0 - self.share_before),
        }
    }

    /// The next step for a worker, with the list that it takes its tasks from.
    fn choose(&mut self, Worker { role, crew }: Worker) -> Option<(Step, Option<List>)> {
        let (is_warming_up, has_tasks, is_hopeless) = (self.is_warming_up(), self.has_tasks(), self.is_hopeless());
        let prepare = (Step::Prepare { spreads: !is_hopeless, has_bounds: None }, Some(List::Proof));
        // One thread finds a good placement first. With more, the tables are begun at once.
        if self.tables == Tables::Missing && has_tasks && !is_hopeless && (!is_warming_up || self.pieces_out > 0) {
            return Some(prepare);
        }
        // A thread that gets no piece helps to make the tables.
        (is_warming_up || has_tasks).then_some(())?;
        // A remote worker has a race of its own.
        if self.is_queue_next() && !matches!(role, Role::Remote(_)) && !is_warming_up {
            return Some((Step::SearchPlainly { grown: 0 }, Some(self.main_list())));
        }
        let (can_gain, done, times) =
            (self.can_gain(), self.share_done(), [self.on_main + self.on_probes.finished, self.on_annealing.time()]);
        match (&mut self.annealing, self.tables) {
            (Some(annealing), _) if is_warming_up => {
                Some((Step::WarmUp(annealing.next(crew, self.plan.slice())), None))
            }
            (Some(annealing), _) if can_gain && annealing.is_due(times, self.plan.slice(), done) => {
                Some((Step::Anneal(annealing.next(crew, self.plan.slice())), None))
            }
            (_, Tables::Missing) => Some(prepare),
            (_, Tables::BeingMade) => None,
            (_, Tables::Made { has_probes }) => {
                self.pass_ties_if_costly();
                let list =
                    if has_probes && can_gain && self.is_probe_next(done) { List::Probe } else { self.main_list() };
                self.frontier.has_waiting(list).then_some((Step::Search, Some(list)))
            }
        }
    }

    fn is_queue_next(&self) -> bool {
        // A target or the upper bound may let `bits` end at any moment.
        let is_all_needed =
            self.objective.target.is_none() && (self.objective.counts() || !self.frontier.partial.is_at_upper_bound());
        let may_race = self.plan.settings.engine == Engine::Bits && is_all_needed;
        may_race && self.race.is_bits_behind()
    }

    fn pass_ties_if_costly(&mut self) {
        let (known, lesser) = (&self.frontier.partial, self.objective.goal.min(Goal::FirstPlacement));
        let may_pass = self.objective.may_pass_ties && known.best.goal > lesser && known.uncounted.is_none();
        let is_too_soon = self.objective.counts() && (self.busy() < ALWAYS_COUNTED || !self.race.is_bits_far_ahead());
        if may_pass && !is_too_soon && (known.best.is_costly_to_count() || known.is_at_upper_bound()) {
            self.frontier.pass_ties(&self.plan.sizes, lesser);
        }
    }

    /// Starts a probe, if one is due and none is under way.
    fn is_probe_next(&mut self, done: f64) -> bool {
        let is_out = self.frontier.pieces_out(List::Probe) > 0;
        let Partial { best, upper_bound: Some(upper_bound), probe, .. } = &mut self.frontier.partial else {
            return false;
        };
        let times = [self.on_main, self.on_probes.time()];
        let for_target = self.objective.target.map(|target| target - 1);
        if for_target.is_none() && !probe::is_due(times, done, best.flowers, *upper_bound) {
            return false;
        }
        match (probe, for_target) {
            // What has been shown for a lower aim holds for a higher one.
            (Some(probe), Some(aim)) if probe.aim <= aim || is_out => probe.aim = probe.aim.max(aim),
            (Some(_), None) => {}
            (probe, _) => {
                let aim = for_target.unwrap_or_else(|| probe::next_aim(best.flowers, *upper_bound));
                *probe = Some(Probe { aim, left: vec![Task::whole(&self.plan.sizes)] });
            }
        }
        self.frontier.has_waiting(List::Probe)
    }

    /// What the time of a piece counts for, unless that is the main search.
    fn spending(&mut self, step: &Step, list: Option<List>) -> Option<&mut Spending> {
        match (step, list) {
            (Step::WarmUp(_) | Step::Anneal(_), _) => Some(&mut self.on_annealing),
            (_, Some(List::Probe)) => Some(&mut self.on_probes),
            _ => None,
        }
    }
}

impl Job for SearchJob {
    type Piece = SearchPiece;
    /// Nothing, once it is over.
    type Report = Option<Snapshot>;

    fn next(&mut self, Worker { role, crew }: Worker) -> Option<SearchPiece> {
        let scope = &self.frontier.partial.scope;
        let can_work = match role {
            Role::Caller => self.is_quick,
            Role::Thread => self.pieces_out == 0 || self.pieces_out < self.plan.most_threads(),
            Role::Driver => scope.is_uncut(),
            Role::Remote(_) => !scope.is_uncut(),
        };
        (can_work && !self.is_over()).then_some(())?;
        let (step, list) = match scope.is_uncut() {
            true => (self.pieces_out == 0).then_some((Step::Cut(scope.shard, None), None))?,
            false => self.choose(Worker { role, crew })?,
        };
        // A worker takes a fair share. A thread takes only what fills a slice, if most of those tasks end at once.
        let count = |waiting: usize| match (&step, role) {
            (Step::Prepare { .. }, _) => waiting,
            (_, Role::Remote(_)) => waiting.div_ceil(2 * crew),
            _ => waiting.div_ceil(2 * crew).min(MOST_TASKS),
        };
        let (in_flight, tasks, best) = match list.map(|list| self.frontier.take(list, count)) {
            Some((in_flight, tasks, best)) => (Some(in_flight), tasks, best),
            None if matches!(step, Step::Cut(..)) => {
                (None, self.frontier.partial.scope.undivided(self.garden()), Default::default())
            }
            None => (None, Vec::new(), self.frontier.partial.best.uncounted()),
        };
        if matches!(step, Step::Prepare { .. }) {
            self.tables = Tables::BeingMade;
        }
        if list == Some(List::Count) {
            self.counting_since.get_or_insert(self.effort.elapsed);
        }
        self.pieces_out += 1;
        self.spending(&step, list).into_iter().for_each(|spending| spending.out += 1);
        let (order, threads) =
            (Order { step, tasks, best, work: Work::default() }, if role == Role::Thread { crew } else { 1 });
        Some(SearchPiece::new(&self.plan, &self.stop, threads, order, in_flight))
    }

    fn finish(&mut self, SearchPiece { order, in_flight, decided, .. }: SearchPiece, time: Range<Duration>) {
        let (Order { step, tasks, best, work }, took) = (order, time.end - time.start);
        // Pieces overlap, and the time in which none was out does not count.
        self.effort.add(work, time.end.saturating_sub(time.start.max(self.last_end)));
        self.last_end = self.last_end.max(if took.is_zero() { Duration::ZERO } else { time.end });
        self.pieces_out -= 1;
        let list = in_flight.as_ref().map(|in_flight| in_flight.list);
        match self.spending(&step, list) {
            Some(spending) => spending.finish(took),
            None => self.on_main += took,
        }

        let known = &mut self.frontier.partial;
        match (step, &mut self.annealing) {
            (Step::Cut(_, Some(split)), _) => {
                known.cut_by(&self.plan.garden, split).expect("a plan's split is of its garden");
            }
            (Step::Prepare { spreads, has_bounds }, _) => {
                // Every shard would make the same probes, and a small garden has been given no bound to lower.
                let may_probe = spreads && known.scope.shard == Shard::WHOLE && known.upper_bound.is_some();
                self.tables = has_bounds.map_or(Tables::Missing, |has| Tables::Made { has_probes: has && may_probe });
                self.set_up_time += took;
            }
            (step @ (Step::WarmUp(left) | Step::Anneal(left)), Some(annealing)) => {
                annealing.warm_up += if matches!(step, Step::WarmUp(_)) { left.work } else { 0 };
                if best.flowers > known.best.flowers {
                    annealing.note_gain(self.on_annealing.finished);
                }
            }
            (Step::Search, _) if list != Some(List::Probe) => self.race.note_bits(&decided, took),
            (Step::SearchPlainly { grown }, _) => self.race.note_queue(grown, took, took >= self.plan.slice()),
            _ => {}
        }
        match in_flight {
            Some(in_flight) => self.frontier.give_back(in_flight, tasks, &decided, &best),
            None => self.frontier.offer(&best),
        }
        self.frontier.partial.note_time(self.effort.elapsed);
        if self.pieces_out > 0 && self.is_over() {
            self.stop.cancel();
        }
    }

    fn report(&mut self) -> Option<Snapshot> {
        (!self.is_over()).then(|| self.snapshot())
    }

    fn is_over(&self) -> bool {
        let has_work = match self.objective.is_heuristic {
            true => self.is_warming_up() || self.pieces_out > 0 && self.can_gain(),
            false => self.has_tasks() || !self.frontier.is_done(self.main_list()),
        };
        self.stop.check().is_err() || !self.frontier.partial.scope.is_uncut() && (!has_work || self.is_settled())
    }
}
