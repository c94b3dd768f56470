//! From a run's records to the plain rows of the HTML report.

use std::io::{self, Write};
use std::time::{Duration, SystemTime};

use gridwave_base::listed;
use gridwave_batch::{Batch, Record, Solver, Suite, Tally, Verdict};
use gridwave_core::{Count, Engine, Problem, Settings};
use gridwave_render::{CaseRow, Column, Drawing, GradeRow, PageTop, Report, RunRow, Scene, VerdictLabel};

use crate::session::Session;
use crate::words::quoted;

/// The largest case that a report draws, and the time that it may spend solving one.
pub(crate) const MOST_CELLS_DRAWN: usize = 10_000_000;
const SOLVING_TIME: Duration = Duration::from_millis(500);

/// One program's results, or gridwave's own.
pub(crate) struct Showing<'a> {
    pub(crate) program: Option<&'a str>,
    pub(crate) mistakes: Vec<String>,
    pub(crate) grade: Option<GradeRow>,
    /// Each case's record and standard error. All showings have the same cases.
    pub(crate) cases: Vec<(&'a Record, &'a str)>,
}

impl<'a> Showing<'a> {
    /// gridwave's own `records`.
    pub(crate) fn own(records: &'a [Record]) -> Self {
        let cases = records.iter().map(|record| (record, "")).collect();
        Self { program: None, mistakes: Vec::new(), grade: None, cases }
    }
}

/// All that a report shows of a run.
pub(crate) struct Subject<'a> {
    pub(crate) showings: &'a [Showing<'a>],
    /// Where the grids of its pictures can be read again.
    pub(crate) grids: Option<(&'a Batch, &'a Suite)>,
}

pub(crate) fn write(out: &mut dyn Write, session: &Session, &Subject { showings, grids }: &Subject) -> io::Result<()> {
    let records: Vec<&Record> =
        showings.iter().take(1).flat_map(|first| &first.cases).map(|&(record, _)| record).collect();
    let tally: Tally = showings.iter().flat_map(|showing| &showing.cases).map(|(record, _)| record.verdict).collect();
    let mut verdicts: Vec<Verdict> = tally.verdicts().collect();
    // A source that does not build fails every case alike, and must not push the real failures out of sight.
    verdicts.sort_by_key(|verdict| (!verdict.is_failure(), *verdict == Verdict::CompileError));
    let report = Report {
        title: title(),
        made: now(),
        is_interrupted: session.is_interrupted(),
        verdicts: verdicts
            .iter()
            .map(|&verdict| label(verdict, showings.iter().any(|showing| showing.program.is_some())))
            .collect(),
        cases: records.iter().copied().map(row).collect(),
        columns: showings.iter().map(|showing| column(showing, &verdicts)).collect(),
    };
    let Some((batch, suite)) = grids else {
        return report
            .write(out, report.cases_to_draw().into_iter().map(|index| (index, Err("A part holds no grids."))));
    };
    let is_small = |&index: &usize| records[index].size.is_some_and(|(rows, cols)| rows * cols <= MOST_CELLS_DRAWN);
    let (small, large): (Vec<_>, Vec<_>) = report.cases_to_draw().into_iter().partition(is_small);
    let mut problems = batch.revisit(suite, small.iter().map(|&index| records[index]));
    let mut draw = |record: &Record| -> Drawing {
        if batch.settings.stop.is_cancelled() {
            return Err("The run was interrupted before it was drawn.");
        }
        match (problems.next().flatten().ok_or("Its file could not be read a second time.")?, &record.placement) {
            (Problem::Garden(garden), Some(placement)) => {
                let (scene, is_proved) =
                    (Scene::of_garden(&garden, placement), record.bounds.is_none_or(|[best, most]| best == most));
                Ok(if is_proved { scene } else { scene.unproved() })
            }
            (problem, _) => {
                solved_scene(&problem, &batch.settings).ok_or("Its answer takes too long to find for a picture.")
            }
        }
    };
    let too_large =
        large.into_iter().map(|index| (index, Err("It has over ten million cells, too many to draw here.")));
    report.write(out, small.iter().map(|&index| (index, draw(records[index]))).chain(too_large))
}

/// A `verdict` on another program if gridwave `is_judging`, and else on its own run.
pub(crate) fn label(verdict: Verdict, is_judging: bool) -> VerdictLabel {
    let meaning = match verdict {
        Verdict::CompileError => "the source does not build",
        Verdict::WrongAnswer => "wrong answer: it is not the expected one",
        Verdict::RuntimeError => "runtime error: the program crashed",
        Verdict::TimeLimit if is_judging => "the time limit was exceeded",
        Verdict::TimeLimit => "out of time before the answer was proved",
        Verdict::MemoryLimit => "the memory limit was exceeded",
        Verdict::OutputLimit => "the program printed too much",
        Verdict::Invalid => "the input or its answer file could not be read as a case",
        Verdict::Unread => "it may hold cases or answers, and was not read",
        Verdict::Missing => "an answer is expected, and its case is not there",
        Verdict::Skipped if is_judging => "not run",
        Verdict::Skipped => "interrupted before the answer was proved",
        Verdict::Impossible => "the garden has too few sites for so many fluids",
        Verdict::Accepted => "accepted: the answer is the expected one",
        _ => "solved, with no answer to check it against",
    };
    VerdictLabel { name: verdict.to_string(), is_failure: verdict.is_failure(), meaning }
}

pub(crate) fn heading(headline: String) -> PageTop {
    PageTop { headline, command: title(), made: now() }
}

pub(crate) fn now() -> String {
    humantime::format_rfc3339_seconds(SystemTime::now()).to_string().replace('T', " at ").replace('Z', " UTC")
}

fn title() -> String {
    let words: Vec<String> = std::env::args_os().skip(1).take(12).map(|word| quoted(&word.to_string_lossy())).collect();
    let more = if std::env::args_os().count() > words.len() + 1 { " …" } else { "" };
    format!("gridwave {}{more}", words.join(" "))
}

fn row(record: &Record) -> CaseRow {
    CaseRow {
        name: record.title(),
        problem: record.problem.map(|kind| kind.to_string()),
        size: record.size,
        work: record.placements.as_ref().map(Count::to_f64).or(record.size.map(|(rows, cols)| (rows * cols) as f64)),
        expected: record.expected,
        bounds: record.bounds,
        sites: record.placement.as_ref().map(|placement| [listed(placement.green()), listed(placement.red())]),
    }
}

fn column(showing: &Showing, verdicts: &[Verdict]) -> Column {
    let run = |&(record, stderr): &(&Record, &str)| RunRow {
        verdict: verdicts.iter().position(|&verdict| verdict == record.verdict).unwrap_or_default(),
        time: record.time,
        answer: record.answer.clone().unwrap_or_default(),
        note: record.note(),
        stderr: stderr.into(),
    };
    Column {
        program: showing.program.map(Into::into),
        mistakes: showing.mistakes.clone(),
        grade: showing.grade.clone(),
        runs: showing.cases.iter().map(run).collect(),
    }
}

/// The right answer to `problem`, if it can be found in a moment.
pub(crate) fn solved_scene(problem: &Problem, settings: &Settings) -> Option<Scene> {
    let outcome = Solver::new(settings.within(Some(SOLVING_TIME)).with_engine(Engine::Bits)).solve(problem);
    Scene::of(problem, outcome.answer()?, outcome.placement().as_ref())
}
