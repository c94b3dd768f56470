//! Listing the files that some paths lead to, each once.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use gridwave_base::path_name;
use gridwave_host::fingerprint;
use walkdir::WalkDir;

use super::clutter::{is_clutter, is_hidden, is_stream};
use crate::archive::{Member, Packing};
use crate::error::{LoadError, Unread};
use crate::input::Input;
use crate::paths::{compressed_name, last_part, stem};
use crate::source::{Source, Stash};
use crate::words::{Digest, Spelling};

/// An archive inside an archive is read, as a download of downloads is. Any deeper could go on for ever.
const MOST_NESTED: usize = 2;

/// A folder's [`identity`], and the name of a file in it.
type NameInFolder = (u128, OsString);

/// How a file was come by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reached {
    /// As an argument: a case, unless it answers another.
    Named,
    /// Below an argument.
    Within,
    /// Beside an argument: it can only be an answer.
    Beside,
}

/// A file that may be an input or an answer.
#[derive(Debug)]
pub(super) struct Candidate {
    pub(super) input: Input,
    pub(super) reached: Reached,
    /// That of its spelling, of which the rest is too large to keep for every file.
    pub(super) key: Digest,
    folder: Rc<Spelling>,
}

impl Candidate {
    pub(super) fn spelling(&self) -> Spelling {
        spelling_in(&self.folder, &self.input.name)
    }
}

#[derive(Debug, Default)]
pub(super) struct Walker {
    pub(super) files: Vec<Candidate>,
    pub(super) passed_over: usize,
    /// What may hold cases and cannot be read.
    pub(super) unread: Vec<Unread>,
    /// The [`identity`] of each folder and archive that has been listed.
    listed: HashSet<u128>,
    /// The index of each file that is an argument, once it is listed.
    named: HashMap<NameInFolder, Option<usize>>,
    stash: Stash,
}

/// A visit to a folder, by the path that led there.
struct Visit {
    path: PathBuf,
    spelling: Rc<Spelling>,
    reached: Reached,
    /// The folders between the argument and its files.
    depth: usize,
}

impl Visit {
    fn at(path: &Path, reached: Reached) -> Self {
        Self { path: path.into(), spelling: spelling_of(path).into(), reached, depth: 0 }
    }

    fn below(&self, name: impl AsRef<Path>) -> Self {
        let spelling = self.spelling.join(&path_name(&name)).into();
        Self { path: self.path.join(name), spelling, reached: self.reached, depth: self.depth + 1 }
    }
}

impl Walker {
    pub(super) fn of(paths: &[&Path]) -> Self {
        let (folders, files): (Vec<&Path>, Vec<&Path>) = paths.iter().partition(|path| path.is_dir());
        let names: Vec<NameInFolder> = files.iter().map(|path| name_in_folder(path)).collect();
        let named = names.iter().map(|name| (name.clone(), None)).collect();
        let mut walker = Self { named, ..Self::default() };
        folders.iter().for_each(|folder| walker.add_tree(folder, Reached::Within));
        for (path, own) in files.iter().zip(names) {
            if let Err(error) = walker.add_named(path, own) {
                walker.unread.push(Unread::new(path_name(path), error));
            }
        }
        let mut places: Vec<&Path> = folders.into_iter().chain(files.into_iter().filter_map(Path::parent)).collect();
        places.dedup();
        places.into_iter().for_each(|place| walker.add_twins(place));
        walker
    }

    fn add_tree(&mut self, root: &Path, reached: Reached) {
        // Linked folders wait, so that a folder is listed under its own name if it can be.
        let mut ahead = VecDeque::from([Visit::at(root, reached)]);
        while let Some(top) = ahead.pop_front() {
            ahead.extend(self.walk(top, usize::MAX));
        }
    }

