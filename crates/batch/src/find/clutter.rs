//! Files that are never cases, whatever they hold.

const EXTENSIONS: [&str; 4] = [
    "md markdown rst tex html htm pdf doc docx hwp rtf odt xls xlsx ppt pptx ipynb",
    "c cc cpp cxx h hpp py pyc java class jar kt rs go js ts cs rb swift pas hs php sh bat ps1 exe obj dll so",
    "json xml yaml yml toml ini cfg lock png jpg jpeg gif svg ico",
    "bak backup old orig save swp tmp temp",
];

/// Hidden files and folders, and what macOS adds to a zip.
pub(super) fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && !matches!(name, "." | "..") || name == "__MACOSX"
}

/// Notes, sources and backups.
pub(super) fn is_clutter(name: &str) -> bool {
    let is_listed = |extension: &str| {
        EXTENSIONS.iter().flat_map(|kind| kind.split(' ')).any(|listed| listed.eq_ignore_ascii_case(extension))
    };
    let extension = name
        .rsplit_once('.')
        .map(|(_, extension)| extension)
        .filter(|&extension| !matches!(extension, "in" | "out" | "ans" | "txt"));
    is_hidden(name)
        || name.ends_with(['~', '#'])
        || extension.is_some_and(is_listed)
        || has_stem(name, &["readme", "license", "makefile"])
}

/// Names that make a file a note even in a folder of inputs, unless it holds a case.
pub(super) fn is_named_like_a_note(name: &str) -> bool {
    has_stem(name, &["note", "notes", "todo", "info", "description", "statement", "thumbs"])
}

fn has_stem(name: &str, stems: &[&str]) -> bool {
    let stem = name.split('.').next().unwrap_or(name);
    stems.iter().any(|listed| listed.eq_ignore_ascii_case(stem))
}
