//! Which work is left, which is out, and what has been found. Threads and cluster workers alike
//! take a piece, work for a short slice of time, and hand in what they found with what is left of it.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::best::Best;
use crate::effort::Effort;
use crate::partial::Partial;
use crate::survey::Survey;
use crate::task::{self, Task};

/// Some of a search's work. Its serialised form may change with any release.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Piece {
    pub(crate) tasks: Vec<Task>,
    /// What has to be matched or beaten.
    pub(crate) best: Best,
}

/// What a piece comes back as. Its serialised form may change with any release.
#[derive(Debug, Serialize, Deserialize)]
pub struct Reply {
    pub(crate) left: Vec<Task>,
    pub(crate) best: Best,
    pub(crate) simulated: u64,
}

/// Stands for a piece while it is out.
#[derive(Debug)]
pub struct Ticket(u64);

#[derive(Debug)]
struct Loan {
    tasks: Vec<Task>,
    is_survey: bool,
}

#[derive(Debug)]
pub(crate) struct Ledger {
    /// Without the tasks that are out.
    partial: Partial,
    loans: BTreeMap<u64, Loan>,
    tickets: u64,
    /// The steps that were left at the start, and those of them that are done.
    steps: u128,
    done: u128,
    survey: Option<Survey>,
    pub(crate) effort: Effort,
    /// Whether the effort lists each piece.
    pub(crate) is_timed: bool,
}

impl Ledger {
    pub(crate) fn new(partial: Partial) -> Self {
        let steps = task::count(&partial.left);
        Self {
            partial,
            loans: BTreeMap::new(),
            tickets: 0,
            steps,
            done: 0,
            survey: None,
            effort: Effort::default(),
            is_timed: false,
        }
    }

    /// From now on, some pieces go to lowering the ceiling of the `whole` garden from `ceiling`.
    pub(crate) fn start_surveys(&mut self, whole: Task, ceiling: u32) {
        self.survey = Some(Survey::new(whole, self.partial.ceiling.map_or(ceiling, |known| known.min(ceiling))));
    }

    /// The number of tasks that nobody has.
    pub(crate) fn waiting(&self) -> usize {
        self.partial.left.len()
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.partial.left.is_empty() && self.loans.values().all(|loan| loan.is_survey)
    }

    /// Lends one in `shares` of the tasks that are waiting, and at least one.
    pub(crate) fn lend(&mut self, shares: usize) -> Option<(Ticket, Piece)> {
        (self.waiting() > 0).then_some(())?;
        let share = |tasks: &mut Vec<Task>| tasks.split_off(tasks.len() - tasks.len().div_ceil(shares));
        if let Some(survey) = &mut self.survey
            && let Some(aim) =
                survey.due(self.effort.busy, self.done as f64 / self.steps as f64, self.partial.best.flowers)
        {
            survey.out += 1;
            let piece = Piece { tasks: share(&mut survey.left), best: Best::to_beat(aim) };
            return Some(self.record(piece, true));
        }
        let piece = Piece { tasks: share(&mut self.partial.left), best: self.partial.best.uncounted() };
        Some(self.record(piece, false))
    }

    /// Lends no task, for the local search.
    pub(crate) fn lend_none(&mut self) -> (Ticket, Piece) {
        self.record(Piece { tasks: Vec::new(), best: self.partial.best.uncounted() }, false)
    }

    fn record(&mut self, piece: Piece, is_survey: bool) -> (Ticket, Piece) {
        self.tickets += 1;
        self.loans.insert(self.tickets, Loan { tasks: piece.tasks.clone(), is_survey });
        (Ticket(self.tickets), piece)
    }

    /// The steps of the piece that is out on `ticket`.
    pub(crate) fn steps_of(&self, ticket: &Ticket) -> u128 {
        self.loans.get(&ticket.0).map_or(0, |loan| task::count(&loan.tasks))
    }

    pub(crate) fn hand_in(&mut self, ticket: Ticket, reply: Reply, took: Duration) {
        self.effort.add_piece(took, reply.simulated);
        let Some(Loan { tasks, is_survey }) = self.loans.remove(&ticket.0) else { return };
        match self.survey.as_mut().filter(|_| is_survey) {
            Some(survey) => {
                self.partial.best.merge(&reply.best.uncounted());
                survey.spent += took;
                survey.hand_in(reply.left, self.partial.best.flowers);
                self.partial.ceiling = Some(survey.ceiling);
            }
            None => {
                self.partial.best.merge(&reply.best);
                self.effort.pieces.extend((self.is_timed && !tasks.is_empty()).then_some((took, reply.left.len())));
                self.done += task::count(&tasks) - task::count(&reply.left);
                self.partial.left.extend(reply.left);
            }
        }
    }

    /// Takes back a piece that was lost, to be done again.
    pub(crate) fn recall(&mut self, ticket: Ticket) {
        let Some(Loan { tasks, is_survey }) = self.loans.remove(&ticket.0) else { return };
        match self.survey.as_mut().filter(|_| is_survey) {
            Some(survey) => survey.hand_in(tasks, self.partial.best.flowers),
            None => self.partial.left.extend(tasks),
        }
    }

    /// Where the search stands, with the pieces that are out as not done.
    pub(crate) fn partial(&self) -> Partial {
        let mut partial = self.partial.clone();
        partial.left.extend(self.loans.values().filter(|loan| !loan.is_survey).flat_map(|loan| loan.tasks.clone()));
        partial
    }
}

#[cfg(test)]
mod tests {
    use gridwave_core::{Kind, Problem, Settings};
    use gridwave_core::{Recipe, Shape};

    use super::*;
    use crate::Search;
    use crate::pace::Pace;
    use crate::plan::Plan;

    #[test]
    fn surveys_lower_the_ceiling_but_never_below_the_answer_and_lost_pieces_change_nothing() {
        for (seed, &shape) in (0..).zip(&Shape::all(Kind::Garden)[..2]) {
            let mut recipe = Recipe::new(shape, seed);
            (recipe.sites, recipe.green, recipe.red) = (Some(22), Some(4), Some(4));
            let Ok(Problem::Garden(garden)) = recipe.make() else { panic!("{recipe:?} makes no garden") };
            let (expected, plan) = (Search::new(&garden).run().partial.best, Plan::new(&garden, &Settings::default()));
            let (whole, mut worker) = (Task::of_steps(0..plan.order.steps()), plan.worker(0));
            let mut ledger = Ledger::new(Partial { left: vec![whole.clone()], best: Best::default(), ceiling: None });
            ledger.start_surveys(whole, 2500);
            while let Some((ticket, Piece { tasks, mut best })) = ledger.lend(3) {
                if ticket.0 % 5 == 0 {
                    ledger.recall(ticket);
                    continue;
                }
                let mut search = |task| worker.search(task, &mut best, &mut Pace::lasting(Duration::ZERO));
                let left = tasks.iter().flat_map(&mut search).collect();
                // Surveys seem to cost nothing, and so are always due.
                let took = Duration::from_secs(if ledger.loans[&ticket.0].is_survey { 0 } else { 1 });
                ledger.hand_in(ticket, Reply { left, best, simulated: 0 }, took);
                assert!(ledger.partial.ceiling.is_none_or(|ceiling| ceiling >= expected.flowers));
            }
            assert_eq!((ledger.partial.ceiling, ledger.partial.best), (Some(expected.flowers), expected));
        }
    }
}
