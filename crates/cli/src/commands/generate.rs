//! `gridwave gen`.

use std::fmt::Write;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail, ensure};
use gridwave_base::{path_name, plural};
use gridwave_batch::Batch;
use gridwave_core::{Kind, Recipe, Shape};
use gridwave_host::write_new;
use gridwave_testset::TestSet;

use crate::console;
use crate::destination::{Destination, check_folder_name, refusal};
use crate::endings::is_named_like_an_input;
use crate::exit::Exit;
use crate::flags::{self, ProblemName, TimeLimit};
use crate::progress::Bar;
use crate::session::Session;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The problem, by name or as 3197 or 18809
    problem: ProblemName,
    /// One of the shapes below [default: the first, or all in turn in a suite]
    #[arg(long, value_name = "NAME")]
    shape: Option<String>,
    /// Decides the cases. The same seed gives the same cases everywhere
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
    /// Write a suite of N cases, small to large, with their answers; at most 100000
    #[arg(long, value_name = "N", requires = "output", value_parser = count)]
    count: Option<usize>,
    /// The suite's folder, to which the cases are added; or a new file such as big.in, for one case
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
    /// Rows [default: the contest's most, or varied in a suite]
    #[arg(long, value_name = "N")]
    rows: Option<usize>,
    /// Columns [default: the contest's most, or varied in a suite]
    #[arg(long, value_name = "N")]
    cols: Option<usize>,
    /// A garden's sites [default: at most 10]
    #[arg(long, value_name = "N")]
    sites: Option<usize>,
    /// A garden's green fluids [default: at most 5]
    #[arg(long, value_name = "N")]
    green: Option<usize>,
    /// A garden's red fluids [default: at most 5]
    #[arg(long, value_name = "N")]
    red: Option<usize>,
    /// Time for solving each case of a suite; 0 is none
    #[arg(long, value_name = "DURATION", default_value = "60s", value_parser = flags::limit)]
    time_limit: TimeLimit,
}

fn count(text: &str) -> Result<usize, String> {
    text.parse()
        .ok()
        .filter(|count| (1..=TestSet::MOST).contains(count))
        .ok_or_else(|| format!("give a number from 1 to the limit of {}", TestSet::MOST))
}

pub(super) fn help() -> String {
    let mut help = String::new();
    for kind in [Kind::Lake, Kind::Garden] {
        let _ = writeln!(help, "Shapes of a {kind}:");
        Shape::all(kind).iter().for_each(|shape| _ = writeln!(help, "  {:17}{}", shape.name(), shape.about()));
        help.push('\n');
    }
    help + "Examples:\n  gridwave gen lake --count 50 -o tests\n  gridwave gen garden --sites 34 --green 5 --red 5 > big.in"
}

pub(crate) fn run(args: &Args, session: &Session) -> Result<Exit> {
    let kind = args.problem.0;
    ensure!(
        kind == Kind::Garden || args.sites.or(args.green).or(args.red).is_none(),
        "a lake has no sites or fluids: size it with --rows and --cols"
    );
    let shapes = match args.shape.as_deref().map(|name| (name, Shape::named(kind, name))) {
        Some((_, Some(shape))) => &[shape][..],
        Some((name, None)) => {
            let names: Vec<_> = Shape::all(kind).iter().map(|shape| shape.name()).collect();
            bail!("a {kind} has no shape `{name}`: choose from {}", names.join(", "))
        }
        None => Shape::all(kind),
    };
    for (shape, flag, fixed, other, free) in
        [("row", "rows", args.rows, "cols", args.cols), ("column", "cols", args.cols, "rows", args.rows)]
    {
        if args.shape.as_deref() == Some(shape) {
            ensure!(
                fixed.is_none_or(|size| size == 1),
                "the shape `{shape}` is one {shape}: leave out --{flag}, or choose another shape"
            );
            ensure!(free != Some(1), "a lake needs at least two cells: raise --{other}");
        }
    }
    let mut recipe = Recipe::new(shapes[0], args.seed);
    (recipe.rows, recipe.cols, recipe.sites, recipe.green, recipe.red) =
        (args.rows, args.cols, args.sites, args.green, args.red);
    let file = match args.output.as_deref() {
        None => None,
        Some(path) if args.count.is_none() && path == "-" => None,
        Some(path) if args.count.is_none() && is_named_like_an_input(path) => Some(path),
        Some(folder) => return write_suite(args, session, folder, recipe, shapes),
    };
    let problem = recipe.make().map_err(|cause| anyhow!("cannot make that case: {cause}; change the sizes"))?;
    match file {
        Some(path) => write_case(path, &problem.to_string())?,
        None => Destination::stdout().write(session, |out| write!(out, "{problem}"))?,
    }
    Ok(Exit::Success)
}

/// The same command may be run twice, but no other file is replaced.
fn write_case(path: &Path, text: &str) -> Result<()> {
    match write_new(path, text) {
        Err(_) if path.is_file() && std::fs::read(path).is_ok_and(|old| old == text.as_bytes()) => Ok(()),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(refusal(path, "it exists, and is not this case")),
        written => written.map_err(|error| refusal(path, error)),
    }
}

fn write_suite(args: &Args, session: &Session, folder: &Path, base: Recipe, shapes: &[Shape]) -> Result<Exit> {
    check_folder_name(folder)?;
    let count = args.count.unwrap_or(1);
    let batch =
        Batch::default().settings(session.settings.clone()).time_limit(args.time_limit.0).store(session.store.clone());
    let set = TestSet { folder, base, shapes, count, batch: &batch };
    session.defer_interrupts();
    let (mut bar, mut exit, mut written) = (Bar::new(session), Exit::Success, 0);
    set.write(|input, has_answer| {
        if !has_answer {
            bar.aside(|| {
                session.warn(format_args!("{} has no answer: out of time; raise --time-limit", path_name(input)))
            });
            exit = Exit::FoundWrong;
        }
        written += 1;
        bar.set(written as f64 / count as f64, || format!("{written} of {count} cases"));
    })?;
    drop(bar);
    if written < count && !session.is_interrupted() {
        console::error(format_args!(
            "found only {written} of {count} cases that the folder does not have: change the sizes or the shape"
        ));
        exit = Exit::FoundWrong;
    }
    session.say(format_args!("{} written to {}", plural(written, "case"), path_name(folder)));
    Ok(exit)
}
