//! What the pages without a script share.

use std::fmt::{self, Display, Write as _};
use std::io::{self, Write};

use gridwave_base::printable;

/// Text that cannot become markup.
pub(crate) struct Text<'a>(pub(crate) &'a str);

impl Display for Text<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        printable(self.0).chars().try_for_each(|char| {
            if "<>&\"".contains(char) { write!(f, "&#{};", char as u32) } else { f.write_char(char) }
        })
    }
}

/// The top of a page.
#[derive(Debug)]
pub struct PageTop {
    /// All of it in a line.
    pub headline: String,
    /// What was run.
    pub command: String,
    /// When the page was made.
    pub made: String,
}

impl PageTop {
    /// Starts a page that needs no network, up to its `main` element. `kind` tells it from other files.
    pub(crate) fn write(&self, mut out: impl Write, kind: &str) -> io::Result<()> {
        let [headline, command, made] = [&self.headline, &self.command, &self.made].map(|text| Text(text));
        let style = include_str!("report/page.css");
        writeln!(
            out,
            r#"<!doctype html><html lang="en"><meta charset="utf-8"><meta name="generator" content="{kind}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{headline}</title><link rel="icon" href="data:,"><style>{style}</style>
<header><h1>{headline}</h1><p class="faint code">{command}</p><p class="faint">Made on {made}.</p></header><main>"#
        )
    }
}
