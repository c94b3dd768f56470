//! `gridwave show`.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use gridwave_base::{listed, path_name};
use gridwave_batch::{Batch, Outcome};
use gridwave_render::{Medium, Scene, draw, write_gif, write_png};
use gridwave_search::{Findings, Goal};

use crate::destination::{Content, Force};
use crate::exit::Exit;
use crate::flags::{self, Reading, Solving, TimeLimit};
use crate::input::Given;
use crate::question::{self, QuestionFlags};
use crate::session::Session;
use crate::{console, findings, input, progress, words};

const MOST_FRAMES: u32 = 100;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The input, or a search's checkpoint; - is standard input, and FILE#2 is the second case of several
    file: PathBuf,
    /// Write a still to FILE.png, or the whole process to FILE.gif
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// The day or second to draw, or to animate up to [default: the last]
    #[arg(long, value_name = "N")]
    step: Option<u32>,
    /// Animate in the terminal
    #[arg(long, conflicts_with = "output")]
    play: bool,
    /// Time for solving the case; 0 is none
    #[arg(long, value_name = "DURATION", default_value = "60s", value_parser = flags::limit)]
    time_limit: TimeLimit,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    solving: Solving,
    #[command(flatten)]
    question: QuestionFlags,
}

fn format_of(path: &Path) -> Result<Medium> {
    match path.extension().and_then(|extension| extension.to_str()).map(str::to_ascii_lowercase).as_deref() {
        Some("png") => Ok(Medium::Png),
        Some("gif") => Ok(Medium::Gif),
        _ => bail!("cannot tell what to write to {}: end its name in .png or .gif", path_name(path)),
    }
}

pub(crate) fn run(args: &Args, session: &Session) -> Result<Exit> {
    let check = |path| {
        let medium = format_of(path)?;
        anyhow::Ok((medium, args.force.check(Content::Rendered(medium), path, [input::file_of(&args.file).0])?))
    };
    let image = args.output.as_deref().map(check).transpose()?;
    let batch = args.reading.batch(session, Some(&args.solving));
    let Some(case) = input::one_case(session, &args.file, &batch, &args.question.question())? else {
        return Ok(Exit::FoundWrong);
    };
    let (scene, footnote, exit) = match &case.checkpoint {
        // It is only read, so its search may be running.
        Some(saved) => {
            let (scene, footnote) = best_of(&saved.findings());
            (scene, footnote, Exit::Success)
        }
        None => scene(args, session, &batch, &case)?,
    };
    let step = args.step.unwrap_or(scene.last_step());

    if let Some((format, file)) = image {
        let mut bytes = Vec::new();
        match format {
            Medium::Png => write_png(&mut bytes, &scene, step)?,
            _ => write_gif(&mut bytes, &scene, step)?,
        }
        session.defer_interrupts();
        if scene.is_unproved() {
            session.say(footnote.trim_end());
        }
        return file.write(session, |out| out.write_all(&bytes)).map(|()| exit);
    }
    let mut window = console::window();
    window.height = window.height.saturating_sub(footnote.len().div_ceil(window.width.max(1)));
    let steps: Vec<u32> = if args.play { Scene::steps(step, MOST_FRAMES).collect() } else { vec![step] };
    play(steps.iter().map(|&step| draw(&scene, step, window)), Duration::from_secs(5) / steps.len().max(10) as u32)?;
    console::print(footnote).map(|()| exit)
}

fn best_of(findings: &Findings) -> (Scene, String) {
    let (garden, best, share) = (findings.garden(), findings.placement(), words::decided(findings));
    let (scene, with) = (Scene::of_garden(garden, &best), question::with(garden));
    let (scene, whose) = match findings.is_complete() {
        _ if garden.is_placed() => (scene, "Your placement".into()),
        true => (scene, format!("Best placement{with}")),
        false => (
            scene.unproved(),
            format!("Best so far{with}, not proved ({}; {share} decided)", findings::bounds(findings)),
        ),
    };
    (scene, format!("{whose}: green {}, red {}\n", listed(best.green()), listed(best.red())))
}

/// The scene, a line that says whose placement it shows, and the exit code.
fn scene(args: &Args, session: &Session, batch: &Batch, case: &Given) -> Result<(Scene, String, Exit)> {
    let outcome =
        session.saving_on_interrupt(|| progress::solve(session, batch, case, Goal::FirstPlacement, args.time_limit.0));
    ensure!(!session.is_interrupted(), "interrupted before it was drawn");
    match outcome {
        Outcome::Garden(findings) => {
            let (scene, footnote) = best_of(&findings);
            Ok((scene, footnote, Exit::Unproved.when(!findings.is_complete())))
        }
        Outcome::Lake(day, _) => {
            let scene =
                day.and_then(|day| Scene::of(&case.problem, day, None)).context("out of time: raise --time-limit")?;
            Ok((scene, String::new(), Exit::Success))
        }
    }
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
