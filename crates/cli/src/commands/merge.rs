//! `gridwave merge`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use gridwave_base::{path_name, plural};
use gridwave_batch::Verdict;
use gridwave_batch::internal::{Format, Parts};
use gridwave_search::internal::SearchFile;
use gridwave_search::{PartFault, Saved, Search, Unusable};

use crate::destination::{Content, Destination, Force, foreign, refusal};
use crate::exit::Exit;
use crate::flags::Listing;
use crate::session::Session;
use crate::{console, findings, results, words};

const GATHER: &str = "; or add -o FILE, to join what is done in a checkpoint";

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// What `search` or `batch` wrote with --shard I/N -o PART, for every I
    #[arg(required = true, value_name = "PART")]
    parts: Vec<PathBuf>,
    /// Write a batch's CSV to FILE, or a checkpoint of all that a search's parts have done, even if some are missing
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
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
    let format = if args.listing.json { Format::Json } else { Format::Csv };
    let check =
        |path: &PathBuf| args.force.check(Content::Records(format), path, args.parts.iter().map(PathBuf::as_path));
    let destination = args.output.as_ref().map_or_else(|| Ok(Destination::stdout()), check)?;
    let parts = match Parts::open(&args.parts) {
        Ok(parts) => parts,
        Err(faults) => return refuse(&faults, "batch"),
    };
    let mut tally = None;

    destination.outcome(results::start(session, &destination, format, args.excel).and_then(|mut writer| {
        tally = Some(parts.write(&mut writer)?);
        destination.commit(session, writer.finish()?)
    }))?;
    let Some(tally) = tally else { return Ok(Exit::Success) };
    session.say(format_args!("{} from {}: {tally}", plural(tally.total(), "case"), plural(args.parts.len(), "part")));
    Ok(Exit::FoundWrong.when(tally.verdicts().any(Verdict::is_failure)))
}

fn of_search(args: &Args) -> Result<Exit> {
    ensure!(!args.excel, "these are parts of a search, which has no CSV: leave out --excel");
    let mut faults = Vec::new();
    let read = |path| {
        let part = SearchFile::read(path).map_err(|cause| faults.push(format!("{}: {cause}", path_name(path))));
        Some((path_name(path), part.ok()?))
    };
    let parts = args.parts.iter().map(PathBuf::as_path).filter_map(read);
    let mut whole = match if args.output.is_some() { Saved::gather(parts) } else { Saved::merge(parts) } {
        Ok(whole) if faults.is_empty() => whole,
        Err(Unusable::Parts(more)) => {
            let is_only_incomplete =
                |fault: &PartFault| matches!(fault, PartFault::Missing { .. } | PartFault::Unfinished { .. });
            let advice = if faults.is_empty() && more.iter().all(is_only_incomplete) { GATHER } else { "" };
            faults.extend(more.iter().map(ToString::to_string));
            return refuse(&faults, "search").map_err(|error| anyhow!("{error}{advice}"));
        }
        Err(cause) if faults.is_empty() => bail!("the parts cannot be joined: {cause}"),
        _ => return refuse(&faults, "search"),
    };
    let refuse = |cause| anyhow!("the search cannot give this: {cause}; run every shard with the same --optima");
    whole.raise_goal(args.listing.goal()).map_err(refuse)?;
    let mut doubt = String::new();
    if let Some(path) = &args.output {
        whole = save(args, path, whole)?;
        let (share, path) = (words::percent(whole.findings().share_decided()), words::quoted(&path_name(path)));
        doubt = format!("{share} is decided; `gridwave search GARDEN --checkpoint {path}` does the rest");
    }
    let garden = whole.garden().clone();
    let findings = Search::with_goal(&garden, args.listing.goal()).resume(whole)?.so_far();
    findings::print(&findings, &args.listing, false, &doubt).map(|()| Exit::Unproved.when(!findings.is_finished()))
}

/// Adds `whole` to what is saved at `path`. Returns what the file then holds.
fn save(args: &Args, path: &Path, whole: Saved) -> Result<Saved> {
    let place = args.force.check(Content::Work, path, args.parts.iter().map(PathBuf::as_path))?;
    ensure!(place.is_file(), "-o needs a regular file for a search's checkpoint");
    let mut file = SearchFile::open(path).map_err(|error| refusal(path, error))?;
    file.check(&whole, args.force.force).map_err(|cause| foreign(path, cause))?;
    file.save(whole).map_err(|error| refusal(path, error))
}
