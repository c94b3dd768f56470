//! Reading a zip without unpacking it, from many threads at once.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use zip::{CompressionMethod, SUPPORTED_COMPRESSION_METHODS, ZipArchive};

use crate::error::LoadError;

/// A zip whose index has been read.
#[derive(Debug)]
pub(super) struct Zip {
    path: Arc<PathBuf>,
    zip: ZipArchive<Reopening>,
}

impl Zip {
    pub(super) fn open(path: &Path) -> Result<Self, LoadError> {
        let path = Arc::new(path.to_owned());
        let zip = ZipArchive::new(Reopening { path: path.clone(), file: None }).map_err(unreadable)?;
        // The clone holds no open file, so a folder of zips cannot use them all up.
        Ok(Self { path, zip: zip.clone() })
    }

    /// Each entry's index and name. Of two with one name, the library keeps the later.
    pub(super) fn names(&self) -> impl Iterator<Item = (usize, Vec<u8>)> {
        (0..self.zip.len()).filter_map(|index| Some((index, self.zip.by_index_data(index).ok()?.name_raw().into())))
    }

    /// The names in its central directory, where each header is 46 bytes and then a name, extras and a comment.
    pub(super) fn all_names(&self) -> impl Iterator<Item = Vec<u8>> {
        let mut file = Reopening { path: self.path.clone(), file: None };
        let is_there = file.seek(SeekFrom::Start(self.zip.central_directory_start())).is_ok();
        std::iter::from_fn(move || {
            let mut header = [0; 46];
            file.read_exact(&mut header).ok().filter(|()| is_there && header.starts_with(b"PK\x01\x02"))?;
            let length = |at: usize| usize::from(u16::from_le_bytes([header[at], header[at + 1]]));
            let mut rest = vec![0; length(28) + length(30) + length(32)];
            file.read_exact(&mut rest).ok().map(|()| rest[..length(28)].into())
        })
    }

    pub(super) fn with_entry<T>(
        &self,
        index: usize,
        read: impl FnOnce(&mut dyn Read, u64) -> Result<T, LoadError>,
    ) -> Result<T, LoadError> {
        let mut zip = self.zip.clone();
        let entry = zip.by_index(index).map_err(unreadable)?;
        check_method(entry.compression())?;
        let claimed_len = entry.size();
        read(&mut NoLongerThan(entry.take(claimed_len.saturating_add(1))), claimed_len)
    }
}

fn unreadable(error: zip::result::ZipError) -> LoadError {
    LoadError::Unreadable(error.to_string())
}

fn check_method(method: CompressionMethod) -> Result<(), LoadError> {
    let name = match method {
        _ if SUPPORTED_COMPRESSION_METHODS.contains(&method) => return Ok(()),
        CompressionMethod::BZIP2 => "bzip2",
        CompressionMethod::LZMA => "LZMA",
        CompressionMethod::ZSTD => "Zstandard",
        CompressionMethod::XZ => "XZ",
        CompressionMethod::PPMD => "PPMd",
        _ => "a rare method",
    };
    Err(LoadError::Unreadable(format!("it is compressed with {name}; unpack the zip first")))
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
