//! What is said of a run's journal.

use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use gridwave_base::{path_name, plural};
use gridwave_batch::{Batch, Journal, JournalError};
use gridwave_host::is_forbidden;
use gridwave_search::Notice;

use crate::destination::{Force, foreign};
use crate::session::Session;
use crate::{notices, words};

/// A run does without a journal that no one has named, where its folder takes none.
pub(super) fn open(session: &Session, path: &Path, is_named: bool, force: &Force) -> Result<Option<Arc<Journal>>> {
    let (name, is_fresh) = (path_name(path), session.is_fresh);
    let open = || if is_named { Journal::open(path) } else { Journal::open_temporary(path) };
    let opened = match open() {
        Err(JournalError::Foreign(_)) if force.force => {
            std::fs::write(path, "").map_err(JournalError::from).and_then(|()| open())
        }
        Err(JournalError::Io(error)) if !is_named && is_forbidden(&error) => {
            session
                .warn(format_args!("cannot keep a journal in {name}: {error}; to be able to resume, add --checkpoint"));
            return Ok(None);
        }
        opened => opened,
    };
    let journal = opened.map_err(|error| match error {
        JournalError::Io(error) if error.kind() == ErrorKind::ResourceBusy => {
            anyhow!("cannot use {name}: {error}; wait for it, or name another file")
        }
        JournalError::Io(error) => anyhow!("cannot keep the journal in {name}: {error}"),
        _ => foreign(path, error),
    })?;
    if !journal.is_locked() {
        notices::tell(session, &Notice::NoLocks(path.into()));
    }
    if let Some((damage, copy)) = journal.damage() {
        let (damage, copy) = (words::damage(&damage), path_name(copy));
        session.warn(format_args!("{name} {damage}; only their work is given up, and {copy} is a copy of the file"));
    }
    if !journal.is_empty() && !is_fresh {
        let (solved, unfinished) = (plural(journal.solved(), "solved grid"), journal.unfinished());
        session.say(format_args!("resuming from {name}, which has {solved} and {unfinished} in mid-search"));
    }
    Ok(Some(journal.fresh(is_fresh).into()))
}

/// Unless the run `is_whole`, the same command has more to do, and needs the journal for that.
pub(super) fn close(session: &Session, batch: &mut Batch, path: &Path, is_whole: bool) {
    let name = path_name(path);
    batch.journal.iter().filter(|_| is_whole).for_each(|journal| journal.hand_over_to(&session.store));
    match batch.journal.take().and_then(Arc::into_inner).map(|journal| journal.close(is_whole)) {
        Some(Ok(true)) if !is_whole => {
            session.say(format_args!("the work so far is in {name}: {}", session.how_to_resume()))
        }
        Some(Err(error)) => session.warn(format_args!("cannot remove {name}: {error}")),
        _ => {}
    }
}
