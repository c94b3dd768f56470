//! Paths as text, with `/` between their parts: their order, and taking them apart.

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;

/// The natural order, in which 2 comes before 10. Korean that macOS stores letter by letter sorts as it does when typed.
pub fn naturally(one: &str, other: &str) -> Ordering {
    if one.is_ascii() && other.is_ascii() {
        return alphanumeric_sort::compare_str(one, other);
    }
    alphanumeric_sort::compare_str(String::from_iter(one.nfc()), String::from_iter(other.nfc())).then(one.cmp(other))
}

/// The name of the file at `path`.
pub fn last_part(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The rest of `path`, with its final slash.
pub fn folder_of(path: &str) -> &str {
    &path[..path.len() - last_part(path).len()]
}
