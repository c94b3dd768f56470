//! The `gridwave` program: arguments, progress, messages and exit codes.

mod commands;
mod console;
mod destination;
mod earlier;
mod endings;
mod exit;
mod findings;
mod flags;
mod input;
mod notices;
mod programs;
mod progress;
mod question;
mod report;
mod results;
mod session;
mod slurm;
mod words;

use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, FromArgMatches};

use commands::Cli;
use exit::Exit;
use session::Session;

fn main() -> ExitCode {
    run().unwrap_or_else(report).into()
}

fn report(error: anyhow::Error) -> Exit {
    if error.downcast_ref().is_some_and(console::is_closed_pipe) {
        return Exit::Success;
    }
    console::error(format_args!("{error:#}"));
    Exit::CouldNotRun
}

fn run() -> anyhow::Result<Exit> {
    let instructions = session::chosen_instructions()?;
    let version = format!("{} ({})", env!("CARGO_PKG_VERSION"), instructions.name());
    let parsed = Cli::command().version(version).try_get_matches_from(wild::args_os());
    let matches = parsed.unwrap_or_else(|error| with_a_tip_on_resuming(error).exit());
    let cli = Cli::from_arg_matches(&matches)?;
    let flags = matches.subcommand().map_or(&matches, |(_, own)| own);
    let is_fresh = matches!(flags.try_get_one("fresh"), Ok(Some(true)));
    let engine = flags.try_get_one("engine").ok().flatten().copied();
    let session = Session::start(instructions, cli.quiet, is_fresh, engine, cli.command.outputs())?;
    let exit = cli.command.run(&session).unwrap_or_else(report);
    session.tell_of_saved_work(|say| say());
    session.earlier.name_those_left();
    Ok(exit.max(Exit::Interrupted.when(session.is_interrupted())))
}

/// The flag that is spelled most like `--resume` is `--fresh`, which means the opposite.
fn with_a_tip_on_resuming(mut error: clap::Error) -> clap::Error {
    let flag = error.get(ContextKind::InvalidArg).map(ToString::to_string).unwrap_or_default();
    if ["--resum", "--restor", "--contin"].iter().any(|start| flag.starts_with(start)) {
        let tip = format!("saved work is resumed without being asked: leave out '{flag}'");
        error.remove(ContextKind::SuggestedArg);
        error.remove(ContextKind::Usage);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}
