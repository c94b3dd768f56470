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
mod report;
mod results;
mod session;
mod slurm;
mod words;

use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, FromArgMatches, Parser};

use commands::Command;
use exit::Exit;
use session::Session;

/// Solves Swan Lake (Baekjoon 3197) and the garden (Baekjoon 18809), in bulk and far past the contest's sizes
#[derive(Debug, Parser)]
#[command(
    name = "gridwave",
    max_term_width = 110,
    after_help = "\
Examples:
  gridwave gen lake --count 20 -o cases    make some cases to try
  gridwave verify cases                    solve them, and check their answers
  gridwave stress lake --run mine.cpp      find an input that your program gets wrong"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print results and errors only: no progress, warnings or summary on standard error
    #[arg(short, long, global = true, display_order = 100)]
    quiet: bool,
}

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
    Ok(session.end(cli.command.run(&session).unwrap_or_else(report)))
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
