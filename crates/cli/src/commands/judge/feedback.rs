//! `judge --feedback`: a page for each student.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gridwave_base::path_name;
use gridwave_batch::{Batch, Record, Suite};
use gridwave_core::Problem;
use gridwave_diagnose::Review;
use gridwave_judge::{Class, Grade, Standing, Unfit};
use gridwave_render::{Example, Feedback, Heading, Label, Medium};

use super::tables;
use crate::commands::stress::account::is_printed;
use crate::destination::{Content, Destination, Force};
use crate::endings::check_folder_name;
use crate::programs::file_name;
use crate::report::{now, solved_scene};
use crate::session::Session;
use crate::words;

/// Each student's name and page.
pub(super) struct Pages(Vec<(String, Destination)>);

/// All that is known of one program.
pub(super) type Outcome<'a> = (&'a Standing, &'a Grade<'a>, &'a Review);

impl Pages {
    /// Fails if any page in `folder` cannot be written, or would replace something else.
    pub(super) fn check(folder: &Path, class: &Class, force: &Force, read: &[&Path]) -> Result<Self> {
        check_folder_name(folder)?;
        std::fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", path_name(folder)))?;
        let (mut seen, mut taken) = (HashSet::new(), HashSet::new());
        let students = class
            .submissions
            .iter()
            .map(|one| one.student.as_ref().unwrap_or(&one.name))
            .filter(|name| seen.insert(*name));
        let page = |student: &String| {
            let path: PathBuf = folder.join(file_name(student, &mut taken) + ".html");
            Ok((student.clone(), force.check(Content::Rendered(Medium::Feedback), &path, read.iter().copied())?))
        };
        students.map(page).collect::<Result<_>>().map(Self)
    }

    pub(super) fn write(&self, session: &Session, batch: &Batch, suite: &Suite, results: &[Outcome]) -> Result<()> {
        let write = |(student, page): &(String, Destination)| {
            let own = || {
                results
                    .iter()
                    .filter(|(standing, ..)| standing.student.as_ref().unwrap_or(&standing.program) == student)
            };
            let summaries: Vec<String> = own()
                .map(|(_, grade, _)| format!("{}, {} of {} passed", grade.verdict, grade.passed, grade.cases))
                .collect();
            // The command may name other students.
            let heading = Heading {
                headline: format!("{student}: {}", summaries.join("; ")),
                command: String::new(),
                made: now(),
            };
            let programs: Vec<Feedback> = own().map(|&result| feedback(batch, suite, result)).collect();
            page.write(session, |out| Feedback::write(out, &heading, &programs))
        };
        // A page that cannot be written costs the others nothing.
        self.0.iter().map(write).collect::<Vec<_>>().into_iter().collect()
    }
}

fn feedback(batch: &Batch, suite: &Suite, (standing, grade, review): Outcome) -> Feedback {
    let run = |record: &Record| {
        let (right, time) =
            (record.expected.map(|answer| answer.to_string()), record.time.map(|time| words::time(time.as_secs_f64())));
        let cells = [Some(record.case.clone()), right, record.answer.clone(), time, Some(record.note())]
            .map(Option::unwrap_or_default);
        (Label { name: record.verdict.to_string(), is_failure: record.verdict.is_failure() }, cells)
    };
    let records =
        || tables::records(standing).filter(|record| !record.verdict.blames_the_tests() && standing.unfit.is_none());
    let (status, errors) = match &standing.unfit {
        Some(Unfit::NotBuilt(errors)) => (Some("It does not build.".into()), errors.clone()),
        Some(unfit) => (Some(format!("It was not judged: {unfit}.")), String::new()),
        None => (
            Some(format!("Note: {}.", grade.note)).filter(|_| grade.first_failure.is_none() && !grade.note.is_empty()),
            String::new(),
        ),
    };
    let example = |problem: &Problem, caption| Example {
        caption,
        input: is_printed(problem).then(|| problem.to_string()),
        scene: solved_scene(problem, &batch.settings),
    };
    let cells = |(rows, cols): (usize, usize)| rows * cols;
    let smallest = records().filter(|record| record.verdict.is_failure()).min_by_key(|record| record.size.map(cells));
    let example = match (smallest, &review.example) {
        (Some(record), Some(found)) if Some(cells(found.problem.size())) < record.size.map(cells) => {
            let said: Vec<&str> = [&found.trial.output]
                .into_iter()
                .chain(&found.trial.cause)
                .map(String::as_str)
                .filter(|part| !part.is_empty())
                .collect();
            Some(example(
                &found.problem,
                format!("The right answer is {}. Your program: {}.", found.answer, said.join("; ")),
            ))
        }
        (Some(record), _) => {
            let problem = batch.revisit(suite, [record]).next().flatten();
            problem.map(|problem| {
                example(&problem, format!("{} on {}: {}.", record.verdict, record.case, record.details()))
            })
        }
        (None, _) => None,
    };
    let explanation = status.into_iter().chain(tables::explanations(review)).collect();
    Feedback { program: standing.program.clone(), explanation, errors, example, runs: records().map(run).collect() }
}
