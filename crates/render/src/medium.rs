//! Telling the files that this crate wrote from any others.

use std::io::Read;

use crate::image::MAKER;
use crate::trace;

/// A kind of file that is rendered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    /// A still.
    Png,
    /// An animation.
    Gif,
    /// The page of a run.
    Report,
    /// The page of an audit.
    Audit,
    /// The page of a search.
    Search,
    /// One student's page.
    Feedback,
    /// The CSV of a search.
    Trace,
}

impl Medium {
    /// Whether `file` starts as those of this kind do.
    pub fn wrote(self, file: impl Read) -> bool {
        let (start, mark) = match self {
            Self::Png => ("\u{fffd}PNG", MAKER),
            Self::Gif => ("GIF", MAKER),
            Self::Report => ("<!doctype html>", "<title>gridwave report</title>"),
            Self::Audit => ("<!doctype html>", r#"<h2 id="grid">Tests against mistakes"#),
            Self::Search => ("<!doctype html>", r#"<meta name="generator" content="gridwave search">"#),
            Self::Feedback => ("<!doctype html>", r#"<meta name="generator" content="gridwave feedback">"#),
            Self::Trace => (trace::COLUMNS, "share_decided\n"),
        };
        let mut bytes = Vec::new();
        let text = file
            .take(if self == Self::Audit { 16 << 20 } else { 32 << 10 })
            .read_to_end(&mut bytes)
            .map(|_| String::from_utf8_lossy(&bytes));
        text.is_ok_and(|text| text.starts_with(start) && text.contains(mark))
    }
}
