//! `gridwave solve`.

use std::path::PathBuf;

use anyhow::Result;
use gridwave_batch::Outcome;
use gridwave_cases::Input;
use gridwave_core::Problem;
use gridwave_search::Goal;

use crate::exit::Exit;
use crate::flags::{self, Reading, Solving, TimeLimit};
use crate::question::{self, QuestionFlags};
use crate::session::Session;
use crate::{console, input, progress};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The input, or a search's checkpoint; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Print one JSON object a case, with a garden's best placement
    #[arg(long)]
    json: bool,
    /// Time for each case, such as 500ms, 2s or 10m; 0 is none
    #[arg(long, value_name = "DURATION", default_value = "0", value_parser = flags::limit)]
    time_limit: TimeLimit,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    solving: Solving,
    #[command(flatten)]
    question: QuestionFlags,
}

pub(crate) fn run(args: &Args, session: &Session) -> Result<Exit> {
    let batch = args.reading.batch(session, Some(&args.solving));
    let (file, question) = (Input::at(&args.file), args.question.question());
    let cases = input::cases(session, &file, &args.file, &batch, &question)?;
    session.defer_interrupts();
    let (goal, mut exit) = (if args.json { Goal::default() } else { Goal::Flowers }, Exit::Success);
    let mut unprinted = String::new();
    for case in cases.take_while(|_| !session.is_interrupted()) {
        let case = question::ask(case, &question);
        // Answers wait for one another only while each takes less than printing it would.
        let is_quick =
            case.as_ref().is_ok_and(|case| case.warnings.is_empty() && case.problem.as_ref().is_ok_and(is_quick));
        if !is_quick || unprinted.len() > 1 << 12 {
            console::print(std::mem::take(&mut unprinted))?;
        }
        let Ok(case) = case.map_err(console::error) else {
            exit = exit.max(Exit::CouldNotRun);
            continue;
        };
        let Some(case) = input::valid(session, case) else {
            exit = exit.max(Exit::FoundWrong);
            continue;
        };
        let outcome = progress::solve(session, &batch, &case, goal, args.time_limit.0);
        let (answer, json) = (outcome.answer(), args.json.then(|| outcome.to_json(None)));
        // A bare number would pass for an answer, so an unproved one is not printed.
        unprinted.extend(json.or(answer.map(|answer| format!("{answer}\n"))));
        if answer.is_none() && !session.is_interrupted() {
            let advice = match outcome {
                Outcome::Lake(..) => "",
                Outcome::Garden(_) => ", or use `gridwave search`, which shows the best so far",
            };
            console::error(format_args!(
                "{}: out of time before the answer was proved: raise --time-limit{advice}",
                case.name
            ));
            exit = exit.max(Exit::Unproved);
        }
    }
    console::print(unprinted).map(|()| exit)
}

fn is_quick(problem: &Problem) -> bool {
    problem.size().0 * problem.size().1 <= 400
        && !matches!(problem, Problem::Garden(garden) if garden.placements() > 100)
}
