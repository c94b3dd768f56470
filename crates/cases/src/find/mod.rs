//! Finding the inputs under some paths, and the answer that goes with each.

mod clutter;
mod pair;
mod walk;

use std::path::Path;

use crate::error::Unread;
use crate::input::Input;
use crate::order::naturally;
pub(crate) use clutter::is_hidden;
use pair::Casting;
pub(crate) use walk::absolute;
use walk::{Found, Listing};

/// What some paths lead to.
#[derive(Debug, Default)]
pub struct Inputs {
    /// In natural order, each with its answer file if it has one.
    pub list: Vec<Input>,
    /// The number of files that are neither inputs nor their answers.
    pub passed_over: usize,
    /// What looked amiss, such as an answer with no input.
    pub warnings: Vec<String>,
    /// What may hold cases, and could not be read.
    pub unread: Vec<Unread>,
}

impl Inputs {
    /// Searches files, folders and zips. What cannot be read is noted, and the search goes on.
    pub fn find(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let paths: Vec<_> = paths.into_iter().collect();
        let Listing { mut files, mut passed_over, mut unread, .. } =
            Listing::of(&paths.iter().map(AsRef::as_ref).collect::<Vec<_>>());
        files.sort_unstable_by(|one, other| (&one.spelling.key, &one.name).cmp(&(&other.spelling.key, &other.name)));

        let (mut inputs, mut warnings) = (Vec::new(), Vec::new());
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
                    Casting::AnswerWithoutInput => warnings.push(format!("{}: this answer has no input", file.name)),
                    Casting::Unreadable(cause) => unread.push(Unread::new(file.name.clone(), cause)),
                    Casting::Other => passed_over += 1,
                }
            }
        }
        inputs.sort_by(|one, other| naturally(&one.name, &other.name));
        warnings.sort_by(|one, other| naturally(one, other));
        unread.sort_by(|one, other| naturally(&one.path, &other.path));
        unread.dedup_by(|one, other| one.path == other.path);
        Self { list: inputs, passed_over, warnings, unread }
    }
}
