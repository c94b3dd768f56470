//! `gridwave merge`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use gridwave_base::{path_name, plural};
use gridwave_batch::{Account, Parts};
use gridwave_search::{PartFault, Saved, Search, SearchFile, Unusable};

use crate::destination::{Content, foreign, refusal};
use crate::exit::Exit;
use crate::flags::Listing;
use crate::report::{Showing, Subject};
use crate::results::ResultFlags;
use crate::session::Session;
use crate::{console, findings, words};

const GATHER: &str = "; or add -o FILE, to join what is done in a checkpoint";
const OUTPUT_HELP: &str =
    "Write a batch's CSV to FILE, or a checkpoint of all that a search's parts have done, even if some are missing";

#[derive(Debug, clap::Args)]
#[command(mut_arg("output", |output| output.help(OUTPUT_HELP)))]
pub(crate) struct Args {
    /// What `search` or `batch` wrote with --shard I/N -o PART, for every I
    #[arg(required = true, value_name = "PART")]
    parts: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) results: ResultFlags,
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
    let formats = args.results.formats(args.listing.json, true);
    let read = || args.parts.iter().map(PathBuf::as_path);
    let checked = args.results.check(read, Content::Records(formats.0), ("", None))?;
    let parts = match Parts::open(&args.parts) {
        Ok(parts) => parts,
        Err(faults) => return refuse(&faults, "batch"),
    };
    let (mut results, mut records) = (checked.open(session, formats, Account::new(false)), Vec::new());
    parts.read(|record| {
        results.add(&record);
        if record.verdict.is_gap() {
            console::gap(&record);
        }
        records.extend(results.has_report().then_some(record));
    })?;
    let ending = results.finish(session, &Subject { showings: &[Showing::own(&records)], grids: None });
    let (cases, parts) = (plural(ending.account.tally.total(), "case"), plural(args.parts.len(), "part"));
    session.say(format_args!("{cases} from {parts}: {}", ending.account));
    Ok(ending.exit())
}

fn of_search(args: &Args) -> Result<Exit> {
    let ResultFlags { output, excel, html, junit, .. } = &args.results;
    for (flag, is_given) in [("--excel", *excel), ("--html", html.is_some()), ("--junit", junit.is_some())] {
        ensure!(!is_given, "these are parts of a search, which has no rows: leave out {flag}");
    }
    let mut faults = Vec::new();
    let read = |path| {
        let part = SearchFile::read(path).map_err(|cause| faults.push(format!("{}: {cause}", path_name(path))));
        Some((path_name(path), part.ok()?))
    };
    let parts = args.parts.iter().map(PathBuf::as_path).filter_map(read);
    let mut whole = match if output.is_some() { Saved::gather(parts) } else { Saved::merge(parts) } {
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
    if let Some(path) = output {
        whole = save(args, path, whole)?;
        let (share, path) = (words::decided(&whole.findings()), words::quoted(&path_name(path)));
        doubt = format!("{share} is decided; `gridwave search GARDEN --checkpoint {path}` does the rest");
    }
    let garden = whole.garden().clone();
    let findings = Search::with_goal(&garden, args.listing.goal()).resume(whole)?.so_far();
    findings::print(&findings, &args.listing, false, (!findings.is_finished()).then_some(&doubt))
        .map(|()| Exit::Unproved.when(!findings.is_finished()))
}

/// Adds `whole` to what is saved at `path`. Returns what the file then holds.
fn save(args: &Args, path: &Path, whole: Saved) -> Result<Saved> {
    let place = args.results.force.check(Content::Work, path, args.parts.iter().map(PathBuf::as_path))?;
    ensure!(place.is_file(), "-o needs a regular file for a search's checkpoint");
    let mut file = SearchFile::open(path).map_err(|error| refusal(path, error))?;
    file.check(&whole, args.results.force.force).map_err(|cause| foreign(path, cause))?;
    file.save(whole).map_err(|error| refusal(path, error))
}
