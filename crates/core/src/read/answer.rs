//! The expected answer that may follow a grid.

use super::Size;
use super::line::{Line, Lines};

const ANSWER_WORDS: [&str; 4] = ["output", "result", "출력", "결과"];
/// These win over the others, which may label what a faulty program printed.
const RIGHT_ANSWER_WORDS: [&str; 6] = ["ans", "expected", "correct", "정답", "답", "기대"];
const WRONG_ANSWER_WORDS: [&str; 6] = ["my", "your", "actual", "wrong", "내", "오답"];

/// A lone number before a case.
#[derive(Clone, Copy)]
pub(super) struct Numbering {
    pub(super) number: u64,
    /// Whether it could be the number of cases in the text, and not this one's.
    pub(super) may_be_a_total: bool,
    /// Whether it comes straight after a case that has no answer.
    pub(super) follows_a_bare_case: bool,
}

/// Takes the answer from `lines`, if one is next but for a label and decoration. After a case with a
/// `numbering`, a number may be the next one's.
pub(super) fn read(lines: &mut Lines, numbering: Option<Numbering>, warnings: &mut Vec<String>) -> Option<u64> {
    let before = *lines;
    let (mut label, mut line, mut answer) = labelled_number(lines)?;
    if let Some(numbering) = numbering.filter(|_| trust(&label) == 0 && !has_word(&label, &ANSWER_WORDS)) {
        let (counts_on, is_last) = (numbering.number.checked_add(1) == Some(answer), !is_a_case_next(*lines));
        let may_count = match is_last {
            true => counts_on && numbering.follows_a_bare_case,
            false => answer > numbering.number || !numbering.may_be_a_total,
        };
        if may_count {
            let doubt =
                format!("line {} may be the next case's number, so it was not taken as the answer", line.number);
            warnings.extend((numbering.may_be_a_total || !counts_on || is_last).then_some(doubt));
            *lines = before;
            return None;
        }
    }
    let mut ahead = *lines;
    if let Some(second) = labelled_number(&mut ahead)
        .filter(|(other, ..)| trust(other) > trust(&label) && (trust(other) > 0 || has_word(other, &ANSWER_WORDS)))
    {
        ((label, line, answer), *lines) = (second, ahead);
    }
    // A second number may count off the next case. Otherwise nothing says which is the answer.
    let mut ahead = *lines;
    if ahead.next().and_then(Line::lone_number).is_some() && ahead.next().and_then(Size::parse).is_none() {
        warnings.push(format!("line {} starts a list of numbers, so none was taken as the answer", line.number));
        return None;
    }
    (trust(&label) >= 0).then_some(answer)
}

/// Whether a size line comes before any number, or any label of an answer.
fn is_a_case_next(mut lines: Lines) -> bool {
    let next = std::iter::from_fn(|| lines.next());
    next.take_while(|line| {
        line.lone_number().is_none()
            && after_label(*line).is_none()
            && !has_word(&line.text.to_lowercase(), &ANSWER_WORDS)
    })
    .any(|line| Size::parse(line).is_some())
}

/// Takes a number and its label, in lower case, if they are next.
fn labelled_number<'a>(lines: &mut Lines<'a>) -> Option<(String, Line<'a>, u64)> {
    let (mut ahead, mut label) = (*lines, None);
    loop {
        let line = ahead.next()?;
        let alone = line.lone_number().map(|number| (label.clone().unwrap_or_default(), number));
        if let Some((label, number)) = alone.or_else(|| after_label(line)) {
            *lines = ahead;
            return Some((label, line, number));
        }
        // The judge's page has a button beside each label, which is copied with it.
        if !line.is_decoration() && !matches!(line.text.trim(), "복사" | "Copy") {
            if label.is_some() || Size::parse(line).is_some() || super::grid::starts_without_size(line, ahead.peek()) {
                return None;
            }
            label = Some(line.text.chars().take(40).flat_map(char::to_lowercase).collect());
        }
    }
}

fn after_label(line: Line) -> Option<(String, u64)> {
    let (label, rest) = line.split_label()?;
    let number = rest.lone_number().filter(|_| trust(&label) != 0 || has_word(&label, &ANSWER_WORDS))?;
    Some((label, number))
}

/// How far a number under `label` is to be believed.
fn trust(label: &str) -> i8 {
    let is_wrong = label.split(|char: char| !char.is_alphabetic()).any(|word| WRONG_ANSWER_WORDS.contains(&word));
    if is_wrong { -1 } else { has_word(label, &RIGHT_ANSWER_WORDS).into() }
}

fn has_word(label: &str, beginnings: &[&str]) -> bool {
    label.split(|char: char| !char.is_alphabetic()).any(|word| beginnings.iter().any(|start| word.starts_with(start)))
}
