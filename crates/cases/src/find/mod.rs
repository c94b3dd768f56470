//! Finding the inputs under some paths, and the answer that goes with each.

mod clutter;
mod guard;
mod pair;
mod walk;

use std::path::Path;

use crate::input::Input;
pub(crate) use clutter::is_hidden;
pub use guard::{check_replaceable, is_gridwaves};
use pair::Casting;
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
    /// The paths given that could not be read, each with the cause.
    pub errors: Vec<String>,
}

impl Inputs {
    /// Searches files, folders and zips. What cannot be read is noted, and the search goes on.
    pub fn find(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        let paths: Vec<_> = paths.into_iter().collect();
        let Listing { mut files, mut passed_over, mut warnings, errors, .. } =
            Listing::of(&paths.iter().map(AsRef::as_ref).collect::<Vec<_>>());
        files.sort_unstable_by(|one, other| (&one.spelling.key, &one.name).cmp(&(&other.spelling.key, &other.name)));

        let mut inputs = Vec::new();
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
                    Casting::Unreadable => {
                        let cause = file.source.opening().err().map(|cause| format!(", but {cause}"));
                        warnings.push(format!("{} may be a case{}", file.name, cause.unwrap_or_default()));
                    }
                    Casting::Other => passed_over += 1,
                }
            }
        }
        inputs.sort_by(|one, other| alphanumeric_sort::compare_str(&one.name, &other.name));
        alphanumeric_sort::sort_str_slice(&mut warnings);
        Self { list: inputs, passed_over, warnings, errors }
    }
}
