//! `gridwave search`.

mod history;
mod watcher;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use gridwave_base::path_name;
use gridwave_core::{Count, Garden, Problem};
use gridwave_search::{Findings, Keeper, Place, Saved, Search, SearchFile, Shard};

use crate::destination::{Content, Destination, Force, foreign, refusal};
use crate::exit::Exit;
use crate::flags::{self, Listing, Reading, Solving, TimeLimit};
use crate::input::Given;
use crate::progress::Bar;
use crate::question::{self, QuestionFlags};
use crate::session::Session;
use crate::slurm::{self, SlurmFlags};
use crate::{console, findings, input, words};
use history::HistoryFlags;
use watcher::Watcher;

const HEURISTIC_TIME: Duration = Duration::from_secs(10);

const COUNTING_TIME: Duration = Duration::from_secs(10);

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The garden, or a checkpoint to go on from, which is left as it is; - is standard input
    file: PathBuf,
    #[command(flatten)]
    listing: Listing,
    /// Count the best placements however long that takes, and not for just 10s after the maximum is proved
    #[arg(long)]
    count_optima: bool,
    /// Stop after this long with the best so far; 0 is none [default: none, or 10s with --heuristic]
    #[arg(long, value_name = "DURATION", value_parser = flags::limit)]
    time_limit: Option<TimeLimit>,
    /// Stop as soon as a placement grows N flowers, with exit code 0, or it is proved that none does, with 1
    #[arg(long, value_name = "N", conflicts_with_all = ["shard", "optima", "count_optima"])]
    target: Option<u32>,
    #[command(flatten)]
    pub(super) history: HistoryFlags,
    /// Save the search in FILE and resume from it, in place of the state folder
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// How often to save
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = flags::duration)]
    checkpoint_every: Duration,
    /// Search only share I of N, from 1, for `gridwave merge` to join
    #[arg(long, value_name = "I/N", value_parser = slurm::shard, requires = "output")]
    shard: Option<Shard>,
    /// Save the shard in PART as it runs, and resume from it
    #[arg(short, long, value_name = "PART", requires = "shard")]
    output: Option<PathBuf>,
    /// Run only the local search: a good placement quickly, with no proof
    #[arg(long, conflicts_with_all = ["checkpoint", "shard", "slurm", "engine", "optima", "count_optima"])]
    heuristic: bool,
    /// Decides the local search's random choices
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    slurm: SlurmFlags,
    /// More arguments for srun, such as --partition=long
    #[arg(last = true, value_name = "SRUN_ARGS", requires = "slurm")]
    srun_args: Vec<OsString>,
    /// For the benchmark: print the counts of the work on standard error
    #[arg(long, hide = true)]
    stats: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    solving: Solving,
    #[command(flatten)]
    question: QuestionFlags,
}

pub(crate) fn run(args: &Args, session: &Session) -> Result<Exit> {
    let batch = args.reading.batch(session, Some(&args.solving));
    let Some(Given { name, problem, checkpoint }) =
        input::one_case(session, &args.file, &batch, &args.question.question())?
    else {
        return Ok(Exit::FoundWrong);
    };
    let Problem::Garden(garden) = problem else {
        bail!("{} is a lake, which needs no search: use `gridwave solve`", path_name(&args.file))
    };
    let time_limit = args.time_limit.map_or(args.heuristic.then_some(HEURISTIC_TIME), |limit| limit.0);
    let settings = batch.settings.within_running(time_limit);
    let bar = Bar::or_lines(session).until(&settings.stop);
    let mut search =
        Search::with_goal(&garden, args.listing.goal()).seed(args.seed).settings(settings).threads(batch.jobs);
    let counts_all = args.count_optima || args.listing.optima.is_some();
    search = search.count_for((!counts_all).then_some(COUNTING_TIME)).target(args.target);
    search = args.shard.into_iter().fold(search, Search::shard);
    let uses: Vec<_> = [input::file_of(&args.file).0]
        .into_iter()
        .chain(args.checkpoint.as_deref())
        .chain(args.output.as_deref())
        .collect();
    let mut history = args.history.check(&args.force, &uses)?;
    let (mut keeper, stream) = keeper(args, session, &name, &garden, checkpoint.map(Arc::unwrap_or_clone))?;
    session.defer_interrupts();
    let search = keeper.recall(&garden, args.listing.goal()).into_iter().try_fold(search, Search::resume)?;
    let before = search.so_far();
    announce(args, session, &before);

    let mut watcher = Watcher {
        session,
        bar,
        keeper: &mut keeper,
        history: &mut history,
        time_limit,
        target: args.target,
        has_shown_proof: false,
    };
    let (mut findings, outcome) = match args.slurm.cluster(&args.srun_args)? {
        Some(cluster) => search.run_on(&cluster, |event| watcher.hear(event)),
        None if args.heuristic => (search.heuristic().run_watched(|so_far| watcher.see_annealing(so_far)), Ok(())),
        None => (search.run_watched(|so_far| watcher.see(so_far, "")), Ok(())),
    };
    drop(watcher);

    let decided = findings.decided() - before.decided();
    let kept = keeper.finish(&mut findings);
    let part = |out: &mut dyn std::io::Write| write!(out, "{}", findings.save().named(&name));
    let streamed = stream.map_or(Ok(()), |stream| stream.write(session, part));
    let drawn = history.finish(session, &findings, why_it_stopped(args, session, &findings, outcome.is_err()));
    outcome.map_err(slurm::advised)?;
    let is_finished = if args.shard.is_some() { findings.is_finished() } else { findings.is_complete() };
    account(args, session, &findings, &decided);
    session.tell_of_saved_work(|say| say());
    // A shard or a target leaves the search for the first best placement to a later run.
    let is_complete =
        if args.shard.is_some() || args.target.is_some() { findings.is_first() } else { findings.is_complete() };
    let doubt = doubt(args, &findings, is_finished, matches!(kept, Ok(true)).then(|| session.how_to_resume()));
    findings::print(&findings, &args.listing, !session.quiet, (!is_complete).then_some(&doubt))?;
    kept.map_err(|(path, error)| anyhow!("cannot write to {}: {error}", path_name(path)))?;
    streamed.and(drawn)?;
    Ok(match args.target {
        Some(target) if findings.flowers() >= target => Exit::Success,
        Some(target) if findings.upper_bound() < target => {
            session.say(format_args!("no placement grows {target} flowers"));
            Exit::FoundWrong
        }
        _ => Exit::Unproved.when(!is_finished),
    })
}

