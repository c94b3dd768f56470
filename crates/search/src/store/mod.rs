//! Where long searches are kept without being asked, each under its garden's fingerprint.
//!
//! All engines share one record of a garden. Only an engine that is asked to check another's proof has one for itself.

mod folder;
mod name;

use std::collections::BTreeSet;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError, RwLock};
use std::time::Duration;

use etcetera::BaseStrategy;
use gridwave_base::locked;
use gridwave_core::{Engine, Garden};

use crate::file::SearchFile;
use crate::notice::Notice;
use crate::saved::Saved;
use crate::shard::Shard;
use crate::summary::Summary;
use folder::{Folder, Held};
use name::{Name, size_of, stem_of};

/// Past this size, the searches that took least time are removed.
const MOST_BYTES: u64 = 1 << 30;

/// A folder of searches, finished or not, which any number of runs may share.
#[derive(Debug)]
pub struct Store {
    folder: Option<Folder>,
    /// Whether it is the user's own, which no one else may read.
    is_private: bool,
    pub(crate) is_fresh: bool,
    engine: Option<Engine>,
    most_bytes: u64,
    /// Those of its searches when it was first asked, and of those that it has saved. So a million small gardens cost
    /// one look at the disk.
    stems: OnceLock<RwLock<BTreeSet<String>>>,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    notices: Vec<Notice>,
    has_failed: bool,
}

impl Store {
    /// A search that takes less is not worth a file.
    #[doc(hidden)]
    pub const LONG: Duration = Duration::from_secs(2);

    /// The store in `folder`, which is made when it is first needed.
    pub fn at(folder: impl Into<PathBuf>) -> Self {
        Self::new(Some(folder.into()))
    }

