//! The job by a clock of the test's own, and on many threads.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::thread::ThreadId;
use std::time::Duration;

use gridwave_core::{Engine, Garden, Kind, Problem, Recipe, Settings, Shape};
use gridwave_prover::{Anneal, Best, Plan};
use gridwave_runtime::{Job, Piece, Role, Threads, Worker};

use super::frontier::List;
use super::piece::Step;
use super::{Annealing, Objective, SearchJob, SearchPiece};
use crate::partial::Partial;
use crate::{Saved, Search, Shard};

const THREAD: Worker = Worker { role: Role::Thread, crew: 1 };

/// A search with no local search.
pub(crate) fn job(garden: &Garden, engine: Engine, known: Partial, objective: Objective) -> SearchJob {
    let plan = Plan::new(garden, &Settings::default().with_engine(engine), Plan::AMPLE_MEMORY);
    SearchJob::new(plan.into(), known, objective, None)
}

/// Does at most so many `pieces` of `job`, each as short as can be, but loses one in five. A piece seems to take a fifth of
/// a second. Probes seem to cost nothing, and so are always due.
pub(crate) fn work(job: &mut SearchJob, pieces: usize, mut after_each: impl FnMut(&Partial)) {
    let mut now = Duration::ZERO;
    for number in 1..=pieces {
        let (start, Some(mut piece)) = (now, job.next(THREAD)) else { return assert!(job.is_over()) };
        if number % 5 != 0 {
            piece.slice = Duration::ZERO;
            piece.run();
            let is_probe = piece.in_flight.as_ref().is_some_and(|tasks| tasks.list == List::Probe);
            now += Duration::from_millis(if is_probe { 0 } else { 200 });
        }
        job.finish(piece, start..now);
        after_each(&job.frontier.partial);
    }
}

fn garden(shape: &str, [sites, green, red]: [usize; 3]) -> Garden {
    let recipe = Recipe::new(Shape::named(Kind::Garden, shape).unwrap(), 1).amounts(sites, green, red);
    let Ok(Problem::Garden(garden)) = recipe.make() else { panic!("{recipe:?} makes no garden") };
    garden
}

/// Its upper bound is far too high.
fn new_job(garden: &Garden, objective: Objective) -> SearchJob {
    let known = Partial { upper_bound: Some(2500), ..Partial::start(garden, Shard::WHOLE, Best::default()) };
    job(garden, Engine::Bits, known, objective)
}

#[test]
fn probes_lower_the_upper_bound_but_never_below_the_answer_and_lost_pieces_change_nothing() {
    for garden in [garden("open", [22, 4, 4]), garden("lakes", [22, 4, 4])] {
        let expected = Search::new(&garden).run().partial.best;
        let run = |target| {
            let mut job = new_job(&garden, Objective { target, ..Objective::default() });
            work(&mut job, usize::MAX, |known| assert!(known.upper_bound >= Some(expected.flowers)));
            job.frontier.partial
        };
        let whole = run(None);
        assert_eq!(whole.decided, garden.placements());
        assert_eq!((whole.upper_bound, &whole.best), (Some(expected.flowers), &expected));
        assert_eq!(run(Some(expected.flowers)).best.flowers, expected.flowers);
        assert_eq!(run(Some(expected.flowers + 1)).upper_bound, Some(expected.flowers));
    }
}

#[test]
fn a_costly_count_comes_after_the_proof_and_can_be_cut_short_and_resumed() {
    let garden = garden("maze", [18, 4, 4]);
    let mut one_pass = new_job(&garden, Objective::default());
    work(&mut one_pass, usize::MAX, |known| assert_eq!(known.uncounted, None));
    let objective = Objective { may_pass_ties: true, count_for: Some(Duration::ZERO), ..Objective::default() };
    let mut cut_short = new_job(&garden, objective);
    work(&mut cut_short, usize::MAX, |_| ());

    let saved: Saved = cut_short.snapshot().findings(&garden).save().to_string().parse().unwrap();
    assert!(saved.findings().is_complete() && saved.findings().optimal().is_none());
    assert_eq!(saved.record.best().firsts, one_pass.frontier.partial.best.firsts);
    assert_eq!(Search::new(&garden).resume(saved).unwrap().run().partial.best, one_pass.frontier.partial.best);
}

#[test]
fn many_threads_share_one_warm_up_while_one_begins_the_tables() {
    let garden = garden("open", [30, 4, 4]);
    let mut job = new_job(&garden, Objective::default());
    job.annealing = Some(Annealing::alone(Anneal { seed: 1, work: 50_000_000 }));
    let pieces: Vec<_> = std::iter::from_fn(|| job.next(Worker { role: Role::Thread, crew: 64 })).collect();
    let work = |piece: &SearchPiece| if let Step::WarmUp(anneal) = piece.order.step { anneal.work } else { 0 };
    assert!(matches!(pieces[1].order.step, Step::Prepare { .. }));
    assert_eq!((pieces.len() > 10, pieces.iter().map(work).sum::<usize>()), (true, 50_000_000));
}

#[test]
fn a_tiny_garden_gets_no_local_search() {
    let garden = garden("open", [5, 2, 1]);
    let (mut job, mut now) = (Search::new(&garden).job(), Duration::ZERO);
    while let Some(mut piece) = job.next(Worker { role: Role::Caller, crew: 1 }) {
        assert!(matches!(piece.order.step, Step::Prepare { .. } | Step::Search));
        piece.run();
        now += Duration::from_micros(10);
        job.finish(piece, now - Duration::from_micros(10)..now);
    }
    assert!(job.is_over());
}

