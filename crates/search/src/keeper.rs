//! Keeping one search as it runs. It goes on from all that is known of its garden, and saves to the files that the user
//! named, or else to the store.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use gridwave_core::Garden;
use gridwave_prover::{Goal, Sizes};

use crate::file::SearchFile;
use crate::findings::Findings;
use crate::notice::{Notice, Place};
use crate::partial::Partial;
use crate::record::Record;
use crate::saved::{Saved, Unusable};
use crate::scope::Scope;
use crate::shard::Shard;
use crate::store::Store;

/// A named file that could not be written.
type Failure = (PathBuf, io::Error);

/// Resumes a search, and saves it now and then. It tells its store what it does.
#[derive(Debug)]
pub struct Keeper<'s> {
    store: Option<&'s Store>,
    /// That of the garden.
    name: String,
    /// What notices call it, where that differs.
    title: Option<String>,
    shard: Shard,
    /// Where there are any, they are saved to in place of the store.
    files: Vec<SearchFile>,
    /// What has been found outside the store, until it is recalled.
    known: Vec<(Place, Saved)>,
    is_in_store: bool,
    every: Duration,
    saved: Option<Instant>,
    /// The time that the search had taken before this run.
    millis_before: u64,
}

impl<'s> Keeper<'s> {
    /// One for the garden called `name`. It saves to `store` every 10 s, once the search has taken 2 s.
    pub fn new(store: Option<&'s Store>, name: &str) -> Self {
        let (title, files, known, is_in_store, saved, millis_before) = Default::default();
        let (name, shard, every) = (name.into(), Shard::WHOLE, Duration::from_secs(10));
        Self { store, name, title, shard, files, known, is_in_store, every, saved, millis_before }
    }

    /// Saves this often.
    #[must_use]
    pub fn every(self, every: Duration) -> Self {
        Self { every, ..self }
    }

    /// Keeps a search of only this shard.
    #[must_use]
    pub fn shard(self, shard: Option<Shard>) -> Self {
        Self { shard: shard.unwrap_or(Shard::WHOLE), ..self }
    }

    /// What it calls the garden.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Calls the garden this in its notices.
    #[doc(hidden)]
    #[must_use]
    pub fn title(self, title: String) -> Self {
        Self { title: Some(title), ..self }
    }

    fn told_name(&self) -> String {
        self.title.as_ref().unwrap_or(&self.name).clone()
    }

    fn is_fresh(&self) -> bool {
        self.store.is_some_and(|store| store.is_fresh)
    }

    fn tell(&self, notice: Notice) {
        if let Some(store) = self.store {
            store.tell(notice);
        }
    }

    /// Goes on from `saved` too, which is of its garden and shard. Its `place` is only read.
    pub fn add_record(&mut self, place: Place, saved: Saved) {
        if !self.is_fresh() {
            self.known.push((place, saved));
        }
    }

    /// Goes on from `file` too. Saves to it from the start, and no longer to the store. If it holds anything but this
    /// search of `garden`, it is refused, unless it `may_replace` that.
    pub fn add_file(&mut self, mut file: SearchFile, garden: &Garden, may_replace: bool) -> Result<(), Unusable> {
        // Otherwise, the cut of the file is that of the search.
        let scope = match self.known.first() {
            Some((_, saved)) => Some(saved.record.scope.clone()),
            None => self.is_fresh().then(|| Arc::new(Scope::uncut(garden, self.shard, None))),
        };
        let check = |stored: &Saved| match scope {
            Some(scope) => stored.check_has_scope(garden, &scope),
            None => stored.check_is_of(garden, self.shard),
        };
        if let Some(stored) = file.stored(check, may_replace)? {
            self.add_record(Place::File(file.path().into()), stored);
        }
        if !file.is_locked() {
            self.tell(Notice::NoLocks(file.path().into()));
        }
        self.files.push(file);
        Ok(())
    }

