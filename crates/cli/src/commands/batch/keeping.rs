//! Where a run's journal is, and what is said of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use gridwave_base::{path_name, plural};
use gridwave_batch::{Batch, Journal, Suite};

use crate::destination::Destination;
use crate::session::Session;

pub(super) fn check(path: &Path, suite: &Suite, keep: &[PathBuf]) -> Result<Destination> {
    let place = Destination::check_for(Some("journal"), path, suite.files().chain(keep.iter().map(PathBuf::as_path)))?;
    ensure!(place.is_file(), "cannot keep a journal in {}: it is not a regular file", path_name(path));
    Ok(place)
}

/// Where the journal of `output` is, unless one is named.
pub(super) fn beside(output: &Path) -> PathBuf {
    output.with_added_extension("journal")
}

pub(super) struct Keeping {
    path: Option<PathBuf>,
    /// Whether the user named it, and so keeps it.
    is_named: bool,
}

impl Keeping {
    /// Gives `batch` the journal that is `named`, or else one beside its `output`.
    pub(super) fn start(
        session: &Session,
        batch: &mut Batch,
        suite: &Suite,
        named: Option<&Path>,
        output: Option<&Path>,
    ) -> Result<Self> {
        let path = named.map(Path::to_owned).or(output.map(beside)).filter(|_| !suite.is_empty());
        if let Some(path) = &path {
            let name = path_name(path);
            let journal = Journal::open(path).map_err(|error| match error.kind() {
                std::io::ErrorKind::ResourceBusy => {
                    anyhow!("cannot use {name}: {error}; wait for it, or name another file")
                }
                _ => anyhow!(
                    "cannot resume from {name}: {error}; it is untouched: delete it or name another to start afresh"
                ),
            })?;
            if !journal.is_empty() {
                let (solved, unfinished) = (plural(journal.solved(), "solved grid"), journal.unfinished());
                session.say(format_args!("resuming from {name}, which has {solved} and {unfinished} in mid-search"));
            }
            batch.journal = Some(Arc::new(journal));
        }
        Ok(Self { path, is_named: named.is_some() })
    }

    /// Removes a journal that is of no more use. The results may or may not be `saved`.
    pub(super) fn end(self, session: &Session, batch: &mut Batch, saved: bool) {
        let Some((journal, path)) = batch.journal.take().and_then(Arc::into_inner).zip(self.path) else { return };
        let (is_whole, name) = (saved && !session.is_interrupted(), path_name(path));
        if !self.is_named && (is_whole || journal.is_empty()) {
            journal.remove().unwrap_or_else(|error| session.warn(format_args!("cannot remove {name}: {error}")));
        } else if !is_whole && !journal.is_empty() {
            session.say(format_args!("the work so far is in {name}: run the same command to resume"));
        }
    }
}
