//! Lasting identities. Journals and parts store them, so they can never change.

use std::fmt::{self, Display, Write};

use xxhash_rust::xxh3::Xxh3Default;

/// The XXH3-128 of the text of `value`.
pub fn fingerprint(value: impl Display) -> u128 {
    let mut hasher = Hasher(Xxh3Default::new());
    let _ = write!(hasher, "{value}");
    hasher.0.digest128()
}

/// So that the text of a large lake need not be held.
struct Hasher(Xxh3Default);

impl Write for Hasher {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.update(text.as_bytes());
        Ok(())
    }
}
