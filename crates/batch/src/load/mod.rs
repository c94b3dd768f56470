//! From a file to its cases: `bytes -> text -> Problem`.

mod answers;
mod archive;
mod source;
mod text;

use std::time::{Duration, Instant};

use gridwave_core::{Problem, ReadError, Reader};

use crate::find::Input;
use crate::record::Origin;
pub(crate) use answers::parse as parse_answers;
pub(crate) use archive::Archive;
pub use source::Source;
pub use text::decode;

/// One case, valid or not.
#[derive(Debug)]
pub struct Case {
    /// Its input's name, with `#N` where that holds several.
    pub name: String,
    /// The case itself.
    pub problem: Result<Problem, Fault>,
    /// Its answer, if it comes with one.
    pub expected: Result<Option<u64>, Fault>,
    /// What the reader had to guess at.
    pub warnings: Vec<String>,
    /// Its share of the time that reading its file took.
    pub reading_time: Duration,
    /// Where it is in its suite.
    pub origin: Origin,
}

/// Why a case or its answer could not be had.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Fault {
    /// The text is not a valid case.
    #[error(transparent)]
    Malformed(#[from] ReadError),
    /// The file's content is of no use.
    #[error("{0}")]
    Unusable(String),
    /// The file cannot be read.
    #[error("cannot be read: {0}")]
    Unreadable(String),
    /// The run was interrupted before the file's turn.
    #[error("not read")]
    Interrupted,
}

impl Fault {
    pub(crate) fn is_interruption(&self) -> bool {
        matches!(self, Self::Interrupted)
    }
}

impl From<std::io::Error> for Fault {
    fn from(error: std::io::Error) -> Self {
        Self::Unreadable(error.to_string())
    }
}

impl Case {
    fn new(input: &Input, problem: Result<Problem, Fault>) -> Self {
        let origin = Origin { input: input.index, entry: 0 };
        Self {
            name: input.name.clone(),
            problem,
            expected: Ok(None),
            warnings: Vec::new(),
            reading_time: Duration::ZERO,
            origin,
        }
    }

    pub(crate) fn unread(input: &Input) -> Self {
        Self::new(input, Err(Fault::Interrupted))
    }
}

impl Input {
    /// The cases in this input, with their answers. There is at least one, if only to hold a fault.
    pub fn load(&self, reader: &Reader) -> Vec<Case> {
        let started = Instant::now();
        let mut cases = match self.source.read(reader) {
            Ok(source::Content::Lake(lake)) => vec![Case::new(self, Ok(Problem::Lake(lake)))],
            Ok(source::Content::Text(text)) => {
                let entries = reader.read(&text).into_iter();
                entries
                    .map(|entry| Case {
                        expected: Ok(entry.expected),
                        warnings: entry.warnings,
                        ..Case::new(self, entry.problem.map_err(Fault::from))
                    })
                    .collect()
            }
            Err(fault) => vec![Case::new(self, Err(fault))],
        };
        let (count, reading_time) = (cases.len(), started.elapsed().div_f64(cases.len() as f64));
        for (entry, case) in cases.iter_mut().enumerate() {
            (case.origin.entry, case.reading_time) = (entry, reading_time);
            if count > 1 {
                case.name = format!("{}#{}", self.name, entry + 1);
            }
        }
        if let Some((name, source)) = &self.answer {
            answers::attach(name, source, &mut cases);
        }
        cases
    }
}
