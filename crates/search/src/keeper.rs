//! Keeping one search as it runs: in the files that the user named, or else in the store.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use gridwave_prover::Goal;

use crate::file::SearchFile;
use crate::findings::Findings;
use crate::saved::{Saved, Unusable};
use crate::search::Search;
use crate::store::{Notice, Store};

/// A search that takes less is not worth a file in the store.
const LONG: Duration = Duration::from_secs(2);

/// Resumes a search from wherever it has come furthest, and saves it now and then. It tells its store what it does.
#[derive(Debug)]
pub struct Keeper<'s> {
    store: &'s Store,
    /// Where there are any, they are saved to in place of the store.
    files: Vec<SearchFile>,
    every: Duration,
    saved: Option<Instant>,
    /// The files that this search has made in the store.
    own: Vec<PathBuf>,
    /// Those that were there before, with their goals. Each stays until a search has reached its goal.
    earlier: Vec<(PathBuf, Goal)>,
    /// That of its own search.
    goal: Goal,
}

impl<'s> Keeper<'s> {
    /// One that saves to `store` every 10 s, once the search has taken 2 s.
    pub fn new(store: &'s Store) -> Self {
        let (files, saved, own, earlier) = Default::default();
        Self { store, files, every: Duration::from_secs(10), saved, own, earlier, goal: Goal::Flowers }
    }

    /// Saves this often.
    #[must_use]
    pub fn every(self, every: Duration) -> Self {
        Self { every, ..self }
    }

    /// Saves to `file` from the start, and no longer to the store.
    pub fn add_file(&mut self, file: SearchFile) {
        if !file.is_locked() {
            self.store.tell(Notice::NoLocks(file.path().into()));
        }
        self.files.push(file);
    }

    /// `search`, going on from what is saved of it. A named file that holds anything else is refused, unless it
    /// `may_replace` that.
    pub fn resume<'g>(&mut self, search: Search<'g>, may_replace: bool) -> Result<Search<'g>, (PathBuf, Unusable)> {
        let mut candidates = Vec::new();
        for file in &self.files {
            let usable = |saved: Saved| {
                saved.check_is_of(search.garden, search.shard)?;
                (!self.store.is_fresh).then(|| search.clone().resume(saved)).transpose()
            };
            match file.stored().map(|stored| stored.and_then(usable)) {
                Some(Ok(Some(resumed))) => candidates.push((file.path().to_owned(), resumed)),
                Some(Err(cause)) if !may_replace => return Err((file.path().into(), cause)),
                _ => {}
            }
        }
        Ok(self.resume_among(search, candidates))
    }

    /// The same where no file is named, and so none can be refused.
    pub fn resume_from_store<'g>(&mut self, search: Search<'g>) -> Search<'g> {
        self.resume_among(search, Vec::new())
    }

    fn resume_among<'g>(&mut self, search: Search<'g>, mut candidates: Vec<(PathBuf, Search<'g>)>) -> Search<'g> {
        self.goal = search.wish.goal;
        let mut lesser = None;
        for (path, saved) in self.store.recall(search.garden, search.shard) {
            self.earlier.push((path.clone(), saved.partial.goal()));
            match search.clone().resume(saved.clone()) {
                Ok(resumed) => candidates.push((path, resumed)),
                Err(_) => lesser = Some((path, saved)),
            }
        }
        let (mut furthest, mut notice) = (search, None);
        for (path, other) in candidates {
            let so_far = other.so_far();
            if so_far.is_ahead_of(&furthest.so_far()) {
                (furthest, notice) = (other, Some(Notice::Resumed(path, so_far.share_decided())));
            }
        }
        if let Some((path, saved)) = lesser.filter(|_| notice.is_none()) {
            (furthest, notice) = (furthest.starting_from_the_best_of(&saved), Some(Notice::TookBest(path)));
        }
        notice.into_iter().for_each(|notice| self.store.tell(notice));
        furthest
    }

    fn is_worth_saving(&self, spent: Duration) -> bool {
        spent >= LONG || !self.files.is_empty() || !self.earlier.is_empty()
    }

    /// Saves the findings `so_far` if that is due, for a search that has `spent` so long. A full disk may yet be
    /// cleared, so a failure is only told.
    pub fn save_now_and_then<'g>(&mut self, spent: Duration, so_far: impl FnOnce() -> Findings<'g>) {
        if self.is_worth_saving(spent) && self.saved.is_none_or(|saved| saved.elapsed() >= self.every) {
            if let Err((path, error)) = self.save(&so_far()) {
                self.store.tell(Notice::CannotSave(path, error));
            }
            self.saved = Some(Instant::now());
        }
    }

    /// Saves the last `findings`, and says whether a later run can go on from them. It fails only for a named file.
    pub fn finish(mut self, spent: Duration, findings: &Findings) -> Result<bool, (PathBuf, io::Error)> {
        let path = if self.is_worth_saving(spent) { self.save(findings)? } else { None };
        if findings.is_finished() && findings.partial.best.goal >= self.goal {
            let done = self.earlier.into_iter().filter(|&(_, goal)| goal <= findings.partial.best.goal);
            self.store.remove_later(self.own.into_iter().chain(done.map(|(path, _)| path)));
        } else if let Some(path) = &path {
            self.store.tell(Notice::Saved(path.clone()));
        }
        Ok(path.is_some())
    }

    /// A failure of one file does not stop the others.
    fn save(&mut self, findings: &Findings) -> Result<Option<PathBuf>, (PathBuf, io::Error)> {
        let save = |file: &SearchFile| file.save(findings).err().map(|error| (file.path().to_owned(), error));
        let failure = self.files.iter().filter_map(save).collect::<Vec<_>>().pop();
        // What a named file cannot take, the store still may.
        let stored = (self.files.is_empty() || failure.is_some()).then(|| self.store.save(findings)).flatten();
        let is_new = |path: &PathBuf| !self.own.contains(path) && self.earlier.iter().all(|(other, _)| other != path);
        self.own.extend(stored.clone().filter(is_new));
        failure.map_or(Ok(self.files.first().map(SearchFile::path).map(Path::to_owned).or(stored)), Err)
    }
}
