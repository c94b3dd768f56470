//! Finding the inputs under some paths, and the answer that goes with each.

mod clutter;
mod naming;
mod pair;
mod walk;
mod words;

use std::path::Path;

use crate::load::Source;
pub(crate) use naming::AnswerNamer;
use pair::Part;
use walk::{Found, Listing};

/// The inputs that some paths lead to, in natural order, each with its answer file if it has one.
#[derive(Debug)]
pub struct Suite {
    inputs: Vec<Input>,
    passed_over: usize,
    warnings: Vec<String>,
    errors: Vec<String>,
}

/// A file of one or more cases.
#[derive(Debug)]
pub struct Input {
    /// Its path as reached from the argument.
    pub name: String,
    pub(crate) source: Source,
    pub(crate) answer: Option<(String, Source)>,
    /// Its place in its suite.
    pub(crate) index: usize,
    /// The folders between the argument and it.
    depth: usize,
}

impl Input {
    /// An input outside any suite, with no answer file.
    pub fn new(name: String, source: Source) -> Self {
        Self { name, source, answer: None, index: 0, depth: 0 }
    }
}

impl Suite {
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
            for (file, part) in group.iter().zip(pair::cast(group)).filter(|(file, _)| file.found != Found::Beside) {
                match part {
                    Part::Input(answer) => inputs.push(Input {
                        answer: answer.map(|answer| (group[answer].name.clone(), group[answer].source.clone())),
                        depth: if let Found::Within(depth) = file.found { depth } else { 0 },
                        ..Input::new(file.name.clone(), file.source.clone())
                    }),
                    Part::Answer => {}
                    Part::AnswerWithoutInput => warnings.push(format!("{}: this answer has no input", file.name)),
                    Part::Unreadable => warnings.push(format!("{}: cannot be read, and may be a case", file.name)),
                    Part::Other => passed_over += 1,
                }
            }
        }
        inputs.sort_by(|one, other| alphanumeric_sort::compare_str(&one.name, &other.name));
        inputs.iter_mut().enumerate().for_each(|(index, input)| input.index = index);
        alphanumeric_sort::sort_str_slice(&mut warnings);
        Self { inputs, passed_over, warnings, errors }
    }

    /// The paths given that could not be read, each with the cause.
    pub fn errors(&self) -> &[String] {
        &self.errors
    }

    /// What looked amiss, such as an answer with no input.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The number of files that are neither inputs nor their answers.
    pub fn passed_over(&self) -> usize {
        self.passed_over
    }

    #[doc(hidden)]
    pub fn inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// The files that hold its inputs and answers.
    #[doc(hidden)]
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.inputs
            .iter()
            .flat_map(|input| input.answer.iter().map(|(_, source)| source).chain([&input.source]))
            .filter_map(Source::path)
    }
}
