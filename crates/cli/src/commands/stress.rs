//! `gridwave stress`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gridwave_base::plural;
use gridwave_base::{path_name, printable};
use gridwave_batch::Verdict;
use gridwave_core::Problem;
use gridwave_core::Recipe;
use gridwave_host::Output;
use gridwave_judge::{Counterexample, Failure, Program, SHORTCOMINGS, Stress};
use gridwave_render::draw;

use crate::console;
use crate::exit::Exit;
use crate::flags::{self, ProblemName, Solving, TimeLimit};
use crate::programs::{LimitFlags, cannot_start, program};
use crate::progress::Bar;
use crate::report::solved_scene;
use crate::session::Session;
use crate::words::{self, quoted};

/// The most cells of an input that is printed.
const MOST_CELLS_PRINTED: usize = 2500;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The problem that the program solves, by name or as 3197 or 18809
    problem: ProblemName,
    /// The command that runs the program, which reads a case on standard input
    #[arg(long, value_name = "CMD", value_parser = program)]
    run: Program,
    /// How long to look for a failure; 0 is until Ctrl-C
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = flags::limit)]
    budget: TimeLimit,
    /// Decides the cases
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
    /// Save counterexample.in and counterexample.out in DIR
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    solving: Solving,
}

pub(crate) fn run(args: &Args, session: &Session) -> Result<Exit> {
    SHORTCOMINGS.iter().for_each(|shortcoming| session.warn(shortcoming));
    args.output.as_deref().map(check_folder).transpose()?;
    let (budget, settings, jobs) = (args.budget.0, args.solving.settings(session), args.solving.threads.jobs);
    let mut limits = args.limits.limits();
    // With no time limit, one run still may not outlast the budget.
    limits.time = limits.time.map(|limit| limit.or(budget));
    let stress =
        Stress { kind: args.problem.0, program: args.run.clone(), limits, settings, jobs, seed: args.seed, budget };

    session.defer_interrupts();
    let mut bar = Bar::new(session);
    let watch = |passed| {
        bar.set(budget.map_or(0.0, |budget| bar.elapsed().div_duration_f64(budget)), || {
            format!("{} passed", plural(passed, "case"))
        })
    };
    let report = stress.run(watch).map_err(cannot_start)?;
    let took = words::time(bar.elapsed().as_secs_f64());
    drop(bar);

    let Some(failure) = report.failure else {
        let (cases, full) = (plural(report.passed, "case"), report.passed_at_full_size);
        let text = format!(
            "No failure in {cases}, {full} of them at the contest's full size ({took}). That does not prove the program right.\n"
        );
        return console::unless_unread(console::print(text)).map(|()| Exit::Success);
    };
    let example = &failure.example;
    let saved = args.output.as_deref().map_or(Ok(()), |folder| example.save(folder).map(drop));
    let heading = format!(
        "{} after {} passed ({took})\n",
        console::coloured(failure.example.trial.verdict, 0),
        plural(report.passed, "case")
    );
    console::unless_unread(console::print(
        heading + &describe(args, session, &failure) + &next_steps(args, saved.is_ok()),
    ))?;
    Ok(saved.map(|()| Exit::FoundWrong)?)
}

fn check_folder(folder: &Path) -> Result<()> {
    let checked = std::fs::create_dir_all(folder).and_then(|()| Output::check(&folder.join("counterexample.in")));
    checked.map(drop).with_context(|| format!("cannot write in the folder {}", path_name(folder)))
}

fn describe(args: &Args, session: &Session, Failure { example, hangs, mistake }: &Failure) -> String {
    let Counterexample { problem, answer, trial, recipe } = example;
    let (rows, cols) = problem.size();
    let mut text = if rows * cols <= MOST_CELLS_PRINTED {
        format!("\nInput:\n{problem}\n{}", picture(session, problem).unwrap_or_default())
    } else {
        let source =
            recipe.map_or("-o DIR saves it".into(), |recipe| format!("this makes it: {}", remade_by(args, &recipe)));
        format!("\nThe input is {rows} x {cols}, too large to print; {source}\n\n")
    };
    let output = Some(&trial.output).filter(|output| !output.is_empty());
    let said: Vec<&str> = output.into_iter().chain(&trial.cause).map(String::as_str).collect();
    let _ = writeln!(text, "Right answer: {answer}\nYour program: {}", printable(&said.join("; ")));
    if !trial.stderr.is_empty() {
        text += "Its standard error ends:\n";
        let lines: Vec<&str> = trial.stderr.lines().collect();
        lines[lines.len().saturating_sub(8)..].iter().for_each(|line| _ = writeln!(text, "  {}", printable(line)));
    }
    if trial.verdict == Verdict::TimeLimit {
        text += match hangs {
            true => "It hangs: the input is tiny, so speed is not the cause. Look for a loop that never ends.\n",
            false => {
                "It is too slow on a large input, though it passed the smaller ones. Look for work that is repeated.\n"
            }
        };
    }
    mistake.iter().for_each(|mistake| _ = writeln!(text, "Diagnosis: {mistake}."));
    text
}

fn picture(session: &Session, problem: &Problem) -> Option<String> {
    let (scene, window) = (solved_scene(problem, &session.settings)?, console::window());
    window.fits(&scene).then(|| draw(&scene, scene.last_step(), window) + "\n")
}

fn remade_by(args: &Args, recipe: &Recipe) -> String {
    let sizes = [("rows", recipe.rows), ("cols", recipe.cols)]
        .into_iter()
        .filter_map(|(flag, size)| Some(format!(" --{flag} {}", size?)));
    format!(
        "gridwave gen {} --shape {} --seed {}{}",
        args.problem.0,
        recipe.shape.name(),
        recipe.seed,
        sizes.collect::<String>()
    )
}

fn next_steps(args: &Args, is_saved: bool) -> String {
    let flags = format!("--run {}{}", quoted(args.run.text()), args.limits.retyped());
    let budget = args.budget.0.unwrap_or_default().as_secs_f64();
    let mut text = format!(
        "\nTo repeat this run: gridwave stress {} {flags} --seed {} --budget {budget}s\n",
        args.problem.0, args.seed
    );
    if let Some(folder) = args.output.as_ref().filter(|_| is_saved) {
        let _ = writeln!(
            text,
            "To try the saved input again: gridwave judge {} {flags}",
            quoted(&path_name(folder.join("counterexample.in")))
        );
    }
    text
}
