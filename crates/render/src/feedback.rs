//! One student's page. It has no script, and is given nothing of any other student's.

use std::collections::BTreeMap;
use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::image::png_in_base64;
use crate::page::{PageTop, Text};
use crate::report::VerdictLabel;
use crate::scene::Scene;

const PICTURE_SIDE: usize = 420;

/// How one program did.
#[derive(Debug)]
pub struct Feedback {
    /// Its name.
    pub program: String,
    /// What is known of its faults, a sentence at a time.
    pub explanation: Vec<String>,
    /// What its compiler said, if it does not build.
    pub errors: String,
    /// The smallest input for each way in which it fails.
    pub examples: Vec<Example>,
    /// Each case's verdict, and its name, the right answer, the program's, the time and the note.
    pub runs: Vec<(VerdictLabel, [String; 5])>,
}

/// A failing input.
#[derive(Debug)]
pub struct Example {
    /// How the program fails it.
    pub verdict: String,
    /// What the program did on it, and what is right.
    pub caption: String,
    /// The program's standard error, which has any traceback.
    pub stderr: String,
    /// Its text.
    pub input: String,
    /// Whether that is short enough to show. If not, it is a download.
    pub is_printed: bool,
    /// The right answer.
    pub scene: Option<Scene>,
}

/// Lines of the class `grid` do not wrap.
fn write_lines(mut out: impl Write, label: &str, class: &str, text: &str) -> io::Result<()> {
    if text.is_empty() {
        return Ok(());
    }
    write!(out, r#"<p class="faint">{label}</p><pre class="{class}" tabindex="0">"#)?;
    text.lines().try_for_each(|line| writeln!(out, "{}", Text(&line.replace('\t', "    "))))?;
    writeln!(out, "</pre>")
}

fn badge(VerdictLabel { name, is_failure, .. }: &VerdictLabel) -> String {
    let kind = match name.as_str() {
        _ if *is_failure => "failed",
        "AC" => "passed",
        _ => "",
    };
    format!(r#"<span class="verdict {kind}">{name}</span>"#)
}

impl Feedback {
    /// Writes the page of a student's `programs`, which needs no network.
    pub fn write(mut out: impl Write, heading: &PageTop, programs: &[Self]) -> io::Result<()> {
        heading.write(&mut out, "gridwave feedback")?;
        for Self { program, explanation, errors, examples, runs } in programs {
            writeln!(out, r#"<section class="wide feedback">"#)?;
            if programs.len() > 1 {
                writeln!(out, r#"<h2 class="code">{}</h2>"#, Text(program))?;
            }
            let verdicts = BTreeMap::from_iter(runs.iter().map(|(label, _)| (badge(label), label.meaning)));
            let legend: String = verdicts.iter().map(|(badge, meaning)| format!("<dt>{badge}<dd>{meaning}")).collect();
            writeln!(out, "<dl>{legend}</dl>")?;
            explanation.iter().try_for_each(|line| writeln!(out, "<p>{}</p>", Text(line)))?;
            write_lines(&mut out, "CE is a compile error. The compiler said:", "", errors)?;
            examples.iter().try_for_each(|example| example.write(&mut out))?;
            if !runs.is_empty() {
                let columns = r#"<th>Case<th>Verdict<th class="number">Right answer<th class="number">Your answer<th class="number minor">Time<th class="words">Note"#;
                writeln!(out, "<h2>Cases</h2><table><thead><tr>{columns}</thead><tbody>")?;
                for (label, cells) in runs {
                    let [case, right, answer, time, note] = cells.each_ref().map(|cell| Text(cell));
                    write!(out, r#"<tr><td><span class="name">{case}</span><td>{}"#, badge(label))?;
                    write!(out, r#"<td class="number code count">{right}<td class="number code">{answer}"#)?;
                    write!(out, r#"<td class="number size minor">{time}<td class="words">{note}</tr>"#)?;
                }
                writeln!(out, "</tbody></table>")?;
            }
            writeln!(out, "</section>")?;
        }
        writeln!(out, "</main></html>")
    }
}

impl Example {
    fn write(&self, mut out: impl Write) -> io::Result<()> {
        writeln!(out, "<h2>An input with the verdict {}</h2><p>{}</p>", self.verdict, Text(&self.caption))?;
        write_lines(&mut out, "Its standard error:", "", &self.stderr)?;
        if self.is_printed {
            write_lines(&mut out, "The input:", "grid", &self.input)?;
        } else {
            let (data, size) = (BASE64_STANDARD.encode(&self.input), self.input.len().div_ceil(1000));
            write!(out, r#"<p><a download="input.txt" href="data:text/plain;base64,{data}">"#)?;
            writeln!(out, "Download the input</a> ({size} kB)</p>")?;
        }
        let Some(scene) = &self.scene else { return Ok(()) };
        let (png, caption) = (png_in_base64(scene, PICTURE_SIDE)?, scene.caption(scene.last_step()));
        writeln!(out, r#"<img src="data:image/png;base64,{png}" alt="{}">"#, Text(&caption))
    }
}
