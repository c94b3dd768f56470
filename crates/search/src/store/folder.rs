//! The store's files, which any number of runs may use at once.
//!
//! There is no lock, and no file is ever changed. A save writes a new file, and then removes those whose records are in
//! that. Two saves at once leave two files, which the next reader combines. So no race loses anything.

use std::fs::{self, DirBuilder};
use std::io;
use std::path::PathBuf;
use std::time::SystemTime;

use gridwave_core::Engine;
use gridwave_host::Output;

use super::name::{Name, stem_of};
use crate::file::SearchFile;
use crate::saved::{Saved, Unusable};

/// A file that another run removes between the listing and the reading has a successor, so the reader lists again.
const MOST_LISTINGS: usize = 10;

#[derive(Debug)]
pub(super) struct Folder(pub(super) PathBuf);

/// What some files of one search hold.
#[derive(Default)]
pub(super) struct Held {
    pub(super) saved: Option<Saved>,
    /// The files that are of no more use once that is in another.
    pub(super) files: Vec<Name>,
    pub(super) faults: Vec<Unusable>,
}

impl Folder {
    /// In order. A folder that is not there has none.
    pub(super) fn names(&self) -> io::Result<Vec<Name>> {
        let entries = match fs::read_dir(&self.0) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries?.flatten(),
        };
        let mut names: Vec<_> = entries.filter_map(|entry| Name::read(entry.file_name().into_string().ok()?)).collect();
        names.sort();
        Ok(names)
    }

    pub(super) fn path_of(&self, name: &Name) -> PathBuf {
        self.0.join(&name.0)
    }

    /// Combines the files of the search with this `stem` that are wanted.
    pub(super) fn read(&self, stem: &str, is_wanted: impl Fn(Option<Engine>) -> bool) -> Held {
        let is_wanted = |name: &&Name| name.stem() == stem && is_wanted(name.cross_check());
        let attempt = |_| self.read_files(self.names().ok()?.iter().filter(is_wanted));
        (0..MOST_LISTINGS).find_map(attempt).unwrap_or_default()
    }

    /// Nothing, if one of them has gone.
    pub(super) fn read_files<'n>(&self, names: impl IntoIterator<Item = &'n Name>) -> Option<Held> {
        let mut held = Held::default();
        for name in names {
            let is_own = |saved: &Saved| stem_of(&saved.garden, saved.shard()) == name.stem();
            let read = SearchFile::read(&self.path_of(name));
            match read.and_then(|saved| Some(saved).filter(is_own).ok_or(Unusable::Contradictory)) {
                Ok(saved) => {
                    held.saved = Some(held.saved.iter().fold(saved, Saved::with));
                    held.files.push(name.clone());
                }
                Err(Unusable::Unreadable(_)) if self.path_of(name).symlink_metadata().is_err() => return None,
                Err(cause @ (Unusable::Unreadable(_) | Unusable::NewerFormat(_))) => held.faults.push(cause),
                Err(damage) => {
                    held.faults.push(damage);
                    held.files.push(name.clone());
                }
            }
        }
        Some(held)
    }

    /// Combines `saved` with what is `held`, and puts that in its place.
    pub(super) fn write(&self, held: Held, saved: Saved, cross_check: Option<Engine>) -> io::Result<(Name, Saved)> {
        let saved = held.saved.iter().fold(saved, Saved::with);
        let text = saved.to_string();
        let (name, mut builder) = (Name::of(&saved, &text, cross_check), DirBuilder::new());
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.0)?;
        Output::check(&self.path_of(&name))?.write(|out| out.write_all(text.as_bytes()))?;
        held.files.iter().filter(|&old| *old != name).for_each(|old| _ = fs::remove_file(self.path_of(old)));
        Ok((name, saved))
    }

    /// Takes away all rights of other users, if the folder is there.
    pub(super) fn make_private(&self) {
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            let mode = self.0.metadata().ok().filter(fs::Metadata::is_dir).map(|found| found.permissions().mode());
            if let Some(mode) = mode.filter(|mode| mode & 0o077 != 0) {
                let _ = fs::set_permissions(&self.0, fs::Permissions::from_mode(mode & !0o077));
            }
        }
    }

    pub(super) fn date_of(&self, name: &Name) -> Option<SystemTime> {
        self.path_of(name).metadata().and_then(|found| found.modified()).ok()
    }

    /// The files that must go for the rest to fit in `most_bytes`: those that took least time, and of equals the oldest.
    pub(super) fn surplus(&self, most_bytes: u64) -> Vec<Name> {
        let described = |name: Name| {
            let found = self.path_of(&name).metadata().ok().filter(fs::Metadata::is_file)?;
            Some((name.time(), found.modified().ok(), found.len(), name))
        };
        let mut files: Vec<_> = self.names().unwrap_or_default().into_iter().filter_map(described).collect();
        files.sort();
        let mut bytes = 0u64;
        let is_surplus = |&(.., len, _): &(_, _, u64, _)| {
            bytes = bytes.saturating_add(len);
            bytes > most_bytes
        };
        files.into_iter().rev().filter(is_surplus).map(|(.., name)| name).collect()
    }
}
