//! `gridwave batch` and `gridwave verify`: the same run, for a program and for a person.

use std::time::Instant;

use anyhow::Result;
use gridwave_batch::internal::write_answers;
use gridwave_batch::{Record, Suite, Verdict, write_csv};
use gridwave_core::internal::plural;
use gridwave_render::internal::Column;

use crate::exit::Exit;
use crate::flags::{self, Limit, Paths, Reading, Solving};
use crate::progress::Bar;
use crate::results::{Destination, ResultFlags};
use crate::session::Session;
use crate::{console, input, words};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,
    #[command(flatten)]
    results: ResultFlags,
    /// Time for each case, such as 500ms, 2s or 10m; 0 is none
    #[arg(long, value_name = "DURATION", default_value = "60s", value_parser = flags::limit)]
    time_limit: Limit,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    solving: Solving,
}

#[derive(Debug, clap::Args)]
pub(crate) struct BatchArgs {
    #[command(flatten)]
    run: Args,
    /// Write the answer files that are missing, named as the folder's layout would have them
    #[arg(long)]
    write_answers: bool,
}

struct Run {
    suite: Suite,
    records: Vec<Record>,
    summary: String,
    /// What finding the cases and saving the results make of the exit code.
    exit: Exit,
}

pub(crate) fn batch(args: &BatchArgs, session: &Session) -> Result<Exit> {
    let Run { suite, records, summary, mut exit } = run(&args.run, session, Some(Destination::stdout()))?;
    if args.write_answers {
        let mut written = 0;
        for (input, path) in write_answers(&suite, &records) {
            match path {
                Ok(_) => written += 1,
                Err(error) => {
                    console::error(format_args!("cannot write the answer of {input}: {error}"));
                    exit = Exit::CouldNotRun;
                }
            }
        }
        session.say(format_args!("{} written", plural(written, "answer file")));
    }
    if !records.is_empty() {
        session.say(summary);
    }
    Ok(exit.max(Exit::FoundWrong.when(records.iter().any(|record| record.verdict.is_failure()))))
}

pub(crate) fn verify(args: &Args, session: &Session) -> Result<Exit> {
    let Run { records, summary, exit, .. } = run(args, session, None)?;
    let listed = records.iter().filter(|record| !matches!(record.verdict, Verdict::Accepted | Verdict::Skipped));
    if !records.is_empty() {
        console::unless_unread(console::print(
            listed.map(words::finding).chain([summary, "\n".into()]).collect::<String>(),
        ))?;
    }
    Ok(exit.max(Exit::FoundWrong.when(records.iter().any(|record| record.verdict != Verdict::Accepted))))
}

fn run(args: &Args, session: &Session, default_csv: Option<Destination>) -> Result<Run> {
    let started = Instant::now();
    let (suite, mut exit) = input::suite(session, &args.paths.paths);
    let mut results = args.results.check(&suite, &[])?;
    results.csv = results.csv.or(default_csv);
    let mut batch = args.reading.batch(session, Some(&args.solving));
    batch.time_limit = args.time_limit.0;

    session.defer_interrupts();
    let mut bar = Bar::new(session);
    let records = batch.run_watched(&suite, |progress| bar.files(progress))?;
    drop(bar);
    let summary = words::summary(&records, &suite, started.elapsed());
    records.iter().for_each(|record| warn_of(session, record));

    let columns =
        || vec![Column { program: None, mistakes: &[], cases: records.iter().map(|record| (record, "")).collect() }];
    if let Err(error) = results.save(session, (&batch, &suite), |out| write_csv(out, &records), columns) {
        console::error(format_args!("{error:#}"));
        exit = Exit::CouldNotRun;
    }
    Ok(Run { suite, records, summary, exit })
}

pub(super) fn warn_of(session: &Session, record: &Record) {
    record.warnings.iter().for_each(|warning| session.warn(format_args!("{}: {warning}", record.case)));
}
