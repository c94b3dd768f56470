//! `gridwave solve`.

use std::path::PathBuf;

use anyhow::Result;
use gridwave_batch::Batch;
use gridwave_core::{Garden, Problem, Settings};
use gridwave_search::{Findings, Goal, Search};

use crate::exit::Exit;
use crate::flags::{self, Limit, Reading, Solving};
use crate::progress::Bar;
use crate::session::Session;
use crate::{console, input, json};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The input; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Print one JSON object a case, with a garden's best placement
    #[arg(long)]
    json: bool,
    /// Time for each case, such as 500ms, 2s or 10m; 0 is none
    #[arg(long, value_name = "DURATION", default_value = "0", value_parser = flags::limit)]
    time_limit: Limit,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    solving: Solving,
}

pub(crate) fn run(args: &Args, session: &Session) -> Result<Exit> {
    let batch = args.reading.batch(session, Some(&args.solving));
    let cases = input::cases(session, &args.file, &batch)?;
    session.defer_interrupts();
    let mut exit = Exit::Success;
    for case in cases.into_iter().take_while(|_| !session.is_interrupted()) {
        let name = case.name.clone();
        let Some(problem) = input::problem(session, case) else {
            exit = exit.max(Exit::FoundWrong);
            continue;
        };
        let settings = batch.settings.within(args.time_limit.0);
        let (answer, json, advice) = match &problem {
            Problem::Lake(lake) => {
                let day = lake.meeting_day(&settings).ok();
                (day, args.json.then(|| json::lake(day)), "")
            }
            Problem::Garden(garden) => {
                let goal = if args.json { Goal::default() } else { Goal::Flowers };
                let findings = search(session, garden, goal, &batch, settings);
                let advice = ", or use `gridwave search`, which shows the best so far and can resume";
                (
                    findings.is_complete().then(|| findings.flowers()),
                    args.json.then(|| json::garden(&findings, None)),
                    advice,
                )
            }
        };
        // A bare number would pass for an answer, so an unproved one is not printed.
        if let Some(line) = json.or(answer.map(|answer| format!("{answer}\n"))) {
            console::print(line)?;
        }
        if answer.is_none() && !session.is_interrupted() {
            console::error(format_args!(
                "{name}: out of time before the answer was proved: raise --time-limit{advice}"
            ));
            exit = exit.max(Exit::Unproved);
        }
    }
    Ok(exit)
}

/// Searches `garden` on the batch's threads, with a bar if it lasts.
pub(super) fn search<'g>(
    session: &Session,
    garden: &'g Garden,
    goal: Goal,
    batch: &Batch,
    settings: Settings,
) -> Findings<'g> {
    let mut bar = Bar::new(session);
    let search = batch.jobs.into_iter().fold(Search::with_goal(garden, goal).settings(settings), Search::threads);
    search.run_watched(|so_far| bar.search(so_far, ""))
}
