//! Where an input's bytes are, and reading them within limits.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gridwave_core::{Problem, Reader};

use crate::archive::{Archive, MOST_BYTES};
use crate::error::LoadError;
use crate::text::decode;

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
    Archived(Arc<Archive>, usize),
    /// What a pipe held, or why a file cannot be had.
    Kept(Result<Vec<u8>, LoadError>),
    /// A case that was never text, and its answer.
    Made(Box<Problem>, Option<u64>),
}

pub(crate) enum Content {
    /// One case and its answer, had without keeping any text, as a large, clean lake is.
    Whole(Problem, Option<u64>),
    Text(String),
}

impl Source {
    /// The file that holds the bytes.
    pub(crate) fn path(&self) -> Option<&Path> {
        match self {
            Self::Disk(path) => Some(path),
            Self::Archived(archive, _) => Some(archive.path()),
            Self::Stdin | Self::Kept(_) | Self::Made(..) => None,
        }
    }

    pub(crate) fn bytes(&self) -> Result<Vec<u8>, LoadError> {
        self.with_reader(|reader, len| read_rest(head(reader)?, reader, len))
    }

    pub(crate) fn text(&self) -> Result<String, LoadError> {
        decode(self.bytes()?)
    }

    pub(crate) fn text_within(&self, most_bytes: u64) -> Result<String, LoadError> {
        self.with_reader(|reader, _| {
            let mut bytes = Vec::new();
            if reader.take(most_bytes + 1).read_to_end(&mut bytes)? as u64 > most_bytes {
                return Err(LoadError::Unusable(format!("the file is over the limit of {} MB", most_bytes >> 20)));
            }
            decode(bytes)
        })
    }

    /// Whether it is a compiled program, for Linux or for macOS.
    pub(crate) fn is_executable(&self) -> bool {
        let start = self.with_reader(|reader, _| head(reader)).unwrap_or_default();
        [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"].iter().any(|magic| start.starts_with(*magic))
    }

    /// Whether there is more than its [`opening`](Self::opening).
    pub(crate) fn is_long(&self) -> bool {
        self.with_reader(|reader, _| head(reader)).is_ok_and(|head| head.len() == HEAD)
    }

    /// The text of the first few pages.
    pub(crate) fn opening(&self) -> Result<String, LoadError> {
        self.with_reader(|reader, _| decode(head(reader)?))
    }

    pub(crate) fn read(&self, reader: &Reader) -> Result<Content, LoadError> {
        let mut file = match self {
            Self::Disk(path) => File::open(path)?,
            Self::Stdin if let Some(file) = stdin_file() => file,
            Self::Made(problem, expected) => return Ok(Content::Whole((**problem).clone(), *expected)),
            _ => return self.text().map(Content::Text),
        };
        let (head, mut len) = (head(&mut file)?, 0);
        if head.len() == HEAD
            && let Some(size) = file.metadata().ok().filter(|found| found.is_file()).map(|found| found.len())
        {
            let after_head = file.stream_position()?;
            if let Some(lake) = reader.stream_lake(head.as_slice().chain(&file), size)? {
                return Ok(Content::Whole(Problem::Lake(lake), None));
            }
            file.seek(SeekFrom::Start(after_head))?;
            len = size;
        }
        Ok(Content::Text(decode(read_rest(head, &mut file, len)?)?))
    }

    /// Calls `read` with the bytes, and the length that they claim if that is known.
    fn with_reader<T>(&self, read: impl FnOnce(&mut dyn Read, u64) -> Result<T, LoadError>) -> Result<T, LoadError> {
        match self {
            Self::Disk(path) => read(&mut File::open(path)?, 0),
            Self::Stdin => read(&mut std::io::stdin().lock(), 0),
            Self::Archived(archive, index) => archive.with_entry(*index, read),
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
        return Err(LoadError::too_large("the file", MOST_BYTES));
    }
    Ok(head)
}
