//! A line of JSON behind its CRC-32, so that damage on a disk or a pipe cannot pass for a result.

use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) fn seal(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("numbers, lists and text always serialise");
    format!("{} {json}\n", checksum(&json))
}

pub(crate) fn unseal<T: DeserializeOwned>(line: &str) -> Option<T> {
    let (sum, json) = line.trim().split_once(' ')?;
    (sum == checksum(json)).then(|| serde_json::from_str(json).ok())?
}

fn checksum(json: &str) -> String {
    format!("{:08x}", crc32fast::hash(json.as_bytes()))
}
