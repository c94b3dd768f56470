//! Archives and compressed files: those that can be read, and the names of those that cannot.

mod members;
mod tarred;
mod zipped;

use crate::error::LoadError;
use crate::paths::stem;
use crate::source::{Source, Stash};
use crate::text;
pub(crate) use members::Member;

/// The formats that cannot be read, by how their files start.
const OTHERS: [(&[u8], &str); 9] = [
    (b"7z\xbc\xaf", "7z"),
    (b"Rar!\x1a", "RAR"),
    (b"BZh91AY", "bzip2"),
    (b"\xfd7zXZ", "XZ"),
    (b"\x28\xb5\x2f\xfd", "Zstandard"),
    (b"\x04\x22\x4d\x18", "LZ4"),
    (b"LZIP\x01", "lzip"),
    (b"EGGA", "EGG"),
    (b"ALZ\x01", "ALZ"),
];

/// How a file holds others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Packing {
    Zip,
    Tar,
    GzippedTar,
    /// Of a single file.
    Gzip,
    /// One that cannot be read, by its name.
    Other(String),
    /// It stands for a file that Git LFS has not fetched, which may be any of these.
    Pointer,
}

impl Packing {
    /// That of the file called `name`: by its first bytes, or else by its ending.
    pub(crate) fn of(name: &str, source: &Source) -> Option<Self> {
        Self::by_content(source).or_else(|| {
            Some(match name[stem(name)?.len() + 1..].to_lowercase().as_str() {
                "zip" | "zipx" => Self::Zip,
                "tar" => Self::Tar,
                "tgz" | "tar.gz" => Self::GzippedTar,
                "gz" => Self::Gzip,
                ending => Self::Other(ending.into()),
            })
        })
    }

    fn by_content(source: &Source) -> Option<Self> {
        let start_of = |source: &Source| source.start(tarred::HEADER_BYTES as u64).ok();
        let start = start_of(source)?;
        Some(match start[..] {
            [b'P', b'K', 3, 4, ..] => Self::Zip,
            [0x1f, 0x8b, ..] if tarred::is_header(&start_of(&source.clone().gunzipped())?) => Self::GzippedTar,
            [0x1f, 0x8b, ..] => Self::Gzip,
            _ if tarred::is_header(&start) => Self::Tar,
            _ if text::is_lfs_pointer(&start) => Self::Pointer,
            _ => Self::Other(OTHERS.iter().find(|(magic, _)| start.starts_with(magic))?.1.into()),
        })
    }

    /// The files of the archive `source`, and the folders that it lists. What cannot be read in place goes to the `stash`.
    pub(crate) fn members(&self, source: &Source, stash: &Stash) -> Result<(Vec<Member>, Vec<String>), LoadError> {
        let listed = match self {
            Self::Zip => zipped::list(source, stash)?,
            Self::Tar => tarred::list(source, stash)?,
            Self::GzippedTar => tarred::list(&source.clone().gunzipped(), stash)?,
            Self::Gzip => return Err(LoadError::unsupported("it is one compressed file, not an archive")),
            Self::Pointer => return Err(LoadError::LfsPointer),
            Self::Other(name) => {
                let cause = format!("{name} archives are not read; unpack it, or make it a zip or a .tar.gz");
                return Err(LoadError::unsupported(cause));
            }
        };
        Ok(members::of(listed))
    }
}
