//! A file that a user has named to keep a search in.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use gridwave_host::{Lock, Output, fingerprint};

use crate::saved::{Saved, Unusable};

/// Far more than the largest garden's search needs.
const MOST_BYTES: u64 = 256 << 20;
/// A save starts again if another run writes at the same moment. Two runs need two or three tries.
const MOST_TRIES: usize = 20;

/// A checkpoint or a part, which no other run can open while this lasts.
#[derive(Debug)]
pub struct SearchFile {
    /// As the user gave it.
    path: PathBuf,
    output: Output,
    lock: Lock,
    /// The fingerprint of content that may be replaced, though it is no record of the search.
    forced: Option<u128>,
}

impl SearchFile {
    /// Checks that `path` can be written, and locks it. Nothing in it is changed yet.
    pub fn open(path: &Path) -> io::Result<Self> {
        let output = Output::check(path)?;
        if output.is_stream() {
            return Err(io::Error::other("it is not a regular file"));
        }
        Ok(Self { path: path.into(), lock: Lock::on(&output)?, output, forced: None })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn is_locked(&self) -> bool {
        self.lock.is_held()
    }

    /// Reads the search that is stored at `path`.
    pub fn read(path: &Path) -> Result<Saved, Unusable> {
        read_text(path).map_err(Unusable::Unreadable)?.parse()
    }

    /// The search that it holds, unless it is empty. Anything that fails the `check` is refused, or if it `may_replace`
    /// that, is left for a save to replace.
    pub(crate) fn stored(
        &mut self,
        check: impl FnOnce(&Saved) -> Result<(), Unusable>,
        may_replace: bool,
    ) -> Result<Option<Saved>, Unusable> {
        let text = self.text().map_err(Unusable::Unreadable)?;
        match text.parse().and_then(|saved| check(&saved).map(|()| saved)) {
            Ok(saved) => Ok(Some(saved)),
            Err(cause) if !text.is_empty() && !may_replace => Err(cause),
            Err(_) => {
                self.forced = Some(fingerprint(text));
                Ok(None)
            }
        }
    }

    /// Refuses a file that holds anything but a search like `saved`, unless it `may_replace` that.
    pub fn check(&mut self, saved: &Saved, may_replace: bool) -> Result<(), Unusable> {
        self.stored(|stored| stored.check_is_like(saved), may_replace).map(drop)
    }

    /// Combines `saved` with what it holds: wholly, or on any failure not at all. Gives what it then holds.
    ///
    /// The lock may not reach another machine. So it looks again just before it replaces the file, and once more after.
    pub fn save(&self, mut saved: Saved) -> io::Result<Saved> {
        let mut written = None;
        for _ in 0..MOST_TRIES {
            let old = self.text()?;
            if written.as_ref() == Some(&old) {
                return Ok(saved);
            }
            if !old.is_empty() && self.forced != Some(fingerprint(&old)) {
                let stored = old.parse().and_then(|stored: Saved| stored.check_is_like(&saved).map(|()| stored));
                saved = stored.map_err(io::Error::other)?.with(&saved);
            }
            let new = written.insert(saved.to_string());
            if *new != old {
                let mut replacement = self.output.open()?;
                replacement.write_all(new.as_bytes()).and_then(|()| replacement.sync())?;
                if self.text()? == old {
                    replacement.commit()?;
                }
            }
        }
        Err(io::Error::other("other runs keep writing to it"))
    }

    /// Empty if there is no such file.
    fn text(&self) -> io::Result<String> {
        let or_empty =
            |error: io::Error| if error.kind() == io::ErrorKind::NotFound { Ok(String::new()) } else { Err(error) };
        read_text(self.output.path()).or_else(or_empty)
    }
}

fn read_text(path: &Path) -> io::Result<String> {
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
