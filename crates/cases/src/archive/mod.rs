//! Archives and compressed files: those that can be read, and the names of those that cannot.

mod gzip;
mod links;
mod spool;
mod tarred;
mod zipped;

use std::collections::HashMap;

use encoding_rs::UTF_8;

use crate::error::LoadError;
use crate::source::Source;
use crate::text;
pub(crate) use gzip::Gunzip;
pub(crate) use spool::{Spool, Stretch};
pub(crate) use zipped::Zip;

/// The limit on a file, in an archive or not.
pub(crate) const MOST_BYTES: u64 = 1 << 30;

/// Endings of files that hold many others. Longer ones come first.
const ARCHIVES: &str = ".zip .tar.gz .tgz .tar .tar.bz2 .tar.xz .tar.zst .tar.lz4 .tar.lz .tar.lzma .tar.z .tbz2 .tbz .txz \
    .tzst .zipx .7z .rar .egg .alz .cab";
/// Endings of files that hold one other.
const COMPRESSIONS: &str = ".gz .bz2 .xz .zst .lz4 .lz .lzma .br";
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

/// A file in an archive.
#[derive(Debug)]
pub(crate) struct Entry {
    /// With `/` between its parts.
    pub(crate) name: String,
    pub(crate) source: Source,
    /// Whether a later entry has the same name and other content, and would replace it on unpacking.
    pub(crate) is_replaced: bool,
}

/// An entry as its archive lists it.
struct Listed {
    name: Vec<u8>,
    /// Whether the archive says that the name is in UTF-8.
    is_flagged: bool,
    content: Content<Vec<u8>>,
}

enum Content<Name = String> {
    /// With the checksum of its bytes.
    File(Source, u32),
    /// To this path, from the link's own folder.
    Link(Name),
}

fn without_ending<'n>(name: &'n str, endings: &str) -> Option<&'n str> {
    let without = |ending: &str| {
        name.split_at_checked(name.len().checked_sub(ending.len())?).filter(|(_, own)| own.eq_ignore_ascii_case(ending))
    };
    endings.split_whitespace().find_map(without).map(|(stem, _)| stem)
}

/// `name` without its ending, if that is an archive's or a compressed file's.
pub(crate) fn stem(name: &str) -> Option<&str> {
    // Nearly every name ends otherwise, and there may be millions.
    name.rsplit_once('.').filter(|(_, last)| !matches!(*last, "in" | "out" | "ans" | "txt"))?;
    without_ending(name, ARCHIVES).or_else(|| without_ending(name, COMPRESSIONS))
}

/// The name of the one file that `name` holds, if it ends as a compressed file does.
pub(crate) fn compressed_name(name: &str) -> Option<&str> {
    stem(name).filter(|_| without_ending(name, ARCHIVES).is_none())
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

    /// The files of the archive `source`, with its links followed. What cannot be read in place goes to the `spool`.
    pub(crate) fn entries(&self, source: &Source, spool: &Spool) -> Result<Vec<Entry>, LoadError> {
        self.entries_and_folders(source, spool).map(|(entries, _)| entries)
    }

    /// The same, and the folders that it lists, each with its final slash.
    pub(crate) fn entries_and_folders(
        &self,
        source: &Source,
        spool: &Spool,
    ) -> Result<(Vec<Entry>, Vec<String>), LoadError> {
        let listed = match self {
            Self::Zip => zipped::list(source, spool)?,
            Self::Tar => tarred::list(source, spool)?,
            Self::GzippedTar => tarred::list(&source.clone().gunzipped(), spool)?,
            Self::Gzip => return Err(LoadError::unsupported("it is one compressed file, not an archive")),
            Self::Pointer => return Err(LoadError::LfsPointer),
            Self::Other(name) => {
                let cause = format!("{name} archives are not read; unpack it, or make it a zip or a .tar.gz");
                return Err(LoadError::unsupported(cause));
            }
        };
        let (mut latest, mut replaced) = (HashMap::<String, Content>::new(), Vec::new());
        let (folders, files): (Vec<_>, Vec<_>) = decoded(listed).partition(|(name, _)| name.ends_with('/'));
        for (name, content) in files {
            if let Some(Content::File(source, sum)) = latest.remove(&name)
                && !matches!(content, Content::File(_, same) if same == sum)
            {
                replaced.push(Entry { name: name.clone(), source, is_replaced: true });
            }
            latest.insert(name, content);
        }
        let mut entries = links::followed(&latest);
        entries.extend(replaced);
        entries.sort_by(|one, other| (&one.name, other.is_replaced).cmp(&(&other.name, one.is_replaced)));
        Ok((entries, folders.into_iter().map(|(name, _)| name).collect()))
    }
}

/// Each entry's name as text, with `/` between its parts. Windows writes names in the machine's own encoding, and one name
/// alone is too short to tell that by.
fn decoded(listed: Vec<Listed>) -> impl Iterator<Item = (String, Content)> {
    let unflagged: Vec<&[u8]> = listed.iter().filter(|entry| !entry.is_flagged).map(|entry| &entry.name[..]).collect();
    let encoding = text::encoding_of(&unflagged.join(&b'\n'));
    listed.into_iter().filter_map(move |Listed { name, is_flagged, content }| {
        let text = |raw: &[u8]| {
            let text = if is_flagged { UTF_8 } else { encoding }.decode_without_bom_handling(raw).0.replace('\\', "/");
            text.trim_start_matches("./").to_owned()
        };
        let content = match content {
            Content::File(source, sum) => Content::File(source, sum),
            Content::Link(target) => Content::Link(text(&target)),
        };
        Some((text(&name), content)).filter(|(name, _)| !name.is_empty())
    })
}