    /// All that is known of the search of `garden`, in one record. The search has this `goal`.
    pub fn recall(&mut self, garden: &Garden, goal: Goal) -> Option<Saved> {
        let stored = self.store.and_then(|store| store.recall(garden, self.shard, &self.name));
        self.is_in_store = stored.is_some();
        let mut known = std::mem::take(&mut self.known);
        known.extend(stored.map(|stored| (Place::Store, stored)));
        let records: Vec<_> = known.iter().map(|(_, saved)| &*saved.record).collect();
        let (first, others) = records.split_first()?;
        let (record, sizes) = (Record::combined(garden, first, others), Sizes::of(garden));

        let alike = known.iter().rev().filter(|(_, saved)| saved.record.scope == record.scope);
        let progress = |record: &Record| (record.is_proved(), record.share_decided(&sizes).to_bits());
        let from = alike.max_by_key(|(_, saved)| progress(&saved.record))?.0.clone();
        let (name, flowers) = (self.told_name(), record.best().flowers);
        if self.shard == Shard::WHOLE && record.is_proved() {
            self.tell(Notice::Proved { garden: name, from, flowers });
        } else if !record.scope.is_uncut() {
            self.tell(Notice::Resumed { garden: name, from, share: record.share_decided(&sizes) });
        }
        let own = record.pass_for(goal);
        if own.as_ref().is_none_or(|own| own.left != record.passes[0].left) {
            let share = own.map_or(0.0, |own| record.scope.share_without(&sizes, &own.left));
            self.tell(Notice::TiesAreLeft { garden: self.told_name(), share });
        }
        self.millis_before = record.history.millis;
        Some(Saved { garden: known.swap_remove(0).1.garden, record: record.into() })
    }

    fn is_worth_saving(&self, findings: &Findings) -> bool {
        let millis = findings.partial.history.millis;
        !self.files.is_empty()
            || millis > self.millis_before && (Duration::from_millis(millis) >= Store::LONG || self.is_in_store)
    }

    /// Saves the findings `so_far` if that is due. A full disk may yet be cleared, so a failure is only told.
    pub fn save_now_and_then(&mut self, so_far: &Findings) {
        if self.is_worth_saving(so_far) && self.saved.is_none_or(|saved| saved.elapsed() >= self.every) {
            if let Err((path, error)) = self.save(so_far) {
                self.tell(Notice::CannotSave(path, error));
            }
            self.saved = Some(Instant::now());
        }
    }

    /// Saves the last `findings`, and adds to them what other runs have saved meanwhile. Says whether a later run can go on
    /// from them. It fails only for a named file.
    pub fn finish(self, findings: &mut Findings) -> Result<bool, Failure> {
        let Some((to, saved)) = self.is_worth_saving(findings).then(|| self.save(findings)).transpose()?.flatten()
        else {
            return Ok(false);
        };
        let Saved { garden, record } = saved;
        let is_better = || record.best().flowers > findings.flowers() || record.upper_bound < findings.upper_bound();
        if !self.is_fresh() && record.scope == findings.partial.scope && is_better() {
            let goal = findings.partial.best.goal;
            findings.partial = Partial::resuming(&garden, &record, goal, goal);
        }
        if !record.is_proved() {
            self.tell(Notice::Saved { garden: self.told_name(), to });
        }
        Ok(true)
    }

    /// Gives a place where it is saved, and what that now holds. A failure of one file does not stop the others.
    fn save(&self, findings: &Findings) -> Result<Option<(Place, Saved)>, Failure> {
        let own = findings.save().named(&self.name);
        let to_file = |file: &SearchFile| match file.save(own.clone()) {
            Ok(saved) => Ok((Place::File(file.path().into()), saved)),
            Err(error) => Err((file.path().to_owned(), error)),
        };
        let in_files: Result<Vec<_>, _> = self.files.iter().map(to_file).collect::<Vec<_>>().into_iter().collect();
        // What a named file cannot take, the store still may.
        let store = self.store.filter(|_| self.files.is_empty() || in_files.is_err());
        let stored = store.and_then(|store| store.save(own)).map(|saved| (Place::Store, saved));
        Ok(in_files?.into_iter().next().or(stored))
    }
}
