//! The program that `srun` starts.

use std::io;
use std::time::{Duration, Instant};

use gridwave_core::{Engine, Kind, Problem, Settings};
use gridwave_runtime::{Handed, in_order};
use gridwave_runtime::{Post, cpus};
use gridwave_search::internal::{Brief, Helper};

use super::{Reply, Request};
use crate::attempt::Attempt;
use crate::schedule::Indexed;
use crate::solver::Solver;

/// A worker replies after this long, with what it has done of a piece, and starts no more of a bundle.
const WORK_TIME: Duration = Duration::from_millis(500);

/// Works for the driver at the other end of standard input and output, until it hangs up.
pub fn serve(settings: &Settings) -> io::Result<()> {
    let mut post = Post::open(io::stdin().lock())?;
    while let Some(Brief { engine, garden }) = post.briefing()? {
        let engine = Engine::named(&engine).ok_or_else(|| io::Error::other("the worker has no such engine"))?;
        let settings = settings.clone().with_engine(engine);
        let garden = garden.and_then(|text| text.parse().ok());
        let helper = garden.as_ref().map(|garden| Helper::new(garden, settings.clone(), cpus()));
        post.serve(|request| match request {
            Request::Piece(piece) => helper.as_ref()?.work(piece, WORK_TIME).map(Reply::Piece),
            Request::Bundle((cases, time_limit, first_turn)) => {
                solve_bundle(&cases, time_limit, first_turn, &settings).ok().map(Reply::Bundle)
            }
        })?;
    }
    Ok(())
}

fn solve_bundle(
    cases: &[String],
    time_limit: Option<Duration>,
    first_turn: Duration,
    settings: &Settings,
) -> io::Result<Vec<Option<Attempt>>> {
    let (started, mut attempts) = (Instant::now(), Vec::new());
    let attempt = |index: usize, text: &str| {
        let problem: Problem = Some(text).filter(|_| index == 0 || started.elapsed() < WORK_TIME)?.parse().ok()?;
        let settings = settings.within(time_limit).within((problem.kind() == Kind::Garden).then_some(first_turn));
        Some(Attempt::of(&Solver::new(settings).solve(&problem)))
    };
    let open = |index: usize| std::iter::once(Indexed(index, cases[index].as_str()));
    in_order(
        cpus().get(),
        cases.len(),
        open,
        |Indexed(index, text), _| attempt(index, text),
        |handed| {
            if let Handed::Result(attempt) = handed {
                attempts.push(attempt);
            }
            Ok(())
        },
    )?;
    Ok(attempts)
}
