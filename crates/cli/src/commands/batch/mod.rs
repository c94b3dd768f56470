//! `gridwave batch` and `gridwave verify`: the same run, for a program and for a person.

mod journal;
mod reporter;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use gridwave_base::path_name;
use gridwave_batch::{Account, AnswerWriter, Batch, ExpectedAnswers, Journal, RunError, Suite, Verdict};
use gridwave_search::Shard;

use crate::destination::{Content, Destination, foreign, refusal};
use crate::exit::Exit;
use crate::flags::{self, Reading, Solving, TimeLimit};
use crate::results::{Checked, Ending, ResultFlags};
use crate::session::Session;
use crate::slurm::{self, SlurmFlags};
use crate::{input, question};
use reporter::Reporter;

const TIME_LIMIT: Duration = Duration::from_secs(60);

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Files, folders and archives. Folders are searched recursively
    #[arg(required_unless_present = "after_dashes", value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    pub(super) results: ResultFlags,
    /// Write one JSON object a case, in place of the CSV or the list. With -o FILE.csv, that is written too
    #[arg(long)]
    json: bool,
    /// Keep the journal in FILE, so that a later run solves only what is new, changed or out of time
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Check the answers against a CSV with the columns case and answer, such as an earlier run's, and say what has changed
    #[arg(long, value_name = "FILE")]
    expected: Option<PathBuf>,
    /// Give every garden so many green and red fluids, such as 3+2. Repeat it, as by --fluids={1..5}+{1..5}, for a row each
    #[arg(long, value_name = "G+R", value_parser = question::fluids)]
    fluids: Vec<[usize; 2]>,
    /// Time for each case, such as 500ms, 2s or 10m; 0 is none [default: 60s, or none with --budget]
    #[arg(long, value_name = "DURATION", value_parser = flags::limit)]
    time_limit: Option<TimeLimit>,
    /// Time for the whole run, such as 10h. Hard gardens take turns, and the one that has had least time goes next
    #[arg(long, value_name = "DURATION", value_parser = flags::limit)]
    budget: Option<TimeLimit>,
    #[command(flatten)]
    slurm: SlurmFlags,
    /// With --slurm, more arguments for srun, such as --partition=long. Otherwise, more paths
    #[arg(last = true, value_name = "SRUN_ARGS")]
    after_dashes: Vec<OsString>,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    solving: Solving,
}

#[derive(Debug, clap::Args)]
pub(crate) struct BatchArgs {
    #[command(flatten)]
    pub(super) run: Args,
    #[command(flatten)]
    extras: Extras,
}

// What only `batch` has.
#[derive(Debug, Default, clap::Args)]
struct Extras {
    /// Write the answer files that are missing, named as the folder's layout would have them
    #[arg(long, conflicts_with = "fluids")]
    write_answers: bool,
    /// Solve only share I of N, from 1, and write to -o a part for `gridwave merge` to join
    #[arg(long, value_name = "I/N", value_parser = slurm::shard, requires = "output",
          conflicts_with_all = ["json", "write_answers", "excel", "html", "junit"])]
    shard: Option<Shard>,
}

pub(crate) fn batch(args: &BatchArgs, session: &Session) -> Result<Exit> {
    run(&args.run, &args.extras, session, false)
}

pub(crate) fn verify(args: &Args, session: &Session) -> Result<Exit> {
    run(args, &Extras::default(), session, true)
}

