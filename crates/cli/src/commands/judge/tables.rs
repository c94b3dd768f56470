//! What `judge` prints.

use std::fmt::Write;

use gridwave_base::printable;
use gridwave_batch::{Record, Tally, Verdict};
use gridwave_diagnose::Review;
use gridwave_judge::{Grade, Scorecard, Unfit};
use unicode_width::UnicodeWidthStr;

use crate::{console, words};

/// Failures listed for each of several programs.
const LISTED_OF_SEVERAL: usize = 3;
/// A longer name pushes its own row out of line, and not the whole table.
const WIDEST_NAME: usize = 32;

/// All that is known of one program.
pub(super) struct Assessment<'a> {
    pub(super) card: &'a Scorecard<'a>,
    pub(super) grade: Grade<'a>,
    pub(super) review: Review,
}

/// The first `most` failures of a program, and its mistakes. The gaps of the tests are listed apart.
pub(super) fn failures(card: &Scorecard, review: &Review, most: usize) -> String {
    if let Some(Unfit::NotBuilt(errors)) = &card.unfit {
        return words::not_built(errors);
    }
    let failures: Vec<&Record> =
        card.records().filter(|record| record.verdict.is_failure() && !record.verdict.is_gap()).collect();
    let mut text: String = failures.iter().copied().take(most).map(words::finding).collect();
    if failures.len() > most {
        let _ = writeln!(text, "and {} more: -o FILE and --html FILE list them all", failures.len() - most);
    }
    explanations(review, str::to_owned).iter().for_each(|line| _ = writeln!(text, "{line}"));
    text
}

/// A sentence at a time. `short` gives what a case is to be called.
pub(super) fn explanations(review: &Review, short: impl Fn(&str) -> String) -> Vec<String> {
    let lines = review.lines.iter().map(|(line, case)| {
        let on = case.as_deref().map(|case| format!(", on {}", short(case)));
        printable(&format!("Line: {line}{}.", on.unwrap_or_default())).into_owned()
    });
    lines.chain(review.explanations.iter().flat_map(words::explanation)).collect()
}

pub(super) fn each_ones_failures(assessments: &[Assessment]) -> String {
    let texts =
        assessments.iter().map(|own| (&own.grade.entrant.name, failures(own.card, &own.review, LISTED_OF_SEVERAL)));
    let failing = texts.filter(|(_, text)| !text.is_empty());
    failing.map(|(program, text)| format!("{}\n{}\n", printable(program), words::indented(&text))).collect()
}

/// How often each program got each verdict.
pub(super) fn of_verdicts(cards: &[Scorecard]) -> String {
    let tally =
        |cards: &[Scorecard]| cards.iter().flat_map(Scorecard::records).map(|record| record.verdict).collect::<Tally>();
    let verdicts: Vec<Verdict> = tally(cards).verdicts().rev().collect();
    let width = |verdict: &Verdict| verdict.to_string().len().max(cards[0].cases.len().to_string().len()) + 2;
    let mut text =
        verdicts.iter().map(|verdict| console::coloured(*verdict, width(verdict))).collect::<String>() + "program\n";
    for card in cards {
        let counts = tally(std::slice::from_ref(card));
        verdicts.iter().for_each(|verdict| _ = write!(text, "{:<1$}", counts.of(*verdict), width(verdict)));
        let _ = writeln!(text, "{}", printable(&card.entrant.name));
    }
    text
}

pub(super) fn grade_cells(grade: &Grade) -> [String; 5] {
    let failure = [grade.first_failure.unwrap_or_default(), &grade.note].into_iter().filter(|part| !part.is_empty());
    [
        grade.entrant.language.unwrap_or_default().into(),
        format!("{}/{}", grade.passed, grade.cases),
        grade.max_time.map(|time| words::time(time.as_secs_f64())).unwrap_or_default(),
        grade.max_memory_kb.map(|kb| format!("{} MB", kb.div_ceil(1024))).unwrap_or_default(),
        failure.collect::<Vec<_>>().join(": "),
    ]
}

pub(super) fn of_grades(grades: &[&Grade]) -> String {
    let width = grades
        .iter()
        .map(|grade| printable(&grade.entrant.name).width())
        .fold("program".len(), usize::max)
        .min(WIDEST_NAME);
    let line = |name: &str, verdict: &str, [language, passed, time, memory, failure]: [&str; 5]| {
        let padding = " ".repeat(width.saturating_sub(name.width()));
        let line = format!("{name}{padding}  {language:10}  {verdict}  {passed:>7}  {time:>7}  {memory:>7}  {failure}");
        format!("{}\n", line.trim_end())
    };
    let row = |grade: &Grade| {
        let [language, passed, time, memory, _] = grade_cells(grade);
        let failure = match (grade.first_failure, &grade.unfinished) {
            (Some(case), Some(why)) => &format!("{case}; {why}"),
            (None, _) if grade.verdict != Verdict::CompileError => &grade.note,
            (case, _) => case.unwrap_or_default(),
        };
        let (name, verdict) = (printable(&grade.entrant.name), console::coloured(grade.verdict, 7));
        line(&name, &verdict, [&language, &passed, &time, &memory, &printable(failure)])
    };
    line("program", "verdict", ["language", "passed", "time", "memory", "first failure, or note"])
        + &grades.iter().copied().map(row).collect::<String>()
}
