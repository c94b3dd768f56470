//! The HTML report: one page that holds its data as JSON, and builds itself from that with
//! `textContent` alone, so that nothing a user wrote can become markup.

mod rows;

use std::collections::HashMap;
use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use gridwave_base::printable;
use serde_json::{Value, json};

use crate::image::encode_png;
use crate::picture::Layout;
use crate::scene::Scene;
pub use rows::{CaseRow, Column, GradeRow, Label, Report, Run};

/// Failing cases that get a picture, and failing runs whose standard error is kept.
const MOST_DETAILS: usize = 50;
const MOST_PICTURE_BYTES: usize = 1_500_000;
const PICTURE_SIDE: usize = 420;
/// Past this many bytes of notes and answers, each further one is cut very short.
const MOST_TEXT_BYTES: usize = 1_000_000;

impl Report {
    /// The failing cases that are to get a picture, by their indices in order.
    pub fn cases_to_draw(&self) -> Vec<usize> {
        let is_failing =
            |&index: &usize| self.cases[index].size.is_some() && self.verdicts[self.gravest(index)].is_failure;
        let mut failing: Vec<usize> = (0..self.cases.len()).filter(is_failing).collect();
        failing.sort_by_key(|&index| self.gravest(index));
        failing.truncate(MOST_DETAILS);
        failing.sort_unstable();
        failing
    }

    fn gravest(&self, case: usize) -> usize {
        self.columns.iter().map(|column| column.runs[case].verdict).min().unwrap_or_default()
    }

    /// Writes the page, with the `scenes` of the right answers to those cases.
    pub fn write(&self, mut out: impl Write, scenes: impl Iterator<Item = (usize, Scene)>) -> io::Result<()> {
        let folder = common_folder(&self.cases);
        let mut texts = Texts::default();
        let mut details_left = MOST_DETAILS;

        let mut run = |run: &Run| {
            let (answer, note) = (texts.add(&run.answer), texts.add(&run.note));
            let mut fields = vec![
                json!(run.verdict),
                json!(run.time.map(|time| time.as_micros() as u64)),
                json!(answer),
                json!(note),
            ];
            if self.verdicts[run.verdict].is_failure && details_left > 0 && !run.stderr.is_empty() {
                details_left -= 1;
                fields.push(json!(run.stderr.lines().map(printable).collect::<Vec<_>>().join("\n")));
            }
            fields
        };
        let program = |column: &Column| {
            let runs: Vec<_> = column.runs.iter().map(&mut run).collect();
            let grade = column.grade.as_ref().map(|GradeRow { verdict, cells }| {
                json!([verdict.name, verdict.is_failure, cells.each_ref().map(|cell| printable(cell))])
            });
            json!({ "grade": grade, "name": column.program.as_deref().map(printable), "mistakes": column.mistakes, "runs": runs })
        };
        let programs: Vec<Value> = self.columns.iter().map(program).collect();
        let case = |case: &CaseRow| {
            json!([
                printable(&case.name[folder.len()..]),
                case.problem,
                case.size,
                case.expected.map(|answer| answer.to_string())
            ])
        };
        let data = json!({
            "title": printable(&self.title),
            "folder": printable(folder),
            "verdicts": self.verdicts.iter().map(|verdict| json!([verdict.name, verdict.is_failure])).collect::<Vec<_>>(),
            "cases": self.cases.iter().map(case).collect::<Vec<_>>(),
            "programs": programs,
            "texts": texts.list,
            "pictures": self.pictures(scenes)?,
            "mostPictures": MOST_DETAILS,
        });

        let page = include_str!("page.html")
            .replace("/* style */", include_str!("page.css"))
            .replace("/* script */", include_str!("page.js"));
        let (before, after) = page.split_once("/* data */").expect("the page has a place for its data");
        // With no `<`, nothing in the data can end its element.
        write!(out, "{before}{}{after}", data.to_string().replace('<', "\\u003c"))
    }

    /// By the index of their cases. Where there is no room for all, those with the gravest verdicts stay.
    fn pictures(&self, scenes: impl Iterator<Item = (usize, Scene)>) -> io::Result<HashMap<usize, [String; 2]>> {
        let mut pictures = Vec::new();
        for (index, scene) in scenes {
            let mut png = Vec::new();
            encode_png(&mut png, &Layout::new(&scene, PICTURE_SIDE), scene.last_step())?;
            let sites = self.cases[index]
                .sites
                .as_ref()
                .map(|[green, red]| format!(", with green on {green} and red on {red}"));
            pictures.push((
                index,
                [BASE64_STANDARD.encode(png), scene.caption(scene.last_step()) + &sites.unwrap_or_default()],
            ));
        }
        pictures.sort_by_key(|&(index, _)| self.gravest(index));
        let mut bytes = 0;
        let has_room = |(_, [png, _]): &(usize, [String; 2])| {
            bytes += png.len();
            bytes - png.len() < MOST_PICTURE_BYTES
        };
        Ok(pictures.into_iter().take_while(has_room).collect())
    }
}

/// The folder, with its final slash, that all the cases are in.
fn common_folder(cases: &[CaseRow]) -> &str {
    let first = cases.first().map_or("", |case| &case.name);
    let mut folders = first.rmatch_indices('/').map(|(slash, _)| &first[..=slash]);
    folders.find(|folder| cases.iter().all(|case| case.name.starts_with(folder))).unwrap_or_default()
}

/// Answers and notes, which repeat a great deal, each kept once.
#[derive(Default)]
struct Texts {
    list: Vec<String>,
    indices: HashMap<String, usize>,
    bytes: usize,
}

impl Texts {
    fn add(&mut self, text: &str) -> usize {
        let (text, room) = (printable(text), if self.bytes < MOST_TEXT_BYTES { 400 } else { 12 });
        if let Some(&index) = self.indices.get(&*text) {
            return index;
        }
        let text = text.char_indices().nth(room).map_or(text.to_string(), |(end, _)| format!("{}…", &text[..end]));
        *self.indices.entry(text).or_insert_with_key(|text| {
            self.bytes += text.len() + 5 * text.matches(['<', '"', '\\']).count();
            self.list.push(text.clone());
            self.list.len() - 1
        })
    }
}
