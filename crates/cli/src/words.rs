//! Numbers and results, for people.

use std::time::Duration;

pub(crate) use gridwave_base::grouped;
use gridwave_base::{plural, printable};
use gridwave_batch::{Account, Damage, Record, Suite, Verdict};
use gridwave_core::Count;
use gridwave_diagnose::Explanation;
use gridwave_judge::Trial;
use gridwave_search::Findings;

use crate::console::coloured;

/// `1,234,567`, or `3.1e68` where the digits would not fit on a line.
pub(crate) fn count(count: &Count) -> String {
    count.to_u128().map_or_else(|| count.rough(), grouped)
}

/// `1,234 placements`.
pub(crate) fn placements(all: &Count) -> String {
    format!("{} placement{}", count(all), if *all == 1 { "" } else { "s" })
}

/// `4.5 billion`.
pub(crate) fn roughly(number: f64) -> String {
    match [(1e12, "trillion"), (1e9, "billion"), (1e6, "million")].into_iter().find(|&(unit, _)| number >= unit) {
        _ if number >= 1e15 => format!("{number:.1e}"),
        Some((unit, name)) => format!("{:.1} {name}", number / unit),
        None => grouped(number.round() as u128),
    }
}

pub(crate) fn time(seconds: f64) -> String {
    match seconds {
        ..0.01 => format!("{:.1} ms", seconds * 1e3),
        ..1.0 => format!("{:.0} ms", seconds * 1e3),
        ..100.0 => format!("{seconds:.1} s"),
        ..6000.0 => format!("{:.0} min", seconds / 60.0),
        ..200_000.0 => format!("{:.1} hours", seconds / 3600.0),
        ..63e6 => format!("{:.0} days", seconds / 86_400.0),
        _ => format!("{} years", roughly(seconds / 31_557_600.0)),
    }
}

/// `1:02:03`, or `2:03` within the first hour.
pub(crate) fn clock(time: Duration) -> String {
    let (hours, minutes, seconds) = (time.as_secs() / 3600, time.as_secs() / 60 % 60, time.as_secs() % 60);
    if hours > 0 { format!("{hours}:{minutes:02}:{seconds:02}") } else { format!("{minutes}:{seconds:02}") }
}

/// Rounded down, so that only what is finished is 100%.
pub(crate) fn percent(share: f64) -> String {
    format!("{:.1}%", (share * 1000.0).floor().min(999.0) / 10.0)
}

/// The same, but a `share` of 1 is taken to be finished.
pub(crate) fn percent_or_all(share: f64) -> String {
    if share < 1.0 { percent(share) } else { "100%".into() }
}

/// How much of a search, or of its shard, is decided.
pub(crate) fn decided(findings: &Findings) -> String {
    if findings.is_finished() { "100%".into() } else { percent(findings.share_decided()) }
}

/// `text` as a shell would need it.
pub(crate) fn quoted(text: &str) -> String {
    printable(&shlex::try_quote(text).unwrap_or(text.into())).into_owned()
}

/// `20 cases in 12 ms: 19 AC, 1 WA; 1 with a warning; 2 other files passed over`.
pub(crate) fn summary(account: &Account, suite: &Suite, took: Duration) -> String {
    let (rows, took) = (account.tally.total(), time(took.as_secs_f64()));
    format!("{} in {took}{}{account}{}", plural(rows, "case"), if rows > 0 { ": " } else { "" }, passed_over(suite))
}

pub(crate) fn passed_over(suite: &Suite) -> String {
    if suite.passed_over() > 0 {
        format!("; {} passed over", plural(suite.passed_over(), "other file"))
    } else {
        String::new()
    }
}

/// One line for a case that is not AC.
pub(crate) fn finding(record: &Record) -> String {
    let details = record.details();
    let line = if details.is_empty() { record.title() } else { format!("{}: {details}", record.title()) };
    format!("{} {}\n", coloured(record.verdict, 9), printable(&line))
}

/// What a program printed, and why that fails.
pub(crate) fn outcome(trial: &Trial) -> String {
    let parts = [&trial.output].into_iter().chain(&trial.cause).filter(|part| !part.is_empty());
    Vec::from_iter(parts.map(String::as_str)).join("; ")
}

pub(crate) fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}

/// Another program's words, set in.
pub(crate) fn quotation<'t>(lines: impl IntoIterator<Item = &'t str>) -> String {
    lines.into_iter().map(|line| format!("  {}\n", printable(&line.replace('\t', "    ")))).collect()
}

pub(crate) fn not_built(errors: &str) -> String {
    format!("{} it does not build:\n{}", coloured(Verdict::CompileError, 9), quotation(errors.lines()))
}

/// One sentence a line.
pub(crate) fn explanation(Explanation { diagnosis, traits, .. }: &Explanation) -> impl Iterator<Item = String> {
    let traits = traits.iter().map(|statement| format!("Pattern: {}.", printable(statement)));
    diagnosis.iter().map(|diagnosis| format!("Diagnosis: {diagnosis}.")).chain(traits)
}

/// What follows the name of a journal.
pub(crate) fn damage(Damage { first_line, lines, bytes, .. }: &Damage) -> String {
    let (lines, bytes) = (plural(*lines, "damaged line"), grouped(*bytes as u128));
    format!("has at least {lines} ({bytes} bytes), starting at line {first_line}")
}

pub(crate) fn ready(threads: usize) -> String {
    format!("every worker has started: {} in all", plural(threads, "thread"))
}
