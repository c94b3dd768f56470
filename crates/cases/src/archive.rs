//! Reading a zip without unpacking it, from many threads at once.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zip::ZipArchive;

use crate::error::LoadError;
use crate::text;

/// A zip whose index has been read.
#[derive(Debug)]
pub(crate) struct Archive {
    path: Arc<PathBuf>,
    zip: ZipArchive<Reopening>,
}

impl Archive {
    pub(crate) fn open(path: &Path) -> Result<Self, LoadError> {
        let path = Arc::new(path.to_owned());
        let zip = ZipArchive::new(Reopening { path: path.clone(), file: None }).map_err(unreadable)?;
        // The clone holds no open file, so a folder of zips cannot use them all up.
        Ok(Self { path, zip: zip.clone() })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Each entry's name, with `/` between its parts. Windows writes names in the machine's own encoding.
    pub(crate) fn names(&self) -> impl Iterator<Item = (usize, String)> {
        let name = |raw: &[u8]| text::guess(raw).replace('\\', "/");
        (0..self.zip.len()).filter_map(move |index| Some((index, name(self.zip.by_index_data(index).ok()?.name_raw()))))
    }

    pub(crate) fn with_entry<T>(
        &self,
        index: usize,
        read: impl FnOnce(&mut dyn Read, u64) -> Result<T, LoadError>,
    ) -> Result<T, LoadError> {
        let mut zip = self.zip.clone();
        let entry = zip.by_index(index).map_err(unreadable)?;
        let claimed_len = entry.size();
        read(&mut NoLongerThan(entry.take(claimed_len.saturating_add(1))), claimed_len)
    }
}

/// `name` without its extension, if that is an archive's.
pub(crate) fn stem(name: &str) -> Option<&str> {
    name.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("zip")).map(|(stem, _)| stem)
}

pub(crate) fn starts_like_one(path: &Path) -> bool {
    let mut magic = [0; 4];
    File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok() && magic == *b"PK\x03\x04"
}

fn unreadable(error: zip::result::ZipError) -> LoadError {
    LoadError::Unreadable(error.to_string())
}

/// Fails once an entry has used up a limit of one byte more than it claims.
struct NoLongerThan<R>(io::Take<R>);

impl<R: Read> Read for NoLongerThan<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        if self.0.limit() == 0 { Err(io::Error::other("it is larger than the zip says")) } else { Ok(count) }
    }
}

/// A file that is opened on first use. Each clone has a position of its own.
#[derive(Debug)]
struct Reopening {
    path: Arc<PathBuf>,
    file: Option<BufReader<File>>,
}

impl Reopening {
    fn file(&mut self) -> io::Result<&mut BufReader<File>> {
        let file = match self.file.take() {
            Some(file) => file,
            None => BufReader::new(File::open(&*self.path)?),
        };
        Ok(self.file.insert(file))
    }
}

impl Clone for Reopening {
    fn clone(&self) -> Self {
        Self { path: self.path.clone(), file: None }
    }
}

impl Read for Reopening {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file()?.read(buffer)
    }
}

impl Seek for Reopening {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.file()?.seek(to)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.file()?.stream_position()
    }
}
