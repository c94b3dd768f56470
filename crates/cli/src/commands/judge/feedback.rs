//! What a student's page says. It is given nothing of any other student's, and shows nothing of the teacher's machine.

use std::collections::HashSet;
use std::io::{self, Write};
use std::path::{Path, is_separator};

use gridwave_batch::Record;
use gridwave_core::Settings;
use gridwave_diagnose::Counterexample;
use gridwave_judge::{Unfit, last_parts};
use gridwave_render::{Example, Feedback, PageTop};

use super::tables::{self, Assessment};
use crate::commands::stress::account::is_printed;
use crate::report::{MOST_CELLS_DRAWN, label, now, solved_scene};
use crate::words;

/// Writes the page of `student`.
pub(super) fn write(
    out: &mut dyn Write,
    student: &str,
    assessments: &[Assessment],
    settings: &Settings,
) -> io::Result<()> {
    let own: Vec<&Assessment> =
        assessments.iter().filter(|assessment| assessment.grade.entrant.student == student).collect();
    let summary = |Assessment { card, grade, .. }: &&Assessment| match &card.unfit {
        Some(Unfit::Unavailable(_) | Unfit::Interrupted) => "not judged".into(),
        _ if grade.unfinished.is_some() && grade.first_failure.is_none() => "not fully judged".into(),
        _ if grade.unfinished.is_some() => format!("{}, not fully judged", grade.verdict),
        _ => format!("{}, {} of {} passed", grade.verdict, grade.passed, grade.cases),
    };
    let headline = format!("{student}: {}", Vec::from_iter(own.iter().map(summary)).join("; "));
    // The command may name other students.
    let heading = PageTop { headline, command: String::new(), made: now() };
    Feedback::write(out, &heading, &Vec::from_iter(own.iter().map(|assessment| feedback(assessment, settings))))
}

/// `text` without the folders of this machine. `/dev/stdin` is the same everywhere.
fn without_folders(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some(next) = rest.chars().next() {
        let is_start = !kept.ends_with(|char: char| char.is_alphanumeric() || ".…_-".contains(char));
        let ends = rest.match_indices(is_separator).map(|(end, _)| end + 1);
        let is_folder = |&end: &usize| Path::new(&rest[..end]).is_dir();
        let may_be_path =
            is_start && Path::new(rest).is_absolute() && !rest.starts_with("/dev/") && !rest.starts_with("//");
        let folder = may_be_path.then(|| ends.take_while(is_folder).skip(1).last()).flatten();
        kept += if folder.is_some() { "…/" } else { &rest[..next.len_utf8()] };
        rest = &rest[folder.unwrap_or(next.len_utf8())..];
    }
    kept
}

/// gridwave's own `note` without its advice on flags, which is for the teacher.
fn without_flags(note: &str) -> String {
    let is_advice =
        |part: &str| !part.starts_with("standard error") && part.split(' ').any(|word| word.starts_with("--"));
    without_folders(&Vec::from_iter(note.split("; ").filter(|part| !is_advice(part))).join("; "))
}

fn feedback(Assessment { card, grade, review }: &Assessment, settings: &Settings) -> Feedback {
    let records = || card.records().filter(|record| !record.verdict.blames_the_tests() && card.unfit.is_none());
    // A case is called by as little of its path as tells them all apart.
    let names = |parts| records().map(|record| last_parts(&record.case, parts)).collect::<HashSet<_>>().len();
    let parts = (1..).find(|&parts| names(parts) == names(usize::MAX)).unwrap_or(1);
    let short = |case: &str| last_parts(case, parts).to_owned();
    let run = |Record { case, verdict, expected, answer, time, cause, .. }: &Record| {
        let (right, time) = (expected.map(|right| right.to_string()), time.map(|time| words::time(time.as_secs_f64())));
        let cells = [
            Some(short(case)),
            right,
            answer.as_deref().map(without_folders),
            time,
            cause.as_deref().map(without_flags),
        ];
        (label(*verdict, true), cells.map(Option::unwrap_or_default))
    };
    let status = match (&card.unfit, &grade.unfinished) {
        (Some(Unfit::NotBuilt(_)), _) => Some("It does not build.".into()),
        (Some(unfit), _) => Some(format!("It was not judged: {}.", without_flags(&unfit.to_string()))),
        (None, Some(why)) => Some(format!("This is not a final count: {} passed, and {why}.", grade.passed)),
        (None, None) => None,
    };
    let remarks = card.entrant.remarks.iter().map(|remark| format!("Note: {remark}."));
    let explanation = status.into_iter().chain(remarks).chain(tables::explanations(review, short));

    let example = |(Counterexample { problem, answer, trial, .. }, case): &(Counterexample, Option<String>)| {
        let origin = case
            .as_deref()
            .map_or("This is not one of the tests".into(), |case| format!("This is the test {}", short(case)));
        let outcome = without_flags(&words::outcome(trial));
        (problem.size().0 * problem.size().1 <= MOST_CELLS_DRAWN).then(|| Example {
            verdict: trial.verdict.to_string(),
            caption: format!("{origin}. The right answer is {answer}. Your program: {outcome}."),
            stderr: without_folders(&trial.stderr),
            input: problem.to_string(),
            is_printed: is_printed(problem),
            scene: solved_scene(problem, settings),
        })
    };
    Feedback {
        program: without_folders(&grade.entrant.name),
        explanation: explanation.map(|line| without_folders(&line)).collect(),
        errors: without_folders(card.errors()),
        examples: review.examples.iter().filter_map(example).collect(),
        runs: records().map(run).collect(),
    }
}
