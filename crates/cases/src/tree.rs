//! Every file in a folder or an archive, whatever it holds: submissions come that way too.

use std::io;
use std::path::Path;

use gridwave_base::path_name;
use walkdir::WalkDir;

use crate::archive::{Member, Packing};
use crate::error::LoadError;
use crate::find::is_hidden;
use crate::paths;
use crate::source::{Source, Stash};
use crate::text::decode;

/// Archives may lie this deep in each other, as a student's does in a download.
const MOST_NESTED: usize = 3;

/// A file below a folder or in an archive.
#[derive(Debug)]
pub struct TreeFile {
    /// Its path from there. An archive counts as a folder, without its extension. A folder itself ends in a slash.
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
        match self.source.start(most_bytes + 1)? {
            bytes if bytes.len() as u64 <= most_bytes => decode(bytes),
            _ => Err(LoadError::TooLarge(most_bytes)),
        }
    }

    /// Why it cannot be read, if it is an archive or a folder that could not be opened.
    pub fn error(&self) -> Option<&LoadError> {
        if let Source::Kept(Err(error)) = &self.source { Some(error) } else { None }
    }

    fn folder(name: String) -> Self {
        Self { name, source: Source::Kept(Ok(Vec::new())) }
    }

    /// Itself, or what it holds if it is named as an archive is.
    fn unpacked(self, stash: &Stash, depth: usize) -> Vec<Self> {
        let Some(stem) = paths::stem(&self.name) else { return vec![self] };
        let held = match Packing::of(&self.name, &self.source) {
            _ if depth == MOST_NESTED => Err(LoadError::unsupported("it is inside too many other archives")),
            Some(Packing::Gzip) => return vec![Self { name: stem.into(), source: self.source.gunzipped() }],
            packing => entries(packing, &self.source, &format!("{stem}/"), stash, depth + 1),
        };
        held.unwrap_or_else(|error| vec![Self { name: self.name.clone(), source: Source::Kept(Err(error)) }])
    }

    /// The file on the disk that holds it.
    pub fn path(&self) -> Option<&Path> {
        self.source.path()
    }
}

/// Whether the file at `path` is an archive, by its name or its start.
pub fn is_archive(path: &Path) -> bool {
    path.is_file()
        && Packing::of(&path_name(path), &Source::Disk(path.into()))
            .is_some_and(|packing| !matches!(packing, Packing::Gzip | Packing::Pointer))
}

/// The files and folders under the folder or archive `root`, but for hidden ones. Links are not followed below its top.
pub fn files_under(root: &Path) -> Result<Vec<TreeFile>, LoadError> {
    let stash = Stash::default();
    if !root.is_dir() {
        let source = Source::Disk(root.into());
        return entries(Packing::of(&path_name(root), &source), &source, "", &stash, 1);
    }
    let mut files = Vec::new();
    let is_wanted = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || !is_hidden(&path_name(entry.file_name())) && (entry.depth() == 1 || !entry.path_is_symlink())
    };
    for entry in WalkDir::new(root).follow_links(true).min_depth(1).into_iter().filter_entry(is_wanted) {
        let name = |path: &Path| path_name(path.strip_prefix(root).unwrap_or(path));
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                let file = TreeFile { name: name(entry.path()), source: Source::Disk(entry.into_path()) };
                files.extend(file.unpacked(&stash, 0));
            }
            Ok(entry) if entry.file_type().is_dir() => files.push(TreeFile::folder(name(entry.path()) + "/")),
            Ok(_) => {}
            Err(error) if error.depth() == 0 => return Err(io::Error::from(error).into()),
            Err(error) => {
                let name = name(error.path().unwrap_or(root));
                files.push(TreeFile { name, source: Source::Kept(Err(io::Error::from(error).into())) });
            }
        }
    }
    Ok(files)
}

fn entries(
    packing: Option<Packing>,
    source: &Source,
    prefix: &str,
    stash: &Stash,
    depth: usize,
) -> Result<Vec<TreeFile>, LoadError> {
    let (entries, folders) = packing.unwrap_or(Packing::Zip).members(source, stash)?;
    // What is hidden still shows that its folder is there.
    let shown = |name: &str| {
        prefix.to_owned()
            + &String::from_iter(name.split_inclusive('/').take_while(|part| !is_hidden(part.trim_end_matches('/'))))
    };
    let file = |entry: Member| match entry.name.split('/').any(is_hidden) {
        true => vec![TreeFile::folder(shown(&entry.name))],
        false => TreeFile { name: shown(&entry.name), source: entry.source }.unpacked(stash, depth),
    };
    let folders = folders.iter().map(String::as_str).chain([""]).map(|name| TreeFile::folder(shown(name)));
    Ok(entries.into_iter().flat_map(file).chain(folders).filter(|file| !file.name.is_empty()).collect())
}
