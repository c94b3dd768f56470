//! `gridwave saved`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use gridwave_base::{listed, path_name, plural, printable};
use gridwave_batch::{Contents, JournalError, summary_json};
use gridwave_cases::{Case, Input, naturally};
use gridwave_core::{Problem, Reader};
use gridwave_host::{Heading, fingerprint};
use gridwave_search::{SearchFile, Summary};
use unicode_width::UnicodeWidthStr;

use crate::exit::Exit;
use crate::session::Session;
use crate::{console, input, words};

const COLUMNS: [&str; 8] = ["garden", "size", "best", "at most", "decided", "time", "date (UTC)", "id"];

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

/// `garden` is a file of gardens, or else what the list of the `stored` ones calls one.
fn forget(session: &Session, garden: &Path, stored: &[Summary]) -> Result<()> {
    let (name, in_its_file) = (path_name(garden), gardens_in(garden));
    let is_called_so = |summary: &&Summary| summary.name.as_ref() == Some(&name);
    let namesakes: BTreeSet<_> = stored.iter().filter(is_called_so).flat_map(|summary| summary.fingerprint).collect();
    let ids = || listed(&namesakes.iter().copied().map(Summary::id_of).collect::<Vec<_>>());
    let asked = stored.iter().filter(|summary| in_its_file.iter().any(|own| own.stands_for(summary)));
    let of_its_file: BTreeSet<_> =
        asked.flat_map(|summary| summary.fingerprint).chain(in_its_file.iter().map(|own| own.fingerprint)).collect();
    let is_meant = |case: u128| match in_its_file.is_empty() {
        true => Summary::id_of(case) == name || namesakes.len() == 1 && namesakes.contains(&case),
        false => of_its_file.contains(&case),
    };
    if session.store.forget(is_meant).with_context(|| format!("cannot forget {name}"))? {
        session.say(format_args!("forgot {name}"));
        return Ok(());
    }
    ensure!(!namesakes.is_empty(), "nothing is saved of {name}: `gridwave saved` lists what is");
    ensure!(
        in_its_file.is_empty(),
        "{name} now holds another garden than was saved under its name: give the id, {}",
        ids()
    );
    bail!("{} were called {name}: give the file of one, or its id: {}", plural(namesakes.len(), "garden"), ids())
}

/// A garden that a file holds.
struct InFile {
    name: String,
    fingerprint: u128,
    /// Unless it has a question, the fingerprint of its cells, and its fluids.
    unasked: Option<(u128, [usize; 2])>,
}

impl InFile {
    /// Whether `saved` is of a question that this garden was asked. With other fluids, it may be of another file.
    fn stands_for(&self, saved: &Summary) -> bool {
        let is_own =
            |fluids| saved.size.is_some_and(|size| size[3..] == fluids) || saved.name.as_ref() == Some(&self.name);
        self.unasked.is_some_and(|(cells, fluids)| saved.cells == Some(cells) && is_own(fluids))
    }
}

fn gardens_in(path: &Path) -> Vec<InFile> {
    let (path, number) = input::file_of(path);
    let input = path.is_file().then(|| Input::at(path));
    let cases = input.iter().flat_map(|input| input.cases(&Reader::default()));
    let in_file = |case: Case| {
        let Ok(Problem::Garden(garden)) = case.problem else { return None };
        let unasked =
            garden.question().is_empty().then(|| (Summary::cells_of(&garden), [garden.green(), garden.red()]));
        Some(InFile { name: case.name, fingerprint: fingerprint(&garden), unasked })
    };
    let is_picked = |case: &Case| number.is_none_or(|number| case.number + 1 == number);
    cases.filter(is_picked).filter_map(in_file).collect()
}

fn title(garden: &Summary) -> String {
    let question = (!garden.question.is_empty()).then(|| format!(" {:#}", garden.question));
    let shard = garden.shard.map(|shard| format!(" (shard {shard})"));
    let check = garden.cross_check.map(|engine| format!(" (--engine {})", engine.name()));
    let name = printable(garden.name.as_deref().unwrap_or("(no name)")).into_owned();
    [name].into_iter().chain(question).chain(shard).chain(check).collect()
}

fn row(garden: &Summary) -> [String; 8] {
    let size = |[rows, cols, sites, green, red]: [usize; 5]| format!("{rows} x {cols}, {sites} sites, {green} + {red}");
    let is_proved = garden.best == garden.upper_bound && garden.shard.is_none();
    let decided = |share| if is_proved { "proved".into() } else { words::percent_or_all(share) };
    let cells = [
        Some(title(garden)),
        garden.size.map(size),
        Some(garden.best.to_string()),
        Some(garden.upper_bound.to_string()),
        garden.share_decided.map(decided),
        garden.time.map(|time| words::time(time.as_secs_f64())),
        garden.date_text().map(|date| date[..16].replace('T', " ")),
        garden.fingerprint.map(Summary::id_of),
    ];
    cells.map(|cell| cell.unwrap_or("-".into()))
}

fn table(gardens: &[Summary]) -> String {
    let header = (!gardens.is_empty()).then(|| COLUMNS.map(String::from));
    let rows: Vec<_> = header.into_iter().chain(gardens.iter().map(row)).collect();
    let widths: [_; 8] = std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    let line = |row: &[String; 8]| {
        let padded =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell}{}", " ".repeat(width + 2 - cell.width())));
        format!("{}\n", padded.collect::<String>().trim_end())
    };
    rows.iter().map(line).collect()
}
