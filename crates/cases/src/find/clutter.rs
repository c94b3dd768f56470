//! Files that are never cases, whatever they hold.

const EXTENSIONS: [&str; 4] = [
    "md markdown rst tex html htm pdf doc docx hwp rtf odt xls xlsx ppt pptx ipynb",
    "c cc cpp cxx h hpp py pyc java class jar kt rs go js ts cs rb swift pas hs php sh bat ps1 exe obj dll so",
    "json jsonl xml yaml yml toml ini cfg lock png jpg jpeg gif svg ico webp bmp psd mp3 wav mp4 mov webm",
    "bak backup old orig save swp tmp temp journal checkpoint ckpt part",
];

/// What Windows and its programs attach to a file. Copied to Linux, each becomes a file of its own, `NAME:STREAM`.
const STREAMS: [&str; 8] = [
    "com.apple.",
    "com.dropbox.",
    "AFP_",
    "SmartScreen",
    "mshield",
    "sec.endpointdlp",
    "OECustomProperty",
    "encryptable",
];

/// Hidden files and folders, and what macOS and Windows add to a file.
pub(crate) fn is_hidden(name: &str) -> bool {
    name.starts_with('.') && !matches!(name, "." | "..") || name == "__MACOSX" || is_stream(name)
}

pub(super) fn is_stream(name: &str) -> bool {
    // Windows has no colon in a name, and so writes a private character for it, or nothing.
    let mut streams = name.split([':', '\u{f03a}']).skip(1);
    name.contains("Zone.Identifier") || streams.any(|stream| STREAMS.iter().any(|known| stream.starts_with(known)))
}

/// Notes, sources and backups.
pub(super) fn is_clutter(name: &str) -> bool {
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_listed =
        || EXTENSIONS.iter().flat_map(|kind| kind.split(' ')).any(|listed| listed.eq_ignore_ascii_case(extension));
    // `task.in.c` is the third test, not a program.
    let is_lettered_test = extension.len() == 1 && has_test_extension(stem);
    is_hidden(name)
        || name.ends_with(['~', '#'])
        || has_stem(name, &["makefile"])
        || !has_test_extension(name) && !is_lettered_test && (is_listed() || has_stem(name, &["readme", "license"]))
}

/// Names that make a file a note even in a folder of inputs, unless it holds a case.
pub(super) fn is_named_like_a_note(name: &str) -> bool {
    !has_test_extension(name)
        && has_stem(name, &["note", "notes", "todo", "info", "description", "statement", "thumbs"])
}

fn has_test_extension(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| {
        ["in", "inp", "out", "ans"].iter().any(|word| word.eq_ignore_ascii_case(extension))
    })
}

fn has_stem(name: &str, stems: &[&str]) -> bool {
    let stem = name.split('.').next().unwrap_or(name);
    stems.iter().any(|listed| listed.eq_ignore_ascii_case(stem))
}
