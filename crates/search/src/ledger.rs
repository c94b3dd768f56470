//! Which work is left, which is out, and what has been found. Threads and cluster workers alike
//! take a piece, work for a short slice of time, and hand in what they found with what is left of it.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use gridwave_core::Count;
use gridwave_prover::{Best, Climb, Goal, Sizes, Task, Work};
use serde::{Deserialize, Serialize};

use crate::climbing::Climbing;
use crate::effort::Effort;
use crate::partial::Partial;
use crate::record::Pass;
use crate::shard::Shard;
use crate::survey::{self, Survey};

/// A search that ends sooner counts its optima as it goes, whatever that costs.
const ALWAYS_COUNTED: Duration = Duration::from_millis(300);

/// Some of a search's work. Its serialised form may change with any release.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Piece {
    pub(crate) tasks: Vec<Task>,
    /// In place of tasks.
    pub(crate) climb: Option<Climb>,
    /// What has to be matched or beaten.
    pub(crate) best: Best,
}

/// What a piece comes back as. Its serialised form may change with any release.
#[derive(Debug, Serialize, Deserialize)]
pub struct Reply {
    pub(crate) left: Vec<Task>,
    pub(crate) best: Best,
    pub(crate) work: Work,
    /// How much of its climb was done.
    pub(crate) climbed: usize,
}

/// Stands for a piece while it is out.
#[derive(Debug)]
pub struct Ticket(u64);

/// What a piece is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Purpose {
    Climb,
    Proof,
    Survey,
    Count,
}

/// What a run is asked for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Wish {
    pub(crate) goal: Goal,
    /// Whether ties may be passed over, once counting them is costly. They are counted afterwards if the goal needs it.
    pub(crate) may_pass_ties: bool,
    /// The most time for that count.
    pub(crate) count_for: Option<Duration>,
    /// It only has to find out whether any placement grows this many flowers.
    pub(crate) target: Option<u32>,
    /// It need not go on once the answer is known not to be this.
    pub(crate) expected: Option<u64>,
}

#[derive(Debug)]
pub(crate) struct Ledger {
    /// Without the tasks that are out.
    partial: Partial,
    loans: BTreeMap<u64, (Purpose, Vec<Task>)>,
    tickets: u64,
    sizes: Sizes,
    /// The share that was decided before this run.
    share_before: f64,
    pub(crate) began: Instant,
    pub(crate) wish: Wish,
    pub(crate) climbing: Option<Climbing>,
    /// The time spent on surveys, once they may be made.
    surveying: Option<Duration>,
    counting_since: Option<Instant>,
    pub(crate) effort: Effort,
    /// Whether the effort lists each piece.
    pub(crate) is_timed: bool,
}

impl Ledger {
    pub(crate) fn new(sizes: Sizes, partial: Partial) -> Self {
        Self {
            share_before: partial.share_decided(),
            began: Instant::now(),
            partial,
            sizes,
            loans: BTreeMap::new(),
            tickets: 0,
            wish: Wish::default(),
            climbing: None,
            surveying: None,
            counting_since: None,
            effort: Effort::default(),
            is_timed: false,
        }
    }

    /// From now on, some pieces go to lowering the ceiling. Not in a shard, since every one would make the same surveys,
    /// and not in a garden that is too small to have been given a ceiling.
    pub(crate) fn start_surveys(&mut self) {
        let Partial { scope, ceiling, .. } = &self.partial;
        self.surveying = (scope.shard == Shard::WHOLE && ceiling.is_some()).then_some(Duration::ZERO);
    }

    pub(crate) fn is_hopeless(&self) -> bool {
        self.climbing.as_ref().is_some_and(Climbing::is_hopeless)
    }

    /// Whether the local search is all that there is to do for now.
    pub(crate) fn is_warming_up(&self) -> bool {
        self.climbing.as_ref().is_some_and(|climbing| climbing.warm_up > 0) && self.can_gain()
    }

    fn can_gain(&self) -> bool {
        !self.partial.is_at_ceiling() && !self.is_settled() && !self.is_done(Purpose::Proof)
    }

    /// Whether it knows all that it will find out, though tasks may be left.
    fn is_settled(&self) -> bool {
        let Partial { best, ceiling, .. } = &self.partial;
        self.wish.target.is_some_and(|target| best.flowers >= target || ceiling.is_some_and(|ceiling| ceiling < target))
            || self.wish.expected.is_some_and(|expected| {
                u64::from(best.flowers) > expected || ceiling.is_some_and(|ceiling| u64::from(ceiling) < expected)
            })
            || self.is_hopeless()
                && self.partial.is_at_ceiling()
                && self.wish.count_for.is_some_and(|most| self.effort.busy > most)
            || self.counting_since.zip(self.wish.count_for).is_some_and(|(since, most)| since.elapsed() >= most)
    }

