//! The order of a suite's work, by a clock of the test's own.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use gridwave_core::{Kind, Problem, Recipe, Shape};
use gridwave_runtime::{InOrder, Job, Piece, Portable, Role, Worker};

use super::first_pass::{FirstPass, Passed};
use super::rows::Rows;
use super::suite_job::{SuiteJob, SuitePiece};
use super::turns::TurnPiece;
use super::waiting::{Fate, WaitingRoom};
use crate::done::Done;
use crate::intake::Intake;
use crate::{Batch, Journal, Progress, Record, Suite, Verdict};

/// What each piece of a search seems to take. Other pieces seem to take no time.
const PIECE: Duration = Duration::from_millis(250);

fn garden(seed: u64, sites: usize, fluids: usize) -> Problem {
    let recipe = Recipe::new(Shape::named(Kind::Garden, "open").unwrap(), seed);
    recipe.size(16, 16).amounts(sites, fluids, fluids).make().unwrap()
}

/// So many gardens that are never proved, and then two lakes.
fn suite(gardens: u64) -> Suite {
    let lakes = ["1 6\nLXXXXL\n", "1 3\nLXL\n"].map(|lake| ("lake".into(), lake.parse().unwrap(), None));
    Suite::from_cases((0..gardens).map(|seed| (format!("garden {seed}"), garden(seed, 120, 14), None)).chain(lakes))
}

#[derive(Default)]
struct Run {
    records: Vec<Record>,
    progress: Vec<Progress>,
    /// The garden of each piece of a search, in order.
    searched: Vec<usize>,
}

/// Runs `suite` on one worker, and interrupts it after so many `pieces` of searches.
fn run(batch: Batch, suite: &Suite, pieces: usize) -> Run {
    let (intake, room) = (Intake::new(&batch, suite, None), WaitingRoom::default());
    let first_pass = FirstPass { intake: &intake, room: &room, fair_share: batch.fair_share(1, 1), is_remote: false };
    let (open, take) = (|index| intake.open(index), |case| first_pass.take(case));
    let mut job = SuiteJob::new(&first_pass, InOrder::new(suite.0.list.len(), &open, &take));
    let (mut run, mut rows, mut now) = (Run::default(), Rows::default(), Duration::ZERO);
    while !job.is_over() {
        if let Some(mut piece) = job.next(Worker { role: Role::Thread, crew: 1 }) {
            let start = now;
            if let SuitePiece::Turn(TurnPiece::Search((input, _), _)) = piece {
                run.searched.push(input);
                now += PIECE;
            }
            piece.run();
            job.finish(piece, start..now);
        }
        let report = job.report();
        run.progress.push(report.progress);
        let keep = |done: Done| {
            run.records.push(done.record);
            Ok(())
        };
        rows.add(report.places, report.late, keep).unwrap();
        if run.searched.len() >= pieces {
            batch.settings.stop.cancel();
        }
    }
    run
}

fn times(run: &Run) -> Vec<u128> {
    run.records.iter().map(|record| record.time.unwrap_or_default().as_millis() / PIECE.as_millis()).collect()
}

#[test]
fn cheap_cases_go_first_and_every_case_has_its_row_in_order() {
    let run = run(Batch::default(), &suite(1000), 1);
    assert!(run.records.iter().map(Record::position).eq((0..1002).map(|input| (input, 0))));
    let answers: Vec<_> = run.records.iter().filter_map(|record| record.answer.as_deref()).collect();
    assert_eq!((answers, run.searched), (vec!["2", "1"], vec![0]));
}

#[test]
fn the_garden_that_has_had_least_time_goes_next_over_all_runs() {
    let (folder, suite) = (tempfile::tempdir().unwrap(), suite(5));
    let again = |pieces| {
        let journal = Arc::new(Journal::open(&folder.path().join("journal")).unwrap());
        let run = run(Batch::default().time_limit(None).journal(journal.clone()), &suite, pieces);
        Arc::into_inner(journal).unwrap().close(false).unwrap();
        run
    };
    let (first, second) = (again(4), again(6));
    assert_eq!((&first.searched[..], &second.searched[..]), (&[0, 0, 1, 1][..], &[2, 2, 3, 3, 4, 4][..]));
    assert_eq!(times(&second)[..5], [2; 5]);
    for (before, after) in first.records.iter().zip(&second.records).take(2) {
        assert_eq!((before.bounds, &before.placement), (after.bounds, &after.placement));
    }
}

#[test]
fn turns_grow_and_end_at_the_time_limit_with_or_without_room_for_their_tables() {
    for memory in [None, Some(0)] {
        let run = run(Batch::default().time_limit(Duration::from_secs(5)).memory(memory), &suite(2), usize::MAX);
        assert!(run.records[..2].iter().all(|record| record.verdict == Verdict::TimeLimit && record.bounds.is_some()));
        assert_eq!(times(&run), [20, 20, 0, 0]);
        let turns: Vec<usize> = run.searched.chunk_by(PartialEq::eq).map(<[_]>::len).collect();
        assert!(turns.len() > 4 && turns[0] == 2 && turns.iter().any(|&pieces| pieces > 4), "{turns:?}");
    }
}

