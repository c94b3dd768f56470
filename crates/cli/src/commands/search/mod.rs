//! `gridwave search`.

mod files;
mod watcher;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, bail};
use gridwave_base::path_name;
use gridwave_batch::search_on;
use gridwave_core::Problem;
use gridwave_search::{Findings, Search, Shard};

use crate::exit::Exit;
use crate::flags::{self, Listing, Reading, Solving, TimeLimit};
use crate::progress::Bar;
use crate::session::Session;
use crate::slurm::{self, SlurmFlags};
use crate::{console, findings, input, words};
use files::Files;
use watcher::Watcher;

const HEURISTIC_TIME: Duration = Duration::from_secs(10);

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The garden; - is standard input
    file: PathBuf,
    #[command(flatten)]
    listing: Listing,
    /// Stop after this long with the best so far; 0 is none [default: none, or 10s with --heuristic]
    #[arg(long, value_name = "DURATION", value_parser = flags::limit)]
    time_limit: Option<TimeLimit>,
    /// Save progress to FILE, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// How often to save
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = flags::duration, requires = "checkpoint")]
    checkpoint_every: Duration,
    /// Search only share I of N, from 1, for `gridwave merge` to join
    #[arg(long, value_name = "I/N", value_parser = slurm::shard, requires = "output")]
    shard: Option<Shard>,
    /// Write the shard's result to PART, and resume from it if it exists
    #[arg(short, long, value_name = "PART", requires = "shard")]
    output: Option<PathBuf>,
    /// Run only the local search: a good placement quickly, with no proof
    #[arg(long, conflicts_with_all = ["checkpoint", "shard", "slurm", "engine", "optima"])]
    heuristic: bool,
    /// Decides the local search's random choices
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
    #[command(flatten)]
    slurm: SlurmFlags,
    /// More arguments for srun, such as --partition=long
    #[arg(last = true, value_name = "SRUN_ARGS", requires = "slurm")]
    srun_args: Vec<OsString>,
    /// For the benchmark: print the pieces' times on standard error
    #[arg(long, hide = true)]
    stats: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    solving: Solving,
}

pub(crate) fn run(args: &Args, session: &Session) -> Result<Exit> {
    let batch = args.reading.batch(session, Some(&args.solving));
    let garden = match input::one_case(session, &args.file, &batch)? {
        Some(Problem::Garden(garden)) => garden,
        Some(Problem::Lake(_)) => {
            bail!("{} is a lake, which needs no search: use `gridwave solve`", path_name(&args.file))
        }
        None => return Ok(Exit::FoundWrong),
    };
    let time_limit = args.time_limit.map_or(args.heuristic.then_some(HEURISTIC_TIME), |limit| limit.0);
    let settings = batch.settings.within(time_limit);
    let mut search = Search::with_goal(&garden, args.listing.goal()).seed(args.seed).settings(settings.clone());
    search = batch.jobs.into_iter().fold(search, Search::threads);
    search = if args.stats { search.timed() } else { search };
    search = args.shard.into_iter().fold(search, Search::shard);
    let mut files = Files::open(args.checkpoint.as_deref(), args.output.as_deref(), input::file_of(&args.file).0)?;
    session.defer_interrupts();
    let (search, resumed_from) = files.resume(session, search)?;
    let (before, assigned) = (search.so_far().decided(), search.so_far().assigned());
    announce(args, session, &search.so_far(), resumed_from);

    let mut watcher = Watcher {
        session,
        save_every: args.checkpoint_every,
        bar: Bar::or_lines(session),
        checkpoint: files.checkpoint.as_ref(),
        saved: None,
        time_limit,
    };
    let mut shared;
    let (findings, outcome) = match args.slurm.cluster(&args.srun_args)? {
        Some(cluster) => {
            shared = search.share();
            let outcome = search_on(&cluster, &mut shared, &settings, |event| watcher.hear(event));
            (shared.findings(), outcome)
        }
        None if args.heuristic => (search.heuristic().run_watched(|so_far| watcher.see_climb(so_far)), Ok(())),
        None => (search.run_watched(|so_far| watcher.see(so_far, "")), Ok(())),
    };
    drop(watcher);

    let saved = files.save(session, &findings);
    outcome?;
    let is_finished = findings.decided() == assigned && !args.heuristic;
    account(args, session, &findings, before);
    findings::print(&findings, &args.listing, !session.quiet, &doubt(args, &findings, is_finished))?;
    saved?;
    Ok(Exit::Unproved.when(!is_finished))
}

fn announce(args: &Args, session: &Session, so_far: &Findings, resumed_from: Option<&Path>) {
    let garden = so_far.garden();
    let (sites, placements) = (garden.sites().len(), words::grouped(garden.placements()));
    let shard = args
        .shard
        .map(|shard| format!("; shard {shard} has {}", words::grouped(so_far.assigned())))
        .unwrap_or_default();
    session.say(format_args!(
        "{} green and {} red on {sites} sites: {placements} placements{shard}",
        garden.green(),
        garden.red()
    ));
    if let Some(path) = resumed_from.filter(|_| so_far.decided() > 0) {
        let done = if so_far.decided() == so_far.assigned() { "100%".into() } else { share_decided(so_far) };
        session.say(format_args!("resuming from {} at {done}", path_name(path)));
    }
}

/// Says what this run did.
fn account(args: &Args, session: &Session, findings: &Findings, before: u128) {
    let effort = findings.effort();
    let (seconds, simulated) = (effort.elapsed.as_secs_f64(), words::grouped(effort.simulated.into()));
    let decided = format!(
        "{} placements decided, counting those that a bound ruled out; ",
        words::grouped(findings.decided() - before)
    );
    session.say(format_args!(
        "{}{simulated} subsets simulated in {}",
        if args.heuristic { "" } else { &decided },
        words::time(seconds)
    ));
    if args.stats {
        let pieces: Vec<_> = effort.pieces.iter().map(|(took, left)| (took.as_secs_f64(), left)).collect();
        let stats = serde_json::json!({ "simulated": effort.simulated, "pieces": pieces });
        console::remark(stats);
    }
}

/// Why the maximum is not proved, and the next step.
fn doubt(args: &Args, findings: &Findings, is_finished: bool) -> String {
    let next_step = match args.checkpoint.as_ref().or(args.output.as_ref()) {
        Some(_) => "run the same command to resume",
        None => "add --checkpoint FILE to be able to resume",
    };
    match args.shard {
        _ if args.heuristic => "only the local search ran".into(),
        Some(shard) if is_finished => {
            format!("this is shard {shard}, now finished; join all the parts with `gridwave merge`")
        }
        _ => format!("stopped at {}; {next_step}", share_decided(findings)),
    }
}

fn share_decided(findings: &Findings) -> String {
    words::percent(findings.decided() as f64 / findings.assigned() as f64)
}
