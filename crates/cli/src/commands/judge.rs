//! `gridwave judge`.

use std::fmt::Write as _;
use std::time::Instant;

use anyhow::Result;
use gridwave_base::printable;
use gridwave_batch::{Format, Record, Tally, Verdict};
use gridwave_judge::{Judge, Program, SHORTCOMINGS, Standing};

use crate::exit::Exit;
use crate::flags::{Paths, Reading, Solving};
use crate::programs::{LimitFlags, cannot_start, program};
use crate::progress::Bar;
use crate::report::Entrant;
use crate::results::ResultFlags;
use crate::session::Session;
use crate::words::Summary;
use crate::{console, input, words};

/// Failures listed for each of several programs.
const LISTED_OF_SEVERAL: usize = 3;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,
    /// The command that runs a program, which reads a case on standard input. It may be repeated
    #[arg(long, required = true, value_name = "CMD", value_parser = program)]
    run: Vec<Program>,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    results: ResultFlags,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    solving: Solving,
}

pub(crate) fn run(args: &Args, session: &Session) -> Result<Exit> {
    let started = Instant::now();
    SHORTCOMINGS.iter().for_each(|shortcoming| session.warn(shortcoming));
    let (suite, exit) = input::suite(session, &args.paths.paths);
    let programs: Vec<_> = args.run.iter().flat_map(Program::files).collect();
    let mut results =
        args.results.check(&suite, &programs, None, ("", None))?.open(session, Format::CsvOfPrograms, None);
    let judge = Judge {
        programs: args.run.clone(),
        limits: args.limits.limits(),
        batch: args.reading.batch(session, Some(&args.solving)),
    };

    session.defer_interrupts();
    let mut bar = Bar::new(session);
    let standings = judge.run(&suite, |progress| bar.files(progress)).map_err(cannot_start)?;
    drop(bar);
    records(&standings[0]).for_each(|record| session.warn_of(record));

    // A row for each program on the first case, then on the second.
    for index in 0..standings[0].cases.len() {
        standings.iter().for_each(|standing| results.add(&standing.cases[index].record));
    }
    let exit =
        exit.max(results.finish(session, &judge.batch, &suite, &standings.iter().map(entrant).collect::<Vec<_>>()));
    let text = match standings.as_slice() {
        _ if suite.is_empty() => String::new(),
        [one] => {
            let mut summary = Summary::default();
            records(one).for_each(|record| summary.add(record));
            format!("{}{}\n", failures(one, usize::MAX), summary.line(&suite, started.elapsed()))
        }
        several => of_several(several),
    };
    console::unless_unread(console::print(text))?;
    Ok(exit.max(
        Exit::FoundWrong.when(standings.iter().flat_map(records).any(|record| record.verdict != Verdict::Accepted)),
    ))
}

fn records(standing: &Standing) -> impl Iterator<Item = &Record> {
    standing.cases.iter().map(|judged| &judged.record)
}

fn entrant(standing: &Standing) -> Entrant<'_> {
    let cases =
        standing.cases.iter().map(|judged| (&judged.record, judged.trial.as_ref().map_or("", |trial| &trial.stderr)));
    Entrant { program: Some(&standing.program), mistakes: &standing.mistakes, cases: cases.collect() }
}

fn tally<'r>(records: impl Iterator<Item = &'r Record>) -> Tally {
    records.map(|record| record.verdict).collect()
}

/// The first `most` failures of a program, and its mistakes.
fn failures(standing: &Standing, most: usize) -> String {
    let failures: Vec<&Record> = records(standing).filter(|record| record.verdict.is_failure()).collect();
    let mut text: String = failures.iter().copied().take(most).map(words::finding).collect();
    if failures.len() > most {
        let _ = writeln!(text, "and {} more: -o FILE and --html FILE list them all", failures.len() - most);
    }
    standing.mistakes.iter().for_each(|mistake| _ = writeln!(text, "Diagnosis: {mistake}."));
    text
}

/// Each program's failures, then a table of programs by verdict.
fn of_several(standings: &[Standing]) -> String {
    let mut text = String::new();
    for (standing, failures) in standings.iter().map(|standing| (standing, failures(standing, LISTED_OF_SEVERAL))) {
        if !failures.is_empty() {
            let _ = writeln!(
                text,
                "{}\n{}",
                printable(&standing.program),
                failures.lines().map(|line| format!("  {line}\n")).collect::<String>()
            );
        }
    }
    let verdicts: Vec<Verdict> = tally(standings.iter().flat_map(records)).verdicts().rev().collect();
    let width = |verdict: &Verdict| verdict.to_string().len().max(standings[0].cases.len().to_string().len()) + 2;
    let _ = writeln!(
        text,
        "{}program",
        verdicts.iter().map(|verdict| console::coloured(*verdict, width(verdict))).collect::<String>()
    );
    for standing in standings {
        let counts = tally(records(standing));
        verdicts.iter().for_each(|verdict| _ = write!(text, "{:<1$}", counts.of(*verdict), width(verdict)));
        let _ = writeln!(text, "{}", printable(&standing.program));
    }
    text
}
