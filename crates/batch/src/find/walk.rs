//! Listing the files that some paths lead to, each once.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ffi::OsString;
use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::clutter::{is_clutter, is_hidden};
use super::words::Spelling;
use crate::load::{Archive, Fault, Source};
use crate::printable::path_name;

/// How a file was come by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Found {
    /// As an argument: a case, unless it answers another.
    Named,
    /// This many folders below an argument.
    Within(usize),
    /// Beside an argument: it can only be an answer.
    Beside,
}

#[derive(Debug)]
pub(super) struct File {
    pub(super) name: String,
    pub(super) spelling: Spelling,
    pub(super) source: Source,
    pub(super) found: Found,
}

#[derive(Debug, Default)]
pub(super) struct Listing {
    pub(super) files: Vec<File>,
    pub(super) passed_over: usize,
    pub(super) warnings: Vec<String>,
    pub(super) errors: Vec<String>,
    /// By their real paths, the folders listed, each with the indices of its files.
    folders: HashMap<PathBuf, HashMap<OsString, usize>>,
    zips: HashSet<PathBuf>,
}

impl Listing {
    pub(super) fn of(paths: &[&Path]) -> Self {
        let mut listing = Self::default();
        let (folders, files): (Vec<&Path>, Vec<&Path>) = paths.iter().partition(|path| path.is_dir());
        folders.iter().for_each(|folder| listing.add_tree(folder, Found::Within(0)));
        for path in &files {
            if let Err(error) = listing.add_named(path) {
                listing.errors.push(format!("{}: {error}", path_name(path)));
            }
        }
        let mut places: Vec<&Path> = folders.into_iter().chain(files.into_iter().filter_map(Path::parent)).collect();
        places.dedup();
        places.into_iter().for_each(|place| listing.add_twins(place));
        listing
    }

    fn add_tree(&mut self, root: &Path, found: Found) {
        // Linked folders wait at the back, so that a folder is listed under its own name if it can be.
        let mut ahead = VecDeque::from([(root.to_owned(), spelling_of(root), found)]);
        while let Some((folder, spelling, found)) = ahead.pop_front() {
            let deeper = if let Found::Within(depth) = found { Found::Within(depth + 1) } else { found };
            match self.add_folder(&folder, &spelling, found) {
                Ok(below) => {
                    for (path, is_link) in below {
                        let spelling = spelling.join(&path_name(path.file_name().unwrap_or_default()));
                        if is_link {
                            ahead.push_back((path, spelling, deeper))
                        } else {
                            ahead.push_front((path, spelling, deeper))
                        }
                    }
                }
                Err(_) if found == Found::Beside => {}
                Err(error) if folder == root => {
                    self.errors.push(format!("{}: {}", path_name(root), Fault::from(error)))
                }
                Err(error) => self.warnings.push(format!("{}: {}", path_name(folder), Fault::from(error))),
            }
        }
    }

    /// Adds the files of `folder` if it is new, and returns the folders in it, with whether each is a link.
    fn add_folder(&mut self, folder: &Path, spelling: &Spelling, found: Found) -> io::Result<Vec<(PathBuf, bool)>> {
        let real = fs::canonicalize(or_here(folder))?;
        if self.folders.contains_key(&real) {
            return Ok(Vec::new());
        }
        let (mut below, mut indices) = (Vec::new(), HashMap::new());
        for entry in fs::read_dir(or_here(folder))? {
            let entry = entry?;
            let (name, path) = (path_name(entry.file_name()), folder.join(entry.file_name()));
            let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
            let kind = if is_link { fs::metadata(&path).map(|found| found.file_type()) } else { entry.file_type() };
            let leads_back = || is_link && fs::canonicalize(&path).is_ok_and(|target| real.starts_with(target));
            match kind {
                Ok(kind) if kind.is_dir() && !is_hidden(&name) && !leads_back() => below.push((path, is_link)),
                Ok(kind) if kind.is_file() && is_zip_name(&name) && found != Found::Beside => {
                    if let Err(fault) = self.add_zip(&path, &spelling.join(&name)) {
                        let source = Source::Kept(Err(fault));
                        self.files.push(File {
                            name: path_name(path),
                            spelling: spelling.join(&name),
                            source,
                            found: Found::Named,
                        });
                    }
                }
                // A broken link is listed, so that it is INVALID if it is named like an input.
                _ if kind.as_ref().map_or(true, fs::FileType::is_file) && !is_clutter(&name) => {
                    indices.insert(entry.file_name(), self.files.len());
                    self.files.push(File {
                        name: path_name(&path),
                        spelling: spelling.join(&name),
                        source: Source::Disk(path),
                        found,
                    });
                }
                _ => self.passed_over += usize::from(found != Found::Beside),
            }
        }
        self.folders.insert(real, indices);
        below.sort_by(|one, other| other.cmp(one));
        Ok(below)
    }

