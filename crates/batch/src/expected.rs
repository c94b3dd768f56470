//! Expected answers from a table.

use std::path::Path;

use gridwave_cases::{Case, LoadError, Sheet, TableError};

use crate::suite::Suite;

/// The answers in a CSV with the columns `case` and `answer`, such as an earlier run's. They win over a case's own.
#[derive(Debug)]
pub struct ExpectedAnswers(Sheet);

impl ExpectedAnswers {
    /// Reads the CSV at `path`, as gridwave or a spreadsheet saved it.
    pub fn read(path: &Path) -> Result<Self, TableError> {
        Sheet::read(path).map(Self)
    }

    /// The cases that it lists and that no run has come to.
    pub fn unmatched(&self) -> Vec<&str> {
        self.0.unused()
    }

    /// Whether it lists a case of any input of `suite`. Names match if they lead to the same file.
    pub fn lists_any_of(&self, suite: &Suite) -> bool {
        self.0.lists_any(&suite.0.list)
    }

    /// Whether a run has come to any case that it lists.
    pub fn has_matched(&self) -> bool {
        self.0.was_used()
    }

    pub(crate) fn apply(&self, case: &mut Case) {
        match self.0.get(&case.name) {
            _ if matches!(case.problem, Err(LoadError::Interrupted)) => {}
            Some(Ok(Some(answer))) => case.expected = Ok(Some(*answer)),
            Some(Ok(None)) => case.warnings.push(format!("it has no answer in {}", self.0.name)),
            Some(Err(cause)) => case.expected = Err(LoadError::NoAnswer(cause.clone())),
            None => case.warnings.push(format!("it is not in {}", self.0.name)),
        }
    }
}
