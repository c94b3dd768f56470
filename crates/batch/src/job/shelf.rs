//! Where values wait. Past a few megabytes that is on the disk, so memory does not grow with them.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Mutex;

use gridwave_base::locked;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::SpooledTempFile;

const MOST_IN_MEMORY: usize = 4 << 20;

/// Values, one after another. It holds its file, and the length of that.
pub(super) struct Shelf(Mutex<(SpooledTempFile, u64)>);

impl Default for Shelf {
    fn default() -> Self {
        Self((tempfile::spooled_tempfile(MOST_IN_MEMORY), 0).into())
    }
}

impl Shelf {
    /// The place of the next value that is added.
    pub(super) fn end(&self) -> u64 {
        locked(&self.0).1
    }

    /// Returns its place.
    pub(super) fn add(&self, value: &impl Serialize) -> io::Result<u64> {
        let json = serde_json::to_vec(value)?;
        let (bytes, (file, end)) =
            ([&(json.len() as u64).to_le_bytes(), json.as_slice()].concat(), &mut *locked(&self.0));
        file.seek(SeekFrom::Start(*end)).and_then(|_| file.write_all(&bytes)).map_err(explained)?;
        Ok(std::mem::replace(end, *end + bytes.len() as u64))
    }

    /// The value at `place`, and the place of the next.
    pub(super) fn read<T: DeserializeOwned>(&self, place: u64) -> io::Result<(T, u64)> {
        let (mut length, mut held) = ([0; 8], locked(&self.0));
        held.0.seek(SeekFrom::Start(place)).and_then(|_| held.0.read_exact(&mut length)).map_err(explained)?;
        let mut json = vec![0; u64::from_le_bytes(length) as usize];
        held.0.read_exact(&mut json).map_err(explained)?;
        drop(held);
        Ok((serde_json::from_slice(&json)?, place + (length.len() + json.len()) as u64))
    }
}

fn explained(error: io::Error) -> io::Error {
    io::Error::other(format!("cannot keep waiting cases in {}: {error}", std::env::temp_dir().display()))
}
