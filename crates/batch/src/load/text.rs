//! From bytes to text, in whatever encoding they were saved.

use encoding_rs::{EUC_KR, Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::Fault;

/// Bytes that are looked at to tell UTF-16 and binary files from others.
const SAMPLE: usize = 4096;

/// The text of `bytes`, and the name of its form unless that is plain UTF-8, which is not copied.
///
/// A case itself is ASCII, so a wrong guess among the older encodings can garble only its notes.
pub fn decode(bytes: Vec<u8>) -> Result<(String, Option<&'static str>), Fault> {
    if let Some(encoding) = utf16(&bytes) {
        let text = encoding.decode_without_bom_handling(&bytes).0;
        return if text.starts_with("\u{feff}\0") || text.starts_with("\0\u{feff}") {
            Err(Fault::Unusable("the file is UTF-32; save it as UTF-8".into()))
        } else {
            Ok((text.into_owned(), Some("UTF-16")))
        };
    }
    if bytes[..bytes.len().min(SAMPLE)].contains(&0) {
        return Err(Fault::Unusable("the file is binary, not text".into()));
    }
    match String::from_utf8(bytes) {
        Ok(text) if text.starts_with('\u{feff}') => Ok((text, Some("UTF-8 with a byte-order mark"))),
        Ok(text) => Ok((text, None)),
        Err(error) => Ok((legacy(error.as_bytes()), Some("in a legacy encoding"))),
    }
}

/// Korean (CP949) if the bytes can be that, and else Western.
pub(super) fn legacy(bytes: &[u8]) -> String {
    // CP949 would read a Western no-break space and the `X` after it as one syllable.
    let has_no_break_space = || bytes.windows(2).any(|pair| matches!(pair, [0xa0, b'X' | b'x' | b'L' | b'l' | 0xa0]));
    let korean = EUC_KR.decode_without_bom_handling_and_without_replacement(bytes).filter(|_| !has_no_break_space());
    korean.unwrap_or_else(|| WINDOWS_1252.decode(bytes).0).into_owned()
}

/// By its byte-order mark, or else by the zero that is half of each ASCII character.
fn utf16(bytes: &[u8]) -> Option<&'static Encoding> {
    let pairs = bytes[..bytes.len().min(SAMPLE)].as_chunks::<2>().0;
    let mostly = |is_ascii: fn(&&[u8; 2]) -> bool| 2 * pairs.iter().filter(is_ascii).count() > pairs.len();
    match bytes {
        [0xff, 0xfe, ..] => Some(UTF_16LE),
        [0xfe, 0xff, ..] | [0, 0, 0xfe, 0xff, ..] => Some(UTF_16BE),
        _ if mostly(|pair| matches!(pair, [b'\t'..=b'~', 0])) => Some(UTF_16LE),
        _ if mostly(|pair| matches!(pair, [0, b'\t'..=b'~'])) => Some(UTF_16BE),
        _ => None,
    }
}
