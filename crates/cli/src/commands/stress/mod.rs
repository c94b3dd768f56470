//! `gridwave stress`.

pub(super) mod account;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gridwave_base::{path_name, plural, printable};
use gridwave_diagnose::{Fault, Finding, Stress, stress_json};
use gridwave_host::Output;
use gridwave_judge::{Entrant, Unfit, file_name, free_name};

use crate::destination::check_folder_name;
use crate::exit::Exit;
use crate::flags::{self, ProblemName, Solving, TimeLimit};
use crate::programs::{ProgramFlags, report_unavailable};
use crate::progress::Bar;
use crate::session::Session;
use crate::words::quoted;
use crate::{console, words};

#[derive(Debug, clap::Args)]
#[command(mut_arg("run", |run| run.required(true)))]
pub(crate) struct Args {
    /// The problem that the program solves, by name or as 3197 or 18809
    problem: ProblemName,
    #[command(flatten)]
    programs: ProgramFlags,
    /// How long to look for a first failure of each program; 0 is until Ctrl-C. The hardest cases are always tried
    #[arg(long, value_name = "DURATION", default_value = "30s", value_parser = flags::limit)]
    budget: TimeLimit,
    /// Decides the cases
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
    /// Save counterexample.in and counterexample.out in DIR, or for several programs in DIR/NAME
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Print one JSON object for each program
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    solving: Solving,
}

pub(crate) fn run(args: &Args, session: &Session) -> Result<Exit> {
    let (class, mut exit) = (args.programs.class(session, args.output.as_deref()), Exit::Success);
    args.output.as_deref().map(check_folder).transpose()?;
    let (budget, settings, jobs) = (args.budget.0, args.solving.settings(session), args.solving.threads.jobs);
    let mut limits = args.programs.limits();
    // With no time limit, one run still may not outlast the budget.
    limits.time = limits.time.map(|limit| limit.or(budget));
    let (workshop, entrants) = args.programs.prepare(session, class, [], jobs)?;
    let stress = Stress { workshop: &workshop, kind: args.problem.0, limits, settings, jobs, seed: args.seed, budget };

    let mut folders = HashSet::new();
    for entrant in entrants.iter().take_while(|_| !session.is_interrupted()) {
        let own = file_name(&free_name(&entrant.name, &mut folders));
        let folder = args.output.as_ref().map(|top| if entrants.len() > 1 { top.join(own) } else { top.clone() });
        let say = |text: &str| if args.json { Ok(()) } else { console::unless_unread(console::print(text)) };
        if entrants.len() > 1 {
            say(&format!("== {}\n", printable(&entrant.name)))?;
        }
        exit = exit.max(hunt(args, session, &stress, entrant, folder.as_deref(), say)?);
        say(if entrants.len() > 1 { "\n" } else { "" })?;
    }
    Ok(exit)
}

fn hunt(
    args: &Args,
    session: &Session,
    stress: &Stress,
    entrant: &Entrant,
    folder: Option<&Path>,
    say: impl Fn(&str) -> Result<()>,
) -> Result<Exit> {
    let (mut bar, mut passed, mut said) = (Bar::new(session), 0, Vec::new());
    let ended = stress.run(entrant, |finding| match finding {
        Finding::Passed(count) => {
            passed = count;
            bar.set(stress.budget.map_or(0.0, |budget| bar.elapsed().div_duration_f64(budget)), || {
                format!("{} passed", plural(count, "case"))
            });
        }
        Finding::Failed(verdict) => {
            let took = words::time(bar.elapsed().as_secs_f64());
            said.push(bar.aside(|| {
                say(&format!("{} after {} passed ({took})\n", console::coloured(verdict, 0), plural(passed, "case")))
            }));
        }
        Finding::Shrunk(example) => {
            said.push(bar.aside(|| say(&account::of_example(session, example))));
            bar.announce("looking for the cause, and for other faults");
        }
    });
    let took = words::time(bar.elapsed().as_secs_f64());
    drop(bar);
    said.into_iter().collect::<Result<()>>()?;
    if args.json {
        console::unless_unread(console::print(stress_json(&entrant.name, &ended)))?;
    }
    let report = match &ended {
        Ok(report) => report,
        Err(Unfit::NotBuilt(errors)) => return say(&words::not_built(errors)).map(|()| Exit::FoundWrong),
        Err(unfit) => return Ok(report_unavailable([(&*entrant.name, Some(unfit))])),
    };
    let Some(gravest) = report.gravest() else {
        let (cases, full) = (plural(report.passed, "case"), report.passed_at_full_size);
        let text = format!(
            "No failure in {cases}, {full} of them at the contest's full size ({took}). That does not prove the program right.\n"
        );
        return say(&text).map(|()| Exit::Success);
    };
    let mut exit = Exit::FoundWrong;
    let mut save = |fault: &Fault| {
        let saved = match folder {
            Some(folder) if std::ptr::eq(fault, gravest) => fault.example.save(folder),
            Some(folder) => fault.example.save_beside(folder),
            None if args.json || account::is_printed(&fault.example.problem) => return None,
            None => fault.example.save_anywhere(),
        };
        saved.inspect_err(|_| exit = Exit::CouldNotRun).map_err(console::error).ok()
    };
    let saved: Vec<Option<PathBuf>> = report.faults.iter().map(&mut save).collect();
    let of_gravest = saved[report.faults.element_offset(gravest).expect("it is one of them")].as_deref();
    say(&(account::of_report(session, report, &saved) + &next_steps(args, entrant, of_gravest))).map(|()| exit)
}

fn check_folder(folder: &Path) -> Result<()> {
    check_folder_name(folder)?;
    let checked = std::fs::create_dir_all(folder).and_then(|()| Output::check(&folder.join("counterexample.in")));
    checked.map(drop).with_context(|| format!("cannot write in the folder {}", path_name(folder)))
}

fn next_steps(args: &Args, entrant: &Entrant, saved: Option<&Path>) -> String {
    let saved = saved.map(|saved| quoted(&path_name(saved)));
    let Some(argument) = &entrant.argument else {
        return saved.map(|saved| format!("\nThe input is saved as {saved}\n")).unwrap_or_default();
    };
    let flags = format!("--run {}{}", quoted(argument), args.programs.retyped());
    let (problem, seed, budget) = (args.problem.0, args.seed, args.budget.0.unwrap_or_default().as_secs_f64());
    let again = saved.map(|saved| format!("To try the saved input again: gridwave judge {saved} {flags}\n"));
    format!("\nTo repeat this run: gridwave stress {problem} {flags} --seed {seed} --budget {budget}s\n")
        + &again.unwrap_or_default()
}