    /// The user's own: `gridwave` in the platform's state folder, which is `$XDG_STATE_HOME` on Linux.
    pub fn of_user() -> Self {
        // The library asks for a home folder even where this variable makes it needless.
        let named =
            std::env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|path| cfg!(unix) && path.is_absolute());
        let usual =
            || etcetera::choose_base_strategy().ok().map(|all| all.state_dir().unwrap_or_else(|| all.cache_dir()));
        Self { is_private: true, ..Self::new(named.or_else(usual).map(|folder| folder.join("gridwave"))) }
    }

    fn new(folder: Option<PathBuf>) -> Self {
        let (is_private, is_fresh, engine, stems, state) = Default::default();
        Self { folder: folder.map(Folder), is_private, is_fresh, engine, most_bytes: MOST_BYTES, stems, state }
    }

    /// Makes each search start again, and take nothing from saved work. It is saved like any other.
    #[must_use]
    pub fn fresh(self, is_fresh: bool) -> Self {
        Self { is_fresh, ..self }
    }

    /// Serves a proof only if this engine made it. For any other, a search does its own work, in a record of its own.
    #[must_use]
    pub fn only_proofs_by(self, engine: impl Into<Option<Engine>>) -> Self {
        Self { engine: engine.into(), ..self }
    }

    /// What has happened since this was last asked.
    pub fn take_notices(&self) -> Vec<Notice> {
        std::mem::take(&mut self.state().notices)
    }

    /// Its folder, unless the user has none.
    pub fn path(&self) -> Option<&Path> {
        self.folder.as_ref().map(|folder| folder.0.as_path())
    }

    /// Whether a search could take anything from it.
    #[doc(hidden)]
    pub fn may_serve(&self) -> bool {
        !self.is_fresh && self.has_stem("")
    }

    fn state(&self) -> MutexGuard<'_, State> {
        locked(&self.state)
    }

    pub(crate) fn tell(&self, notice: Notice) {
        self.state().notices.push(notice);
    }

    fn folder(&self) -> io::Result<&Folder> {
        let folder =
            self.folder.as_ref().ok_or_else(|| io::Error::other("there is no home folder; set XDG_STATE_HOME"))?;
        if self.is_private {
            folder.make_private();
        }
        Ok(folder)
    }

    fn stems(&self) -> &RwLock<BTreeSet<String>> {
        self.stems.get_or_init(|| {
            let names = self.folder().and_then(Folder::names).unwrap_or_default();
            RwLock::new(names.iter().map(|name| name.stem().into()).collect())
        })
    }

    fn has_stem(&self, start: &str) -> bool {
        let (stems, from) =
            (self.stems().read().unwrap_or_else(PoisonError::into_inner), std::ops::Bound::Included(start));
        stems.range::<str, _>((from, std::ops::Bound::Unbounded)).next().is_some_and(|stem| stem.starts_with(start))
    }

    /// Whether `saved` is a proof that this run may not take.
    fn withholds(&self, Saved { record, .. }: &Saved) -> bool {
        self.engine.is_some_and(|engine| record.is_proved() && !record.history.proved_by.contains(engine.name()))
    }

    /// The files that this run saves its work to, and whose they are.
    fn own_files(&self, folder: &Folder, stem: &str) -> (Held, Option<Engine>) {
        let shared = folder.read(stem, |owner| owner.is_none());
        match shared.saved.as_ref().is_some_and(|saved| self.withholds(saved)) {
            true => (folder.read(stem, |owner| owner == self.engine), self.engine),
            false => (shared, None),
        }
    }

    /// What it serves of this `shard` of `garden`, which is now called `name`.
    pub(crate) fn recall(&self, garden: &Garden, shard: Shard, name: &str) -> Option<Saved> {
        (self.may_serve() && self.has_stem(&size_of(garden))).then_some(())?;
        let stem = Some(stem_of(garden, shard)).filter(|stem| self.has_stem(stem))?;
        let folder = self.folder().ok()?;
        let (own, cross_check) = self.own_files(folder, &stem);
        let is_served =
            |owner: Option<Engine>| owner.is_some() && self.engine.is_none_or(|engine| owner == Some(engine));
        let others = if cross_check.is_none() { folder.read(&stem, is_served) } else { Held::default() };
        if cross_check.is_some() && !own.saved.as_ref().is_some_and(|own| own.record.is_proved()) {
            self.tell(Notice::CrossCheck { garden: name.into() });
        }
        for cause in own.faults.iter().chain(&others.faults) {
            self.tell(Notice::Unusable { garden: name.into(), cause: cause.to_string() });
        }
        let saved = own.saved.iter().chain(&others.saved).cloned().reduce(|saved, other| saved.with(&other))?;
        if let Some(old) = own.saved.clone().filter(|old| old.record.history.name.as_deref() != Some(name)) {
            // Nothing is lost if only the name cannot be saved.
            let _ = folder.write(own, old.named(name), cross_check);
        }
        Some(saved).filter(|saved| saved.garden == *garden)
    }

    /// Combines `saved` with its record, and gives the result if it keeps that.
    pub(crate) fn save(&self, saved: Saved) -> Option<Saved> {
        // A later shard could not tell whether this is a share of the checkpoint that its fellows divide.
        saved.record.scope.start.is_none().then_some(())?;
        let stem = stem_of(&saved.garden, saved.shard());
        let written = self.folder().and_then(|folder| {
            // Another engine's proof can come from a checkpoint, and must not pass for this one's.
            let (held, cross_check) = match self.withholds(&saved) {
                true => (folder.read(&stem, |owner| owner.is_none()), None),
                false => self.own_files(folder, &stem),
            };
            let (name, saved) = folder.write(held, saved, cross_check)?;
            Ok((!self.make_room(folder).contains(&name)).then_some(saved))
        });
        self.stems().write().unwrap_or_else(PoisonError::into_inner).insert(stem);
        written.unwrap_or_else(|error| {
            if !std::mem::replace(&mut self.state().has_failed, true) {
                self.tell(Notice::CannotSave(self.path().unwrap_or("the state folder".as_ref()).into(), error));
            }
            None
        })
    }

    /// Takes in `saved` from a place that is about to go, unless it has a proof of that garden already.
    #[doc(hidden)]
    pub fn take_over(&self, saved: Saved) {
        let held = self.folder().map(|folder| folder.read(&stem_of(&saved.garden, saved.shard()), |_| true));
        if !held.ok().and_then(|held| held.saved).is_some_and(|stored| stored.record.is_proved()) {
            self.save(saved);
        }
    }

    /// Gives the files that had to go.
    fn make_room(&self, folder: &Folder) -> Vec<Name> {
        let mut surplus = folder.surplus(self.most_bytes);
        surplus.retain(|name| {
            let path = folder.path_of(name);
            let garden = SearchFile::read(&path).ok().and_then(|saved| saved.record.history.name.clone());
            fs::remove_file(path).inspect(|()| self.tell(Notice::Forgotten { garden, time: name.time() })).is_ok()
        });
        surplus
    }

    /// Each of its records. Those that cannot be read are told of.
    #[doc(hidden)]
    pub fn list(&self) -> io::Result<Vec<Summary>> {
        let (folder, mut summaries) = (self.folder()?, Vec::new());
        let mut names = folder.names()?;
        names.sort_by_cached_key(|name| (name.stem().to_owned(), name.cross_check().map(Engine::name)));
        for files in names.chunk_by(|one, next| (one.stem(), one.cross_check()) == (next.stem(), next.cross_check())) {
            let (first, cross_check) = (&files[0], files[0].cross_check());
            let held =
                folder.read_files(files).unwrap_or_else(|| folder.read(first.stem(), |owner| owner == cross_check));
            let garden =
                first.fingerprint().map_or(first.0.clone(), |all| format!("the garden {}", Summary::id_of(all)));
            held.faults
                .iter()
                .for_each(|cause| self.tell(Notice::Unusable { garden: garden.clone(), cause: cause.to_string() }));
            summaries.extend(held.saved.map(|saved| saved.summary()).map(|summary| Summary {
                cross_check,
                date: summary.date.or_else(|| folder.date_of(first)),
                ..summary
            }));
        }
        Ok(summaries)
    }

    /// Removes all that it has of the gardens whose fingerprints are wanted. Says whether it had anything.
    #[doc(hidden)]
    pub fn forget(&self, is_wanted: impl Fn(u128) -> bool) -> io::Result<bool> {
        let folder = self.folder()?;
        let mut names = folder.names()?;
        names.retain(|name| name.fingerprint().is_some_and(&is_wanted));
        names.iter().try_for_each(|name| fs::remove_file(folder.path_of(name))).map(|()| !names.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use gridwave_core::Soil;

    use super::*;
    use crate::Search;

    fn proved(sites: usize, seconds: u64) -> Saved {
        let garden = Garden::new(1, sites, 1, 1, vec![Soil::Site; sites]).unwrap();
        Search::new(&garden).run().save().having_taken(Duration::from_secs(seconds)).named(&format!("{seconds} s"))
    }

    fn names(store: &Store) -> BTreeSet<String> {
        store.list().unwrap().into_iter().flat_map(|summary| summary.name).collect()
    }

    #[test]
    fn a_full_store_forgets_what_took_least_time_even_if_that_is_the_newest_and_says_so() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("notes.txt"), [0; 9999]).unwrap();
        let store = Store { most_bytes: proved(5, 100).to_string().len() as u64 * 5 / 2, ..Store::at(folder.path()) };
        let are_kept =
            [(5, 900), (6, 200), (7, 500), (8, 100)].map(|(sites, time)| store.save(proved(sites, time)).is_some());
        assert_eq!((are_kept, names(&store)), ([true, true, true, false], ["500 s".into(), "900 s".into()].into()));
        let forgotten = |notice| if let Notice::Forgotten { garden, .. } = notice { garden } else { None };
        assert_eq!(store.take_notices().into_iter().filter_map(forgotten).collect::<Vec<_>>(), ["200 s", "100 s"]);
        assert!(folder.path().join("notes.txt").exists());
    }

    #[test]
    fn saves_at_the_same_moment_lose_nothing() {
        let folder = tempfile::tempdir().unwrap();
        for sites in 3..13 {
            let (barrier, path) = (std::sync::Barrier::new(4), folder.path());
            std::thread::scope(|scope| {
                for seconds in [400, 300, 200, 100] {
                    let (saved, barrier) = (proved(sites, seconds), &barrier);
                    scope.spawn(move || (barrier.wait(), Store::at(path).save(saved).unwrap()));
                }
            });
            let saved = Store::at(path).recall(proved(sites, 0).garden(), Shard::WHOLE, "g").unwrap();
            assert_eq!(saved.time(), Duration::from_secs(400));
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 10, "the next save joins the files of a garden");
    }
}