    fn waiting(&self, purpose: Purpose) -> &[Task] {
        match (purpose, &self.partial) {
            (Purpose::Proof, Partial { left, .. })
            | (Purpose::Survey, Partial { survey: Some(Survey { left, .. }), .. })
            | (Purpose::Count, Partial { uncounted: Some(Pass { left, .. }), .. }) => left,
            _ => &[],
        }
    }

    fn is_done(&self, purpose: Purpose) -> bool {
        self.waiting(purpose).is_empty() && self.loans.values().all(|loan| loan.0 != purpose)
    }

    /// The exact search that is under way.
    fn main_purpose(&self) -> Purpose {
        let is_counting =
            self.wish.goal >= Goal::default() && self.wish.target.is_none() && self.is_done(Purpose::Proof);
        let has_target = self.wish.target.is_some() && self.surveying.is_some() && !self.is_done(Purpose::Proof);
        if is_counting {
            Purpose::Count
        } else if has_target {
            Purpose::Survey
        } else {
            Purpose::Proof
        }
    }

    pub(crate) fn has_work(&self) -> bool {
        let purpose = self.main_purpose();
        !self.is_settled() && (!self.waiting(purpose).is_empty() || purpose == Purpose::Survey && self.is_done(purpose))
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.is_settled() || !self.has_work() && self.is_done(self.main_purpose())
    }

    /// Lends a piece of local search, or one in `shares` of the tasks that are waiting.
    pub(crate) fn lend(&mut self, shares: usize) -> Option<(Ticket, Piece)> {
        (self.has_work() || self.is_warming_up()).then_some(())?;
        let done = if self.wish.target.is_some() {
            0.0
        } else {
            (self.partial.share_decided() - self.share_before) / (1.0 - self.share_before)
        };
        let (busy, can_gain) = (self.effort.busy, self.can_gain());
        if let Some(climbing) = self.climbing.as_mut().filter(|climbing| can_gain && climbing.is_due(busy, done)) {
            let piece = Piece { tasks: Vec::new(), climb: Some(climbing.next()), best: self.partial.best.uncounted() };
            return Some(self.record(Purpose::Climb, piece));
        }
        self.pass_ties_if_costly();
        let purpose = if can_gain && self.is_survey_next(done) { Purpose::Survey } else { self.main_purpose() };
        self.lend_for(purpose, shares)
    }

    /// Lends every task of the proof that is waiting, if there is any.
    pub(crate) fn lend_all(&mut self) -> Option<(Ticket, Piece)> {
        self.lend_for(Purpose::Proof, 1)
    }

    fn lend_for(&mut self, purpose: Purpose, shares: usize) -> Option<(Ticket, Piece)> {
        let Partial { best, survey, uncounted, .. } = &mut self.partial;
        let best = match (purpose, survey, uncounted) {
            (Purpose::Survey, Some(survey), _) => Best::to_beat(survey.aim.max(best.flowers)),
            (Purpose::Count, _, Some(uncounted)) => {
                self.counting_since.get_or_insert_with(Instant::now);
                uncounted.best.merge(&best.uncounted());
                uncounted.best.uncounted()
            }
            _ => best.uncounted(),
        };
        let left = tasks_for(&mut self.partial, purpose).filter(|left| !left.is_empty())?;
        let tasks = left.split_off(left.len() - left.len().div_ceil(shares));
        Some(self.record(purpose, Piece { tasks, climb: None, best }))
    }

    fn pass_ties_if_costly(&mut self) {
        let (Wish { goal, may_pass_ties, .. }, best) = (self.wish, &self.partial.best);
        let (counts, is_costly) = (goal >= Goal::default(), best.is_costly_to_count() || self.partial.is_at_ceiling());
        let lesser = goal.min(Goal::FirstPlacement);
        let is_too_soon = counts && self.effort.busy < ALWAYS_COUNTED;
        if may_pass_ties && best.goal > lesser && is_costly && !is_too_soon && self.partial.uncounted.is_none() {
            let Partial { best, left, .. } = self.partial();
            self.partial.best = Best { goal: lesser, ..best.uncounted() };
            if self.partial.is_at_ceiling() {
                // Only an earlier placement is still of use.
                self.partial.left.sort_by_cached_key(|task| std::cmp::Reverse(task.earliest(&self.sizes)));
            }
            self.partial.uncounted = Some(Pass { best, left });
        }
    }