    /// Adds the files down to `depth` below `top`, in folders that are new. Returns the links to folders.
    fn walk(&mut self, top: Visit, depth: usize) -> Vec<Visit> {
        let (reached, mut linked) = (top.reached, Vec::new());
        let Some(identity) = self.identity_if_new(&top.path) else { return linked };
        let mut entries = WalkDir::new(or_here(&top.path)).min_depth(1).max_depth(depth).into_iter();
        let mut above = vec![(top, identity)];
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.note_unreadable(error, reached);
                    continue;
                }
            };
            above.truncate(entry.depth());
            let (folder, identity) = &above[entry.depth() - 1];
            let is_link = entry.path_is_symlink();
            let kind = if is_link {
                fs::metadata(entry.path()).ok().map(|to| to.file_type())
            } else {
                Some(entry.file_type())
            };
            if !kind.is_some_and(|kind| kind.is_dir()) {
                // A broken link is listed, so that it is INVALID if it is named like an input.
                self.add_on_disk(folder, *identity, entry.file_name(), kind.is_none_or(|kind| kind.is_file()));
                continue;
            }
            let is_passed_over = is_hidden(&path_name(entry.file_name())) || is_link && leads_back(entry.path());
            self.passed_over += usize::from(is_passed_over && reached != Reached::Beside);
            let below = (!is_passed_over && entry.depth() < depth).then(|| folder.below(entry.file_name()));
            if is_link {
                linked.extend(below);
            } else if let Some(below) = below
                && let Some(identity) = self.identity_if_new(&below.path)
            {
                above.push((below, identity));
            } else {
                entries.skip_current_dir();
            }
        }
        linked.sort_by(|one, other| one.path.cmp(&other.path));
        linked
    }

    fn identity_if_new(&mut self, path: &Path) -> Option<u128> {
        Some(identity(path)).filter(|&identity| self.listed.insert(identity))
    }

    fn note_unreadable(&mut self, error: walkdir::Error, reached: Reached) {
        // A folder beside an argument only hides an answer, and a case without one does not pass.
        if reached != Reached::Beside {
            let name = path_name(error.path().unwrap_or(Path::new(".")));
            self.unread.extend(error.into_io_error().map(|error| Unread::new(name, error.into())));
        }
    }

    fn add_on_disk(&mut self, folder: &Visit, identity: u128, file_name: &OsStr, is_regular: bool) {
        if !is_regular {
            self.passed_over += usize::from(folder.reached != Reached::Beside);
            return;
        }
        let path = folder.path.join(file_name);
        let added = self.add(path_name(&path), folder, Source::Disk(path), 0);
        self.named.entry((identity, file_name.into())).and_modify(|index| *index = added);
    }

    /// Adds a file that lies in `folder` and inside so many `archives`, or what it holds. Gives its index if it has one.
    fn add(&mut self, name: String, folder: &Visit, source: Source, archives: usize) -> Option<usize> {
        let (own_name, reached) = (last_part(&name), folder.reached);
        let (inner_name, has_ending) = (compressed_name(own_name), stem(own_name).is_some());
        let is_named_like_an_archive = has_ending && inner_name.is_none() && !is_hidden(own_name);
        let is_passed_over = match reached {
            // `*` names it, though no one means to.
            Reached::Named => is_stream(own_name),
            _ => !is_named_like_an_archive && is_clutter(inner_name.unwrap_or(own_name)),
        };
        if is_passed_over {
            self.passed_over += usize::from(reached != Reached::Beside);
            return None;
        }
        let spelling = spelling_in(&folder.spelling, &name);
        // Opening every test here would take as long as solving it.
        let may_be_packed = match reached {
            Reached::Named => true,
            Reached::Within => has_ending || !spelling.ends_in_words(),
            Reached::Beside => inner_name.is_some(),
        };
        let source = match may_be_packed.then(|| Packing::of(own_name, &source)).flatten() {
            None => source,
            Some(Packing::Gzip) => source.gunzipped(),
            Some(_) if reached == Reached::Beside => return None,
            Some(packing) => {
                if let Err(error) = self.add_archive(&name, spelling, &source, &packing, archives) {
                    self.unread.push(Unread::new(name, error));
                }
                return None;
            }
        };
        Some(self.push(Input::new(name, source), spelling.key, folder))
    }

    fn push(&mut self, mut input: Input, key: Digest, folder: &Visit) -> usize {
        input.depth = folder.depth;
        self.files.push(Candidate { input, reached: folder.reached, key, folder: folder.spelling.clone() });
        self.files.len() - 1
    }

    fn add_named(&mut self, path: &Path, own: NameInFolder) -> Result<(), LoadError> {
        let (name, folder) = (path_name(path), Visit::at(path.parent().unwrap_or(path), Reached::Named));
        if name == "-" || !fs::metadata(path)?.is_file() {
            // A pipe is read if it is the shell's. One that `*` matched may never be written to.
            let source = match name.as_str() {
                "-" => Source::Stdin,
                _ if path.starts_with("/dev") || path.starts_with("/proc") => Source::Disk(path.into()),
                _ => Source::Kept(Err(LoadError::unsupported("it is not a regular file"))),
            };
            let name = if name == "-" { "stdin".into() } else { name };
            let key = spelling_in(&folder.spelling, &name).key;
            self.push(Input::new(name, Source::Kept(source.bytes())), key, &folder);
            return Ok(());
        }
        let source = Source::Disk(path.into());
        if Packing::of(&name, &source).is_some_and(|packing| packing != Packing::Gzip) {
            self.add(name, &folder, source, 0);
            return Ok(());
        }
        self.walk(Visit::at(&folder.path, Reached::Beside), 1);
        match self.named.get(&own).copied().flatten().map(|index| &mut self.files[index]) {
            Some(file) => {
                let name = if file.reached == Reached::Beside { name } else { file.input.name.clone() };
                (file.input, file.reached) = (Input::new(name, file.input.source().into_owned()), Reached::Named);
            }
            None => {
                let added = self.add(name, &folder, source, 0);
                self.named.insert(own, added);
            }
        }
        Ok(())
    }

    fn add_archive(
        &mut self,
        name: &str,
        spelling: Spelling,
        source: &Source,
        packing: &Packing,
        archives: usize,
    ) -> Result<(), LoadError> {
        if archives == MOST_NESTED {
            return Err(LoadError::unsupported("it lies inside two archives; unpack the outer one"));
        }
        if let Source::Disk(path) = source
            && self.identity_if_new(path).is_none()
        {
            return Ok(());
        }
        for Member { name: entry, source, is_replaced } in packing.members(source, &self.stash)?.0 {
            let (name, (folders, own_name)) =
                (format!("{name}/{entry}"), entry.rsplit_once('/').unwrap_or(("", &entry)));
            if folders.split('/').any(is_hidden) || is_replaced && is_clutter(own_name) {
                self.passed_over += 1;
            } else if is_replaced {
                self.unread.push(Unread::new(name, LoadError::Repeated));
            } else {
                let parts = folders.split('/').filter(|part| !part.is_empty());
                let spelling = parts.fold(spelling.clone(), |spelling, part| spelling.join(part)).into();
                let folder = Visit { path: folders.into(), spelling, reached: Reached::Within, depth: 0 };
                self.add(name, &folder, source, archives + 1);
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
                twins.iter().for_each(|twin| self.add_tree(twin, Reached::Beside));
            }
            folder.pop();
        }
    }
}

