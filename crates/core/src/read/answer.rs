//! The expected answer that may follow a grid.

use super::Size;
use super::line::{Line, Lines};

const ANSWER_WORDS: [&str; 7] = ["output", "ans", "expected", "result", "출력", "답", "결과"];

/// Takes the answer from `lines`, if one is next but for a label and decoration.
pub(super) fn read(lines: &mut Lines, warnings: &mut Vec<String>) -> Option<u64> {
    let mut ahead = *lines;
    let mut labelled = false;
    let (line, answer) = loop {
        let line = ahead.next()?;
        if let Some(answer) = line.lone_number().or_else(|| after_label(line)) {
            break (line, answer);
        }
        if !line.is_decoration() {
            if labelled || Size::parse(line).is_some() || super::grid::starts_without_size(line, ahead.peek()) {
                return None;
            }
            labelled = true;
        }
    };
    *lines = ahead;
    // A second number may count off the next case. Otherwise nothing says which is the answer.
    if ahead.next().and_then(Line::lone_number).is_some() && ahead.next().and_then(Size::parse).is_none() {
        warnings.push(format!("line {} starts a list of numbers, so none was taken as the answer", line.number));
        return None;
    }
    Some(answer)
}

fn after_label(line: Line) -> Option<u64> {
    let (label, rest) = line.split_label()?;
    rest.lone_number().filter(|_| ANSWER_WORDS.iter().any(|word| label.contains(word)))
}