/// What saves the search, and the place of a part that goes to a pipe or to standard output.
fn keeper<'s>(
    args: &Args,
    session: &'s Session,
    name: &str,
    garden: &Garden,
    given: Option<Saved>,
) -> Result<(Keeper<'s>, Option<Destination>)> {
    let (checkpoint, part, input) = (args.checkpoint.as_deref(), args.output.as_deref(), input::file_of(&args.file).0);
    // A save adds to a record of its own search, and so harms none that is also the input.
    let is_record_of_this = given.as_ref().is_some_and(|given| given.shard_of_part() == args.shard);
    let check = |path| args.force.check(Content::Work, path, (!is_record_of_this).then_some(input));
    let places = (checkpoint.map(check).transpose()?, part.map(check).transpose()?);
    let (part, stream) = match places {
        (Some(place), _) if !place.is_file() => bail!("--checkpoint needs a regular file"),
        (Some(one), Some(other)) if one.clashes_with(&other) => (None, None),
        (_, Some(place)) if !place.is_file() => (None, Some(place)),
        _ => (part, None),
    };
    let mut keeper = Keeper::new(Some(&session.store), name).shard(args.shard).every(args.checkpoint_every);
    if let Some(given) = given {
        keeper.add_record(Place::File(name.into()), given.for_shard(args.shard, args.listing.goal()));
    }
    for path in checkpoint.into_iter().chain(part) {
        let file = SearchFile::open(path).map_err(|error| refusal(path, error))?;
        keeper.add_file(file, garden, args.force.force).map_err(|cause| foreign(path, cause))?;
    }
    Ok((keeper, stream))
}

fn announce(args: &Args, session: &Session, so_far: &Findings) {
    let garden = so_far.garden();
    let (sites, placements) = (garden.sites().len(), words::placements(&garden.placements()));
    let shard = args.shard.map(|shard| format!("; this is shard {shard}")).unwrap_or_default();
    session.say(format_args!(
        "{} green and {} red on {sites} sites{}: {placements}{shard}",
        garden.green(),
        garden.red(),
        question::with(garden)
    ));
    session.tell_of_saved_work(|say| say());
}

/// Says what this run did.
fn account(args: &Args, session: &Session, findings: &Findings, decided: &Count) {
    let effort = findings.effort();
    let (seconds, simulated) = (effort.elapsed.as_secs_f64(), words::grouped(effort.simulated.into()));
    let decided = format!("{} decided, counting those that a bound ruled out; ", words::placements(decided));
    session.say(format_args!(
        "{}{simulated} subset{} simulated in {}",
        if args.heuristic { "" } else { &decided },
        if effort.simulated == 1 { "" } else { "s" },
        words::time(seconds)
    ));
    if args.stats {
        console::remark(serde_json::json!({ "simulated": effort.simulated, "nodes": effort.nodes }));
    }
}

/// A sentence for its page, unless it ran to its end.
fn why_it_stopped(args: &Args, session: &Session, findings: &Findings, has_failed: bool) -> Option<String> {
    let decided = format!(
        "{} of {} decided",
        words::decided(findings),
        args.shard.map_or("it".into(), |shard| format!("shard {shard}"))
    );
    Some(match (args.shard, args.target) {
        _ if findings.is_first() && findings.is_finished() => return None,
        (Some(shard), _) if findings.is_finished() => {
            format!("Shard {shard} is finished, but is only a part of the search.")
        }
        (_, Some(target)) if findings.flowers() >= target => format!("It stopped at its target of {target}."),
        (_, Some(target)) if findings.upper_bound() < target => {
            format!("It stopped, since its target of {target} is out of reach.")
        }
        _ if session.is_interrupted() => format!("It was interrupted, with {decided}."),
        _ if has_failed => format!("Its cluster failed, with {decided}."),
        (None, _) if findings.is_complete() => "The best has reached the upper bound.".into(),
        _ if args.heuristic => "Only the local search ran, until its time limit.".into(),
        _ => format!("Its time limit stopped it, with {decided}."),
    })
}

/// Why the maximum is not proved, and the next step.
fn doubt(args: &Args, findings: &Findings, is_finished: bool, how_to_resume: Option<&str>) -> String {
    let next_step = how_to_resume.map(|how| format!("; {how}")).unwrap_or_default();
    match args.shard {
        _ if let Some(target) = args.target.filter(|&target| findings.flowers() >= target) => {
            format!("stopped at the target of {target}")
        }
        _ if let Some(target) = args.target.filter(|&target| findings.upper_bound() < target) => {
            format!("stopped, since the target of {target} is out of reach")
        }
        _ if args.heuristic => "only the local search ran".into(),
        Some(shard) if is_finished => {
            format!("this is shard {shard}, now finished; join all the parts with `gridwave merge`")
        }
        _ => format!("stopped at {}{next_step}", words::percent(findings.share_decided())),
    }
}
