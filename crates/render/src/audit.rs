//! The page of an audit. It has no script, and all its text is escaped.

use std::io::{self, Write};

use crate::page::{PageTop, Text};

/// Up to the headings of its columns.
const GRID: &str = r#"<h2 id="grid">Tests against mistakes</h2>
<p class="faint">✓ the test catches it. · it passes the test. A cell is empty where it was not run: the test is of the
other problem, or it is large and smaller tests have caught the mistake twice.</p>
<div class="frame" tabindex="0" role="group" aria-labelledby="grid">
<table class="matrix"><thead><tr><th scope="col">Test</th>"#;

/// What an audit found, as plain rows.
#[derive(Debug)]
pub struct AuditPage {
    /// Its result, and what was run.
    pub heading: PageTop,
    /// Its counts, in a line.
    pub summary: String,
    /// Each with its heading, whether it fails the audit, and its lines.
    pub sections: Vec<(String, bool, Vec<String>)>,
    /// The mistakes and solutions.
    pub columns: Vec<String>,
    /// Each test, and whether it catches each of those, if it was run.
    pub tests: Vec<(String, Vec<Option<bool>>)>,
}

impl AuditPage {
    /// Writes the page, which needs no network.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        self.heading.write(&mut out, "gridwave audit")?;
        writeln!(out, r#"<section class="wide"><p>{}.</p>"#, Text(&self.summary))?;
        for (heading, is_grave, lines) in &self.sections {
            let open = if *is_grave { " open" } else { "" };
            write!(out, "<details{open}><summary>{} ({})</summary><ul>", Text(heading), lines.len())?;
            lines.iter().try_for_each(|line| write!(out, "<li>{}</li>", Text(line)))?;
            writeln!(out, "</ul></details>")?;
        }
        out.write_all(GRID.as_bytes())?;
        for (column, name) in self.columns.iter().enumerate() {
            let survives = self.tests.iter().all(|(_, catches)| catches[column] != Some(true));
            let class = if survives { " verdict failed" } else { "" };
            write!(out, r#"<th scope="col"><span class="upright{class}">{}</span></th>"#, Text(name))?;
        }
        writeln!(out, "</tr></thead><tbody>")?;
        for (name, catches) in &self.tests {
            write!(out, r#"<tr><th scope="row">{}</th>"#, Text(name))?;
            catches.iter().try_for_each(|catch| match catch {
                Some(true) => write!(out, r#"<td class="caught">✓"#),
                Some(false) => write!(out, "<td>·"),
                None => write!(out, "<td>"),
            })?;
            writeln!(out)?;
        }
        writeln!(out, "</tbody></table></div></section></main></html>")
    }
}
