//! The HTML report: one page that holds its data as JSON, and builds itself from that with
//! `textContent` alone, so that nothing a user wrote can become markup.

mod rows;
mod texts;

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use gridwave_base::printable;
use serde_json::{Value, json};

use crate::image::png_in_base64;
use crate::scene::Scene;
pub use rows::{CaseRow, Column, GradeRow, Report, RunRow, VerdictLabel};
use texts::{Texts, Tracebacks};

const MOST_PICTURES: usize = 50;
const MOST_PICTURE_BYTES: usize = 1_500_000;
const PICTURE_SIDE: usize = 420;
/// Each part uses those before it.
const SCRIPT: &str = concat!(
    include_str!("script/data.js"),
    include_str!("script/summary.js"),
    include_str!("script/plot.js"),
    include_str!("script/detail.js"),
    include_str!("script/tables.js"),
);

/// The right answer to a case, or a sentence that says why it is not drawn.
pub type Drawing = Result<Scene, &'static str>;
type Picture = (Option<String>, String);

impl Report {
    /// The failing cases that are to get a picture, by their indices in order. The programs take turns, and one that was
    /// never run gets none.
    pub fn cases_to_draw(&self) -> Vec<usize> {
        let mut turns: Vec<(usize, usize)> = Vec::new();
        for column in self
            .columns
            .iter()
            .filter(|column| column.grade.is_none() || column.runs.iter().any(|run| run.time.is_some()))
        {
            let is_failing = |&index: &usize| {
                self.cases[index].size.is_some() && self.verdicts[column.runs[index].verdict].is_failure
            };
            let mut own: Vec<usize> = (0..self.cases.len()).filter(is_failing).collect();
            own.sort_by_key(|&index| column.runs[index].verdict);
            turns.extend(own.into_iter().enumerate().take(MOST_PICTURES));
        }
        turns.sort_unstable();
        let mut seen = HashSet::new();
        let mut failing: Vec<usize> =
            turns.into_iter().map(|(_, index)| index).filter(|&index| seen.insert(index)).collect();
        failing.truncate(MOST_PICTURES);
        failing.sort_unstable();
        failing
    }

    fn gravest(&self, case: usize) -> usize {
        self.columns.iter().map(|column| column.runs[case].verdict).min().unwrap_or_default()
    }

    /// Writes the page, with the `drawings` of those cases.
    pub fn write(&self, mut out: impl Write, drawings: impl Iterator<Item = (usize, Drawing)>) -> io::Result<()> {
        let folder = common_folder(&self.cases);
        let mut texts = Texts::default();
        let programs: Vec<Value> = self.columns.iter().map(|column| self.program(column, &mut texts)).collect();
        let case = |case: &CaseRow| {
            json!([
                printable(&case.name[folder.len()..]),
                case.problem,
                case.size,
                case.expected.map(|answer| answer.to_string()),
                case.work.map(|work| (work.min(f64::MAX).log10() * 100.0).round() as u32),
                case.bounds
            ])
        };
        let data = json!({
            "title": printable(&self.title),
            "made": self.made,
            "isInterrupted": self.is_interrupted,
            "folder": printable(folder),
            "verdicts": self.verdicts.iter().map(|verdict| json!([verdict.name, verdict.is_failure])).collect::<Vec<_>>(),
            "meanings": self.verdicts.iter().map(|verdict| verdict.meaning).collect::<Vec<_>>(),
            "cases": self.cases.iter().map(case).collect::<Vec<_>>(),
            "programs": programs,
            "texts": texts.list,
            "pictures": self.pictures(drawings)?,
            "mostPictures": MOST_PICTURES,
        });

        let page =
            include_str!("page.html").replace("/* style */", include_str!("page.css")).replace("/* script */", SCRIPT);
        let (before, after) = page.split_once("/* data */").expect("the page has a place for its data");
        // With no `<`, nothing in the data can end its element.
        write!(out, "{before}{}{after}", data.to_string().replace('<', "\\u003c"))
    }

    fn program(&self, column: &Column, texts: &mut Texts) -> Value {
        let mut tracebacks = Tracebacks::for_one_of(self.columns.len());
        let run = |run: &RunRow| {
            let micros = run.time.map(|time| time.as_micros() as u64);
            let mut fields =
                vec![json!(run.verdict), json!(micros), json!(texts.add(&run.answer)), json!(texts.add(&run.note))];
            if self.verdicts[run.verdict].is_failure && !run.stderr.is_empty() {
                fields.push(json!(tracebacks.add(&run.stderr)));
            }
            fields
        };
        let runs: Vec<_> = column.runs.iter().map(run).collect();
        let grade = column.grade.as_ref().map(|GradeRow { student, verdict, cells }| {
            json!([
                verdict.name,
                verdict.is_failure,
                cells.each_ref().map(|cell| printable(cell)),
                student.as_deref().map(printable)
            ])
        });
        json!({
            "name": column.program.as_deref().map(printable),
            "grade": grade,
            "mistakes": column.mistakes,
            "runs": runs,
            "tracebacks": tracebacks.list,
        })
    }

    /// A PNG, if there is one, and words, by the index of their case. Where there is no room for all, those with
    /// the gravest verdicts stay.
    fn pictures(&self, drawings: impl Iterator<Item = (usize, Drawing)>) -> io::Result<HashMap<usize, Picture>> {
        let mut pictures = Vec::new();
        for (index, drawing) in drawings {
            pictures
                .push((index, drawing.map_or_else(|why| Ok((None, why.into())), |scene| self.picture(index, &scene))?));
        }
        pictures.sort_by_key(|&(index, _)| self.gravest(index));
        let mut bytes = 0;
        for (_, picture) in &mut pictures {
            let Some(png) = &picture.0 else { continue };
            if bytes < MOST_PICTURE_BYTES {
                bytes += png.len();
            } else {
                *picture = (None, "Other pictures took all the room that the page has for them.".into());
            }
        }
        Ok(pictures.into_iter().collect())
    }

    fn picture(&self, case: usize, scene: &Scene) -> io::Result<Picture> {
        let sites =
            self.cases[case].sites.as_ref().map(|[green, red]| format!(", with green on {green} and red on {red}"));
        let (label, caption) =
            (if scene.is_unproved() { "" } else { "The right answer. " }, scene.caption(scene.last_step()));
        Ok((Some(png_in_base64(scene, PICTURE_SIDE)?), format!("{label}{caption}{}", sites.unwrap_or_default())))
    }
}

/// The folder, with its final slash, that all the cases are in.
fn common_folder(cases: &[CaseRow]) -> &str {
    let first = cases.first().map_or("", |case| &case.name);
    let mut folders = first.rmatch_indices('/').map(|(slash, _)| &first[..=slash]);
    folders.find(|folder| cases.iter().all(|case| case.name.starts_with(folder))).unwrap_or_default()
}
