//! What has to wait for a hard garden. Past a few megabytes it waits on the disk, so memory does not grow with the cases.

use std::io::{self, Read, Seek, SeekFrom, Write};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::formats::Row;
use crate::record::{Origin, Record};
use crate::task::Done;

const MOST_IN_MEMORY: usize = 8 << 20;

/// Values, one after another.
#[derive(Debug)]
pub(crate) struct Spool {
    file: tempfile::SpooledTempFile,
    end: u64,
}

impl Default for Spool {
    fn default() -> Self {
        Self { file: tempfile::spooled_tempfile(MOST_IN_MEMORY), end: 0 }
    }
}

impl Spool {
    /// The place of the next value that is added.
    pub(crate) fn end(&self) -> u64 {
        self.end
    }

    /// Returns its place.
    pub(crate) fn add(&mut self, value: &impl Serialize) -> io::Result<u64> {
        let (json, place) = (serde_json::to_vec(value)?, self.end);
        let bytes = [&(json.len() as u64).to_le_bytes(), json.as_slice()].concat();
        self.file.seek(SeekFrom::Start(place)).and_then(|_| self.file.write_all(&bytes)).map_err(explained)?;
        self.end += bytes.len() as u64;
        Ok(place)
    }

    /// The value at `place`, and the place of the next.
    pub(crate) fn read<T: DeserializeOwned>(&mut self, place: u64) -> io::Result<(T, u64)> {
        let mut length = [0; 8];
        self.file.seek(SeekFrom::Start(place)).and_then(|_| self.file.read_exact(&mut length)).map_err(explained)?;
        let mut json = vec![0; u64::from_le_bytes(length) as usize];
        self.file.read_exact(&mut json).map_err(explained)?;
        Ok((serde_json::from_slice(&json)?, place + (length.len() + json.len()) as u64))
    }
}

fn explained(error: io::Error) -> io::Error {
    io::Error::other(format!("cannot keep waiting results in {}: {error}", std::env::temp_dir().display()))
}

/// A [`Done`], in a form for the spool.
#[derive(Serialize, Deserialize)]
pub(crate) struct Spooled {
    row: Row,
    /// A row has these two in one.
    notes: (Option<String>, Vec<String>),
    place: (Origin, bool, bool),
}

impl From<Done> for Spooled {
    fn from(Done { mut record, is_own, is_disputed }: Done) -> Self {
        let notes = (record.cause.take(), std::mem::take(&mut record.warnings));
        Self { row: Row::of(&record), notes, place: (record.origin, is_own, is_disputed) }
    }
}

impl From<Spooled> for Done {
    fn from(Spooled { row, notes: (cause, warnings), place: (origin, is_own, is_disputed) }: Spooled) -> Self {
        Self { record: Record { cause, warnings, origin, ..row.into() }, is_own, is_disputed }
    }
}
