//! Which piece of a search comes next. That depends only on what has been found, and on the time that pieces have taken.

use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use gridwave_core::{Garden, Stop};
use gridwave_prover::{Goal, Plan, Task, Work, likely_time};
use gridwave_runtime::{Briefing, Job, Role, Worker};

use super::annealing::Annealing;
use super::frontier::{Frontier, List};
use super::objective::Objective;
use super::piece::{Order, SearchPiece, Step};
use super::snapshot::Snapshot;
use crate::effort::Effort;
use crate::partial::Partial;
use crate::probe::{self, Probe};
use crate::shard::Shard;

/// A search that is likely to end sooner is begun on the calling thread.
const QUICK: Duration = Duration::from_millis(10);
/// The most tasks in a thread's piece. Each is counted twice, which would show with many more.
const MOST_TASKS: usize = 8;
/// A search that ends sooner counts its optima as it goes, whatever that costs.
const ALWAYS_COUNTED: Duration = Duration::from_millis(300);

/// A [`Search`](crate::Search) as a job, for a program that shares its workers among several.
pub struct SearchJob {
    pub(super) plan: Arc<Plan>,
    pub(super) frontier: Frontier,
    pub(super) annealing: Option<Annealing>,
    pub(super) tables: Tables,
    pub(super) briefing: Option<Briefing>,
    objective: Objective,
    /// It is cancelled when the job is over, which ends the long pieces that are still out.
    pub(super) stop: Stop,
    is_quick: bool,
    /// The share that was decided before this run.
    share_before: f64,
    pub(super) effort: Effort,
    /// When the last piece ended, and when the count of the optima began, by the effort's time.
    last_end: Duration,
    counting_since: Option<Duration>,
    set_up_time: Duration,
    pieces_out: usize,
    /// The time of the finished pieces that were neither local search nor probes.
    on_main: Duration,
    on_annealing: Spending,
    on_probes: Spending,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tables {
    Missing,
    BeingMade,
    Made { has_probes: bool },
}

/// The time that some pieces take together.
#[derive(Clone, Copy, Debug)]
struct Spending {
    finished: Duration,
    last: Duration,
    out: usize,
}

impl Spending {
    /// A piece that is out counts as taking as long as the last. Otherwise every worker would take the one that is due.
    fn time(&self) -> Duration {
        self.finished + self.last * self.out as u32
    }

    fn finish(&mut self, took: Duration) {
        *self = Self { finished: self.finished + took, last: took, out: self.out - 1 };
    }
}

impl SearchJob {
    pub(crate) fn new(plan: Arc<Plan>, known: Partial, objective: Objective, annealing: Option<Annealing>) -> Self {
        let (briefing, effort, last_end, counting_since, set_up_time, pieces_out, on_main) = Default::default();
        let [on_annealing, on_probes] = [Spending { finished: Duration::ZERO, last: plan.slice(), out: 0 }; 2];
        Self {
            stop: plan.settings.stop.child(),
            is_quick: likely_time(&plan.garden, plan.settings.engine) < QUICK,
            share_before: known.share_decided(),
            frontier: Frontier::new(known),
            tables: Tables::Missing,
            plan,
            annealing,
            briefing,
            objective,
            effort,
            last_end,
            counting_since,
            set_up_time,
            pieces_out,
            on_main,
            on_annealing,
            on_probes,
        }
    }

    /// The garden that it searches.
    pub fn garden(&self) -> &Garden {
        &self.plan.garden
    }

    /// Where it stands, with the pieces that are out as not done.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { plan: self.plan.clone(), partial: self.frontier.with_all_tasks(), effort: self.effort.clone() }
    }

    /// The most flowers found, and what no placement exceeds.
    pub fn bounds(&self) -> [u32; 2] {
        let known = &self.frontier.partial;
        [known.best.flowers, known.upper_bound(|| self.plan.ceiling())]
    }

    /// The share of its placements that is decided, from 0 to 1.
    pub fn share_decided(&self) -> f64 {
        self.frontier.partial.share_decided()
    }

    /// The time for which any worker has worked on it.
    pub fn elapsed(&self) -> Duration {
        self.effort.elapsed
    }

    /// How much of that went on its tables.
    pub fn set_up_time(&self) -> Duration {
        self.set_up_time
    }

    /// Sets what stops it from now on.
    pub fn stop_at(&mut self, stop: Stop) {
        self.stop = stop.child();
        self.plan.stop_at(&self.stop);
    }

    /// About the most bytes that each of its threads takes.
    pub fn thread_bytes(&self) -> usize {
        self.plan.thread_bytes()
    }

    /// Frees the buffers of its threads, and gives the bytes that it still takes. Its tables stay.
    pub fn rest(&self) -> usize {
        self.plan.rest()
    }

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

    /// The next step for one of a `crew`, with the list that it takes its tasks from.
    fn choose(&mut self, crew: usize) -> Option<(Step, Option<List>)> {
        let (is_warming_up, has_tasks, is_hopeless) = (self.is_warming_up(), self.has_tasks(), self.is_hopeless());
        let prepare = (Step::Prepare { spreads: !is_hopeless, has_bounds: None }, Some(List::Proof));
        // One thread finds a good placement first. With more, the tables are begun at once.
        if self.tables == Tables::Missing && has_tasks && !is_hopeless && (!is_warming_up || self.pieces_out > 0) {
            return Some(prepare);
        }
        // A thread that gets no piece helps to make the tables.
        (is_warming_up || has_tasks).then_some(())?;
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

    fn pass_ties_if_costly(&mut self) {
        let (known, lesser) = (&self.frontier.partial, self.objective.goal.min(Goal::FirstPlacement));
        let may_pass = self.objective.may_pass_ties && known.best.goal > lesser && known.uncounted.is_none();
        let is_too_soon = self.objective.counts() && self.busy() < ALWAYS_COUNTED;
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
            false => self.choose(crew)?,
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
