//! Paths as text, with `/` between their parts: their order, their parts and their endings.

use std::cmp::Ordering;

use unicode_normalization::UnicodeNormalization;

/// Endings of files that hold many others. Longer ones come first.
const ARCHIVES: &str = ".zip .tar.gz .tgz .tar .tar.bz2 .tar.xz .tar.zst .tar.lz4 .tar.lz .tar.lzma .tar.z .tbz2 .tbz .txz \
    .tzst .zipx .7z .rar .egg .alz .cab";
/// Endings of files that hold one other.
const COMPRESSIONS: &str = ".gz .bz2 .xz .zst .lz4 .lz .lzma .br";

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

fn without_ending<'n>(name: &'n str, endings: &str) -> Option<&'n str> {
    let without = |ending: &str| {
        name.split_at_checked(name.len().checked_sub(ending.len())?).filter(|(_, own)| own.eq_ignore_ascii_case(ending))
    };
    endings.split_whitespace().find_map(without).map(|(stem, _)| stem)
}

/// `name` without its ending, if that is an archive's or a compressed file's.
pub(crate) fn stem(name: &str) -> Option<&str> {
    // Nearly every name ends otherwise, and there may be millions.
    name.rsplit_once('.').filter(|(_, last)| !matches!(*last, "in" | "out" | "ans" | "txt"))?;
    without_ending(name, ARCHIVES).or_else(|| without_ending(name, COMPRESSIONS))
}

/// The name of the one file that `name` holds, if it ends as a compressed file does.
pub(crate) fn compressed_name(name: &str) -> Option<&str> {
    stem(name).filter(|_| without_ending(name, ARCHIVES).is_none())
}
