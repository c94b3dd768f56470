//! One student's page. It has no script, and is given nothing of any other student's.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::image::encode_png;
use crate::page::{Heading, Text};
use crate::picture::Layout;
use crate::report::Label;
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
    /// The smallest input that it fails.
    pub example: Option<Example>,
    /// Each case's verdict, and its name, the right answer, the program's, the time and the note.
    pub runs: Vec<(Label, [String; 5])>,
}

/// A failing input.
#[derive(Debug)]
pub struct Example {
    /// What the program did on it, and what is right.
    pub caption: String,
    /// Its text, unless it is too large.
    pub input: Option<String>,
    /// The right answer.
    pub scene: Option<Scene>,
}

fn write_lines(mut out: impl Write, text: &str) -> io::Result<()> {
    write!(out, "<pre>")?;
    text.lines().try_for_each(|line| writeln!(out, "{}", Text(line)))?;
    writeln!(out, "</pre>")
}

impl Feedback {
    /// Writes the page of a student's `programs`, which needs no network.
    pub fn write(mut out: impl Write, heading: &Heading, programs: &[Self]) -> io::Result<()> {
        heading.write(&mut out, "gridwave feedback")?;
        for Self { program, explanation, errors, example, runs } in programs {
            writeln!(out, r#"<section class="wide feedback">"#)?;
            if programs.len() > 1 {
                writeln!(out, r#"<h2 class="code">{}</h2>"#, Text(program))?;
            }
            explanation.iter().try_for_each(|line| writeln!(out, "<p>{}</p>", Text(line)))?;
            if !errors.is_empty() {
                write_lines(&mut out, errors)?;
            }
            example.iter().try_for_each(|example| example.write(&mut out))?;
            if !runs.is_empty() {
                let columns = r#"<th>Case<th>Verdict<th class="number">Right answer<th class="number">Your answer<th class="number minor">Time<th class="minor">Note"#;
                writeln!(out, "<h2>Cases</h2><table><thead><tr>{columns}</thead><tbody>")?;
                for (Label { name, is_failure }, cells) in runs {
                    let [case, right, answer, time, note] = cells.each_ref().map(|cell| Text(cell));
                    let kind = if *is_failure {
                        "failed"
                    } else if name == "AC" {
                        "passed"
                    } else {
                        ""
                    };
                    write!(
                        out,
                        r#"<tr><td><span class="name">{case}</span><td><span class="verdict {kind}">{name}</span>"#
                    )?;
                    writeln!(
                        out,
                        r#"<td class="number code count">{right}<td class="number code">{answer}<td class="number size minor">{time}<td class="words minor">{note}"#
                    )?;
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
        writeln!(out, "<h2>The smallest failing input</h2><p>{}</p>", Text(&self.caption))?;
        self.input.iter().try_for_each(|input| write_lines(&mut out, input))?;
        let Some(scene) = &self.scene else { return Ok(()) };
        let (mut png, caption) = (Vec::new(), scene.caption(scene.last_step()));
        encode_png(&mut png, &Layout::new(scene, PICTURE_SIDE), scene.last_step())?;
        writeln!(out, r#"<img src="data:image/png;base64,{}" alt="{}">"#, BASE64_STANDARD.encode(png), Text(&caption))
    }
}
