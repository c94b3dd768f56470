//! `gridwave saved`.

mod forget;
mod table;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use gridwave_base::{path_name, plural};
use gridwave_batch::{Contents, JournalError, summary_json};
use gridwave_cases::naturally;
use gridwave_host::Heading;
use gridwave_search::{SearchFile, Summary};

use crate::exit::Exit;
use crate::session::Session;
use crate::{console, words};
use forget::forget;
use table::{table, title};

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// Checkpoints, parts or journals, which a run may be using [default: the state folder]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one JSON object a garden
    #[arg(long)]
    json: bool,
    /// Make the state folder forget these gardens. Give each one's file, which covers its questions, or its name or id in the list
    #[arg(long, value_name = "GARDEN", num_args = 1.., conflicts_with_all = ["files", "json"])]
    remove: Vec<PathBuf>,
}

pub(crate) fn run(args: &Args, session: &Session) -> Result<Exit> {
    let (mut exit, mut gardens) = (Exit::Success, Vec::new());
    let mut note = |outcome: Result<()>| {
        if let Err(error) = outcome {
            console::error(format_args!("{error:#}"));
            exit = Exit::CouldNotRun;
        }
    };
    if !args.remove.is_empty() {
        let stored = in_store(session)?;
        args.remove.iter().for_each(|garden| note(forget(session, garden, &stored)));
        // What cannot be read matters to a listing, and may just have gone.
        session.store.take_notices();
        return Ok(exit);
    }
    if args.files.is_empty() {
        gardens = by_name(in_store(session)?);
        session.say(format_args!("{} in {}", plural(gardens.len(), "record"), folder_of(session)));
    }
    for path in &args.files {
        note(in_file(session, path).map(|own| gardens.extend(by_name(own))).with_context(|| path_name(path)));
    }
    let text = if args.json { gardens.iter().map(summary_json).collect() } else { table(&gardens) };
    console::unless_unread(console::print(text)).map(|()| exit)
}

fn by_name(mut gardens: Vec<Summary>) -> Vec<Summary> {
    gardens.sort_by(|one, other| naturally(&title(one), &title(other)));
    gardens
}

fn folder_of(session: &Session) -> String {
    session.store.path().map_or("the state folder".into(), path_name)
}

fn in_store(session: &Session) -> Result<Vec<Summary>> {
    session.store.list().with_context(|| format!("cannot read {}", folder_of(session)))
}

fn in_file(session: &Session, path: &Path) -> Result<Vec<Summary>> {
    let found = path.metadata().map_err(|error| anyhow!("{error}; check the path"))?;
    ensure!(found.is_file(), "it is not a regular file");
    let contents = match Heading::kind_in(path)?.as_deref() {
        Some("search") => {
            let summary = SearchFile::read(path)?.summary();
            return Ok(vec![Summary { date: summary.date.or(found.modified().ok()), ..summary }]);
        }
        Some("batch part") => Contents::of_part(path)?,
        kind => match Contents::of_journal(path) {
            Err(JournalError::Foreign(_)) if kind != Some("journal") => {
                bail!("it is not a checkpoint, a part or a journal; to list the state folder, name no file")
            }
            contents => contents?,
        },
    };
    let (name, gardens) = (path_name(path), plural(contents.gardens.len(), "garden"));
    session.say(format_args!("{gardens} and {} in {name}", plural(contents.lakes, "solved lake")));
    contents.damage.iter().for_each(|damage| session.warn(format_args!("{name} {}", words::damage(damage))));
    Ok(contents.gardens)
}
