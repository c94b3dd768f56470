//! A suite on many workers. Cases travel in bundles. A garden that its worker cannot finish in a
//! moment comes back as a search, whose pieces any worker may then take.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::time::{Duration, Instant};

use gridwave_cluster::{Briefing, Cluster, Job, Loan, News, drive};
use gridwave_core::{Problem, Settings};
use gridwave_search::{Saved, SharedSearch};

use super::garden::hand_in_piece;
use super::messages::{Reply, Request, briefing};
use crate::attempt::Attempt;
use crate::event::{Event, Progress};
use crate::solver::Outcome;
use crate::task::{Done, Task, Turn};

/// The most cases, and cells, that are read but not handed on.
const READ_AHEAD: [usize; 2] = [30_000, 200_000_000];
/// The most in one bundle.
const BUNDLE: [usize; 2] = [2000, 4_000_000];
/// How long the driver reads cases before it looks after its workers again.
const READING_TIME: Duration = Duration::from_millis(20);

/// Does all that the `turns` of so many `inputs` need. Each comes with its share of its input.
pub(crate) fn solve_on<'j>(
    cluster: &Cluster,
    settings: &Settings,
    time_limit: Option<Duration>,
    mut turns: impl Iterator<Item = (f64, Turn<'j>)>,
    inputs: usize,
    mut each: impl FnMut(Event<Done>) -> io::Result<()>,
) -> io::Result<()> {
    let mut job = SuiteJob {
        settings,
        time_limit,
        workers: cluster.workers.get(),
        for_bundles: briefing(settings, None),
        turns: &mut turns,
        each: &mut each,
        progress: Progress { done: 0.0, total: inputs, workers: Some(0) },
        read: 0,
        is_all_read: false,
        handed_on: 0,
        cells: 0,
        open: BTreeMap::new(),
        waiting: BTreeSet::new(),
        searches: BTreeMap::new(),
        done: BTreeMap::new(),
    };
    let outcome = drive(cluster, &mut job);
    while let Some(&number) = job.searches.keys().next() {
        job.end_search(number, true);
    }
    outcome?;
    job.done.extend(std::mem::take(&mut job.open).into_iter().map(|(number, open)| (number, open.task.done)));
    // After an interruption, what is left needs nothing but its rows.
    job.hear(News::Running(0))
}

/// A case that is not solved yet.
struct Open<'j> {
    task: Task<'j>,
    problem: Problem,
    share: f64,
}

struct Search {
    shared: SharedSearch,
    briefing: Briefing,
    pieces_out: usize,
    /// The time for which any worker has worked on it, up to `counted`. A queue or an outage adds none.
    spent: Duration,
    counted: Instant,
    /// The share of it that is done.
    decided: f64,
}

enum Ticket {
    Bundle(Vec<usize>),
    Piece(usize, gridwave_search::Ticket),
}

/// Cases go by their numbers in the suite.
struct SuiteJob<'a, 'j> {
    settings: &'a Settings,
    time_limit: Option<Duration>,
    workers: usize,
    for_bundles: Briefing,
    turns: &'a mut dyn Iterator<Item = (f64, Turn<'j>)>,
    each: &'a mut dyn FnMut(Event<Done>) -> io::Result<()>,
    progress: Progress,
    read: usize,
    is_all_read: bool,
    handed_on: usize,
    cells: usize,
    open: BTreeMap<usize, Open<'j>>,
    /// The open cases that no worker has tried or is trying.
    waiting: BTreeSet<usize>,
    searches: BTreeMap<usize, Search>,
    done: BTreeMap<usize, Done>,
}

fn cells(problem: &Problem) -> usize {
    problem.size().0 * problem.size().1
}

impl SuiteJob<'_, '_> {
    fn read_ahead(&mut self) {
        let started = Instant::now();
        while self.read - self.handed_on < READ_AHEAD[0]
            && self.cells < READ_AHEAD[1]
            && started.elapsed() < READING_TIME
        {
            let (number, Some((share, turn))) = (self.read, self.turns.next()) else {
                self.is_all_read = true;
                return;
            };
            self.read += 1;
            match turn {
                Turn::Nothing(done) => self.keep(number, share, done),
                Turn::Solving(mut task, problem) => {
                    match task.resumed.take() {
                        Some(saved) => self.start_search(number, *saved, Duration::ZERO),
                        None => _ = self.waiting.insert(number),
                    }
                    self.cells += cells(&problem);
                    self.open.insert(number, Open { task, problem, share });
                }
            }
        }
    }

    fn keep(&mut self, number: usize, share: f64, done: Done) {
        self.progress.done += share;
        self.done.insert(number, done);
    }

    fn finish(&mut self, number: usize, attempt: &Attempt, is_interrupted: bool) {
        let Open { task, problem, share } = self.open.remove(&number).expect("a case is finished once");
        self.cells -= cells(&problem);
        self.keep(number, share, task.finish(&problem, attempt, is_interrupted));
    }

    fn start_search(&mut self, number: usize, saved: Saved, spent: Duration) {
        let briefing = briefing(self.settings, Some(saved.findings().garden()));
        self.searches.insert(
            number,
            Search { shared: saved.into(), briefing, pieces_out: 0, spent, counted: Instant::now(), decided: 0.0 },
        );
    }

