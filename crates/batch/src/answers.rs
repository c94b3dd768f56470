//! Writing the answer files that a suite lacks.

use std::io;
use std::path::PathBuf;

use gridwave_cases::AnswerNamer;
use gridwave_host::write_new;

use crate::record::{Record, Verdict};
use crate::suite::Suite;

/// Writes an answer file for each input that has none and is wholly solved, named as its neighbours'
/// are. No file is ever overwritten.
#[derive(Debug)]
pub struct AnswerWriter<'s> {
    suite: &'s Suite,
    namer: AnswerNamer<'s>,
    /// The answers of the current input, while none of its cases has failed or is missing.
    answers: Option<String>,
    count: usize,
    is_needed: bool,
}

impl<'s> AnswerWriter<'s> {
    /// A writer for the records of `suite`.
    pub fn new(suite: &'s Suite) -> Self {
        Self { suite, namer: AnswerNamer::learn_from(&suite.0.list), answers: None, count: 0, is_needed: false }
    }

    /// The files that it may write.
    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.suite
            .0
            .list
            .iter()
            .filter(|input| input.answer_file().is_none())
            .filter_map(|input| self.namer.name_for(input))
    }

    /// Takes the next record. If that completes an input's answers, it gives the file written, or why there is none.
    pub fn add(&mut self, record: &Record) -> Option<io::Result<PathBuf>> {
        let input = self.suite.0.list.get(record.origin.input).filter(|input| input.answer_file().is_none())?;
        if record.origin.number == 0 {
            (self.answers, self.count, self.is_needed) = (Some(String::new()), 0, false);
        }
        let is_sound =
            matches!(record.verdict, Verdict::Unchecked | Verdict::Accepted) && record.origin.number == self.count;
        let (mut answers, answer) = self.answers.take().zip(record.answer.as_deref()).filter(|_| is_sound)?;
        answers.extend([answer, "\n"]);
        self.count += 1;
        self.is_needed |= record.verdict == Verdict::Unchecked;
        if !(record.origin.is_last && self.is_needed) {
            self.answers = Some(answers);
            return None;
        }
        let path = self.namer.name_for(input);
        let path = path.ok_or_else(|| io::Error::other("it is not a file in a folder; unpack or save it first"));
        let written = path.and_then(|path| write_new(&path, &answers).map(|()| path));
        Some(written.map_err(|error| io::Error::other(format!("cannot write the answer of {}: {error}", input.name))))
    }
}