fn run(args: &Args, extras: &Extras, session: &Session, is_verifying: bool) -> Result<Exit> {
    let started = Instant::now();
    let (mut batch, paths) = batch_and_paths(args, session)?;
    let suite = input::suite_for_rows(session, &paths);
    let formats = args.results.formats(args.json, !is_verifying);
    let answers = extras.write_answers.then(|| AnswerWriter::new(&suite));
    let content = if extras.shard.is_some() { Content::Work } else { Content::Records(formats.0) };
    let (mut checked, journal) = check_outputs(args, &suite, content, answers.as_ref())?;
    if let Some(path) = args.expected.as_ref().filter(|_| !suite.is_empty()) {
        ensure!(
            batch.expects_any_of(&suite),
            "{} lists none of these cases: in its column `case`, give each one's path",
            path_name(path)
        );
    }
    let part = checked.output.take_if(|_| extras.shard.is_some()).zip(extras.shard);
    if let (Some((part, shard)), Some(path)) = (&part, &args.results.output)
        && part.would_replace()
        && !args.results.force.force
        && !batch.is_own_part(&suite, *shard, path)?
    {
        return Err(foreign(path, format_args!("it is not shard {shard} of these cases and answers")));
    }

    session.defer_interrupts();
    batch.wants_fingerprints = formats.1.is_some() || args.results.output.is_some();
    let budget = args.budget.and_then(|budget| budget.0);
    batch = batch.budget(budget.map(|budget| budget.saturating_sub(started.elapsed())));
    let open = |path| journal::open(session, path, args.checkpoint.is_some(), &args.results.force);
    batch = batch.journal(journal.as_deref().map_or(Ok(None), open)?);
    let results = checked.unless_empty(!suite.is_empty()).open(session, formats, Account::new(is_verifying));
    let mut reporter = Reporter::new(session, results, answers, is_verifying && !args.json, budget);
    let ran = match part {
        Some((part, shard)) => run_shard(session, &batch, &suite, shard, &part, &mut reporter),
        None => batch.run_each(&suite, |event| reporter.see(event)).map_err(advised),
    };
    let ended = ran.map(|()| reporter.finish(&batch, &suite, started.elapsed()));
    let is_whole = |Ending { account, is_saved, .. }: &Ending| {
        *is_saved
            && account.tally.of(Verdict::TimeLimit) + account.tally.of(Verdict::Unread) == 0
            && !session.is_interrupted()
    };
    journal.iter().for_each(|path| journal::close(session, &mut batch, path, ended.as_ref().is_ok_and(is_whole)));
    Ok(ended?.exit())
}

/// The places of the results, and of the journal if there is to be one.
fn check_outputs(
    args: &Args,
    suite: &Suite,
    content: Content,
    answers: Option<&AnswerWriter>,
) -> Result<(Checked, Option<PathBuf>)> {
    let read = || suite.files().chain(args.expected.as_deref());
    let check_journal = |path: &Path| {
        let place = args.results.force.check(Content::Work, path, read())?;
        ensure!(place.is_file(), "cannot keep a journal in {}: it is not a regular file", path_name(path));
        Ok(place)
    };
    let named = args.checkpoint.as_deref().map(check_journal).transpose()?;
    let checked = args.results.check(read, content, ("--checkpoint", named.as_ref()))?;
    let output = args.results.output.as_deref().filter(|_| checked.output.as_ref().is_some_and(Destination::is_file));
    let beside = output.filter(|_| named.is_none()).map(Journal::path_beside);
    if let Some(path) = &beside {
        ensure!(!checked.has(path), "{} is the journal of -o: give each output its own file", path_name(path));
        path.exists().then(|| check_journal(path)).transpose()?;
    }
    let is_taken = |path: &PathBuf| checked.has(path) || named.as_ref().is_some_and(|named| named.is_at(path));
    if let Some(path) = answers.into_iter().flat_map(AnswerWriter::paths).find(is_taken) {
        return Err(refusal(&path, "--write-answers puts an answer there"));
    }
    Ok((checked, args.checkpoint.clone().or(beside).filter(|_| !suite.is_empty())))
}

fn advised(error: RunError) -> anyhow::Error {
    if let RunError::Cluster(error) = error { slurm::advised(error) } else { std::io::Error::from(error).into() }
}

fn batch_and_paths(args: &Args, session: &Session) -> Result<(Batch, Vec<PathBuf>)> {
    let cluster = args.slurm.cluster(&args.after_dashes)?;
    let more_paths = if cluster.is_none() { &args.after_dashes[..] } else { &[] }.iter().map(PathBuf::from);
    let expected = args.expected.as_deref().map(ExpectedAnswers::read).transpose()?.map(Arc::new);
    let batch = args
        .reading
        .batch(session, Some(&args.solving))
        .time_limit(args.time_limit.map_or(args.budget.is_none().then_some(TIME_LIMIT), |limit| limit.0))
        .cluster(cluster)
        .expected(expected);
    let batch = args.fluids.iter().fold(batch, |batch, &[green, red]| batch.fluids(green, red));
    let paths: Vec<PathBuf> = args.paths.iter().cloned().chain(more_paths).collect();
    ensure!(!paths.is_empty(), "with --slurm, what follows `--` is for srun: give the paths before it");
    Ok((batch, paths))
}

/// Only a finished part is put in place: the journal has the work of any other.
fn run_shard(
    session: &Session,
    batch: &Batch,
    suite: &Suite,
    shard: Shard,
    part: &Destination,
    reporter: &mut Reporter,
) -> Result<()> {
    let mut sink = part.open(session).with_context(|| format!("cannot write the part of shard {shard}"))?;
    batch
        .run_shard(suite, shard, &mut sink, |event| reporter.see(event))
        .map_err(advised)
        .with_context(|| format!("shard {shard} failed"))?;
    if session.is_interrupted() || suite.is_empty() { Ok(()) } else { part.outcome(part.commit(session, sink)) }
}
