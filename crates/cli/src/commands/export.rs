//! `gridwave export`.

use std::path::PathBuf;

use anyhow::Result;
use gridwave_base::{path_name, plural};
use gridwave_testset::{Export, Layout};

use crate::destination::{check_folder_name, refusal};
use crate::exit::Exit;
use crate::flags::{self, Paths, Reading, Solving, TimeLimit};
use crate::progress::Bar;
use crate::session::Session;
use crate::{console, input};

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum LayoutName {
    /// 1.in and 1.out
    Numbered,
    /// A whole Kattis problem package. Its folder needs a name of lower-case letters and digits
    Kattis,
}

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,
    /// How the files are named
    #[arg(long, default_value = "numbered")]
    layout: LayoutName,
    /// The folder, or FILE.zip. No file is overwritten
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Time for solving each case; 0 is none
    #[arg(long, value_name = "DURATION", default_value = "60s", value_parser = flags::limit)]
    time_limit: TimeLimit,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    solving: Solving,
}

pub(crate) fn run(args: &Args, session: &Session) -> Result<Exit> {
    let (suite, exit) = input::suite(session, &args.paths.paths);
    if exit != Exit::Success {
        return Ok(exit);
    }
    if !Export::is_zip(&args.output) {
        check_folder_name(&args.output)?;
    }
    Export::check(&args.output).map_err(|error| refusal(&args.output, error))?;
    let (batch, mut bar) =
        (args.reading.batch(session, Some(&args.solving)).time_limit(args.time_limit.0), Bar::new(session));
    // A long search is saved, and a set that is begun is written whole.
    session.defer_interrupts();
    let layout = if matches!(args.layout, LayoutName::Kattis) { Layout::Kattis } else { Layout::Numbered };
    let export = Export::of(&batch, &suite, layout, |progress| bar.files(progress))?;
    drop(bar);
    if session.is_interrupted() {
        return Ok(Exit::Interrupted);
    }
    export.warnings.iter().for_each(|warning| session.warn(warning));
    export.left_out.iter().for_each(|cause| console::error(format_args!("{cause}; it is left out")));
    if export.count() > 0 {
        export.write(layout, &args.output).map_err(|error| refusal(&args.output, error))?;
        session.say(format_args!("{} written to {}", plural(export.count(), "case"), path_name(&args.output)));
    }
    Ok(Exit::FoundWrong.when(!export.left_out.is_empty()))
}
