//! The HTML report: one page that holds its data as JSON, and builds itself from that with
//! `textContent` alone, so that nothing a user wrote can become markup.

use std::collections::HashMap;
use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use gridwave_batch::Record;
use gridwave_batch::internal::{listed, printable, tally};
use serde_json::{Value, json};

use crate::image::encode_png;
use crate::picture::Layout;
use crate::scene::Scene;

/// Failing cases that get a picture, and failing runs whose standard error is kept.
const MOST_DETAILS: usize = 50;
const MOST_PICTURE_BYTES: usize = 1_500_000;
const PICTURE_SIDE: usize = 420;
/// Past this many bytes of notes and answers, each further one is cut very short.
const MOST_TEXT_BYTES: usize = 1_000_000;

/// One program's results, or gridwave's own.
#[derive(Debug)]
pub struct Column<'a> {
    /// The command, for another program.
    pub program: Option<&'a str>,
    /// What is known of its mistakes.
    pub mistakes: &'a [String],
    /// Each case's record and standard error. All columns have the same cases.
    pub cases: Vec<(&'a Record, &'a str)>,
}

/// The results of one run.
#[derive(Debug)]
pub struct Report<'a> {
    /// What was run.
    pub title: String,
    /// At least one.
    pub columns: Vec<Column<'a>>,
}

impl Report<'_> {
    /// Writes the page. `scene_of` gives a failing case's right answer to draw, if it can.
    pub fn write(&self, mut out: impl Write, scene_of: impl FnMut(&Record) -> Option<Scene>) -> io::Result<()> {
        let cases: Vec<&Record> =
            self.columns.iter().take(1).flat_map(|column| &column.cases).map(|&(record, _)| record).collect();
        let verdicts: Vec<_> = tally(self.columns.iter().flat_map(|column| &column.cases).map(|&(record, _)| record))
            .into_keys()
            .collect();
        let folder = common_folder(&cases);
        let mut texts = Texts::default();
        let mut details_left = MOST_DETAILS;

        let mut run = |&(record, stderr): &(&Record, &str)| {
            let verdict = verdicts.binary_search(&record.verdict).unwrap_or_default();
            let (answer, note) = (texts.add(record.answer.as_deref().unwrap_or_default()), texts.add(&record.note()));
            let mut run = vec![
                json!(verdict),
                json!(record.time.map(|time| time.as_micros() as u64)),
                json!(answer),
                json!(note),
            ];
            if record.verdict.is_failure() && details_left > 0 && !stderr.is_empty() {
                details_left -= 1;
                run.push(json!(stderr.lines().map(printable).collect::<Vec<_>>().join("\n")));
            }
            run
        };
        let program = |column: &Column| {
            let runs: Vec<_> = column.cases.iter().map(&mut run).collect();
            json!({ "name": column.program.map(printable), "mistakes": column.mistakes, "runs": runs })
        };
        let programs: Vec<Value> = self.columns.iter().map(program).collect();
        let case = |record: &&Record| {
            json!([
                printable(&record.case[folder.len()..]),
                record.problem.map(|kind| kind.to_string()),
                record.size,
                record.expected.map(|answer| answer.to_string())
            ])
        };
        let data = json!({
            "title": printable(&self.title),
            "folder": printable(folder),
            "verdicts": verdicts.iter().map(|verdict| json!([verdict.to_string(), verdict.is_failure()])).collect::<Vec<_>>(),
            "cases": cases.iter().map(case).collect::<Vec<_>>(),
            "programs": programs,
            "texts": texts.list,
            "pictures": self.pictures(&cases, scene_of)?,
            "mostPictures": MOST_DETAILS,
        });

        let page = include_str!("page.html")
            .replace("/* style */", include_str!("page.css"))
            .replace("/* script */", include_str!("page.js"));
        let (before, after) = page.split_once("/* data */").expect("the page has a place for its data");
        // With no `<`, nothing in the data can end its element.
        write!(out, "{before}{}{after}", data.to_string().replace('<', "\\u003c"))
    }

    /// By the index of their cases, those with the gravest verdicts first.
    fn pictures(
        &self,
        cases: &[&Record],
        mut scene_of: impl FnMut(&Record) -> Option<Scene>,
    ) -> io::Result<HashMap<usize, Value>> {
        let gravest = |index: usize| self.columns.iter().map(|column| column.cases[index].0.verdict).min();
        let mut failing: Vec<usize> = (0..cases.len())
            .filter(|&index| cases[index].size.is_some() && gravest(index).is_some_and(|verdict| verdict.is_failure()))
            .collect();
        failing.sort_by_key(|&index| gravest(index));
        let (mut pictures, mut bytes) = (HashMap::new(), 0);
        for index in failing.into_iter().take(MOST_DETAILS) {
            let Some(scene) = (bytes < MOST_PICTURE_BYTES).then(|| scene_of(cases[index])).flatten() else { continue };
            let mut png = Vec::new();
            encode_png(&mut png, &Layout::new(&scene, PICTURE_SIDE).paint(scene.last_step()))?;
            let png = BASE64_STANDARD.encode(png);
            bytes += png.len();
            let placement = cases[index].placement.as_ref().map(|placement| {
                format!(", with green on {} and red on {}", listed(placement.green()), listed(placement.red()))
            });
            pictures.insert(index, json!([png, scene.caption(scene.last_step()) + &placement.unwrap_or_default()]));
        }
        Ok(pictures)
    }
}

/// The folder, with its final slash, that all the cases are in.
fn common_folder<'r>(cases: &[&'r Record]) -> &'r str {
    let first = cases.first().map_or("", |record| &record.case);
    let mut folders = first.rmatch_indices('/').map(|(slash, _)| &first[..=slash]);
    folders.find(|folder| cases.iter().all(|record| record.case.starts_with(folder))).unwrap_or_default()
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
