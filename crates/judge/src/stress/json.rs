//! The lines of `stress --json`. Fields are only ever added.

use gridwave_batch::Verdict;
use serde_json::json;

use super::StressReport;
use crate::workshop::Unfit;

/// One line for how the hunt for the program called `name` ended.
pub fn stress_json(name: &str, ended: &Result<StressReport, Unfit>) -> String {
    let example = ended.as_ref().ok().and_then(|report| report.failure.as_ref()).map(|failure| &failure.example);
    let verdict = match ended {
        Ok(report) => example.map_or(if report.passed > 0 { Verdict::Accepted } else { Verdict::Skipped }, |example| {
            example.trial.verdict
        }),
        Err(unfit) => unfit.verdict(),
    };
    let line = json!({
        "program": name,
        "verdict": verdict.to_string(),
        "input": example.map(|example| example.problem.to_string()),
        "expected": example.map(|example| example.answer),
        "got": example.map(|example| &example.trial.output),
        "passed": ended.as_ref().map_or(0, |report| report.passed),
        "note": example.and_then(|example| example.trial.cause.clone()).or(ended.as_ref().err().map(Unfit::headline)),
    });
    format!("{line}\n")
}
