//! Expected answers from a table.

use std::io;
use std::path::Path;

use gridwave_cases::{Case, LoadError, Sheet};

/// The answers in a CSV with the columns `case` and `answer`, such as an earlier run's. They win over a case's own.
#[derive(Debug)]
pub struct ExpectedAnswers(Sheet);

impl ExpectedAnswers {
    /// Reads the CSV at `path`, as gridwave or a spreadsheet saved it.
    pub fn read(path: &Path) -> io::Result<Self> {
        Sheet::read(path).map(Self).map_err(io::Error::other)
    }

    /// The cases that it lists and that no run has come to.
    pub fn unmatched(&self) -> Vec<&str> {
        self.0.unused()
    }

    pub(crate) fn apply(&self, case: &mut Case) {
        match self.0.get(&case.name) {
            _ if matches!(case.problem, Err(LoadError::Interrupted)) => {}
            Some(Ok(Some(answer))) => case.expected = Ok(Some(*answer)),
            Some(Ok(None)) => case.warnings.push(format!("it has no answer in {}", self.0.name)),
            Some(Err(cause)) => case.expected = Err(LoadError::Unusable(cause.clone())),
            None => case.warnings.push(format!("it is not in {}", self.0.name)),
        }
    }
}
