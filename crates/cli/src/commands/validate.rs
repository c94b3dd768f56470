//! `gridwave validate`.

use anyhow::Result;
use gridwave_base::{plural, printable};
use gridwave_batch::Event;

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
    if suite.is_empty() {
        return Ok(exit);
    }
    let (batch, mut bar) = (args.reading.batch(session, None).jobs(args.threads.jobs), Bar::new(session));
    let (mut text, mut inputs, mut invalid) = (String::new(), 0, 0);
    batch.validate(&suite, |event| {
        match event {
            Event::Finished((name, departures)) => {
                (inputs, invalid) = (inputs + 1, invalid + usize::from(!departures.is_empty()));
                text.extend(
                    departures.iter().map(|departure| format!("{}\n", printable(&format!("{name}: {departure}")))),
                );
            }
            Event::Progress(progress) => bar.files(progress),
            _ => {}
        }
        Ok(())
    })?;
    drop(bar);
    let unread = Some(suite.unread().len()).filter(|&count| count > 0);
    let unread = unread.map(|count| format!("; {} not read", plural(count, "path"))).unwrap_or_default();
    let (all, valid) = (plural(inputs, "input"), inputs - invalid);
    let summary = format!("{all}: {valid} valid, {invalid} invalid{unread}{}", words::passed_over(&suite));
    console::unless_unread(console::print(format_args!("{text}{summary}\n")))?;
    Ok(exit.max(Exit::FoundWrong.when(invalid > 0)))
}
