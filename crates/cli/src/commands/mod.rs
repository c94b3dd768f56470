//! The commands, one to a file.

mod audit;
mod batch;
mod export;
mod generate;
mod judge;
mod merge;
mod saved;
mod search;
mod show;
mod solve;
mod stress;
mod validate;

use std::path::Path;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

use crate::console;
use crate::exit::Exit;
use crate::session::Session;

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
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,
    /// Print results and errors only: no progress, warnings or summary on standard error
    #[arg(short, long, global = true, display_order = 100)]
    pub(crate) quiet: bool,
}

// Setting out the flags of every command would take a tenth as long as solving a large lake.
#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Print each case's bare answer, as a judge expects
    #[command(after_help = "Examples:\n  gridwave solve lake.in\n  gridwave gen garden | gridwave solve --json")]
    Solve(solve::Args),
    /// Solve files, folders and archives into a CSV
    #[command(
        after_help = "Examples:\n  gridwave batch tests -o results.csv\n  gridwave batch tests --write-answers\n  gridwave batch big.in --fluids={1..5}+{1..5} --budget 1h -o sweep.csv\n  gridwave batch tests -o results.csv --slurm 20 --bcast -- --partition=long"
    )]
    Batch(batch::BatchArgs),
    /// Solve files, folders and archives, and list the cases that do not get their expected answers
    #[command(after_help = "Example:\n  gridwave verify tests.zip --html report.html")]
    Verify(batch::Args),
    /// Check inputs against the contest's exact format and limits
    #[command(after_help = "Example:\n  gridwave validate tests")]
    Validate(validate::Args),
    /// Search one large garden: with progress, checkpoints, shards or a Slurm cluster
    #[command(after_help = "Examples:
  gridwave search big.in
  gridwave search big.in --green r1c4 --without r7c2,r9c9
  gridwave search big.in --shard 2/8 -o 2.part
  gridwave search big.in --slurm 20 --bcast -- --partition=long --cpus-per-task=16")]
    Search(search::Args),
    /// Join the parts of a sharded search or batch into its result
    #[command(after_help = "Examples:\n  gridwave merge parts/*.part\n  gridwave merge parts/*.part -o results.csv")]
    Merge(merge::Args),
    /// List the saved searches and proofs, or forget some
    #[command(
        after_help = "Examples:\n  gridwave saved\n  gridwave saved results.csv.journal\n  gridwave saved --remove big.in"
    )]
    Saved(saved::Args),
    /// Write test cases
    #[command(name = "gen", after_help = generate::help())]
    Generate(generate::Args),
    /// Build and run other programs on the cases, and grade them
    #[command(after_help = "Examples:
  gridwave judge tests --run mine.cpp
  gridwave judge tests --run submissions.zip --grades grades.csv --html class.html

A command, unlike a source, is not confined: it runs with your rights.")]
    Judge(judge::Args),
    /// Find an input that a program gets wrong, shrink it, and name the mistake
    #[command(
        after_help = "Example:\n  gridwave stress lake --run mine.py -o found\n\nA command, unlike a source, is not confined: it runs with your rights."
    )]
    Stress(stress::Args),
    /// Say which mistakes, wrong solutions and extremes a test set misses, and add what it lacks
    #[command(
        after_help = "Examples:\n  gridwave audit tests --run wrong-solutions --html audit.html\n  gridwave audit tests --fix"
    )]
    Audit(audit::Args),
    /// Write the cases and their answers in a judge's layout
    #[command(after_help = "Example:\n  gridwave export tests --layout kattis -o swans.zip")]
    Export(export::Args),
    /// Draw a case in the terminal, or as a PNG or a GIF
    #[command(after_help = "Examples:
  gridwave show lake.in --play
  gridwave show lake.in -o thaw.gif
  gridwave show garden.in --green r1c1 --red r4c5,r3c3")]
    Show(show::Args),
    /// Print the completions for a shell
    #[command(
        after_help = "Example:\n  gridwave completions bash > ~/.local/share/bash-completion/completions/gridwave"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// What `--slurm` runs on the nodes
    #[command(hide = true)]
    Worker,
}

impl Command {
    /// The files that it replaces with its results.
    pub(crate) fn outputs(&self) -> Vec<&Path> {
        let outputs = match self {
            Self::Batch(batch::BatchArgs { run: args, .. }) | Self::Verify(args) => args.results.paths().to_vec(),
            Self::Judge(args) => [&args.results.paths()[..], &[&args.grades]].concat(),
            Self::Merge(args) => args.results.paths().to_vec(),
            Self::Audit(args) => vec![&args.html],
            Self::Show(args) => vec![&args.output],
            Self::Search(args) => vec![&args.history.trace, &args.history.html],
            _ => Vec::new(),
        };
        outputs.into_iter().filter_map(Option::as_deref).collect()
    }

    pub(crate) fn run(self, session: &Session) -> Result<Exit> {
        match self {
            Self::Solve(args) => solve::run(&args, session),
            Self::Batch(args) => batch::batch(&args, session),
            Self::Verify(args) => batch::verify(&args, session),
            Self::Validate(args) => validate::run(&args, session),
            Self::Search(args) => search::run(&args, session),
            Self::Merge(args) => merge::run(&args, session),
            Self::Saved(args) => saved::run(&args, session),
            Self::Generate(args) => generate::run(&args, session),
            Self::Judge(args) => judge::run(&args, session),
            Self::Stress(args) => stress::run(&args, session),
            Self::Audit(args) => audit::run(&args, session),
            Self::Export(args) => export::run(&args, session),
            Self::Show(args) => show::run(&args, session),
            Self::Completions { shell } => {
                // clap_complete panics on a failed write, so it is not given standard output.
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Cli::command(), "gridwave", &mut script);
                console::print(String::from_utf8_lossy(&script)).map(|()| Exit::Success)
            }
            Self::Worker => {
                gridwave_batch::serve(&session.settings)?;
                Ok(Exit::Success)
            }
        }
    }
}
