//! The lines of `--json`. Fields are only ever added.

use gridwave_core::Cell;
use gridwave_search::Findings;
use serde::Serialize;

/// Counts of placements are strings, since they outgrow the 2^53 of most JSON readers.
#[derive(Serialize)]
#[serde(tag = "problem", rename_all = "lowercase")]
enum Line {
    Lake {
        answer: Option<u32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        complete: Option<bool>,
    },
    Garden {
        answer: u32,
        complete: bool,
        placements: String,
        optimal: Option<String>,
        green: Vec<[usize; 2]>,
        red: Vec<[usize; 2]>,
    },
}

pub(crate) fn lake(answer: Option<u32>) -> String {
    line(&Line::Lake { answer, complete: answer.is_none().then_some(false) })
}

pub(crate) fn garden(findings: &Findings) -> String {
    let from_one = |cells: &[Cell]| cells.iter().map(|cell| [cell.row + 1, cell.col + 1]).collect();
    let placement = findings.placement();
    line(&Line::Garden {
        answer: findings.flowers(),
        complete: findings.is_complete(),
        placements: findings.garden().placements().to_string(),
        optimal: findings.optimal().map(|count| count.to_string()),
        green: from_one(placement.green()),
        red: from_one(placement.red()),
    })
}

fn line(line: &Line) -> String {
    serde_json::to_string(line).expect("numbers and text always serialise") + "\n"
}
