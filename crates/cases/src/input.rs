//! A file of one or more cases.

use std::borrow::Cow;
use std::path::Path;

use gridwave_base::path_name;
use gridwave_core::Problem;

use crate::archive::Packing;
use crate::paths::compressed_name;
use crate::source::Source;

/// A file of one or more cases. A run may hold millions, so it is kept small.
#[derive(Debug, Default)]
pub struct Input {
    /// Its path as reached from the argument.
    pub name: String,
    /// Absent if it is just the file that its name leads to.
    source: Option<Box<Source>>,
    pub(crate) answer: Option<Box<Self>>,
    /// The folders between the argument and it.
    pub(crate) depth: usize,
}

impl Input {
    pub(crate) fn new(name: String, source: Source) -> Self {
        let is_at_its_name = matches!(&source, Source::Disk(path) if path == Path::new(&name));
        Self { name, source: (!is_at_its_name).then(|| source.into()), answer: None, depth: 0 }
    }

    /// The file at `path`, or for `-` standard input, with no answer file.
    pub fn at(path: &Path) -> Self {
        let (name, source) = (path_name(path), Source::Disk(path.into()));
        match compressed_name(&name).and_then(|_| Packing::of(&name, &source)) {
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
        self.answer.as_ref().map(|answer| &*answer.name)
    }

    /// The files that hold it and its answer.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.answer.as_deref().into_iter().chain([self]).filter_map(|file| file.path_by(Source::path))
    }

    /// The file that it is, compressed or not, without the ending of that.
    pub(crate) fn own_path(&self) -> Option<&Path> {
        self.path_by(Source::own_path)
    }

    fn path_by(&self, path: fn(&Source) -> Option<&Path>) -> Option<&Path> {
        self.source.as_deref().map_or(Some(Path::new(&self.name)), path)
    }

    pub(crate) fn source(&self) -> Cow<'_, Source> {
        self.source.as_deref().map_or_else(|| Cow::Owned(Source::Disk(self.name.clone().into())), Cow::Borrowed)
    }
}
