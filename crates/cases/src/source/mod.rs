//! Where an input's bytes are, and reading them within limits.

mod gzip;
mod stash;
mod zip;

use std::fs::File;
use std::io::{BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gridwave_core::{Problem, Reader};
use lz4_flex::frame::FrameDecoder;

use crate::error::LoadError;
use crate::paths::stem;
use crate::text::decode;
use gzip::Gunzip;
pub(crate) use gzip::skip_zeros;
pub(crate) use stash::Stash;
use stash::Stretch;
pub(crate) use zip::{Reopening, Zip, ZipBytes};

/// The limit on a file, in an archive or not.
pub(crate) const MOST_BYTES: u64 = 1 << 30;
/// How much of a file is read before deciding what to do with the rest.
const HEAD: usize = 32 << 10;

/// Something to read, perhaps more than once.
#[derive(Clone, Debug)]
pub(crate) enum Source {
    /// A file.
    Disk(PathBuf),
    /// Standard input, which can be read once.
    Stdin,
    /// The entry with this index.
    Zipped(Arc<Zip>, usize),
    /// An entry of the tar that is, or is in, this file.
    Stashed(Option<Arc<Path>>, Stretch),
    /// What is compressed in another source.
    Gzipped(Box<Self>),
    /// What a pipe held, or why a file cannot be had.
    Kept(Result<Vec<u8>, LoadError>),
    /// A case that was never text, and its answer.
    Made(Box<Problem>, Option<u64>),
}

pub(crate) enum Loaded {
    /// One case and its answer, had without keeping any text, as a large, clean lake is.
    Whole(Problem, Option<u64>),
    Text(String),
}

impl Source {
    /// The file that holds the bytes.
    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Self::Disk(path) => Some(path),
            Self::Zipped(zip, _) => zip.file.as_deref(),
            Self::Stashed(file, _) => file.as_deref(),
            Self::Gzipped(packed) => packed.path(),
            Self::Stdin | Self::Kept(_) | Self::Made(..) => None,
        }
    }

    /// The same without its ending as a compressed file, unless it lies in an archive.
    pub(crate) fn own_path(&self) -> Option<&Path> {
        match self {
            Self::Disk(path) => Some(path.as_path()),
            Self::Gzipped(packed) => {
                packed.own_path().map(|path| Path::new(path.to_str().and_then(stem).unwrap_or("")))
            }
            _ => None,
        }
        .filter(|path| path.file_name().is_some())
    }

    pub(crate) fn gunzipped(self) -> Self {
        Self::Gzipped(self.into())
    }

    /// Its first bytes.
    pub(crate) fn start(&self, most_bytes: u64) -> Result<Vec<u8>, LoadError> {
        let mut bytes = Vec::new();
        self.with_reader(&mut |reader, _| Ok(reader.take(most_bytes).read_to_end(&mut bytes)?)).map(|_| bytes)
    }

    pub(crate) fn bytes(&self) -> Result<Vec<u8>, LoadError> {
        self.with_reader(&mut |reader, len| read_rest(head(reader)?, reader, len))
    }

    pub(crate) fn text(&self) -> Result<String, LoadError> {
        decode(self.bytes()?)
    }

    /// Whether it is a compiled program, for Linux or for macOS.
    pub(crate) fn is_executable(&self) -> bool {
        let start = self.start(4).unwrap_or_default();
        [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"].iter().any(|magic| start.starts_with(*magic))
    }

    /// Whether there is more than its [`opening`](Self::opening).
    pub(crate) fn is_long(&self) -> bool {
        self.with_reader(&mut |reader, _| head(reader)).is_ok_and(|head| head.len() == HEAD)
    }

    /// The text of the first few pages.
    pub(crate) fn opening(&self) -> Result<String, LoadError> {
        self.with_reader(&mut |reader, _| decode(head(reader)?))
    }

    pub(crate) fn read(&self, reader: &Reader) -> Result<Loaded, LoadError> {
        let mut file = match self {
            Self::Disk(path) => File::open(path)?,
            Self::Stdin if let Some(file) = stdin_file() => file,
            Self::Made(problem, expected) => return Ok(Loaded::Whole((**problem).clone(), *expected)),
            _ => return self.text().map(Loaded::Text),
        };
        let (head, mut len) = (head(&mut file)?, 0);
        if head.len() == HEAD
            && let Some(size) = file.metadata().ok().filter(|found| found.is_file()).map(|found| found.len())
        {
            let after_head = file.stream_position()?;
            if let Some(lake) = reader.stream_lake(head.as_slice().chain(&file), size)? {
                return Ok(Loaded::Whole(Problem::Lake(lake), None));
            }
            file.seek(SeekFrom::Start(after_head))?;
            len = size;
        }
        Ok(Loaded::Text(decode(read_rest(head, &mut file, len)?)?))
    }

    /// Calls `read` with the bytes, and the length that they claim if that is known.
    pub(crate) fn with_reader<T>(
        &self,
        read: &mut dyn FnMut(&mut dyn Read, u64) -> Result<T, LoadError>,
    ) -> Result<T, LoadError> {
        match self {
            Self::Disk(path) => read(&mut File::open(path)?, 0),
            Self::Stdin => read(&mut std::io::stdin().lock(), 0),
            Self::Zipped(zip, index) => zip.with_entry(*index, read),
            Self::Stashed(_, stretch) => read(&mut FrameDecoder::new(BufReader::new(stretch.clone())), 0),
            Self::Gzipped(packed) => packed.with_reader(&mut |reader, _| read(&mut Gunzip::new(reader), 0)),
            Self::Kept(bytes) => read(&mut bytes.as_deref().map_err(LoadError::clone)?, 0),
            Self::Made(problem, _) => read(&mut problem.to_string().as_bytes(), 0),
        }
    }
}

/// Standard input as a file, so that a redirected lake can be streamed too.
fn stdin_file() -> Option<File> {
    #[cfg(unix)]
    return std::os::fd::AsFd::as_fd(&std::io::stdin()).try_clone_to_owned().ok().map(File::from);
    #[cfg(not(unix))]
    None
}

fn head(reader: &mut dyn Read) -> Result<Vec<u8>, LoadError> {
    let mut head = Vec::with_capacity(HEAD);
    reader.take(HEAD as u64).read_to_end(&mut head)?;
    Ok(head)
}

/// Adds the rest of the file to its `head`, unless that already shows it to be of no use.
/// The claimed length can refuse a file, but nothing is allocated by it.
fn read_rest(mut head: Vec<u8>, reader: &mut dyn Read, claimed_len: u64) -> Result<Vec<u8>, LoadError> {
    if head.len() < HEAD {
        return Ok(head);
    }
    Reader::default().check_size(&decode(head.clone())?)?;
    if claimed_len > MOST_BYTES || reader.take(MOST_BYTES).read_to_end(&mut head)? + HEAD > MOST_BYTES as usize {
        return Err(LoadError::TooLarge(MOST_BYTES));
    }
    Ok(head)
}