#[test]
fn only_the_time_in_which_a_piece_was_out_counts() {
    let garden = garden("open", [40, 5, 5]);
    let mut job = new_job(&garden, Objective::default());
    work(&mut job, 1, |_| ());
    // Two that overlap, one that is lost, and one after a pause.
    for [start, end] in [[1, 3], [2, 4], [9, 9], [7, 8]].map(|time| time.map(Duration::from_secs)) {
        let piece = job.next(THREAD).unwrap();
        job.finish(piece, start..end);
    }
    assert_eq!(job.elapsed(), Duration::from_millis(4200));
}

/// Notes the threads that search its tasks, and the most pieces that are out at once. Until so many threads have searched,
/// each piece of the exact search is as short as can be, and then lets the others run.
struct Watched {
    job: SearchJob,
    threads: HashSet<ThreadId>,
    awaited: usize,
    out: [usize; 2],
}

struct WatchedPiece(SearchPiece, Option<ThreadId>);

impl Piece for WatchedPiece {
    fn run(&mut self) {
        self.0.run();
        self.1 = matches!(self.0.order.step, Step::Search).then(|| std::thread::current().id());
        std::thread::sleep(Duration::from_millis(20) * self.0.slice.is_zero().into());
    }
}

impl Job for Watched {
    type Piece = WatchedPiece;
    type Report = ();

    fn next(&mut self, worker: Worker) -> Option<WatchedPiece> {
        let mut piece = self.job.next(worker)?;
        if matches!(piece.order.step, Step::Search) && self.threads.len() < self.awaited {
            piece.slice = Duration::ZERO;
        }
        self.out = [self.out[0] + 1, self.out[1].max(self.out[0] + 1)];
        Some(WatchedPiece(piece, None))
    }

    fn finish(&mut self, WatchedPiece(piece, thread): WatchedPiece, time: Range<Duration>) {
        self.threads.extend(thread);
        self.out[0] -= 1;
        self.job.finish(piece, time);
    }

    fn report(&mut self) {}

    fn is_over(&self) -> bool {
        self.job.is_over()
    }
}

/// Runs `search` on 16 threads, and checks it against one.
fn on_16_threads(search: Search, awaited: usize) -> Watched {
    let expected = search.clone().memory(None).threads(NonZeroUsize::MIN).run();
    let mut watched = Watched { job: search.job(), threads: HashSet::new(), awaited, out: [0; 2] };
    Threads::new(NonZeroUsize::new(16)).run(&mut watched, Ok).unwrap();
    let found = watched.job.snapshot().findings(expected.garden());
    assert!(found.is_first());
    assert_eq!((found.flowers(), found.optimal()), (expected.flowers(), expected.optimal()));
    assert_eq!((found.optima(), found.decided()), (expected.optima(), expected.decided()));
    watched
}

#[test]
fn sixteen_threads_all_search_and_find_what_one_does() {
    // A tree, one with pockets, one with many ties, a rare colour, and three fluids.
    let gardens = [
        ("open", [36, 5, 5]),
        ("cut-off", [44, 4, 4]),
        ("maze", [40, 3, 3]),
        ("lakes", [50, 1, 6]),
        ("lakes", [300, 2, 1]),
    ];
    for garden in gardens.map(|(shape, amounts)| garden(shape, amounts)) {
        let search = Search::with_goal(&garden, crate::Goal::Optima(5.try_into().unwrap()));
        let threads = on_16_threads(search, 16).threads.len();
        assert!(threads >= 16, "only {threads} threads searched {} sites", garden.sites().len());
    }
}

#[test]
fn with_too_little_memory_it_goes_without_threads_and_tables_and_finds_the_same() {
    let garden = garden("lakes", [16, 4, 4]);
    for (bytes, most_threads) in [(0, 1), (3 << 20, 5)] {
        let Watched { job, out: [_, most_out], .. } = on_16_threads(Search::new(&garden).memory(bytes), 0);
        assert!(most_out <= most_threads && job.rest() <= bytes.max(100_000), "{most_out} threads in {bytes} bytes");
    }
}

#[test]
fn tables_that_took_long_are_used_and_queue_takes_over_only_from_a_slow_search() {
    let garden = garden("lakes", [14, 3, 3]);
    let run = |[for_tables, for_bits]: [u64; 2]| {
        let (mut job, mut now, mut by_queue) = (new_job(&garden, Objective::default()), Duration::ZERO, 0);
        while let Some(mut piece) = job.next(THREAD) {
            piece.slice = Duration::ZERO;
            piece.run();
            by_queue += usize::from(matches!(piece.order.step, Step::SearchPlainly { .. }));
            let micros = if matches!(piece.order.step, Step::Prepare { .. }) { for_tables } else { for_bits };
            let start = std::mem::replace(&mut now, job.last_end + Duration::from_micros(micros));
            job.finish(piece, start..now);
        }
        (by_queue > 0, job.frontier.partial.best)
    };
    let expected = Search::new(&garden).run().partial.best;
    assert_eq!([[100_000, 1], [1, 100_000]].map(run), [(false, expected.clone()), (true, expected)]);
}
