//! A program's faults, for its author.

use std::fmt::Write;
use std::path::PathBuf;

use gridwave_base::{path_name, printable};
use gridwave_core::{Problem, Recipe};
use gridwave_diagnose::{Counterexample, StressReport};
use gridwave_render::draw;

use crate::report::solved_scene;
use crate::session::Session;
use crate::{console, words};

/// The most rows and columns of an input that is printed, and the most rows of one that is drawn too.
const MOST_PRINTED: (usize, usize) = (30, 100);
const MOST_DRAWN: usize = 15;

pub(crate) fn is_printed(problem: &Problem) -> bool {
    problem.size().0 <= MOST_PRINTED.0 && problem.size().1 <= MOST_PRINTED.1
}

pub(super) fn of_example(
    session: &Session,
    Counterexample { problem, answer, trial, recipe }: &Counterexample,
) -> String {
    let remade = || recipe.as_ref().map_or(".".into(), |recipe| remade_by(recipe, problem));
    let mut text = match is_printed(problem) {
        true => format!("\nInput:\n{problem}\n{}", picture(session, problem).unwrap_or_default()),
        false => format!("\nThe input is {}, too large to print{}\n\n", summary(problem), remade()),
    };
    let _ = writeln!(text, "Right answer: {answer}\nYour program: {}", printable(&words::outcome(trial)));
    let lines: Vec<&str> = trial.stderr.lines().collect();
    if !lines.is_empty() {
        text += "Its standard error ends:\n";
        text += &words::quotation(lines[lines.len().saturating_sub(8)..].iter().copied());
    }
    text
}

/// All that follows the first fault's example. Each fault may have been `saved`.
pub(super) fn of_report(session: &Session, report: &StressReport, saved: &[Option<PathBuf>]) -> String {
    let mut text = String::new();
    for (number, (fault, saved)) in (1..).zip(report.faults.iter().zip(saved)) {
        if number > 1 {
            let verdict = console::coloured(fault.example.trial.verdict, 0);
            let _ = write!(text, "\nFault {number}: {verdict}\n{}", of_example(session, &fault.example));
        }
        let mut lines: Vec<String> = fault.remark.iter().flat_map(|remark| remark.lines()).map(Into::into).collect();
        fault.line.iter().for_each(|line| lines.insert(lines.len().min(1), format!("Line: {line}.")));
        let apart = |line| format!("Another fault, which does not seem to cause this one: {line}.");
        lines.extend(fault.other_line.as_ref().map(apart));
        let is_one_of_several = report.faults.len() > 1;
        lines.extend(
            fault.mistake.filter(|_| is_one_of_several).map(|words| format!("This case shows that it {words}.")),
        );
        let news = saved.as_ref().filter(|_| is_one_of_several || !is_printed(&fault.example.problem));
        lines.extend(news.map(|path| format!("Saved as {}", words::quoted(&path_name(path)))));
        lines.iter().for_each(|line| _ = writeln!(text, "{}", printable(line)));
    }
    let explanation: String = words::explanation(&report.explanation).map(|line| line + "\n").collect();
    text + if report.faults.len() > 1 && !explanation.is_empty() { "\n" } else { "" } + &explanation
}

fn summary(problem: &Problem) -> String {
    let details = match problem {
        Problem::Lake(lake) => format!("swans at {} and {}", lake.swans()[0], lake.swans()[1]),
        Problem::Garden(garden) => {
            format!("{} sites, {} green and {} red", garden.sites().len(), garden.green(), garden.red())
        }
    };
    format!("a {} of {} x {} with {details}", problem.kind(), problem.size().0, problem.size().1)
}

fn picture(session: &Session, problem: &Problem) -> Option<String> {
    let (scene, window) =
        (solved_scene(problem, &session.settings).filter(|_| problem.size().0 <= MOST_DRAWN)?, console::window());
    window.fits(&scene).then(|| draw(&scene, scene.last_step(), window) + "\n")
}

fn remade_by(recipe: &Recipe, problem: &Problem) -> String {
    let sizes = [
        ("rows", recipe.rows.and(Some(problem.size().0))),
        ("cols", recipe.cols.and(Some(problem.size().1))),
        ("sites", recipe.sites),
        ("green", recipe.green),
        ("red", recipe.red),
    ];
    let sizes: String = sizes.into_iter().filter_map(|(flag, size)| Some(format!(" --{flag} {}", size?))).collect();
    let Recipe { shape, seed, .. } = recipe;
    format!("; this makes it:\n  gridwave gen {} --shape {} --seed {seed}{sizes}", shape.kind(), shape.name())
}
