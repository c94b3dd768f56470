//! The lines of `saved --json`. Fields are only ever added.

use gridwave_search::Summary;
use serde::Serialize;

use super::outcome::Asked;

#[derive(Serialize)]
struct Line<'s> {
    name: Option<&'s str>,
    best: u32,
    upper_bound: u32,
    complete: bool,
    share_decided: Option<f64>,
    seconds: Option<f64>,
    date: Option<String>,
    rows: Option<usize>,
    cols: Option<usize>,
    sites: Option<usize>,
    green_fluids: Option<usize>,
    red_fluids: Option<usize>,
    shard: Option<[usize; 2]>,
    cross_check: Option<&'static str>,
    id: Option<String>,
    question: Option<Asked>,
}

/// One line of JSON.
pub fn summary_json(summary: &Summary) -> String {
    let [rows, cols, sites, green_fluids, red_fluids] = summary.size.map_or([None; 5], |size| size.map(Some));
    let line = Line {
        name: summary.name.as_deref(),
        best: summary.best,
        upper_bound: summary.upper_bound,
        complete: summary.best == summary.upper_bound,
        share_decided: summary.share_decided,
        seconds: summary.time.map(|time| time.as_micros() as f64 / 1e6),
        date: summary.date_text(),
        rows,
        cols,
        sites,
        green_fluids,
        red_fluids,
        shard: summary.shard.map(|shard| [shard.index(), shard.count()]),
        cross_check: summary.cross_check.map(|engine| engine.name()),
        id: summary.fingerprint.map(Summary::id_of),
        question: Asked::of(&summary.question),
    };
    serde_json::to_string(&line).expect("numbers and text always serialise") + "\n"
}
