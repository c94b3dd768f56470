//! The `gridwave` program: arguments, progress, messages and exit codes.

mod commands;
mod console;
mod destination;
mod earlier;
mod exit;
mod findings;
mod flags;
mod input;
mod programs;
mod progress;
mod report;
mod results;
mod session;
mod slurm;
mod words;

use std::process::ExitCode;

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
    let matches = Cli::command().version(version).get_matches_from(wild::args_os());
    let cli = Cli::from_arg_matches(&matches)?;
    let is_fresh = matches.subcommand().is_some_and(|(_, own)| matches!(own.try_get_one("fresh"), Ok(Some(true))));
    let session = Session::start(instructions, cli.quiet, is_fresh, cli.command.outputs())?;
    Ok(session.end(cli.command.run(&session).unwrap_or_else(report)))
}
