//! `gridwave judge`.

mod feedback;
mod pages;
mod tables;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use gridwave_base::printable;
use gridwave_batch::{Account, Format, Record};
use gridwave_diagnose::review;
use gridwave_judge::{Grade, Judge, Judged, Scorecard, Unfit, write_grades};
use gridwave_render::GradeRow;

use crate::destination::Content;
use crate::exit::Exit;
use crate::flags::{Paths, Reading, Solving};
use crate::programs::{ProgramFlags, report_unavailable};
use crate::progress::Bar;
use crate::report::{Showing, Subject, label};
use crate::results::ResultFlags;
use crate::session::Session;
use crate::{console, input, words};
use pages::{Pages, pages_in};
use tables::Assessment;

#[derive(Debug, clap::Args)]
#[command(mut_arg("run", |run| run.required(true)))]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,
    #[command(flatten)]
    programs: ProgramFlags,
    /// Write a CSV with one row for each program
    #[arg(long, value_name = "FILE")]
    pub(super) grades: Option<PathBuf>,
    /// Write a page for each student in DIR, with nothing of any other student's. They replace all of an earlier run's
    #[arg(long, value_name = "DIR")]
    feedback: Option<PathBuf>,
    /// Stop each program at its first failure
    #[arg(long)]
    fail_fast: bool,
    #[command(flatten)]
    pub(super) results: ResultFlags,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    solving: Solving,
}

pub(crate) fn run(args: &Args, session: &Session) -> Result<Exit> {
    let started = Instant::now();
    let suite = input::suite_for_rows(session, &args.paths.paths);
    let earlier_pages = args.feedback.as_deref().map(pages_in).unwrap_or_default();
    let outputs =
        args.results.paths().into_iter().chain([&args.grades, &args.feedback]).flatten().chain(&earlier_pages);
    let mut class = args.programs.class(session, outputs.map(PathBuf::as_path));
    let keep = || suite.files().chain(class.files.iter().map(PathBuf::as_path));
    let sheet =
        args.grades.as_deref().map(|path| args.results.force.check(Content::Grades, path, keep())).transpose()?;
    let checked = args.results.check(keep, Content::Records(Format::CsvOfPrograms), ("--grades", sheet.as_ref()))?;
    let check_pages = |folder| Pages::check(folder, &class, &args.results.force, &Vec::from_iter(keep()));
    let pages = args.feedback.as_deref().map(check_pages).transpose()?;
    let batch = args.reading.batch(session, Some(&args.solving));
    class.submissions.retain(|_| !suite.is_empty());

    let is_a_class = class.is_downloaded;
    let (workshop, entrants) = args.programs.prepare(session, class, suite.files(), batch.jobs)?;
    let judge =
        Judge { workshop: &workshop, limits: args.programs.limits(), batch: &batch, fails_fast: args.fail_fast };
    let mut bar = Bar::new(session);
    let cards =
        if entrants.is_empty() { Vec::new() } else { judge.run(&entrants, &suite, |progress| bar.files(progress))? };
    bar.announce("explaining the failures");
    let reviews = review(&judge, &cards, &suite)?;
    drop(bar);
    report_unavailable(cards.iter().map(|card| (&*card.entrant.name, card.unfit.as_ref())));
    // With nothing judged, there is nothing to replace earlier results with.
    let was_judged = |card: &Scorecard| {
        !matches!(card.unfit, Some(Unfit::Unavailable(_) | Unfit::Interrupted))
            || card.cases.iter().any(|judged| judged.trial.is_some())
    };
    let has_results = cards.iter().any(was_judged);
    let mut results =
        checked.unless_empty(has_results).open(session, (Format::CsvOfPrograms, None), Account::new(true));

    cards.iter().take(1).flat_map(Scorecard::records).for_each(|record| session.warn_of(record));
    // A row for each program on the first case, then on the second.
    for index in 0..cards.first().map_or(0, |first| first.cases.len()) {
        cards.iter().for_each(|card| results.add(&card.cases[index].record));
    }
    // Without a case no program is built, so the gaps are the only rows.
    let lone_gaps: Vec<Record> = suite.gaps().filter(|_| cards.is_empty()).collect();
    lone_gaps.iter().for_each(|gap| results.add(gap));
    let assessment = |(card, review)| {
        let grade = Scorecard::grade(card, tables::explanations(&review, str::to_owned).join(" "));
        Assessment { card, grade, review }
    };
    let assessments: Vec<Assessment> = cards.iter().zip(reviews).map(assessment).collect();
    let grades: Vec<&Grade> = assessments.iter().map(|assessment| &assessment.grade).collect();
    let mut showings: Vec<Showing> = assessments.iter().map(|assessment| showing(assessment, is_a_class)).collect();
    showings.extend(cards.is_empty().then(|| Showing::own(&lone_gaps)));
    let ending = results.finish(session, &Subject { showings: &showings, grids: Some((&batch, &suite)) });
    let mark = if args.results.excel { "\u{feff}" } else { "" };
    let saved = sheet.filter(|sheet| has_results || !sheet.would_replace()).map_or(Ok(()), |sheet| {
        sheet.write(session, |out| out.write_all(mark.as_bytes()).and_then(|()| write_grades(out, &grades)))
    });

    let told = pages.filter(|_| !assessments.is_empty()).map_or(Ok(()), |pages| {
        pages.write(session, has_results, |student, out| feedback::write(out, student, &assessments, &batch.settings))
    });

    let gaps =
        cards.iter().take(1).flat_map(Scorecard::records).chain(&lone_gaps).filter(|record| record.verdict.is_gap());
    let gaps: String = gaps.map(words::finding).collect();
    let text = match &assessments[..] {
        _ if !has_results && !is_a_class => gaps,
        [Assessment { card, grade, review }] if has_results => {
            let remarks = card.entrant.remarks.iter().chain(&grade.unfinished);
            let remarks: String = remarks.map(|remark| format!("Note: {}.\n", printable(remark))).collect();
            let summary = words::summary(&ending.account, &suite, started.elapsed());
            format!("{}{remarks}{gaps}{summary}\n", tables::failures(card, review, usize::MAX))
        }
        several
            if args.grades.is_none() && !is_a_class && grades.iter().all(|grade| grade.entrant.language.is_none()) =>
        {
            tables::each_ones_failures(several) + &tables::of_verdicts(&cards) + &gaps
        }
        several => tables::each_ones_failures(several) + &tables::of_grades(&grades) + &gaps,
    };
    console::unless_unread(console::print(text))?;
    saved.and(told).map(|()| ending.exit())
}

fn showing<'a>(Assessment { card, grade, review }: &Assessment<'a>, is_a_class: bool) -> Showing<'a> {
    let stderr = |judged: &'a Judged| judged.trial.as_ref().map_or(card.errors(), |trial| &trial.stderr);
    let cases = card.cases.iter().map(|judged| (&judged.record, stderr(judged)));
    let (student, cells) = (is_a_class.then(|| grade.entrant.student.clone()), tables::grade_cells(grade));
    Showing {
        program: Some(&grade.entrant.name),
        mistakes: tables::explanations(review, str::to_owned),
        grade: Some(GradeRow { student, verdict: label(grade.verdict, true), cells }),
        cases: cases.collect(),
    }
}
