//! What the ending of an output's name leads people and programs to expect in it.

use std::path::Path;

/// Endings that name a format. Any other says nothing of what a file holds.
const FORMATS: &str = "csv tsv json jsonl ndjson xml html htm yaml yml xlsx xlsm xls ods numbers parquet feather sqlite \
    db pdf docx zip tar tgz gz";
const OF_INPUTS: &str = "in inp input txt dat";

/// The ending of `path`, if it is one of these `endings`.
pub(crate) fn ending_among<'e>(endings: &'e str, path: &Path) -> Option<&'e str> {
    endings.split_whitespace().find(|ending| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending)))
}

/// The format that `path` is named for, unless that has one of the `own` endings.
pub(crate) fn other_format(own: &str, path: &Path) -> Option<&'static str> {
    ending_among(FORMATS, path).filter(|_| ending_among(own, path).is_none())
}

fn is_marked_as_a_folder(path: &Path) -> bool {
    path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator)
}

pub(crate) fn is_named_like_an_input(path: &Path) -> bool {
    ending_among(OF_INPUTS, path).is_some() && !is_marked_as_a_folder(path)
}

/// Whether a new folder at `path` would pass for a file.
pub(crate) fn is_named_like_a_file(path: &Path) -> bool {
    is_named_like_an_input(path) || ending_among(FORMATS, path).is_some() && !is_marked_as_a_folder(path)
}
