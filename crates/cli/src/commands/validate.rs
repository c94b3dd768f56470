//! `gridwave validate`.

use anyhow::Result;
use gridwave_batch::internal::{departures, each_input, printable};
use gridwave_core::internal::plural;

use crate::exit::Exit;
use crate::flags::{Paths, Reading, Threads};
use crate::progress::Bar;
use crate::session::Session;
use crate::{console, input, words};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    threads: Threads,
}

pub(crate) fn run(args: &Args, session: &Session) -> Result<Exit> {
    let (suite, exit) = input::suite(session, &args.paths.paths);
    if suite.inputs().is_empty() {
        return Ok(exit);
    }
    let (reader, mut bar) = (args.reading.batch(session, None).reader(), Bar::new(session));
    let found = each_input(
        &suite,
        args.threads.jobs,
        |input, _done_when_dropped| departures(input, &reader),
        |progress| bar.files(progress),
    )?;
    drop(bar);

    let mut text = String::new();
    for (input, departures) in suite.inputs().iter().zip(&found) {
        text.extend(
            departures.iter().map(|departure| format!("{}\n", printable(&format!("{}: {departure}", input.name)))),
        );
    }
    let invalid = found.iter().filter(|departures| !departures.is_empty()).count();
    let summary = format!(
        "{}: {} valid, {invalid} invalid{}",
        plural(found.len(), "input"),
        found.len() - invalid,
        words::passed_over(&suite)
    );
    console::unless_unread(console::print(format_args!("{text}{summary}\n")))?;
    Ok(exit.max(Exit::FoundWrong.when(invalid > 0)))
}
