//! A line of JSON behind its CRC-32, so that damage on a disk or a pipe cannot pass for a result.

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;

/// `value` as one line.
pub fn seal(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("numbers, lists and text always serialise");
    format!("{} {json}\n", checksum(&json))
}

/// The value of a line, unless it is damaged.
pub fn unseal<T: DeserializeOwned>(line: &str) -> Option<T> {
    let (sum, json) = line.trim().split_once(' ')?;
    (sum == checksum(json)).then(|| serde_json::from_str(json).ok())?
}

fn checksum(json: &str) -> String {
    format!("{:08x}", crc32fast::hash(json.as_bytes()))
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
