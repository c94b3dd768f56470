//! A suite on many workers. Cases travel in bundles, for their first turns. A garden that needs more comes back as a
//! search, whose pieces any worker may take once no bundle is waiting.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::time::{Duration, Instant};

use gridwave_core::Problem;
use gridwave_runtime::{Briefing, Cluster, ClusterError, Job, Loan, News, drive};
use gridwave_search::internal::briefing;

use super::turns::Turns;
use super::{Reply, Request};
use crate::attempt::Attempt;
use crate::batch::Batch;
use crate::event::{Event, Progress};
use crate::intake::Intake;
use crate::task::{Done, Need, Task, Turn};

/// The most cases, and cells, that are read but have not had their first turn.
const READ_AHEAD: [usize; 2] = [30_000, 200_000_000];
/// The most in one bundle.
const BUNDLE: [usize; 2] = [2000, 4_000_000];
/// How long the driver reads cases before it looks after its workers again.
const READING_TIME: Duration = Duration::from_millis(20);

pub(crate) fn solve_on(
    cluster: &Cluster,
    intake: &Intake,
    mut each: impl FnMut(Event<Done>) -> io::Result<()>,
) -> Result<(), ClusterError> {
    let (batch, inputs, workers) = (intake.batch, intake.suite.0.list.len(), cluster.size());
    intake.pair_with_the_table();
    let mut needs = (0..inputs).flat_map(|index| intake.open(index)).map(|case| (case.1.share, intake.begin(case)));
    let mut job = SuiteJob {
        batch,
        workers,
        for_bundles: briefing(&batch.settings, None),
        first_turn: batch.first_turn(inputs, workers),
        needs: &mut needs,
        each: &mut each,
        progress: Progress { done: 0.0, total: inputs, workers: Some(0) },
        read: 0,
        is_all_read: false,
        handed_on: 0,
        cells: 0,
        open: BTreeMap::new(),
        waiting: BTreeSet::new(),
        done: BTreeMap::new(),
        turns: Turns::new(batch, workers),
    };
    let outcome = drive(cluster, &mut job);
    let ended = job.turns.end_all();
    if outcome.is_err() {
        // This saves the searches.
        let _ = job.turns.backlog.close();
    }
    outcome?;
    ended?;
    // After an interruption, what is left needs nothing but its rows.
    job.done
        .extend(std::mem::take(&mut job.open).into_iter().map(|(number, open)| (number, Turn::Over(open.task.done))));
    job.hear(News::Running(0))?;
    job.turns.backlog.close()?;
    Ok(job.hear(News::Running(0))?)
}

/// A case that has not had its first turn.
struct Open<'j> {
    task: Task<'j>,
    problem: Problem,
}

enum Ticket {
    Bundle(Vec<usize>),
    Piece(super::turns::Ticket),
}

/// Cases go by their numbers in the suite.
struct SuiteJob<'a, 'j> {
    batch: &'j Batch,
    workers: usize,
    for_bundles: Briefing,
    first_turn: Duration,
    /// Each with its share of its input.
    needs: &'a mut dyn Iterator<Item = (f64, Need<'j>)>,
    each: &'a mut dyn FnMut(Event<Done>) -> io::Result<()>,
    progress: Progress,
    read: usize,
    is_all_read: bool,
    handed_on: usize,
    cells: usize,
    open: BTreeMap<usize, Open<'j>>,
    /// The open cases that no worker is trying.
    waiting: BTreeSet<usize>,
    /// The first turns that wait for an earlier one.
    done: BTreeMap<usize, Turn<'j>>,
    turns: Turns<'j>,
}

fn cells(problem: &Problem) -> usize {
    problem.size().0 * problem.size().1
}

