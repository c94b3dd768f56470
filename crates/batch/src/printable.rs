//! Keeping users' text from acting on a terminal.

use std::borrow::Cow;
use std::fmt::Write;
use std::path::Path;

/// `text` with control characters, and those that reorder a line, written as escapes.
pub fn printable(text: &str) -> Cow<'_, str> {
    let acts = |char: char| char.is_control() || matches!(char, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(acts) {
        return text.into();
    }
    text.chars().map(|char| if acts(char) { char.escape_default().to_string() } else { char.to_string() }).collect()
}

/// `path` with `/` between its parts, and `\xFF` for a byte that is not UTF-8, so that different paths stay different.
pub fn path_name(path: impl AsRef<Path>) -> String {
    let mut name = String::new();
    for chunk in path.as_ref().as_os_str().as_encoded_bytes().utf8_chunks() {
        name.push_str(chunk.valid());
        chunk.invalid().iter().for_each(|byte| _ = write!(name, "\\x{byte:02X}"));
    }
    if cfg!(windows) { name.replace('\\', "/") } else { name }
}
