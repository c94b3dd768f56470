//! Reading a zip without unpacking it, from many threads at once.

use std::fmt::Debug;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;

use zip::{CompressionMethod, SUPPORTED_COMPRESSION_METHODS, ZipArchive};

use super::stash::Stretch;
use crate::error::LoadError;

/// A zip whose index has been read.
#[derive(Debug)]
pub(crate) struct Zip {
    /// The file on the disk that is it, or holds it.
    pub(crate) file: Option<Arc<Path>>,
    pub(crate) zip: ZipArchive<Reopening>,
}

impl Zip {
    /// Calls `read` with the bytes of an entry, and the length that they claim.
    pub(crate) fn with_entry<T>(
        &self,
        index: usize,
        read: impl FnOnce(&mut dyn Read, u64) -> Result<T, LoadError>,
    ) -> Result<T, LoadError> {
        let mut zip = self.zip.clone();
        let entry = zip.by_index(index).map_err(io::Error::from)?;
        check_method(entry.compression())?;
        let claimed_len = entry.size();
        read(&mut NoLongerThan(entry.take(claimed_len.saturating_add(1))), claimed_len)
    }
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
    Err(LoadError::unsupported(format!("it is compressed with {name}; unpack the zip first")))
}

/// Fails once an entry has used up a limit of one byte more than it claims.
struct NoLongerThan<R>(io::Take<R>);

impl<R: Read> Read for NoLongerThan<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        if self.0.limit() == 0 { Err(io::Error::other("it is larger than the zip says")) } else { Ok(count) }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum ZipBytes {
    Disk(Arc<Path>),
    Stashed(Stretch),
}

trait Seekable: Read + Seek + Send + Sync + Debug {}

impl<T: Read + Seek + Send + Sync + Debug> Seekable for T {}

/// A file that is opened on first use. Each clone has a position of its own.
#[derive(Debug)]
pub(crate) struct Reopening {
    place: ZipBytes,
    file: Option<Box<dyn Seekable>>,
}

impl Reopening {
    pub(crate) fn new(place: ZipBytes) -> Self {
        Self { place, file: None }
    }

    fn file(&mut self) -> io::Result<&mut Box<dyn Seekable>> {
        let file = match (self.file.take(), &self.place) {
            (Some(file), _) => file,
            (None, ZipBytes::Disk(path)) => Box::new(BufReader::new(File::open(path)?)),
            (None, ZipBytes::Stashed(stretch)) => Box::new(BufReader::new(stretch.clone())),
        };
        Ok(self.file.insert(file))
    }
}

impl Clone for Reopening {
    fn clone(&self) -> Self {
        Self::new(self.place.clone())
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
