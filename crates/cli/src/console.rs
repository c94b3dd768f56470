//! Standard output and standard error. Messages may quote users' text, so none keeps a control character.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use gridwave_base::printable;
use gridwave_batch::{Record, Verdict};
use gridwave_render::Window;

const BAD: Style = AnsiColor::Red.on_default().bold();
const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
const GOOD: Style = AnsiColor::Green.on_default().bold();

/// Prints a result, which is already printable. Its colours go unless a terminal wants them.
pub(crate) fn print(text: impl Display) -> Result<()> {
    let mut stdout = anstream::stdout().lock();
    stdout
        .write_all(text.to_string().as_bytes())
        .and_then(|()| stdout.flush())
        .context("cannot write to standard output")
}

/// For the last thing that a command prints: if no one reads it, the exit code still stands.
pub(crate) fn unless_unread(printed: Result<()>) -> Result<()> {
    printed.or_else(|error| if error.downcast_ref().is_some_and(is_closed_pipe) { Ok(()) } else { Err(error) })
}

pub(crate) fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

pub(crate) fn error(message: impl Display) {
    to_stderr(format_args!("{BAD}error:{BAD:#} {}", printable(&message.to_string())));
}

/// Names a row that stands for no case, where the rows are not listed for a person.
pub(crate) fn gap(record: &Record) {
    error(format_args!("{}: {}", record.case, record.note()));
}

pub(crate) fn warning(message: impl Display) {
    to_stderr(format_args!("{DOUBTFUL}warning:{DOUBTFUL:#} {}", printable(&message.to_string())));
}

pub(crate) fn remark(message: impl Display) {
    to_stderr(printable(&message.to_string()));
}

/// There is nowhere to report a failure to.
pub(crate) fn to_stderr(line: impl Display) {
    let _ = anstream::stderr().write_all(format!("{line}\n").as_bytes());
}

/// `verdict` in its colour, padded to `width`.
pub(crate) fn coloured(verdict: Verdict, width: usize) -> String {
    let style = match verdict {
        Verdict::Accepted => GOOD,
        _ if verdict.is_failure() => BAD,
        _ => DOUBTFUL,
    };
    format!("{style}{verdict:width$}{style:#}")
}

/// The terminal's size, or `COLUMNS` and `LINES`, or room for a garden of the contest's size.
pub(crate) fn window() -> Window {
    let terminal = io::stdout().is_terminal().then(terminal_size::terminal_size).flatten();
    let named = |name| std::env::var(name).ok()?.parse().ok();
    Window {
        width: terminal.map(|(width, _)| width.0.into()).or_else(|| named("COLUMNS")).unwrap_or(100),
        height: terminal.map(|(_, height)| height.0.into()).or_else(|| named("LINES")).unwrap_or(56),
    }
}
