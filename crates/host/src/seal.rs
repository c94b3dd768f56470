//! A line of JSON behind its CRC-32, so that damage on a disk or a pipe cannot pass for a result.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// `value` as one line.
pub fn seal(value: &impl Serialize) -> String {
    let mut line = Vec::with_capacity(128);
    line.extend(b"00000000 ");
    serde_json::to_writer(&mut line, value).expect("numbers, lists and text always serialise");
    let sum = checksum(&line[9..]);
    line[..8].copy_from_slice(&sum);
    line.push(b'\n');
    String::from_utf8(line).expect("JSON is UTF-8")
}

/// The value of a line, unless it is damaged.
pub fn unseal<T: DeserializeOwned>(line: &str) -> Option<T> {
    let (sum, json) = line.trim().split_once(' ')?;
    (sum.as_bytes() == checksum(json.as_bytes())).then(|| serde_json::from_str(json).ok())?
}

/// In hexadecimal digits.
fn checksum(json: &[u8]) -> [u8; 8] {
    let sum = crc32fast::hash(json);
    std::array::from_fn(|digit| b"0123456789abcdef"[(sum >> (28 - 4 * digit)) as usize & 15])
}

/// The first line of a stored file, such as `gridwave search, format 2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Heading<'a> {
    /// What the file holds.
    pub kind: &'a str,
    /// Raised whenever an older release could not read it.
    pub version: u32,
}

impl<'a> Heading<'a> {
    /// The heading that `text` starts with, if it has one.
    pub fn of(text: &'a str) -> Option<Self> {
        let line = text.trim_start_matches('\u{feff}').lines().next()?.trim_end();
        let (kind, version) = line.strip_prefix("gridwave ")?.split_once(", format ")?;
        Some(Self { kind, version: version.parse().ok()? })
    }

    /// The kind that the file at `path` starts with, if it has a heading.
    pub fn kind_in(path: &Path) -> io::Result<Option<String>> {
        let mut start = Vec::new();
        File::open(path)?.take(64).read_to_end(&mut start)?;
        Ok(Heading::of(&String::from_utf8_lossy(&start)).map(|heading| heading.kind.into()))
    }

    /// The version of `text`, if it is `what` this heading stands for, and no newer.
    pub fn check(self, text: &str, what: &str) -> Result<u32, String> {
        match Heading::of(text).filter(|found| found.kind == self.kind && found.version > 0) {
            Some(found) if found.version <= self.version => Ok(found.version),
            Some(found) => Err(format!("it has format {}, which needs a newer gridwave", found.version)),
            None => Err(format!("it is not {what}: line 1 should be `{self}`")),
        }
    }
}

impl fmt::Display for Heading<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "gridwave {}, format {}", self.kind, self.version)
    }
}

/// The lines of `source`, each with its ending. Only the last can lack one.
pub fn lines_of(source: impl Read) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    /// Far longer than any sound line.
    const LONGEST: u64 = 256 << 20;
    let mut source = BufReader::new(source);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        match source.by_ref().take(LONGEST).read_until(b'\n', &mut line) {
            Ok(0) => None,
            Ok(length) if length as u64 == LONGEST => Some(Err(io::Error::other("it has a line of over 256 MB"))),
            read => Some(read.map(|_| line)),
        }
    })
}
