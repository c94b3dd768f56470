//! `gridwave judge`.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::time::Instant;

use anyhow::{Result, anyhow};
use gridwave_batch::internal::{Table, printable, tally};
use gridwave_batch::{Record, Verdict};
use gridwave_judge::internal::{Judge, Program, SHORTCOMINGS, Standing};
use gridwave_render::internal::Column;

use super::batch::warn_of;
use crate::exit::Exit;
use crate::flags::{Paths, ProgramLimits, Reading, Solving};
use crate::progress::Bar;
use crate::results::ResultFlags;
use crate::session::Session;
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
    limits: ProgramLimits,
    #[command(flatten)]
    results: ResultFlags,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    solving: Solving,
}

pub(super) fn program(text: &str) -> Result<Program, &'static str> {
    if text.trim().is_empty() {
        Err("give a command, such as ./mine or 'python3 mine.py'")
    } else {
        Ok(Program::new(text))
    }
}

pub(super) fn cannot_start(error: io::Error) -> anyhow::Error {
    anyhow!("{error}; --run takes a command as you would type it, such as ./mine or 'python3 mine.py'")
}

pub(crate) fn run(args: &Args, session: &Session) -> Result<Exit> {
    let started = Instant::now();
    SHORTCOMINGS.iter().for_each(|shortcoming| session.warn(shortcoming));
    let (suite, exit) = input::suite(session, &args.paths.paths);
    let results = args.results.check(&suite, &args.run.iter().flat_map(Program::files).collect::<Vec<_>>())?;
    let judge = Judge {
        programs: args.run.clone(),
        limits: args.limits.limits(),
        batch: args.reading.batch(session, Some(&args.solving)),
    };

    session.defer_interrupts();
    let mut bar = Bar::new(session);
    let standings = judge.run(&suite, |progress| bar.files(progress)).map_err(cannot_start)?;
    drop(bar);
    records(&standings[0]).for_each(|record| warn_of(session, record));

    let saved = results.save(
        session,
        (&judge.batch, &suite),
        |out| write_table(out, &standings),
        || standings.iter().map(column).collect(),
    );
    let text = match standings.as_slice() {
        _ if suite.inputs().is_empty() => String::new(),
        [one] => {
            let all: Vec<Record> = records(one).cloned().collect();
            format!("{}{}\n", failures(one, usize::MAX), words::summary(&all, &suite, started.elapsed()))
        }
        several => of_several(several),
    };
    console::unless_unread(console::print(text))?;
    saved?;
    Ok(exit.max(
        Exit::FoundWrong.when(standings.iter().flat_map(records).any(|record| record.verdict != Verdict::Accepted)),
    ))
}

fn records(standing: &Standing) -> impl Iterator<Item = &Record> {
    standing.cases.iter().map(|judged| &judged.record)
}

fn column(standing: &Standing) -> Column<'_> {
    let cases =
        standing.cases.iter().map(|judged| (&judged.record, judged.trial.as_ref().map_or("", |trial| &trial.stderr)));
    Column { program: Some(&standing.program), mistakes: &standing.mistakes, cases: cases.collect() }
}

/// A row for each program on the first case, then on the second.
fn write_table(out: &mut dyn Write, standings: &[Standing]) -> io::Result<()> {
    let mut table = Table::new(out, &["program", "memory_kb"])?;
    for index in 0..standings[0].cases.len() {
        for Standing { program, cases, .. } in standings {
            let memory_kb = cases[index].trial.as_ref().and_then(|trial| trial.memory_kb);
            table.row(&cases[index].record, &[Some(program.clone()), memory_kb.map(|kb| kb.to_string())])?;
        }
    }
    table.finish()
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
    let verdicts: Vec<Verdict> = tally(standings.iter().flat_map(records)).into_keys().rev().collect();
    let width = |verdict: &Verdict| verdict.to_string().len().max(standings[0].cases.len().to_string().len()) + 2;
    let _ = writeln!(
        text,
        "{}program",
        verdicts.iter().map(|verdict| console::coloured(*verdict, width(verdict))).collect::<String>()
    );
    for standing in standings {
        let counts = tally(records(standing));
        verdicts
            .iter()
            .for_each(|verdict| _ = write!(text, "{:<1$}", counts.get(verdict).unwrap_or(&0), width(verdict)));
        let _ = writeln!(text, "{}", printable(&standing.program));
    }
    text
}
