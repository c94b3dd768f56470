//! A failure, for the program's author.

use std::fmt::Write;

use gridwave_base::printable;
use gridwave_batch::Verdict;
use gridwave_core::{Problem, Recipe};
use gridwave_judge::{Counterexample, Failure};
use gridwave_render::draw;

use crate::console;
use crate::report::solved_scene;
use crate::session::Session;

/// The most cells of an input that is printed.
const MOST_CELLS_PRINTED: usize = 2500;

pub(super) fn describe(session: &Session, Failure { example, hangs, mistake }: &Failure) -> String {
    let Counterexample { problem, answer, trial, recipe } = example;
    let (rows, cols) = problem.size();
    let mut text = if rows * cols <= MOST_CELLS_PRINTED {
        format!("\nInput:\n{problem}\n{}", picture(session, problem).unwrap_or_default())
    } else {
        let source = recipe.map_or("-o DIR saves it".into(), |recipe| format!("this makes it: {}", remade_by(&recipe)));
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

fn remade_by(recipe: &Recipe) -> String {
    let sizes = [("rows", recipe.rows), ("cols", recipe.cols)]
        .into_iter()
        .filter_map(|(flag, size)| Some(format!(" --{flag} {}", size?)));
    format!(
        "gridwave gen {} --shape {} --seed {}{}",
        recipe.shape.kind(),
        recipe.shape.name(),
        recipe.seed,
        sizes.collect::<String>()
    )
}
