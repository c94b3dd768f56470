//! The lines of `stress --json`. Fields are only ever added.

use gridwave_batch::Verdict;
use gridwave_judge::Unfit;
use serde_json::json;

use super::{Counterexample, Fault, StressReport};

/// One line for how the hunt for the program called `name` ended.
pub fn stress_json(name: &str, ended: &Result<StressReport, Unfit>) -> String {
    let (report, gravest) = (ended.as_ref().ok(), ended.as_ref().ok().and_then(StressReport::gravest));
    let (faults, example) = (report.map_or(&[][..], |report| &report.faults), gravest.map(|fault| &fault.example));
    let location = |fault: &Fault| fault.line.as_ref().map(|line| line.location.clone());
    let in_short = |fault: &Fault| {
        let Counterexample { problem, answer, trial, .. } = &fault.example;
        json!({ "verdict": trial.verdict.to_string(), "input": problem.to_string(), "expected": answer, "got": trial.output, "location": location(fault), "cause": fault.line.as_ref().map(|line| &line.cause), "note": fault.remark.as_ref().or(trial.cause.as_ref()) })
    };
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
        "mistakes": report.map_or(&[][..], |report| &report.explanation.mistakes),
        "traits": report.map_or(&[][..], |report| &report.explanation.traits),
        "location": gravest.into_iter().chain(faults).find_map(location),
        "faults": faults.iter().map(in_short).collect::<Vec<_>>(),
        "passed": ended.as_ref().map_or(0, |report| report.passed),
        "note": example.and_then(|example| example.trial.cause.clone()).or(ended.as_ref().err().map(Unfit::headline)),
    });
    format!("{line}\n")
}
