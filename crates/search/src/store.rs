//! The folder where long searches are kept without being asked, each under its garden's fingerprint.
//!
//! It takes no lock. A file is replaced whole, and only by a search that has come at least as far, so two runs on one
//! garden harm neither.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use etcetera::BaseStrategy;
use gridwave_core::Garden;
use gridwave_host::{Output, fingerprint};
use gridwave_prover::Goal;

use crate::file::SearchFile;
use crate::findings::Findings;
use crate::saved::Saved;
use crate::shard::Shard;

/// Past this size, the searches that were saved longest ago are removed.
const MOST_BYTES: u64 = 1 << 30;
const EXTENSION: &str = "search";

/// A folder of unfinished searches, which any number of runs may share.
#[derive(Debug)]
pub struct Store {
    folder: Option<PathBuf>,
    pub(crate) is_fresh: bool,
    /// Its files when it was first asked, so that a million small gardens cost one look at the disk.
    names: OnceLock<Vec<String>>,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    notices: Vec<Notice>,
    /// Files that are of no use once the run is over.
    finished: Vec<PathBuf>,
    has_failed: bool,
}

/// What a user may want to know about saved work.
#[derive(Debug)]
#[non_exhaustive]
pub enum Notice {
    /// A search goes on from this file, where this share of it was done.
    Resumed(PathBuf, f64),
    /// A search takes only the best placement from this file, which has passed over others that its goal needs.
    TookBest(PathBuf),
    /// A search that was stopped is saved in this file.
    Saved(PathBuf),
    /// Work cannot be saved here. For the store's own folder, this is told once.
    CannotSave(PathBuf, io::Error),
    /// The file system of this file has no locks, so two runs on it are not kept apart.
    NoLocks(PathBuf),
}

impl Store {
    /// The store in `folder`, which is made when it is first needed.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self::new(Some(folder.into()))
    }

    /// The user's own: `gridwave` in the platform's state folder, which is `$XDG_STATE_HOME` on Linux.
    pub fn of_user() -> Self {
        let folders = etcetera::choose_base_strategy().ok();
        Self::new(folders.map(|folders| folders.state_dir().unwrap_or_else(|| folders.cache_dir()).join("gridwave")))
    }

    fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, is_fresh: false, names: OnceLock::new(), state: Mutex::default() }
    }

    /// Makes each search start again, and drop what was saved of it.
    #[must_use]
    pub fn fresh(self, is_fresh: bool) -> Self {
        Self { is_fresh, ..self }
    }

    /// What has happened since this was last asked.
    pub fn take_notices(&self) -> Vec<Notice> {
        std::mem::take(&mut self.state().notices)
    }

    /// Removes the searches that were finished. Until then, a run that is killed need not do them again.
    pub fn remove_finished(&self) {
        std::mem::take(&mut self.state().finished).iter().for_each(|path| _ = fs::remove_file(path));
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn tell(&self, notice: Notice) {
        self.state().notices.push(notice);
    }

    pub(crate) fn remove_later(&self, paths: impl IntoIterator<Item = PathBuf>) {
        self.state().finished.extend(paths);
    }

    fn files(&self) -> impl Iterator<Item = fs::DirEntry> {
        let entries = self.folder.iter().flat_map(fs::read_dir).flatten().flatten();
        entries.filter(|entry| entry.path().extension().is_some_and(|extension| extension == EXTENSION))
    }

    /// The searches of this `shard` of `garden`: at most one for each goal. One that is damaged counts as none.
    pub(crate) fn recall(&self, garden: &Garden, shard: Shard) -> Vec<(PathBuf, Saved)> {
        let names = self.names.get_or_init(|| self.files().flat_map(|entry| entry.file_name().into_string()).collect());
        let size = size_of(garden);
        let Some(folder) = self.folder.as_ref().filter(|_| names.iter().any(|name| name.starts_with(&size))) else {
            return Vec::new();
        };
        let stem = stem_of(garden, shard);
        let paths = names.iter().filter(|name| name.starts_with(&stem)).map(|name| folder.join(name));
        if self.is_fresh {
            paths.for_each(|path| _ = fs::remove_file(path));
            return Vec::new();
        }
        let read = |path: PathBuf| SearchFile::read(&path).ok().map(|saved| (path, saved));
        paths.filter_map(read).filter(|(_, saved)| saved.check_is_of(garden, shard).is_ok()).collect()
    }

    /// Gives the file that now holds `findings`, or more.
    pub(crate) fn save(&self, findings: &Findings) -> Option<PathBuf> {
        let goal = match findings.partial.goal() {
            Goal::Optima(kept) => format!("optima-{kept}"),
            Goal::FirstPlacement => "first".into(),
            _ => "flowers".into(),
        };
        let name = format!("{}{goal}.{EXTENSION}", stem_of(findings.garden, findings.partial.scope.shard));
        let saved =
            self.folder.as_ref().ok_or_else(|| io::Error::other("there is no home folder")).and_then(|folder| {
                let path = folder.join(name);
                fs::create_dir_all(folder)?;
                if !SearchFile::read(&path).is_ok_and(|other| other.findings().is_ahead_of(findings)) {
                    Output::check(&path)?.write(|out| write!(out, "{}", findings.save()))?;
                    self.trim(&path, MOST_BYTES);
                }
                Ok(path)
            });
        let fail = |error| {
            if !std::mem::replace(&mut self.state().has_failed, true) {
                self.tell(Notice::CannotSave(self.folder.clone().unwrap_or("the state folder".into()), error));
            }
        };
        saved.map_err(fail).ok()
    }

    fn trim(&self, newest: &Path, most_bytes: u64) {
        let described = |entry: fs::DirEntry| {
            let found = entry.metadata().ok()?;
            Some((found.modified().ok()?, found.len(), entry.path()))
        };
        let mut files: Vec<_> = self.files().filter_map(described).collect();
        files.sort();
        let mut bytes: u64 = files.iter().map(|(_, len, _)| len).sum();
        for (_, len, path) in files.into_iter().filter(|(.., path)| path != newest) {
            if bytes > most_bytes && fs::remove_file(path).is_ok() {
                bytes -= len;
            }
        }
    }
}

/// How the names of a garden's files start. It is quicker to make than a fingerprint, and tells people something.
fn size_of(garden: &Garden) -> String {
    format!("{}x{}-{}-sites-", garden.rows(), garden.cols(), garden.sites().len())
}

fn stem_of(garden: &Garden, shard: Shard) -> String {
    format!("{}{:032x}-{}-of-{}-", size_of(garden), fingerprint(garden), shard.index, shard.count)
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, SystemTime};

    use super::*;

    #[test]
    fn the_searches_that_were_saved_longest_ago_leave_first_and_nothing_else_does() {
        let folder = tempfile::tempdir().unwrap();
        let names = ["notes.txt", "own.search", "c.search", "a.search", "b.search"];
        for (age, name) in (0..).zip(names) {
            let file = fs::File::create(folder.path().join(name)).unwrap();
            file.set_len(100).unwrap();
            file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000 + 60 * age)).unwrap();
        }
        Store::at(folder.path()).trim(&folder.path().join("own.search"), 250);
        assert_eq!(names.map(|name| folder.path().join(name).exists()), [true, true, false, false, true]);
    }
}
