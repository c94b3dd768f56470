//! Finding the inputs under some paths, and the answer that goes with each.

mod clutter;
mod orphans;
mod pair;
mod walk;

use std::path::{Path, PathBuf};

use crate::error::Unread;
use crate::gap::{Gap, GapKind};
use crate::input::Input;
use crate::paths::naturally;
pub(crate) use clutter::is_hidden;
use orphans::orphans_and_strays;
use pair::Casting;
pub(crate) use walk::absolute;
use walk::{Reached, Walker};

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
        let Walker { mut files, mut passed_over, mut unread, .. } =
            Walker::of(&paths.iter().map(AsRef::as_ref).collect::<Vec<_>>());
        files.sort_unstable_by(|one, other| (one.key, &one.input.name).cmp(&(other.key, &other.input.name)));

        let (mut inputs, mut lone_answers) = (Vec::new(), Vec::new());
        while let Some(key) = files.last().map(|file| file.key) {
            let mut group =
                files.split_off(files.iter().rposition(|file| file.key != key).map_or(0, |other| other + 1));
            // Their memory goes back as that of the inputs grows.
            if files.len() < files.capacity() / 8 * 7 {
                files.shrink_to_fit();
            }
            if group.iter().all(|file| file.reached == Reached::Beside) {
                continue;
            }
            for (index, casting) in pair::cast(&group).into_iter().enumerate() {
                let is_beside = group[index].reached == Reached::Beside;
                let mut take = |index: usize| std::mem::take(&mut group[index].input);
                match casting {
                    Casting::Input(answer) => {
                        let mut input = take(index);
                        input.answer = answer.map(take).map(Box::new);
                        inputs.push(input);
                    }
                    Casting::Answer => {}
                    Casting::AnswerWithoutInput => lone_answers.push(take(index).name),
                    Casting::Unreadable(cause) => unread.push(Unread::new(take(index).name, cause)),
                    Casting::Other => passed_over += usize::from(!is_beside),
                }
            }
        }
        inputs.sort_unstable_by(|one, other| naturally(&one.name, &other.name));
        lone_answers.sort_by(|one, other| naturally(one, other));
        let (orphans, strays) = orphans_and_strays(lone_answers, &inputs);
        let orphans = orphans.into_iter().map(|name| Gap::new(GapKind::Missing, name, NO_INPUT.into())).collect();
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
