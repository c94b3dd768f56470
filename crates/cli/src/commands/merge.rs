//! `gridwave merge`.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail, ensure};
use gridwave_base::{path_name, plural};
use gridwave_batch::{Format, Parts, Verdict};
use gridwave_search::{Saved, SearchFile};

use crate::destination::Destination;
use crate::exit::Exit;
use crate::flags::Listing;
use crate::session::Session;
use crate::{console, findings, results};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// What `search` or `batch` wrote with --shard I/N -o PART, for every I
    #[arg(required = true, value_name = "PART")]
    parts: Vec<PathBuf>,
    /// Write a batch's CSV to FILE
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Start the CSV with the byte-order mark that Excel needs for Korean and other names
    #[arg(long)]
    excel: bool,
    #[command(flatten)]
    listing: Listing,
}

pub(crate) fn run(args: &Args, session: &Session) -> Result<Exit> {
    if let Some(missing) = args.parts.first().filter(|_| !args.parts.iter().any(|path| path.exists())) {
        bail!("{}: there is no such file; check the path", path_name(missing));
    }
    if args.parts.iter().any(|path| Parts::is_part(path)) { of_batch(args, session) } else { of_search(args) }
}

fn refuse(faults: &[String], what: &str) -> Result<Exit> {
    faults.iter().for_each(console::error);
    bail!(
        "the parts do not make one whole {what}: run the shards that are missing or unfinished, and leave out any others"
    )
}

fn of_batch(args: &Args, session: &Session) -> Result<Exit> {
    ensure!(args.listing.optima.is_none(), "these are parts of a batch, which lists no optima: leave out --optima");
    let check = |path: &PathBuf| Destination::check(path, args.parts.iter().map(PathBuf::as_path));
    let destination = args.output.as_ref().map_or_else(|| Ok(Destination::stdout()), check)?;
    let parts = match Parts::open(&args.parts) {
        Ok(parts) => parts,
        Err(faults) => return refuse(&faults, "batch"),
    };
    let mut tally = None;
    let format = if args.listing.json { Format::Json } else { Format::Csv };
    destination.outcome(results::start(session, &destination, format, args.excel).and_then(|mut writer| {
        tally = Some(parts.write(&mut writer)?);
        writer.finish()?.commit()
    }))?;
    let Some(tally) = tally else { return Ok(Exit::Success) };
    session.say(format_args!("{} from {}: {tally}", plural(tally.total(), "case"), plural(args.parts.len(), "part")));
    Ok(Exit::FoundWrong.when(tally.verdicts().any(Verdict::is_failure)))
}

fn of_search(args: &Args) -> Result<Exit> {
    let mut faults = Vec::new();
    let read = |path| {
        SearchFile::read(path)
            .map_err(|cause| faults.push(format!("{}: {cause}", path_name(path))))
            .ok()
            .map(|part| (path_name(path), part))
    };
    let merged = Saved::merge(args.parts.iter().map(PathBuf::as_path).filter_map(read));
    match merged {
        Ok(mut whole) if faults.is_empty() => {
            ensure!(
                args.output.is_none() && !args.excel,
                "these are parts of a search, whose result is printed: -o and --excel are for a batch's"
            );
            let refuse =
                |cause| anyhow!("the search cannot give this: {cause}; run every shard with the same --optima");
            whole.raise_goal(args.listing.goal()).map_err(refuse)?;
            findings::print(&whole.findings(), &args.listing, false, "").map(|()| Exit::Success)
        }
        merged => {
            faults.extend(
                merged
                    .err()
                    .iter()
                    .flat_map(|unusable| unusable.to_string().lines().map(str::to_owned).collect::<Vec<_>>()),
            );
            refuse(&faults, "search")
        }
    }
}