impl<'j> SuiteJob<'_, 'j> {
    fn read_ahead(&mut self) {
        let started = Instant::now();
        while self.read - self.handed_on < READ_AHEAD[0]
            && self.cells < READ_AHEAD[1]
            && started.elapsed() < READING_TIME
        {
            let (number, Some((share, need))) = (self.read, self.needs.next()) else {
                self.is_all_read = true;
                return;
            };
            self.read += 1;
            match need {
                Need::Nothing(done) => self.keep(number, share, Turn::Over(done)),
                // One that an earlier run has begun has had its first turn.
                Need::Solving(task, _, Some(saved)) => self.keep(number, share, task.skip_turn(*saved)),
                Need::Solving(task, problem, None) => {
                    self.cells += cells(&problem);
                    self.waiting.insert(number);
                    self.open.insert(number, Open { task, problem });
                }
            }
        }
    }

    fn keep(&mut self, number: usize, share: f64, turn: Turn<'j>) {
        self.progress.done += share;
        self.done.insert(number, turn);
    }

    fn lend_bundle(&mut self) -> Option<Loan<Self>> {
        let (most, mut numbers, mut size) =
            (self.waiting.len().div_ceil(2 * self.workers).min(BUNDLE[0]), Vec::new(), 0);
        while numbers.len() < most && size < BUNDLE[1] {
            let number = self.waiting.pop_first()?;
            size += cells(&self.open[&number].problem);
            numbers.push(number);
        }
        let cases = numbers.iter().map(|number| self.open[number].problem.to_string()).collect();
        let request = Request::Bundle((cases, self.batch.time_limit, self.first_turn));
        (!numbers.is_empty()).then(|| Loan {
            ticket: Ticket::Bundle(numbers),
            briefing: self.for_bundles.clone(),
            request,
        })
    }

    fn take_in_bundle(&mut self, numbers: Vec<usize>, attempts: Vec<Option<Attempt>>) -> bool {
        let fits = |(number, attempt): (&usize, &Option<Attempt>)| {
            attempt.as_ref().is_none_or(|attempt| attempt.fits(&self.open[number].problem))
        };
        if attempts.len() != numbers.len() || attempts[0].is_none() || !numbers.iter().zip(&attempts).all(fits) {
            self.recall(Ticket::Bundle(numbers));
            return false;
        }
        for (number, attempt) in numbers.into_iter().zip(attempts) {
            let Some(attempt) = attempt else {
                self.waiting.insert(number);
                continue;
            };
            let Open { task, problem } = self.open.remove(&number).expect("a case has one first turn");
            self.cells -= cells(&problem);
            let share = task.share;
            let turn = match attempt.saved() {
                Some(saved) => task.end_turn(attempt.time(), saved.findings()),
                None => Turn::Over(task.finish(&problem, attempt)),
            };
            self.keep(number, share, turn);
        }
        true
    }
}

impl Job for SuiteJob<'_, '_> {
    type Ticket = Ticket;
    type Request = Request;
    type Reply = Reply;

    fn lend(&mut self, briefing: Option<&Briefing>) -> Option<Loan<Self>> {
        self.lend_bundle().or_else(|| {
            let (ticket, briefing, piece) = self.is_all_read.then(|| self.turns.lend(briefing))??;
            Some(Loan { ticket: Ticket::Piece(ticket), briefing, request: Request::Piece(piece) })
        })
    }

    fn hand_in(&mut self, ticket: Ticket, reply: Reply, took: Duration) -> bool {
        match (ticket, reply) {
            (Ticket::Piece(ticket), reply) => self.turns.hand_in(ticket, reply, took),
            (Ticket::Bundle(numbers), Reply::Bundle(attempts)) => self.take_in_bundle(numbers, attempts),
            (Ticket::Bundle(numbers), _) => self.take_in_bundle(numbers, Vec::new()),
        }
    }

    fn recall(&mut self, ticket: Ticket) {
        match ticket {
            Ticket::Bundle(numbers) => self.waiting.extend(numbers),
            Ticket::Piece(ticket) => self.turns.recall(ticket),
        }
    }

    fn is_over(&self) -> bool {
        self.batch.settings.stop.check().is_err()
            || self.is_all_read && self.handed_on == self.read && self.turns.backlog.unfinished() == 0
    }

    /// It reads until there is work, so that no worker is started for a suite that needs none.
    fn hear(&mut self, news: News) -> io::Result<()> {
        match news {
            News::Trouble(words) => return (self.each)(Event::Trouble(words.into())),
            News::Ready(threads) => return (self.each)(Event::Ready(threads)),
            News::Running(workers) => self.progress.workers = Some(workers),
        }
        self.turns.failure.take().map_or(Ok(()), Err)?;
        loop {
            self.read_ahead();
            while let Some(turn) = self.done.remove(&self.handed_on) {
                self.handed_on += 1;
                self.turns.backlog.add(turn)?.map_or(Ok(()), |done| (self.each)(Event::Finished(done)))?;
            }
            while let Some(done) = self.turns.backlog.next_row()? {
                (self.each)(Event::Finished(done))?;
            }
            (self.each)(Event::InHand(self.turns.standings()))?;
            (self.each)(Event::Progress(Progress {
                done: self.progress.done - self.turns.backlog.undone(),
                ..self.progress
            }))?;
            if self.is_all_read || !self.open.is_empty() {
                return Ok(());
            }
        }
    }
}
