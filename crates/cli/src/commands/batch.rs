//! `gridwave batch` and `gridwave verify`: the same run, for a program and for a person.

use std::time::Instant;

use anyhow::Result;
use gridwave_base::plural;
use gridwave_batch::{AnswerWriter, Event, Format, Verdict};

use crate::destination::Destination;
use crate::exit::Exit;
use crate::flags::{self, Paths, Reading, Solving, TimeLimit};
use crate::progress::Bar;
use crate::report::Entrant;
use crate::results::ResultFlags;
use crate::session::Session;
use crate::words::Summary;
use crate::{console, input, words};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,
    #[command(flatten)]
    results: ResultFlags,
    /// Time for each case, such as 500ms, 2s or 10m; 0 is none
    #[arg(long, value_name = "DURATION", default_value = "60s", value_parser = flags::limit)]
    time_limit: TimeLimit,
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

/// Whom a run is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Audience {
    Program { write_answers: bool },
    Person,
}

pub(crate) fn batch(args: &BatchArgs, session: &Session) -> Result<Exit> {
    run(&args.run, session, Audience::Program { write_answers: args.write_answers })
}

pub(crate) fn verify(args: &Args, session: &Session) -> Result<Exit> {
    run(args, session, Audience::Person)
}

fn run(args: &Args, session: &Session, audience: Audience) -> Result<Exit> {
    let (started, is_for_person) = (Instant::now(), audience == Audience::Person);
    let (suite, mut exit) = input::suite(session, &args.paths.paths);
    let mut results = args.results.open(&suite, &[], Format::Csv, (!is_for_person).then(Destination::stdout))?;
    let mut batch = args.reading.batch(session, Some(&args.solving));
    batch.time_limit = args.time_limit.0;
    let mut answers = (audience == Audience::Program { write_answers: true }).then(|| AnswerWriter::new(&suite));

    session.defer_interrupts();
    let (mut bar, mut summary, mut records, mut findings, mut written) =
        (Bar::new(session), Summary::default(), Vec::new(), String::new(), 0);
    batch.run_each(&suite, |event| {
        match event {
            Event::Finished(record) => {
                summary.add(&record);
                results.add(&record);
                if !record.warnings.is_empty() {
                    bar.aside(|| session.warn_of(&record));
                }
                if is_for_person && !matches!(record.verdict, Verdict::Accepted | Verdict::Skipped) {
                    findings += &words::finding(&record);
                }
                match answers.as_mut().and_then(|answers| answers.add(&record)) {
                    Some(Ok(_)) => written += 1,
                    Some(Err(error)) => {
                        bar.aside(|| console::error(error));
                        exit = Exit::CouldNotRun;
                    }
                    None => {}
                }
                records.extend(results.has_report().then_some(record));
            }
            Event::Progress(progress) => bar.files(progress),
            _ => {}
        }
        Ok(())
    })?;
    drop(bar);
    let line = summary.line(&suite, started.elapsed());
    results.flush();
    let own = Entrant { program: None, mistakes: &[], cases: records.iter().map(|record| (record, "")).collect() };
    exit = exit.max(results.finish(session, &batch, &suite, &[own]));
    if answers.is_some() {
        session.say(format_args!("{} written", plural(written, "answer file")));
    }
    match audience {
        _ if suite.is_empty() => {}
        Audience::Person => console::unless_unread(console::print(format_args!("{findings}{line}\n")))?,
        Audience::Program { .. } => session.say(line),
    }
    let is_wrong = |verdict: Verdict| verdict.is_failure() || is_for_person && verdict != Verdict::Accepted;
    Ok(exit.max(Exit::FoundWrong.when(summary.tally.verdicts().any(is_wrong))))
}
