//! What a user may want to know about saved work.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

/// Where a garden's record is kept.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// In a [`Store`](crate::Store).
    Store,
    /// In this checkpoint or part.
    File(PathBuf),
    /// In a batch's journal.
    Journal,
}

/// What a user may want to know about saved work. Each `garden` is the name of one.
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each case says what its fields are")]
pub enum Notice {
    /// A search goes on from this place, where this share of it was decided.
    Resumed { garden: String, from: Place, share: f64 },
    /// This place has the proof that the garden grows at most so many flowers, and a placement that does.
    Proved { garden: String, from: Place, flowers: u32 },
    /// The work that is resumed has passed over placements that equal its best. The search needs them, and goes on from
    /// this share.
    TiesAreLeft { garden: String, share: f64 },
    /// The store has a proof by another engine than the one that was named, so the search does its own work.
    CrossCheck { garden: String },
    /// A search that was stopped is saved in this place.
    Saved { garden: String, to: Place },
    /// Some of what the store has of the garden cannot be read, for this cause, and is not used.
    Unusable { garden: String, cause: String },
    /// The store was full, and has forgotten a search that took this time. A damaged or old one has no name.
    Forgotten { garden: Option<String>, time: Duration },
    /// Work cannot be saved here. For the store's own folder, this is told once.
    CannotSave(PathBuf, io::Error),
    /// The file system of this file has no locks, so two runs on it are not kept apart.
    NoLocks(PathBuf),
}
