//! From bytes to text, in whatever encoding they were saved.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16LE};

use crate::error::LoadError;

/// The encoding that a byte-order mark names, or else the likeliest.
pub(crate) fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    match Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding,
        None if str::from_utf8(bytes).is_ok() => UTF_8,
        None => {
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            detector.feed(bytes, true);
            // A label or a name has few letters to go by, and Baekjoon is Korean.
            detector.guess(Some(b"kr"), Utf8Detection::Allow)
        }
    }
}

/// Whether a file with this `start` is what Git LFS leaves in place of one that it has not fetched.
pub(crate) fn is_lfs_pointer(start: &[u8]) -> bool {
    start.starts_with(b"version https://git-lfs.github.com/spec/")
}

/// The text of `bytes`, with its byte-order mark if it has one.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<String, LoadError> {
    if is_lfs_pointer(&bytes) {
        return Err(LoadError::LfsPointer);
    }
    let encoding = encoding_of(&bytes);
    let text = encoding.decode_without_bom_handling(&bytes).0;
    // Plain lines after UTF-16 would pass for a note in Chinese.
    let plain_end = (encoding == UTF_16LE && bytes.ends_with(b"\n")).then_some(text.len());
    match memchr::memchr(0, text.as_bytes()).or(plain_end) {
        Some(at) => Err(LoadError::NotText { line: text[..at].matches('\n').count() + 1 }),
        None => Ok(match text {
            Cow::Owned(text) => text,
            // A large lake is not copied.
            Cow::Borrowed(_) => String::from_utf8(bytes).expect("only UTF-8 is borrowed"),
        }),
    }
}
