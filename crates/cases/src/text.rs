//! From bytes to text, in whatever encoding they were saved.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::error::LoadError;

/// How far into a file a zero shows that it is not text.
const SAMPLE: usize = 4096;

/// The text of `bytes`. Plain UTF-8 is not copied.
///
/// A case itself is ASCII, so a wrong guess among the older encodings can garble only its notes.
pub(crate) fn decode(bytes: Vec<u8>) -> Result<String, LoadError> {
    if let Some(line) = change_of_encoding(&bytes) {
        return Err(LoadError::Mixed(line));
    }
    let text = match utf16(&bytes) {
        Some(encoding) => encoding.decode_without_bom_handling(&bytes).0.into_owned(),
        None => String::from_utf8(bytes).unwrap_or_else(|error| guess(error.as_bytes())),
    };
    match text.bytes().take(SAMPLE).any(|byte| byte == 0) {
        true if text.starts_with("\u{feff}\0") => {
            Err(LoadError::Unusable("the file is UTF-32; save it as UTF-8".into()))
        }
        true => Err(LoadError::Unusable("the file is binary, not text".into())),
        false => Ok(text),
    }
}

/// The text of `bytes` that have no byte-order mark.
pub(crate) fn guess(bytes: &[u8]) -> String {
    // A grid has too few words to go by, so the detector needs a country. Hangul takes two high bytes.
    let country = if bytes.windows(2).any(|pair| pair[0].min(pair[1]) > 0xa0) { b"kr" } else { b"fr" };
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(country), Utf8Detection::Allow).decode_without_bom_handling(bytes).0.into_owned()
}

/// How `bytes` were saved, unless that is plain UTF-8.
pub(crate) fn form_of(bytes: &[u8]) -> Option<&'static str> {
    match str::from_utf8(bytes) {
        _ if utf16(bytes).is_some() => Some("UTF-16"),
        Ok(text) => text.starts_with('\u{feff}').then_some("UTF-8 with a byte-order mark"),
        Err(_) => Some("in a legacy encoding"),
    }
}

/// No detector tells UTF-16 that lacks its mark, but a zero is half of each of its ASCII characters.
fn utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let pairs = bytes[..bytes.len().min(SAMPLE)].as_chunks::<2>().0;
    let mostly =
        |zero: usize| 2 * pairs.iter().filter(|pair| pair[zero] == 0 && pair[1 - zero] >= b'\t').count() > pairs.len();
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding).filter(|&encoding| encoding != UTF_8);
    marked.or_else(|| {
        [(1, UTF_16LE), (0, UTF_16BE)].into_iter().find(|&(zero, _)| mostly(zero)).map(|(_, encoding)| encoding)
    })
}

/// The line from which a file that was appended to is UTF-16, or is no longer that.
fn change_of_encoding(bytes: &[u8]) -> Option<usize> {
    let (first, last) = (memchr::memchr(0, bytes)?, memchr::memrchr(0, bytes)?);
    let is_lines = |part: &[u8]| {
        part.len() > 4
            && part[..part.len() - 1].contains(&b'\n')
            && part.iter().all(|&byte| byte >= b'\t' && byte != 0x7f)
    };
    let at = match bytes[first..] {
        [0, b'\t'..=b'~', 0, ..]
            if is_lines(&bytes[..first]) && Encoding::for_bom(bytes).is_none_or(|(encoding, _)| encoding == UTF_8) =>
        {
            first
        }
        _ => Some(last).filter(|&last| {
            is_lines(&bytes[last + 1..]) && bytes[last + 1..].is_ascii() && utf16(&bytes[..last]).is_some()
        })?,
    };
    Some(memchr::memchr_iter(b'\n', &bytes[..at]).count() + 1)
}
