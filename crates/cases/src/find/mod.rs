//! Finding the inputs under some paths, and the answer that goes with each.

mod clutter;
mod orphans;
mod pair;
mod walk;

use std::path::{Path, PathBuf};

use crate::error::Unread;
use crate::gap::{Gap, GapKind};
use crate::input::Input;
use crate::order::naturally;
pub(crate) use clutter::is_hidden;
use orphans::orphans_and_strays;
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
        let (orphans, strays) = orphans_and_strays(lone_answers, &inputs);
        let orphan = |name: &str| Gap::new(GapKind::Missing, name.into(), NO_INPUT.into());
        let orphans = orphans.into_iter().map(orphan).collect();
        let warnings = strays.into_iter().map(|name| format!("{name}: {NO_INPUT}")).collect();
        unread.sort_by(|one, other| naturally(&one.path, &other.path));
        unread.dedup_by(|one, other| one.path == other.path);
        Self { paths, list: inputs, passed_over, orphans, warnings, unread }
    }

    /// What was not read, and then the answers that have no input.
    pub fn gaps(&self) -> impl Iterator<Item = Gap> {
        let gap = |unread: &Unread| Gap::new(GapKind::Unread, unread.path.clone(), unread.cause.to_string());
        self.unread.iter().map(gap).chain(self.orphans.iter().cloned())
    }
}
