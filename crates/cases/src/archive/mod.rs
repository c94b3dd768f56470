//! Archives: those that can be read, and the names of those that cannot.

mod tarred;
mod zipped;

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::error::LoadError;
use crate::text;
use zipped::Zip;

/// The limit on a file, in an archive or not.
pub(crate) const MOST_BYTES: u64 = 1 << 30;

/// Longer ones come first.
const ENDINGS: [&str; 17] = [
    ".zip", ".tar.gz", ".tgz", ".tar", ".tar.bz2", ".tar.xz", ".tar.zst", ".tbz2", ".txz", ".gz", ".bz2", ".xz",
    ".zst", ".7z", ".rar", ".egg", ".alz",
];
/// The formats that cannot be read, by how their files start.
const OTHERS: [(&[u8], &str); 7] = [
    (b"7z\xbc\xaf", "7z"),
    (b"Rar!\x1a", "RAR"),
    (b"BZh91AY", "bzip2"),
    (b"\xfd7zXZ", "XZ"),
    (b"\x28\xb5\x2f\xfd", "Zstandard"),
    (b"EGGA", "EGG"),
    (b"ALZ\x01", "ALZ"),
];

/// An archive whose files are known.
#[derive(Debug)]
pub(crate) struct Archive {
    path: PathBuf,
    content: Content,
}

#[derive(Debug)]
enum Content {
    Zip(Zip),
    Tar(tarred::Entries),
}

enum Format {
    Zip,
    Tar { is_compressed: bool },
    Other(String),
}

/// `name` without its ending, if that is an archive's.
pub(crate) fn stem(name: &str) -> Option<&str> {
    let without = |ending: &&str| {
        name.split_at_checked(name.len().checked_sub(ending.len())?).filter(|(_, own)| own.eq_ignore_ascii_case(ending))
    };
    ENDINGS.iter().find_map(without).map(|(stem, _)| stem)
}

pub(crate) fn starts_like_one(path: &Path) -> bool {
    format_by_content(path).is_some()
}

/// Why the archive at `path` cannot be read, if it is of a format that cannot.
pub(crate) fn refusal(path: &Path) -> Option<LoadError> {
    let Format::Other(name) = format(path) else { return None };
    Some(LoadError::Unreadable(format!("{name} archives are not read; unpack it, or make it a zip or a .tar.gz")))
}

fn format(path: &Path) -> Format {
    format_by_content(path).unwrap_or_else(|| {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
            ending if ending == "zip" => Format::Zip,
            ending if matches!(&*ending, "tar" | "tgz" | "gz") => Format::Tar { is_compressed: ending != "tar" },
            ending => Format::Other(ending),
        }
    })
}

fn format_by_content(path: &Path) -> Option<Format> {
    let start_of = |source: &mut dyn Read| {
        let mut start = Vec::with_capacity(262);
        source.take(262).read_to_end(&mut start).ok().map(|_| start)
    };
    let (start, is_tar) = (start_of(&mut File::open(path).ok()?)?, |start: &[u8]| start.get(257..) == Some(b"ustar"));
    Some(match start[..] {
        [b'P', b'K', 3, 4, ..] => Format::Zip,
        [0x1f, 0x8b, ..] => match start_of(&mut flate2::read::GzDecoder::new(File::open(path).ok()?)) {
            Some(start) if !is_tar(&start) => Format::Other("plain gzip".into()),
            _ => Format::Tar { is_compressed: true },
        },
        _ if is_tar(&start) => Format::Tar { is_compressed: false },
        _ => Format::Other(OTHERS.iter().find(|(magic, _)| start.starts_with(magic))?.1.into()),
    })
}

/// With `/` between its parts. Windows writes names in the machine's own encoding.
fn name_of(raw: &[u8]) -> String {
    let name = str::from_utf8(raw).map_or_else(|_| text::guess(raw), str::to_owned).replace('\\', "/");
    name.trim_start_matches("./").into()
}

impl Archive {
    pub(crate) fn open(path: &Path) -> Result<Self, LoadError> {
        refusal(path).map_or(Ok(()), Err)?;
        let content = match format(path) {
            Format::Tar { is_compressed } => Content::Tar(tarred::read(path, is_compressed)?),
            _ => Content::Zip(Zip::open(path)?),
        };
        Ok(Self { path: path.into(), content })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Each file's index and name. Of two with one name, the later counts, as on unpacking.
    pub(crate) fn names(&self) -> impl Iterator<Item = (usize, String)> + use<> {
        let by_name: BTreeMap<String, usize> = match &self.content {
            Content::Zip(zip) => zip.names().map(|(index, name)| (name_of(&name), index)).collect(),
            Content::Tar(entries) => entries.iter().zip(0..).map(|((name, _), index)| (name_of(name), index)).collect(),
        };
        by_name.into_iter().filter(|(name, _)| !name.ends_with('/')).map(|(name, index)| (index, name))
    }

    /// The names that more than one of its files has.
    pub(crate) fn repeated_names(&self) -> Vec<String> {
        let mut names: Vec<String> = match &self.content {
            Content::Zip(zip) => zip.all_names().map(|name| name_of(&name)).collect(),
            Content::Tar(entries) => entries.iter().map(|(name, _)| name_of(name)).collect(),
        };
        let mut seen = HashSet::new();
        names.retain(|name| !name.ends_with('/') && !seen.insert(name.clone()));
        names
    }

    /// Calls `read` with the bytes of a file, and the length that they claim.
    pub(crate) fn with_entry<T>(
        &self,
        index: usize,
        read: impl FnOnce(&mut dyn Read, u64) -> Result<T, LoadError>,
    ) -> Result<T, LoadError> {
        match &self.content {
            Content::Zip(zip) => zip.with_entry(index, read),
            Content::Tar(entries) => read(&mut entries[index].1.as_deref().map_err(LoadError::clone)?, 0),
        }
    }
}