#[test]
fn tables_are_made_once_for_all_the_turns_of_a_garden() {
    let suite = Suite::from_cases((0..2).map(|seed| ("garden", garden(seed, 60, 6), None)));
    let (batch, room) = (Batch::default(), WaitingRoom::default());
    let intake = Intake::new(&batch, &suite, None);
    let first_pass = FirstPass { intake: &intake, room: &room, fair_share: Duration::ZERO, is_remote: false };
    let Ok(Passed::Here(Fate::Waits(waiting))) = first_pass.take(intake.open(0).next().unwrap()) else {
        panic!("the garden is hard")
    };
    let (hard, mut search) = room.call(*waiting).unwrap();
    while search.set_up_time().is_zero() {
        let mut piece = search.next(Worker { role: Role::Thread, crew: 1 }).unwrap();
        piece.run();
        search.finish(piece, search.elapsed()..search.elapsed() + PIECE);
    }
    let Ok(Fate::Waits(waiting)) = room.keep(hard, search, usize::MAX) else { panic!("it is not proved") };
    assert_eq!(room.call(*waiting).unwrap().1.set_up_time(), PIECE);
}

#[test]
fn progress_counts_only_what_is_done_and_the_time_left_is_within_the_limits() {
    let run = run(Batch::default().time_limit(Duration::from_secs(1)), &suite(3), usize::MAX);
    assert!(run.progress.is_sorted_by(|one, next| one.done <= next.done));
    let mut done_with = BTreeMap::new();
    for Progress { done, hard_gardens, most_time_left, .. } in run.progress.iter().skip_while(|one| one.done < 2.0) {
        done_with.insert(*hard_gardens, *done);
        assert!(most_time_left.is_none_or(|left| left <= Duration::from_secs(3)));
    }
    assert_eq!(Vec::from_iter(done_with), [(0, 5.0), (1, 4.0), (2, 3.0), (3, 2.0)]);
    assert_eq!(run.progress.iter().find_map(|progress| progress.most_time_left), Some(Duration::from_secs(3)));
}

#[test]
fn a_wrong_expected_answer_ends_a_garden_after_half_a_second() {
    let suite = Suite::from_cases([("low", garden(0, 120, 14), Some(1)), ("high", garden(1, 120, 14), Some(99_999))]);
    let run = run(Batch::default().time_limit(None), &suite, usize::MAX);
    assert!(run.records.iter().all(|record| record.verdict == Verdict::WrongAnswer));
    assert_eq!(times(&run), [2, 2]);
}

#[test]
fn gardens_of_many_sites_and_few_fluids_are_not_taken_for_cheap() {
    let recipe = Recipe::new(Shape::named(Kind::Garden, "open").unwrap(), 1).size(50, 50).amounts(450, 2, 1);
    let run = run(Batch::default(), &Suite::from_cases([("garden", recipe.make().unwrap(), None)]), 1);
    assert_eq!(run.searched, [0]);
}

#[test]
fn the_cases_of_a_file_count_as_all_of_it() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("lakes.txt"), "1 6\nLXXXXL\n\n1 3\nLXL\n\n\n").unwrap();
    let run = run(Batch::default(), &Suite::find([folder.path()]), usize::MAX);
    assert_eq!((run.records.len(), run.progress.last().unwrap().done), (2, 1.0));
}

#[test]
fn a_remote_worker_that_helps_leaves_for_a_garden_that_has_none() {
    let (batch, suite, room) = (Batch::default(), suite(2), WaitingRoom::default());
    let intake = Intake::new(&batch, &suite, None);
    let first_pass = FirstPass { intake: &intake, room: &room, fair_share: Duration::ZERO, is_remote: true };
    let (open, take) = (|index| intake.open(index), |case| first_pass.take(case));
    let mut job = SuiteJob::new(&first_pass, InOrder::new(2, &open, &take));
    let drive = |job: &mut SuiteJob, crew| {
        while let Some(mut piece) = job.next(Worker { role: Role::Driver, crew }) {
            piece.run();
            job.finish(piece, Duration::ZERO..PIECE);
            job.report();
        }
    };
    let garden_of = |piece: &SuitePiece| match piece {
        SuitePiece::Turn(TurnPiece::Search((input, _), _)) => *input,
        _ => panic!("it is no search"),
    };
    drive(&mut job, 1);
    let [first, helper] = [(); 2].map(|()| job.next(Worker { role: Role::Remote(None), crew: 2 }).unwrap());
    let (briefing, _) = job.request(&helper);
    assert_eq!([&first, &helper].map(garden_of), [0, 0]);
    drive(&mut job, 2);
    job.finish(helper, Duration::ZERO..PIECE);
    assert_eq!(garden_of(&job.next(Worker { role: Role::Remote(Some(&briefing)), crew: 2 }).unwrap()), 1);
}
