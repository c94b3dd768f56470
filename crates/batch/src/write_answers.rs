//! Writing the answer files that a suite lacks.

use std::io;
use std::path::PathBuf;

use crate::find::AnswerNamer;
use crate::output::write_new;
use crate::{Record, Suite, Verdict};

/// Writes an answer file for each input that has none and was wholly solved. Returns each such
/// input's name, with the file written or why there is none. No file is ever overwritten.
pub fn write_answers(suite: &Suite, records: &[Record]) -> Vec<(String, io::Result<PathBuf>)> {
    let namer = AnswerNamer::learn_from(suite);
    let write = |cases: &[Record]| {
        let input = &suite.inputs()[cases[0].origin.input];
        let lacks_answer = input.answer.is_none() && cases.iter().any(|case| case.verdict == Verdict::Unchecked);
        if !lacks_answer || !cases.iter().all(|case| matches!(case.verdict, Verdict::Unchecked | Verdict::Accepted)) {
            return None;
        }
        let text: String = cases.iter().filter_map(|case| Some(format!("{}\n", case.answer.as_ref()?))).collect();
        let path = namer
            .name_for(input)
            .ok_or_else(|| io::Error::other("it is not a file in a folder; unpack or save it first"));
        Some((input.name.clone(), path.and_then(|path| write_new(&path, &text).map(|()| path))))
    };
    records.chunk_by(|one, next| one.origin.input == next.origin.input).filter_map(write).collect()
}
