//! The file that a search is kept in.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use gridwave_host::{Lock, Output};

use crate::findings::Findings;
use crate::saved::{Saved, Unusable};

/// Far more than the largest garden's search needs.
const MOST_BYTES: u64 = 256 << 20;

/// A checkpoint or a part, which no other run can open while this lasts.
#[derive(Debug)]
pub struct SearchFile {
    /// As the user gave it.
    path: PathBuf,
    output: Output,
    lock: Lock,
}

impl SearchFile {
    /// Checks that `path` can be written, and locks it. Nothing in it is changed yet.
    pub fn open(path: &Path) -> io::Result<Self> {
        let output = Output::check(path)?;
        if output.is_stream() {
            return Err(io::Error::other("it is not a regular file"));
        }
        Ok(Self { path: path.into(), lock: Lock::on(&output)?, output })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn is_locked(&self) -> bool {
        self.lock.is_held()
    }

    /// The search that it holds, unless it is empty or not there yet.
    pub fn stored(&self) -> Option<Result<Saved, Unusable>> {
        self.output.would_replace().then(|| Self::read(self.output.path()))
    }

    /// Reads the search that is stored at `path`.
    pub fn read(path: &Path) -> Result<Saved, Unusable> {
        if path.exists() && !path.is_file() {
            return Err(Unusable::Unreadable(io::Error::other("it is not a regular file")));
        }
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes));
        read.map_err(Unusable::Unreadable)?;
        String::from_utf8_lossy(&bytes).parse()
    }

    /// Replaces its content with `findings`: wholly, or on any failure not at all.
    pub fn save(&self, findings: &Findings) -> io::Result<()> {
        self.output.write(|out| write!(out, "{}", findings.save()))
    }
}
