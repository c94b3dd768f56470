//! The line at fault, as a traceback or a sanitizer gives it.

use std::fmt;

use gridwave_judge::{Program, last_words};

/// What a runtime or a sanitizer says, with `|` between its forms, and what that means. The first that is found counts.
const MEANINGS: [(&str, &str); 17] = [
    (
        "stack-overflow|RecursionError|StackOverflowError|Maximum call stack",
        "the recursion goes too deep, or never ends",
    ),
    (
        "!this->empty()|!empty()|from an empty|from empty|NoSuchElementException",
        "something is taken from a queue, a list or an input that has no more",
    ),
    ("out of bounds|IndexError|OutOfBounds|out_of_range|insufficient space", OUTSIDE),
    ("buffer-overflow|buffer-underflow|__n < this->size()|__pos <= size()", OUTSIDE),
    ("use-after|double-free", "memory is used after it was given up"),
    ("0xbebebebe", "a pointer is used that was never set"),
    ("signed integer overflow", "a number outgrows its type"),
    ("ZeroDivisionError|by zero", "it divides by zero"),
    ("without returning a value", "a function ends without returning a value"),
    ("null pointer|NullPointerException", "a null pointer is used"),
    ("properties of undefined", "a value is undefined, as a row outside the grid is"),
    ("FileNotFound|ENOENT", "it opens a file that is not there: the case is on standard input"),
    ("EOFError", "it reads past the end of the input"),
    ("NumberFormatException|InputMismatchException|invalid literal", "it reads a number where the input has none"),
    ("MemoryError", "it runs out of memory"),
    ("SEGV", "it touches memory that is not its own"),
    ("ABRT", "it aborts"),
];
const OUTSIDE: &str = "an index is outside its array";
/// Parts of the paths of a language's own files.
const NOT_THE_AUTHORS: [&str; 5] = ["node:", "<frozen", "/lib/python", "/lib/pypy", "/rustc/"];

/// A line of a program, and what goes wrong there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FaultyLine {
    /// `file:line`.
    pub location: String,
    /// In plain words, and then as it was reported.
    pub cause: String,
}

impl fmt::Display for FaultyLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.location, self.cause)
    }
}

impl FaultyLine {
    pub(super) fn saying(location: &str, cause: String) -> Self {
        Self { location: location.into(), cause }
    }

    fn new(location: String, report: &str) -> Self {
        let meaning = MEANINGS.iter().find(|(signs, _)| signs.split('|').any(|sign| report.contains(sign)));
        let report = format!("{:.200}", report.trim());
        Self { location, cause: meaning.map_or(report.clone(), |(_, meaning)| format!("{meaning} ({report})")) }
    }
}

/// `file:line` from `file:line` or `file:line:column`, if the file is the author's.
fn place(text: &str) -> Option<String> {
    let is_number = |word: &str| word.parse::<u32>().is_ok_and(|number| number > 0);
    let (start, last) = text.trim().trim_end_matches(':').rsplit_once(':').filter(|(_, last)| is_number(last))?;
    let (file, line) = start.rsplit_once(':').filter(|(_, line)| is_number(line)).unwrap_or((start, last));
    let is_foreign = NOT_THE_AUTHORS.iter().any(|part| file.contains(part));
    (file.contains('.') && !is_foreign).then(|| format!("{}:{line}", file.trim_start_matches("file://")))
}

/// The author's innermost line in what Python, Java, Node or Rust printed as it crashed.
pub(crate) fn in_traceback(stderr: &str) -> Option<FaultyLine> {
    let lines: Vec<&str> = stderr.lines().map(str::trim).collect();
    let python = |line: &&str| {
        let (file, rest) = line.strip_prefix("File \"")?.rsplit_once("\", line ")?;
        place(&format!("{file}:{}", rest.split(',').next()?))
    };
    if let Some(location) = lines.iter().rev().find_map(python) {
        return Some(FaultyLine::new(location, lines.last()?));
    }
    if let Some((at, location)) =
        lines.iter().enumerate().find_map(|(at, line)| Some((at, place(line.split_once("panicked at ")?.1)?)))
    {
        return Some(FaultyLine::new(location, lines.get(at + 1)?));
    }
    let frame = |line: &&str| {
        let frame =
            line.strip_prefix("at ").filter(|frame| !frame.starts_with("java.") && !frame.starts_with("jdk."))?;
        place(frame.strip_suffix(')').and_then(|frame| frame.split_once('(')).map_or(frame, |(_, inside)| inside))
    };
    let report = last_words(stderr)?;
    let report =
        report.rsplit_once("\" java.").map_or(report, |(_, rest)| rest.split_once('.').map_or(rest, |(_, name)| name));
    Some(FaultyLine::new(lines.iter().find_map(frame)?, report))
}

/// The author's innermost line in a sanitizer's report, whose frames are written `@file:line`.
pub(super) fn in_sanitizer_report(stderr: &str, program: &Program) -> Option<FaultyLine> {
    let is_own = |location: &String| program.line(location).is_some();
    let lines = || stderr.lines().map(str::trim);
    let frame = || {
        lines()
            .take_while(|line| !line.contains("is located"))
            .find_map(|line| place(line.strip_prefix('@')?).filter(is_own))
    };
    if let Some((location, report)) = lines().find_map(|line| line.split_once(": runtime error: ")) {
        return Some(FaultyLine::new(place(location).filter(is_own).or_else(frame)?, report));
    }
    let kind = lines().find_map(|line| line.split_once("ERROR: AddressSanitizer: "))?.1.split(' ').next()?;
    let assertion = lines()
        .find_map(|line| line.find("Assertion ").or_else(|| line.find("terminate called")).map(|at| &line[at..]));
    Some(FaultyLine::new(frame()?, assertion.unwrap_or(kind)))
}
