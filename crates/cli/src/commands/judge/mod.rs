//! `gridwave judge`.

mod tables;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use gridwave_batch::{Format, Verdict};
use gridwave_judge::{Grade, Judge, Standing, Unfit, write_grades};
use gridwave_render::{GradeRow, Label};

use crate::destination::Destination;
use crate::exit::Exit;
use crate::flags::{Paths, Reading, Solving};
use crate::programs::{ProgramFlags, report_unavailable};
use crate::progress::Bar;
use crate::report::{Showing, Subject};
use crate::results::ResultFlags;
use crate::session::Session;
use crate::words::Summary;
use crate::{console, input};
use tables::records;

#[derive(Debug, clap::Args)]
#[command(mut_arg("run", |run| run.required(true)))]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,
    #[command(flatten)]
    programs: ProgramFlags,
    /// Write a CSV with one row for each program
    #[arg(long, value_name = "FILE")]
    grades: Option<PathBuf>,
    /// Stop each program at its first failure
    #[arg(long)]
    fail_fast: bool,
    #[command(flatten)]
    results: ResultFlags,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    solving: Solving,
}

pub(crate) fn run(args: &Args, session: &Session) -> Result<Exit> {
    let started = Instant::now();
    let ((suite, found), (mut class, named)) = (input::suite(session, &args.paths.paths), args.programs.class(session));
    let keep = || suite.files().chain(class.paths.iter().map(PathBuf::as_path));
    let sheet = args.grades.as_deref().map(|path| Destination::check(path, keep())).transpose()?;
    let checked = args.results.check(&suite, &class.paths, None, ("--grades", sheet.as_ref()))?;
    let batch = args.reading.batch(session, Some(&args.solving));
    let unread = class.errors.clone();
    class.submissions.retain(|_| !suite.is_empty());

    let (workshop, entrants) = args.programs.prepare(session, class, suite.files(), batch.jobs)?;
    let judge =
        Judge { workshop: &workshop, limits: args.programs.limits(), batch: &batch, fails_fast: args.fail_fast };
    let mut bar = Bar::new(session);
    let mut standings =
        if entrants.is_empty() { Vec::new() } else { judge.run(&entrants, &suite, |progress| bar.files(progress))? };
    bar.announce("explaining the failures");
    judge.review(&entrants, &mut standings, &suite)?;
    drop(bar);
    let mut exit = found
        .max(named)
        .max(report_unavailable(standings.iter().map(|standing| (&*standing.program, standing.unfit.as_ref()))));
    // With nothing judged, there is nothing to replace earlier results with.
    let was_judged = |standing: &Standing| {
        !matches!(standing.unfit, Some(Unfit::Unavailable(_) | Unfit::Interrupted))
            || standing.cases.iter().any(|judged| judged.trial.is_some())
    };
    let has_results = standings.iter().any(was_judged);
    let mut results = checked.unless_empty(has_results).open(session, Format::CsvOfPrograms, None);

    standings.iter().take(1).flat_map(records).for_each(|record| session.warn_of(record));
    // A row for each program on the first case, then on the second.
    for index in 0..standings.first().map_or(0, |first| first.cases.len()) {
        standings.iter().for_each(|standing| results.add(&standing.cases[index].record));
    }
    let grades: Vec<Grade> = standings.iter().map(Standing::grade).collect();
    let showings: Vec<Showing> = standings.iter().zip(&grades).map(showing).collect();
    exit = exit
        .max(results.finish(session, &Subject { batch: &batch, suite: &suite, unread: &unread, showings: &showings }));
    let mark = if args.results.excel { "\u{feff}" } else { "" };
    let saved = sheet.filter(|sheet| has_results || !sheet.would_replace()).map_or(Ok(()), |sheet| {
        sheet.write(session, |out| out.write_all(mark.as_bytes()).and_then(|()| write_grades(out, &grades)))
    });

    let text = match standings.as_slice() {
        _ if !has_results => String::new(),
        [one] => {
            let mut summary = Summary::default();
            records(one).for_each(|record| summary.add(record));
            format!("{}{}\n", tables::failures(one, usize::MAX), summary.line(&suite, started.elapsed()))
        }
        several if args.grades.is_none() && several.iter().all(|standing| standing.language.is_none()) => {
            tables::each_ones_failures(several) + &tables::of_verdicts(several)
        }
        several => tables::each_ones_failures(several) + &tables::of_grades(&grades),
    };
    console::unless_unread(console::print(text))?;
    saved?;
    Ok(exit.max(
        Exit::FoundWrong.when(standings.iter().flat_map(records).any(|record| record.verdict != Verdict::Accepted)),
    ))
}

fn showing<'a>((standing, grade): (&'a Standing, &Grade)) -> Showing<'a> {
    let unbuilt = if let Some(Unfit::NotBuilt(errors)) = &standing.unfit { errors.as_str() } else { "" };
    let cases = standing
        .cases
        .iter()
        .map(|judged| (&judged.record, judged.trial.as_ref().map_or(unbuilt, |trial| &trial.stderr)));
    let verdict = Label { name: grade.verdict.to_string(), is_failure: grade.verdict.is_failure() };
    let grade = Some(GradeRow { verdict, cells: tables::grade_cells(grade) });
    Showing {
        program: Some(&standing.program),
        mistakes: tables::explanations(standing),
        grade,
        cases: cases.collect(),
    }
}
