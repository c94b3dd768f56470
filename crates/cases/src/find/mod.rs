//! Finding the inputs under some paths, and the answer that goes with each.

mod clutter;
mod pair;
mod walk;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::error::Unread;
use crate::gap::{Gap, GapKind};
use crate::input::Input;
use crate::naming::{answer_form, usual_answer_form};
use crate::order::naturally;
pub(crate) use clutter::is_hidden;
use pair::Casting;
pub(crate) use walk::absolute;
use walk::{Found, Listing};

const NO_INPUT: &str = "this answer has no input";

/// What some paths lead to.
#[derive(Debug, Default)]
pub struct Inputs {
    /// The paths themselves.
    pub paths: Vec<PathBuf>,
    /// In natural order, each with its answer file if it has one.
    pub list: Vec<Input>,
    /// The number of files that are neither inputs nor their answers.
    pub passed_over: usize,
    /// The answer files that have no input, and are named as the others are.
    pub orphans: Vec<Gap>,
    /// Of the other files that may be answers with no input.
    pub warnings: Vec<String>,
    /// What may hold cases, and could not be read.
    pub unread: Vec<Unread>,
}

impl Inputs {
    /// Searches files, folders and zips. What cannot be read is noted, and the search goes on.
    pub fn find(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let paths: Vec<PathBuf> = paths.into_iter().map(|path| path.as_ref().into()).collect();
        let Listing { mut files, mut passed_over, mut unread, .. } =
            Listing::of(&paths.iter().map(AsRef::as_ref).collect::<Vec<_>>());
        files.sort_unstable_by(|one, other| (&one.spelling.key, &one.name).cmp(&(&other.spelling.key, &other.name)));

        let (mut inputs, mut lone_answers) = (Vec::new(), Vec::new());
        for group in files.chunk_by(|one, next| one.spelling.key == next.spelling.key) {
            if group.iter().all(|file| file.found == Found::Beside) {
                continue;
            }
            for (file, casting) in group.iter().zip(pair::cast(group)).filter(|(file, _)| file.found != Found::Beside) {
                match casting {
                    Casting::Input(answer) => inputs.push(Input {
                        answer: answer.map(|answer| (group[answer].name.clone(), group[answer].source.clone())),
                        depth: if let Found::Within(depth) = file.found { depth } else { 0 },
                        ..Input::new(file.name.clone(), file.source.clone())
                    }),
                    Casting::Answer => {}
                    Casting::AnswerWithoutInput => lone_answers.push(&*file.name),
                    Casting::Unreadable(cause) => unread.push(Unread::new(file.name.clone(), cause)),
                    Casting::Other => passed_over += 1,
                }
            }
        }
        inputs.sort_by(|one, other| naturally(&one.name, &other.name));
        lone_answers.sort_by(|one, other| naturally(one, other));
        let forms = if lone_answers.is_empty() { HashSet::new() } else { answer_forms(&inputs) };
        let (orphans, strays): (Vec<_>, Vec<_>) =
            lone_answers.into_iter().partition(|name| forms.contains(&answer_form(name)));
        let orphan = |name: &str| Gap { kind: GapKind::Missing, name: name.into(), cause: NO_INPUT.into() };
        let orphans = orphans.into_iter().map(orphan).collect();
        let warnings = strays.into_iter().map(|name| format!("{name}: {NO_INPUT}")).collect();
        unread.sort_by(|one, other| naturally(&one.path, &other.path));
        unread.dedup_by(|one, other| one.path == other.path);
        Self { paths, list: inputs, passed_over, orphans, warnings, unread }
    }

    /// What was not read, and then the answers that have no input.
    pub fn gaps(&self) -> impl Iterator<Item = Gap> {
        let gap =
            |unread: &Unread| Gap { kind: GapKind::Unread, name: unread.path.clone(), cause: unread.cause.to_string() };
        self.unread.iter().map(gap).chain(self.orphans.iter().cloned())
    }
}

/// How the answers of `inputs` are named, or would be.
fn answer_forms(inputs: &[Input]) -> HashSet<String> {
    let form = |input: &Input| input.answer_file().map(answer_form).or_else(|| usual_answer_form(&input.name));
    inputs.iter().filter_map(form).collect()
}