    /// Starts a survey, if one is due and none is under way.
    fn is_survey_next(&mut self, done: f64) -> bool {
        let (Some(spent), Some(ceiling)) = (self.surveying, self.partial.ceiling) else { return false };
        let (flowers, climbed) =
            (self.partial.best.flowers, self.climbing.as_ref().map_or(Duration::ZERO, Climbing::spent));
        let for_target = self.wish.target.map(|target| target - 1);
        if for_target.is_none() && !survey::is_due([self.effort.busy - climbed, spent], done, flowers, ceiling) {
            return false;
        }
        let is_out = self.loans.values().any(|loan| loan.0 == Purpose::Survey);
        match (&mut self.partial.survey, for_target) {
            // What has been shown for a lower aim holds for a higher one.
            (Some(survey), Some(aim)) if survey.aim <= aim || is_out => survey.aim = survey.aim.max(aim),
            (Some(_), None) => {}
            (survey, _) => {
                let aim = for_target.unwrap_or_else(|| survey::next_aim(flowers, ceiling));
                *survey = Some(Survey { aim, left: vec![Task::whole(&self.sizes)] });
            }
        }
        !self.waiting(Purpose::Survey).is_empty()
    }

    fn record(&mut self, purpose: Purpose, piece: Piece) -> (Ticket, Piece) {
        self.tickets += 1;
        self.loans.insert(self.tickets, (purpose, piece.tasks.clone()));
        (Ticket(self.tickets), piece)
    }

    /// Whether `reply` can be that to the piece that is out on `ticket`, as one from outside may not.
    pub(crate) fn fits(&self, ticket: &Ticket, Reply { left, best, .. }: &Reply) -> bool {
        let lent = self.loans.get(&ticket.0).map_or(&[][..], |loan| &loan.1);
        left.iter().all(|task| task.fits(&self.sizes))
            && self.count(left) <= self.count(lent)
            && (best.firsts.is_empty() || best.fits(&self.sizes))
    }

    fn count(&self, tasks: &[Task]) -> Count {
        Task::count(&self.sizes, tasks)
    }

    pub(crate) fn hand_in(&mut self, ticket: Ticket, Reply { left, best, work, climbed }: Reply, took: Duration) {
        self.effort.add_piece(took, work);
        let Some((purpose, tasks)) = self.loans.remove(&ticket.0) else { return };
        let has_gained = best.flowers > self.partial.best.flowers;
        match purpose {
            Purpose::Climb => self.climbing.iter_mut().for_each(|climbing| climbing.hand_in(climbed, took, has_gained)),
            Purpose::Survey => self.surveying = self.surveying.map(|spent| spent + took),
            Purpose::Count => self.partial.uncounted.iter_mut().for_each(|uncounted| uncounted.best.merge(&best)),
            Purpose::Proof => {
                self.effort.pieces.extend(self.is_timed.then_some((took, left.len())));
                self.partial.decided += &(&self.count(&tasks) - &self.count(&left));
            }
        }
        self.partial.best.merge(&if purpose == Purpose::Proof { best } else { best.uncounted() });
        tasks_for(&mut self.partial, purpose).into_iter().for_each(|waiting| waiting.extend(left.iter().cloned()));
        if self.is_done(Purpose::Survey)
            && let Some(Survey { aim, .. }) = self.partial.survey.take()
        {
            self.partial.ceiling = self.partial.ceiling.into_iter().chain([aim.max(self.partial.best.flowers)]).min();
        }
        if self.is_done(Purpose::Count)
            && let Some(counted) = self.partial.uncounted.take()
        {
            self.partial.best = counted.best;
        }
        // Only an edited record has a bound that a placement beats.
        self.partial.ceiling.take_if(|ceiling| *ceiling < self.partial.best.flowers);
        self.partial.note_time(self.began.elapsed());
    }

    /// Takes back a piece that was lost, to be done again.
    pub(crate) fn recall(&mut self, ticket: Ticket) {
        if let Some((purpose, mut tasks)) = self.loans.remove(&ticket.0) {
            tasks_for(&mut self.partial, purpose).into_iter().for_each(|waiting| waiting.append(&mut tasks));
        }
    }

    /// Where the search stands, with the pieces that are out as not done.
    pub(crate) fn partial(&self) -> Partial {
        let mut partial = self.partial.clone();
        for (purpose, tasks) in self.loans.values() {
            tasks_for(&mut partial, *purpose).into_iter().for_each(|waiting| waiting.extend_from_slice(tasks));
        }
        partial
    }
}

