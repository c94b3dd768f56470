//! `gridwave show`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use gridwave_base::{listed, path_name};
use gridwave_batch::Batch;
use gridwave_core::{Cell, Garden, Kind, Placement, Problem};
use gridwave_render::{Scene, draw, write_gif, write_png};
use gridwave_search::Goal;

use crate::destination::Destination;
use crate::exit::Exit;
use crate::flags::{self, Reading, Solving, TimeLimit};
use crate::session::Session;
use crate::{console, input, progress};

const MOST_FRAMES: u32 = 100;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The input; - is standard input, and FILE#2 is the second case of several
    file: PathBuf,
    /// Write a still to FILE.png, or the whole process to FILE.gif
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The day or second to draw, or to animate up to [default: the last]
    #[arg(long, value_name = "N")]
    step: Option<u32>,
    /// Animate in the terminal
    #[arg(long, conflicts_with = "output")]
    play: bool,
    /// The green sites of a placement of your own, such as r1c4,r7c2
    #[arg(long, value_name = "CELLS", value_parser = cells, requires = "red")]
    green: Vec<Cells>,
    /// Its red sites
    #[arg(long, value_name = "CELLS", value_parser = cells, requires = "green")]
    red: Vec<Cells>,
    /// Time for solving the case; 0 is none
    #[arg(long, value_name = "DURATION", default_value = "60s", value_parser = flags::limit)]
    time_limit: TimeLimit,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    solving: Solving,
}

#[derive(Clone, Debug)]
struct Cells(Vec<Cell>);

/// Rows and columns in turn, from 1: `r1c4 r7c2` as in the CSV, or `[[1,4],[7,2]]` as in the JSON.
fn cells(text: &str) -> Result<Cells, &'static str> {
    let words =
        text.split(|char: char| "rcRC,;[]()".contains(char) || char.is_whitespace()).filter(|word| !word.is_empty());
    let numbers: Option<Vec<usize>> = words.map(|word| word.parse::<usize>().ok()?.checked_sub(1)).collect();
    match numbers.as_deref().map(<[usize]>::as_chunks) {
        Some((pairs @ [_, ..], [])) => Ok(Cells(pairs.iter().map(|&[row, col]| Cell::new(row, col)).collect())),
        _ => Err("write cells such as r1c4,r7c2, counting from 1"),
    }
}

#[derive(Clone, Copy)]
enum Format {
    Png,
    Gif,
}

fn format_of(path: &Path) -> Result<Format> {
    match path.extension().and_then(|extension| extension.to_str()).map(str::to_ascii_lowercase).as_deref() {
        Some("png") => Ok(Format::Png),
        Some("gif") => Ok(Format::Gif),
        _ => bail!("cannot tell what to write to {}: end its name in .png or .gif", path_name(path)),
    }
}

pub(crate) fn run(args: &Args, session: &Session) -> Result<Exit> {
    let check = |path| anyhow::Ok((format_of(path)?, Destination::check(path, [input::file_of(&args.file).0])?));
    let image = args.output.as_deref().map(check).transpose()?;
    let batch = args.reading.batch(session, Some(&args.solving));
    let Some(problem) = input::one_case(session, &args.file, &batch)? else { return Ok(Exit::FoundWrong) };
    let (scene, footnote) = scene(args, session, &batch, &problem)?;
    let step = args.step.unwrap_or(scene.last_step());

    if let Some((format, file)) = image {
        let mut bytes = Vec::new();
        match format {
            Format::Png => write_png(&mut bytes, &scene, step)?,
            Format::Gif => write_gif(&mut bytes, &scene, step)?,
        }
        session.defer_interrupts();
        return file.write(session, |out| out.write_all(&bytes)).map(|()| Exit::Success);
    }
    let mut window = console::window();
    window.height = window.height.saturating_sub(footnote.len().div_ceil(window.width.max(1)));
    let steps: Vec<u32> = if args.play { Scene::steps(step, MOST_FRAMES).collect() } else { vec![step] };
    play(steps.iter().map(|&step| draw(&scene, step, window)), Duration::from_secs(5) / steps.len().max(10) as u32)?;
    console::print(footnote).map(|()| Exit::Success)
}

/// The scene, and a line that says whose placement it shows.
fn scene(args: &Args, session: &Session, batch: &Batch, problem: &Problem) -> Result<(Scene, String)> {
    let footnote = |whose: &str, placement: &Placement| {
        format!("{whose} placement: green {}, red {}\n", listed(placement.green()), listed(placement.red()))
    };
    if !args.green.is_empty() {
        let Problem::Garden(garden) = problem else {
            bail!("{} is a lake, which has no fluids: leave out --green and --red", path_name(&args.file))
        };
        let placement = own_placement(args, garden)?;
        return Ok((Scene::of_garden(garden, &placement), footnote("Your", &placement)));
    }
    let outcome = progress::solve(session, batch, problem, Goal::FirstPlacement, args.time_limit.0);
    let (answer, best) = (outcome.answer(), outcome.placement());
    match answer.and_then(|answer| Scene::of(problem, answer, best.as_ref())) {
        Some(scene) => Ok((scene, best.map(|best| footnote("Best", &best)).unwrap_or_default())),
        None if problem.kind() == Kind::Lake => bail!("out of time: raise --time-limit"),
        None => bail!(
            "out of time before the best placement was proved: find one with `gridwave search`, and draw it with --green and --red"
        ),
    }
}

fn own_placement(args: &Args, garden: &Garden) -> Result<Placement> {
    let all = |lists: &[Cells]| lists.iter().flat_map(|cells| cells.0.clone()).collect();
    let sites =
        listed(&garden.sites()[..garden.sites().len().min(12)]) + if garden.sites().len() > 12 { " …" } else { "" };
    Placement::new(garden, all(&args.green), all(&args.red))
        .map_err(|cause| anyhow!("that is no placement: {cause}; the sites are {sites}"))
}

/// On a terminal each frame replaces the last, after `pause`. Elsewhere they follow one another.
fn play(frames: impl Iterator<Item = String>, pause: Duration) -> Result<()> {
    let is_terminal = io::stdout().is_terminal();
    let mut lines_drawn = None;
    for frame in frames {
        match lines_drawn.replace(frame.lines().count()) {
            Some(lines) if is_terminal => {
                std::thread::sleep(pause);
                // Up to the caption, and clear it. This is no colour, so it must not be stripped as one.
                io::Write::write_all(&mut io::stdout(), format!("\x1b[{lines}A\x1b[2K").as_bytes())?;
            }
            Some(_) => console::print("\n")?,
            None => {}
        }
        console::print(frame)?;
    }
    Ok(())
}
