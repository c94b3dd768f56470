//! The order of names.

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;

/// The natural order, in which 2 comes before 10. Korean that macOS stores letter by letter sorts as it does when typed.
pub fn naturally(one: &str, other: &str) -> Ordering {
    if one.is_ascii() && other.is_ascii() {
        return alphanumeric_sort::compare_str(one, other);
    }
    alphanumeric_sort::compare_str(String::from_iter(one.nfc()), String::from_iter(other.nfc())).then(one.cmp(other))
}