    fn end_search(&mut self, number: usize, is_interrupted: bool) {
        let Search { shared, spent, .. } = self.searches.remove(&number).expect("a search ends once");
        let attempt = Attempt::of(&Outcome::Garden(shared.findings()), self.open[&number].task.earlier + spent);
        self.finish(number, &attempt, is_interrupted);
    }

    fn is_out_of_time(&self, spent: Duration) -> bool {
        self.time_limit.is_some_and(|limit| spent >= limit)
    }

    fn lend_piece(&mut self, is_wanted: impl Fn(&Search) -> bool) -> Option<Loan<Self>> {
        self.searches.iter_mut().filter(|(_, search)| is_wanted(search)).find_map(|(&number, search)| {
            let (ticket, piece) = search.shared.lend(self.workers)?;
            search.pieces_out += 1;
            Some(Loan {
                ticket: Ticket::Piece(number, ticket),
                briefing: search.briefing.clone(),
                request: Request::Piece(piece),
            })
        })
    }

    fn lend_bundle(&mut self) -> Option<Loan<Self>> {
        let (most, mut numbers, mut size) =
            (self.waiting.len().div_ceil(2 * self.workers).min(BUNDLE[0]), Vec::new(), 0);
        while numbers.len() < most && size < BUNDLE[1] {
            let number = self.waiting.pop_first()?;
            size += cells(&self.open[&number].problem);
            numbers.push(number);
        }
        let request = Request::Bundle(
            numbers.iter().map(|number| self.open[number].problem.to_string()).collect(),
            self.time_limit,
        );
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
            match attempt {
                None => _ = self.waiting.insert(number),
                Some(attempt)
                    if !self.is_out_of_time(attempt.time())
                        && let Some(saved) = attempt.saved() =>
                {
                    self.start_search(number, saved, attempt.time());
                }
                Some(attempt) => self.finish(number, &attempt, false),
            }
        }
        true
    }

    fn take_in_piece(&mut self, number: usize, ticket: gridwave_search::Ticket, reply: Reply, took: Duration) -> bool {
        // The search may have ended while this piece was out.
        let (Some(search), Some(open)) = (self.searches.get_mut(&number), self.open.get_mut(&number)) else {
            return true;
        };
        search.pieces_out -= 1;
        if !hand_in_piece(&mut search.shared, ticket, reply, took) {
            return false;
        }
        search.spent += took.min(std::mem::replace(&mut search.counted, Instant::now()).elapsed());
        let (so_far, spent) = (search.shared.findings(), search.spent);
        search.decided = so_far.decided() as f64 / so_far.assigned() as f64;
        open.task.save_now_and_then(spent, || so_far);
        if search.shared.is_finished() || self.is_out_of_time(spent) {
            self.end_search(number, false);
        }
        true
    }
}

impl Job for SuiteJob<'_, '_> {
    type Ticket = Ticket;
    type Request = Request;
    type Reply = Reply;

    /// Preparing for a garden takes a worker some time, so one helps with another's only when there is nothing else.
    fn lend(&mut self, briefing: Option<&Briefing>) -> Option<Loan<Self>> {
        (self.lend_piece(|search| Some(&search.briefing) == briefing))
            .or_else(|| self.lend_piece(|search| search.pieces_out == 0 && search.counted.elapsed() > READING_TIME))
            .or_else(|| self.lend_bundle())
            .or_else(|| self.lend_piece(|_| true))
    }

    fn hand_in(&mut self, ticket: Ticket, reply: Reply, took: Duration) -> bool {
        match (ticket, reply) {
            (Ticket::Piece(number, ticket), reply) => self.take_in_piece(number, ticket, reply, took),
            (Ticket::Bundle(numbers), Reply::Bundle(attempts)) => self.take_in_bundle(numbers, attempts),
            (Ticket::Bundle(numbers), _) => self.take_in_bundle(numbers, Vec::new()),
        }
    }

    fn recall(&mut self, ticket: Ticket) {
        match ticket {
            Ticket::Bundle(numbers) => self.waiting.extend(numbers),
            Ticket::Piece(number, ticket) => {
                if let Some(search) = self.searches.get_mut(&number) {
                    search.pieces_out -= 1;
                    search.shared.recall(ticket);
                }
            }
        }
    }

    fn is_over(&self) -> bool {
        self.settings.stop.is_cancelled() || self.is_all_read && self.open.is_empty()
    }

    /// It reads until there is work, so that no worker is started for a suite that needs none.
    fn hear(&mut self, news: News) -> io::Result<()> {
        match news {
            News::Trouble(words) => return (self.each)(Event::Trouble(words.into())),
            News::Running(workers) => self.progress.workers = Some(workers),
        }
        loop {
            self.read_ahead();
            while let Some(done) = self.done.remove(&self.handed_on) {
                self.handed_on += 1;
                (self.each)(Event::Finished(done))?;
            }
            let in_flight: f64 =
                self.searches.iter().map(|(number, search)| search.decided * self.open[number].share).sum();
            (self.each)(Event::Progress(Progress { done: self.progress.done + in_flight, ..self.progress }))?;
            if self.is_all_read || !self.open.is_empty() {
                return Ok(());
            }
        }
    }
}
