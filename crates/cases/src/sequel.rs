//! Names for more tests in a folder, like those that it has.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::input::Input;
use crate::naming::AnswerNamer;
use crate::words::words_of;

/// Paths for the inputs and answers of new tests, without end. They go on from the last of `neighbours` in the
/// folder that has the most, and none exists. There are none if no neighbour is a file in a folder.
pub fn sequel<'a>(all: &'a [Input], neighbours: &[&'a Input]) -> Option<impl Iterator<Item = [PathBuf; 2]> + use<'a>> {
    let files = || neighbours.iter().filter_map(|input| Some((*input, input.own_path()?)));
    let mut counts = HashMap::<_, usize>::new();
    files().for_each(|(_, path)| *counts.entry(path.parent()).or_default() += 1);
    // A sample is for the statement.
    let (last, path) =
        files().max_by_key(|(input, path)| (!input.name.to_lowercase().contains("sample/"), counts[&path.parent()]))?;
    let (numbered, namer) = (Numbered::like(path, last.depth), AnswerNamer::learn_from(all));
    let paths = (numbered.number + 1..).map(move |number| numbered.with(number));
    let pairs = paths.map(move |path| [path.clone(), namer.name_at(&path, last.depth)]);
    Some(pairs.filter(|pair| pair.iter().all(|path| path.symlink_metadata().is_err())))
}

/// A path, taken apart around its number.
struct Numbered {
    folder: PathBuf,
    before: String,
    number: u64,
    digits: usize,
    after: String,
}

impl Numbered {
    /// The number is in the file's name, or in that of its own folder, if that is `depth` below the argument.
    fn like(path: &Path, depth: usize) -> Self {
        let (folder, name) = (path.parent().unwrap_or(path), path.file_name().unwrap_or_default().to_string_lossy());
        let in_folder = || {
            let own = Self::within(folder.parent()?, folder.file_name()?.to_str()?).filter(|_| depth > 0)?;
            Some(Self { after: format!("{}/{name}", own.after), ..own })
        };
        Self::within(folder, &name).or_else(in_folder).unwrap_or_else(|| {
            let (stem, extension) = name.split_at(name.find('.').unwrap_or(name.len()));
            let before = if words_of(stem).iter().any(|word| word.span.len() > 1) {
                format!("{stem}-")
            } else {
                "audit-".into()
            };
            Self { folder: folder.into(), before, number: 0, digits: 1, after: extension.into() }
        })
    }

    fn within(folder: &Path, name: &str) -> Option<Self> {
        let end = name.rfind(|char: char| char.is_ascii_digit())? + 1;
        let start = name[..end].trim_end_matches(|char: char| char.is_ascii_digit()).len();
        // In `lake-07-maze.in`, the last word is that test's own.
        let (label, extension) = name[end..].split_at(name[end..].find('.').unwrap_or(name.len() - end));
        let after = if words_of(label).iter().any(|word| !word.is_weak) { &name[end..] } else { extension };
        Some(Self {
            folder: folder.into(),
            before: name[..start].into(),
            number: name[start..end].parse::<u32>().ok()?.into(),
            digits: end - start,
            after: after.into(),
        })
    }

    fn with(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{}{number:02$}{}", self.before, self.after, self.digits))
    }
}
