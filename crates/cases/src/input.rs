//! A file of one or more cases.

use std::path::Path;

use gridwave_base::path_name;
use gridwave_core::Problem;

use crate::archive::{self, Packing};
use crate::source::Source;

/// A file of one or more cases.
#[derive(Debug)]
pub struct Input {
    /// Its path as reached from the argument.
    pub name: String,
    pub(crate) source: Source,
    pub(crate) answer: Option<(String, Source)>,
    /// The folders between the argument and it.
    pub(crate) depth: usize,
}

impl Input {
    pub(crate) fn new(name: String, source: Source) -> Self {
        Self { name, source, answer: None, depth: 0 }
    }

    /// The file at `path`, or for `-` standard input, with no answer file.
    pub fn at(path: &Path) -> Self {
        let (name, source) = (path_name(path), Source::Disk(path.into()));
        match archive::compressed_name(&name).and_then(|_| Packing::of(&name, &source)) {
            _ if name == "-" => Self::new("stdin".into(), Source::Stdin),
            Some(Packing::Gzip) => Self::new(name, source.gunzipped()),
            _ => Self::new(name, source),
        }
    }

    /// The `bytes` of a file that has been read.
    pub fn in_memory(name: String, bytes: Vec<u8>) -> Self {
        Self::new(name, Source::Kept(Ok(bytes)))
    }

    /// A case that is in no file.
    pub fn made(name: String, problem: Problem, expected: Option<u64>) -> Self {
        Self::new(name, Source::Made(Box::new(problem), expected))
    }

    /// The name of the file that answers it, if one was found.
    pub fn answer_file(&self) -> Option<&str> {
        self.answer.as_ref().map(|(name, _)| &**name)
    }

    /// The files that hold it and its answer.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.answer.iter().map(|(_, source)| source).chain([&self.source]).filter_map(Source::path)
    }
}
