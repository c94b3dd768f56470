//! Every file in a folder or an archive, whatever it holds: submissions come that way too.

use std::path::Path;
use std::sync::Arc;

use gridwave_base::path_name;
use walkdir::WalkDir;

use crate::archive::{self, Archive};
use crate::error::LoadError;
use crate::find::is_hidden;
use crate::source::Source;

/// A file below a folder or in an archive.
#[derive(Debug)]
pub struct TreeFile {
    /// Its path from there. An archive in a folder counts as a folder, without its extension.
    pub name: String,
    source: Source,
}

impl TreeFile {
    /// The file at `path`, under its own name.
    pub fn at(path: &Path) -> Self {
        Self { name: path_name(path.file_name().unwrap_or_default()), source: Source::Disk(path.into()) }
    }

    /// Its text, if it has at most `most_bytes`.
    pub fn text(&self, most_bytes: u64) -> Result<String, LoadError> {
        self.source.text_within(most_bytes)
    }

    /// The file on the disk that holds it.
    pub fn path(&self) -> Option<&Path> {
        self.source.path()
    }
}

/// Whether the file at `path` is an archive, by its name or its start.
pub fn is_archive(path: &Path) -> bool {
    path.is_file() && (archive::stem(&path_name(path)).is_some() || archive::starts_like_one(path))
}

/// The files under the folder or archive `root`, but for hidden ones. Links are not followed below its top.
pub fn files_under(root: &Path) -> Result<Vec<TreeFile>, LoadError> {
    if !root.is_dir() {
        return entries(root, "");
    }
    let mut files = Vec::new();
    let is_wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || !is_hidden(&path_name(entry.file_name())) && (entry.depth() == 1 || !entry.path_is_symlink())
    };
    for entry in WalkDir::new(root).follow_links(true).min_depth(1).into_iter().filter_entry(is_wanted) {
        let name = |path: &Path| path_name(path.strip_prefix(root).unwrap_or(path));
        let unreadable = |name, error| TreeFile { name, source: Source::Kept(Err(error)) };
        match entry {
            Ok(entry) if entry.file_type().is_file() => match archive::stem(&name(entry.path())) {
                Some(stem) => files.extend(
                    entries(entry.path(), &format!("{stem}/"))
                        .unwrap_or_else(|error| vec![unreadable(name(entry.path()), error)]),
                ),
                None => files.push(TreeFile { name: name(entry.path()), source: Source::Disk(entry.into_path()) }),
            },
            Ok(_) => {}
            Err(error) if error.depth() == 0 => return Err(std::io::Error::from(error).into()),
            Err(error) => {
                files.push(unreadable(name(error.path().unwrap_or(root)), std::io::Error::from(error).into()))
            }
        }
    }
    Ok(files)
}

fn entries(path: &Path, prefix: &str) -> Result<Vec<TreeFile>, LoadError> {
    let archive = Arc::new(Archive::open(path)?);
    let names = archive.names().filter(|(_, name)| !name.split('/').any(is_hidden));
    Ok(names
        .map(|(index, name)| TreeFile {
            name: format!("{prefix}{name}"),
            source: Source::Archived(archive.clone(), index),
        })
        .collect())
}