fn tasks_for(partial: &mut Partial, purpose: Purpose) -> Option<&mut Vec<Task>> {
    match purpose {
        Purpose::Climb => None,
        Purpose::Proof => Some(&mut partial.left),
        Purpose::Survey => partial.survey.as_mut().map(|survey| &mut survey.left),
        Purpose::Count => partial.uncounted.as_mut().map(|uncounted| &mut uncounted.left),
    }
}

#[cfg(test)]
mod tests {
    use gridwave_core::{Garden, Kind, Problem, Recipe, Settings, Shape};
    use gridwave_prover::{Pace, Plan};

    use super::*;
    use crate::{Saved, Search};

    /// Does all the work of `ledger`, but loses one piece in five. Surveys seem to cost nothing, and so are always due.
    fn work_through(plan: &Plan, ledger: &mut Ledger, mut after_each: impl FnMut(&Partial)) {
        let mut worker = plan.worker();
        while let Some((ticket, Piece { tasks, mut best, .. })) = ledger.lend(3) {
            if ticket.0 % 5 == 0 {
                ledger.recall(ticket);
                continue;
            }
            let mut search = |task| worker.search(task, &mut best, &mut Pace::lasting(Duration::ZERO));
            let left = tasks.iter().flat_map(&mut search).collect();
            let took = Duration::from_secs((ledger.loans[&ticket.0].0 != Purpose::Survey).into());
            ledger.hand_in(ticket, Reply { left, best, work: Work::default(), climbed: 0 }, took);
            after_each(&ledger.partial);
        }
        assert!(ledger.is_finished());
    }

    fn garden(shape: &str, sites: usize) -> Garden {
        let recipe = Recipe::new(Shape::named(Kind::Garden, shape).unwrap(), 1).amounts(sites, 4, 4);
        let Ok(Problem::Garden(garden)) = recipe.make() else { panic!("{recipe:?} makes no garden") };
        garden
    }

    fn ledger(garden: &Garden, wish: Wish) -> Ledger {
        let partial = Partial { ceiling: Some(2500), ..Partial::start(garden, Shard::WHOLE, Best::default()) };
        Ledger { wish, ..Ledger::new(Sizes::of(garden), partial) }
    }

    #[test]
    fn surveys_lower_the_ceiling_but_never_below_the_answer_and_lost_pieces_change_nothing() {
        for garden in [garden("open", 22), garden("lakes", 22)] {
            let (expected, plan) = (Search::new(&garden).run().partial.best, Plan::new(&garden, &Settings::default()));
            let mut ledger = ledger(&garden, Wish::default());
            ledger.start_surveys();
            work_through(&plan, &mut ledger, |partial| assert!(partial.ceiling >= Some(expected.flowers)));
            assert_eq!(ledger.partial.decided, garden.placements());
            assert_eq!((ledger.partial.ceiling, &ledger.partial.best), (Some(expected.flowers), &expected));

            for target in [expected.flowers, expected.flowers + 1] {
                let mut ledger = self::ledger(&garden, Wish { target: Some(target), ..Wish::default() });
                ledger.start_surveys();
                work_through(&plan, &mut ledger, |partial| assert!(partial.ceiling >= Some(expected.flowers)));
                let Partial { best, ceiling, .. } = ledger.partial;
                assert_eq!(if target > expected.flowers { ceiling.unwrap() } else { best.flowers }, expected.flowers);
            }
        }
    }

    #[test]
    fn a_costly_count_comes_after_the_proof_and_can_be_cut_short_and_resumed() {
        let garden = garden("maze", 18);
        let (plan, mut one_pass) = (Plan::new(&garden, &Settings::default()), ledger(&garden, Wish::default()));
        work_through(&plan, &mut one_pass, |partial| assert_eq!(partial.uncounted, None));
        let wish = Wish { may_pass_ties: true, count_for: Some(Duration::ZERO), ..Wish::default() };
        let mut cut_short = ledger(&garden, wish);
        work_through(&plan, &mut cut_short, |_| ());

        let saved: Saved =
            Saved::new(garden.clone(), &cut_short.partial().record(&garden)).to_string().parse().unwrap();
        assert!(saved.findings().is_complete() && saved.findings().optimal().is_none());
        assert_eq!(saved.record.best().firsts, one_pass.partial.best.firsts);
        assert_eq!(Search::new(&garden).resume(saved).unwrap().run().partial.best, one_pass.partial.best);
    }
}
