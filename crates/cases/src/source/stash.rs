//! One nameless temporary file for all that cannot be read where it is: a tar has no index, and a zip inside another
//! archive cannot be sought in. So neither memory nor open files grow with the archives.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex};

use gridwave_base::locked;

/// A small archive can unpack to any size.
const MOST_BYTES: u64 = 8 << 30;

/// Its file is made on first use, and goes with its last stretch. Only one thread may add to it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stash(Arc<Mutex<Option<File>>>);

/// Some bytes of a stash. Each clone has a position of its own.
#[derive(Clone, Debug)]
pub(crate) struct Stretch {
    stash: Stash,
    start: u64,
    len: u64,
    position: u64,
}

impl Stash {
    /// Adds what `fill` writes. That may read another stretch meanwhile.
    pub(crate) fn add(&self, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<Stretch> {
        let start = self.with_file(|file| file.seek(SeekFrom::End(0)))?;
        let mut out = BufWriter::new(Stretch { stash: self.clone(), start, len: 0, position: 0 });
        fill(&mut out)?;
        Ok(out.into_inner()?)
    }

    fn with_file<T>(&self, action: impl FnOnce(&mut File) -> io::Result<T>) -> io::Result<T> {
        let mut slot = locked(&self.0);
        let done = slot.take().map_or_else(tempfile::tempfile, Ok).and_then(|file| action(slot.insert(file)));
        done.map_err(|error| {
            io::Error::other(format!("its temporary file failed: {error}; unpack it, or set TMPDIR to another folder"))
        })
    }
}

impl Write for Stretch {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let end = self.start + self.len;
        if end > MOST_BYTES {
            let limit = MOST_BYTES >> 30;
            return Err(io::Error::other(format!(
                "the archives need over {limit} GiB of temporary space; unpack them"
            )));
        }
        self.stash.with_file(|file| file.seek(SeekFrom::Start(end)).and_then(|_| file.write_all(bytes)))?;
        self.len += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Stretch {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (at, left) = (self.start + self.position.min(self.len), self.len.saturating_sub(self.position));
        let count =
            self.stash.with_file(|file| file.seek(SeekFrom::Start(at)).and_then(|_| file.take(left).read(buffer)))?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for Stretch {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => self.len.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