    fn add_named(&mut self, path: &Path) -> Result<(), Fault> {
        let (name, spelling) = (path_name(path), spelling_of(path));
        if name == "-" || !fs::metadata(path)?.is_file() {
            // A pipe is read if it is the shell's. One that `*` matched may never be written to.
            let source = match name.as_str() {
                "-" => Source::Stdin,
                _ if path.starts_with("/dev") || path.starts_with("/proc") => Source::Disk(path.into()),
                _ => Source::Kept(Err(Fault::Unreadable("it is not a regular file".into()))),
            };
            let name = if name == "-" { "stdin".into() } else { name };
            self.files.push(File { name, spelling, source: Source::Kept(source.bytes()), found: Found::Named });
            return Ok(());
        }
        if is_zip_name(&name) || starts_like_a_zip(path) {
            return self.add_zip(path, &spelling);
        }
        let (folder, file_name) = (path.parent().unwrap_or(path), path.file_name().unwrap_or_default());
        // A folder that cannot be listed only hides the answer.
        let _ = self.add_folder(folder, &spelling_of(folder), Found::Beside);
        let indices = self.folders.entry(fs::canonicalize(or_here(folder))?).or_default();
        let index = *indices.entry(file_name.into()).or_insert(self.files.len());
        match self.files.get_mut(index) {
            Some(file) if file.found == Found::Beside => (file.name, file.found) = (name, Found::Named),
            Some(file) => file.found = Found::Named,
            None => self.files.push(File { name, spelling, source: Source::Disk(path.into()), found: Found::Named }),
        }
        Ok(())
    }

    fn add_zip(&mut self, path: &Path, spelling: &Spelling) -> Result<(), Fault> {
        if !self.zips.insert(fs::canonicalize(path)?) {
            return Ok(());
        }
        let archive = Arc::new(Archive::open(path)?);
        for (index, entry) in archive.names().filter(|(_, entry)| !entry.ends_with('/')) {
            let (name, last_part) =
                (format!("{}/{entry}", path_name(path)), entry.rsplit('/').next().unwrap_or_default());
            if entry.split('/').any(is_hidden) || is_clutter(last_part) {
                self.passed_over += 1;
            } else if is_zip_name(last_part) {
                self.warnings.push(format!("{name}: a zip inside a zip is not read; unpack the outer one"));
            } else {
                let spelling = entry.split('/').fold(spelling.clone(), |spelling, part| spelling.join(part));
                self.files.push(File {
                    name,
                    spelling,
                    source: Source::Zipped(archive.clone(), index),
                    found: Found::Within(0),
                });
            }
        }
        Ok(())
    }

    /// Lists the `output` beside an `input` that is, or lies just above, the folder `place`.
    fn add_twins(&mut self, place: &Path) {
        let mut folder = if place.file_name().is_some() { place.to_owned() } else { absolute(place) };
        for _ in 0..2 {
            let (spelling, Some(parent)) = (spelling_of(&folder), folder.parent()) else { return };
            if spelling.ends_in_words() {
                let siblings = fs::read_dir(or_here(parent))
                    .into_iter()
                    .flatten()
                    .flatten()
                    .map(|entry| parent.join(entry.file_name()));
                let twins: Vec<PathBuf> =
                    siblings.filter(|sibling| *sibling != folder && spelling_of(sibling).key == spelling.key).collect();
                twins.iter().for_each(|twin| self.add_tree(twin, Found::Beside));
            }
            folder.pop();
        }
    }
}

fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// Without `.` and `..`, and with links as they are: `in` and `out` may be links to anywhere.
fn absolute(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in std::path::absolute(or_here(path)).unwrap_or_else(|_| path.into()).components() {
        if part == Component::ParentDir { _ = plain.pop() } else { plain.push(part) }
    }
    plain
}

fn spelling_of(path: &Path) -> Spelling {
    absolute(path).iter().fold(Spelling::default(), |spelling, part| spelling.join(&path_name(part)))
}

fn is_zip_name(name: &str) -> bool {
    !is_hidden(name.rsplit('/').next().unwrap_or(name))
        && name.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("zip"))
}

fn starts_like_a_zip(path: &Path) -> bool {
    let mut magic = [0; 4];
    fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok() && magic == *b"PK\x03\x04"
}
