//! From a run's records to the plain rows of the HTML report.

use std::io::{self, Write};
use std::time::Duration;

use gridwave_base::listed;
use gridwave_batch::{Batch, Record, Solver, Suite, Tally, Verdict};
use gridwave_core::{Engine, Problem, Settings};
use gridwave_render::{CaseRow, Column, GradeRow, Label, Report, Run, Scene};

use crate::words::quoted;

/// The largest case that a report draws, and the time that it may spend solving one.
const MOST_CELLS_DRAWN: usize = 10_000_000;
const SOLVING_TIME: Duration = Duration::from_millis(500);

/// One program's results, or gridwave's own.
pub(crate) struct Showing<'a> {
    pub(crate) program: Option<&'a str>,
    pub(crate) mistakes: Vec<String>,
    pub(crate) grade: Option<GradeRow>,
    /// Each case's record and standard error. All showings have the same cases.
    pub(crate) cases: Vec<(&'a Record, &'a str)>,
}

pub(crate) fn write(out: &mut dyn Write, batch: &Batch, suite: &Suite, showings: &[Showing]) -> io::Result<()> {
    let records: Vec<&Record> =
        showings.iter().take(1).flat_map(|first| &first.cases).map(|&(record, _)| record).collect();
    let tally: Tally = showings.iter().flat_map(|showing| &showing.cases).map(|(record, _)| record.verdict).collect();
    let verdicts: Vec<Verdict> = tally.verdicts().collect();
    let report = Report {
        title: title(),
        verdicts: verdicts
            .iter()
            .map(|verdict| Label { name: verdict.to_string(), is_failure: verdict.is_failure() })
            .collect(),
        cases: records.iter().copied().map(row).collect(),
        columns: showings.iter().map(|showing| column(showing, &verdicts)).collect(),
    };
    let mut drawn = report.cases_to_draw();
    drawn.retain(|&index| records[index].size.is_some_and(|(rows, cols)| rows * cols <= MOST_CELLS_DRAWN));
    let problems = batch.revisit(suite, drawn.iter().map(|&index| records[index]));
    let scenes = drawn.iter().take_while(|_| !batch.settings.stop.is_cancelled()).zip(problems).filter_map(
        |(&index, problem)| {
            let scene = match (problem?, &records[index].placement) {
                (Problem::Garden(garden), Some(placement)) => Scene::of_garden(&garden, placement),
                (problem, _) => solved_scene(&problem, &batch.settings)?,
            };
            Some((index, scene))
        },
    );
    report.write(out, scenes)
}

pub(crate) fn title() -> String {
    let words: Vec<String> = std::env::args_os().skip(1).take(12).map(|word| quoted(&word.to_string_lossy())).collect();
    let more = if std::env::args_os().count() > words.len() + 1 { " …" } else { "" };
    format!("gridwave {}{more}", words.join(" "))
}

fn row(record: &Record) -> CaseRow {
    CaseRow {
        name: record.case.clone(),
        problem: record.problem.map(|kind| kind.to_string()),
        size: record.size,
        expected: record.expected,
        sites: record.placement.as_ref().map(|placement| [listed(placement.green()), listed(placement.red())]),
    }
}

fn column(showing: &Showing, verdicts: &[Verdict]) -> Column {
    let run = |&(record, stderr): &(&Record, &str)| Run {
        verdict: verdicts.binary_search(&record.verdict).unwrap_or_default(),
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