/// What all the paths to one file or folder have in common, in a few bytes.
fn identity(path: &Path) -> u128 {
    fingerprint(path_name(fs::canonicalize(or_here(path)).as_deref().unwrap_or(path)))
}

fn name_in_folder(file: &Path) -> NameInFolder {
    (identity(file.parent().unwrap_or(file)), file.file_name().unwrap_or_default().into())
}

/// That of the file at `path`, which is in `folder`.
fn spelling_in(folder: &Spelling, path: &str) -> Spelling {
    folder.join(compressed_name(last_part(path)).unwrap_or(last_part(path)))
}

fn leads_back(link: &Path) -> bool {
    let real = |path: &Path| fs::canonicalize(or_here(path)).ok();
    link.parent().and_then(real).zip(real(link)).is_some_and(|(folder, target)| folder.starts_with(target))
}

fn or_here(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}

/// Without `.` and `..`, and with links as they are: `in` and `out` may be links to anywhere.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in std::path::absolute(or_here(path)).unwrap_or_else(|_| path.into()).components() {
        if part == Component::ParentDir { _ = plain.pop() } else { plain.push(part) }
    }
    plain
}

fn spelling_of(path: &Path) -> Spelling {
    absolute(path).iter().fold(Spelling::default(), |spelling, part| spelling.join(&path_name(part)))
}
