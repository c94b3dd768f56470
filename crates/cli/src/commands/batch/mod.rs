//! `gridwave batch` and `gridwave verify`: the same run, for a program and for a person.

mod keeping;
mod onlooker;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use gridwave_batch::{AnswerWriter, Batch, ExpectedAnswers, Format, Parts, Suite, Verdict};
use gridwave_search::Shard;

use crate::destination::Destination;
use crate::exit::Exit;
use crate::flags::{self, Reading, Solving, TimeLimit};
use crate::results::ResultFlags;
use crate::session::Session;
use crate::slurm::{self, SlurmFlags};
use crate::{console, input};
use keeping::Keeping;
use onlooker::Onlooker;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Files, folders and archives. Folders are searched recursively
    #[arg(required_unless_present = "after_dashes", value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    results: ResultFlags,
    /// Keep the journal in FILE, so that a later run solves only what is new, changed or out of time
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// Take the expected answers from a CSV with the columns case and answer
    #[arg(long, value_name = "FILE")]
    expected: Option<PathBuf>,
    /// Time for each case, such as 500ms, 2s or 10m; 0 is none
    #[arg(long, value_name = "DURATION", default_value = "60s", value_parser = flags::limit)]
    time_limit: TimeLimit,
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
    run: Args,
    #[command(flatten)]
    extras: Extras,
}

// What only `batch` has.
#[derive(Debug, Default, clap::Args)]
struct Extras {
    /// Write one JSON object a case, in place of the CSV. With -o FILE.csv, that is written too
    #[arg(long)]
    json: bool,
    /// Write the answer files that are missing, named as the folder's layout would have them
    #[arg(long)]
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

fn run(args: &Args, extras: &Extras, session: &Session, is_for_person: bool) -> Result<Exit> {
    let started = Instant::now();
    let (mut batch, paths) = batch_and_paths(args, session)?;
    let (suite, found) = input::suite(session, &paths);
    let keep: Vec<PathBuf> = args.expected.iter().cloned().collect();
    let named_journal = args.checkpoint.as_deref().map(|path| keeping::check(path, &suite, &keep)).transpose()?;
    let kind = extras.shard.map(|_| "batch part");
    let mut checked = args.results.check(&suite, &keep, kind, ("--checkpoint", named_journal.as_ref()))?;
    let beside = args.results.output.as_deref().filter(|_| checked.output.as_ref().is_some_and(Destination::is_file));
    if let Some(output) = beside {
        let own_journal = Destination::check(&keeping::beside(output), []).ok().filter(|_| named_journal.is_none());
        checked.check_apart_from(("the journal of -o", own_journal.as_ref()))?;
        if let Some(other) = Parts::shard_in(output).filter(|&other| Some(other) != extras.shard) {
            session.warn(format_args!("{} will be replaced: it holds shard {other}", output.display()));
        }
    }

    session.defer_interrupts();
    let keeping = Keeping::start(session, &mut batch, &suite, args.checkpoint.as_deref(), beside)?;
    let part = checked.output.take_if(|_| extras.shard.is_some()).zip(extras.shard);
    let (format, on_stdout) = formats(args, extras, is_for_person);
    let answers = extras.write_answers.then(|| AnswerWriter::new(&suite));
    let mut onlooker = Onlooker::new(session, checked.open(session, format, on_stdout), answers, is_for_person);
    let ran = match part {
        Some((part, shard)) => run_shard(session, &batch, &suite, shard, &part, &mut onlooker),
        None => batch.run_each(&suite, |event| onlooker.see(event)).map_err(Into::into),
    };
    let ended = ran.map(|()| onlooker.finish(&batch, &suite, started.elapsed()));
    keeping.end(session, &mut batch, ended.as_ref().is_ok_and(|(_, saved)| *saved == Exit::Success));
    let (tally, saved) = ended?;

    let unmatched = name_the_unmatched(args, session, &batch);
    let is_wrong = |verdict: Verdict| verdict.is_failure() || is_for_person && verdict != Verdict::Accepted;
    Ok(found.max(saved).max(Exit::FoundWrong.when(tally.verdicts().any(is_wrong) || is_for_person && unmatched > 0)))
}

fn batch_and_paths(args: &Args, session: &Session) -> Result<(Batch, Vec<PathBuf>)> {
    let mut batch = args.reading.batch(session, Some(&args.solving));
    (batch.time_limit, batch.cluster) = (args.time_limit.0, args.slurm.cluster(&args.after_dashes)?);
    batch.expected = args.expected.as_deref().map(ExpectedAnswers::read).transpose()?.map(Arc::new);
    let more_paths = args.after_dashes.iter().filter(|_| batch.cluster.is_none()).map(PathBuf::from);
    let paths: Vec<PathBuf> = args.paths.iter().cloned().chain(more_paths).collect();
    ensure!(!paths.is_empty(), "with --slurm, what follows `--` is for srun: give the paths before it");
    Ok((batch, paths))
}

/// The format of `-o`, and that of standard output if the records go there.
fn formats(args: &Args, extras: &Extras, is_for_person: bool) -> (Format, Option<Format>) {
    let wanted = if extras.json { Format::Json } else { Format::Csv };
    match &args.results.output {
        None => (wanted, (!is_for_person).then_some(wanted)),
        Some(path) if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("csv")) => {
            (Format::Csv, extras.json.then_some(wanted))
        }
        Some(_) => (wanted, None),
    }
}

/// Only a finished part is put in place: the journal has the work of any other.
fn run_shard(
    session: &Session,
    batch: &Batch,
    suite: &Suite,
    shard: Shard,
    part: &Destination,
    onlooker: &mut Onlooker,
) -> Result<()> {
    let mut sink = part.open(session).with_context(|| format!("cannot write the part of shard {shard}"))?;
    batch
        .run_shard(suite, shard, &mut sink, |event| onlooker.see(event))
        .with_context(|| format!("shard {shard} failed"))?;
    // A part that lacks a path's cases would pass for a whole one.
    if session.is_interrupted() || suite.is_empty() || !suite.errors().is_empty() {
        Ok(())
    } else {
        part.outcome(sink.commit())
    }
}

/// Names the cases that only `--expected` has, and counts them.
fn name_the_unmatched(args: &Args, session: &Session, batch: &Batch) -> usize {
    let Some((answers, path)) =
        batch.expected.as_ref().zip(args.expected.as_ref()).filter(|_| !session.is_interrupted())
    else {
        return 0;
    };
    let unmatched = answers.unmatched();
    unmatched
        .iter()
        .for_each(|case| console::warning(format_args!("{case} is in {}, but is not among the cases", path.display())));
    unmatched.len()
}
