//! The cases of one run.

use std::path::Path;

use gridwave_cases::{Input, Inputs, Unread};
use gridwave_core::Problem;

/// The inputs that some paths lead to, in natural order, each with its answer file if it has one.
#[derive(Debug)]
pub struct Suite(pub(crate) Inputs);

impl Suite {
    /// Searches files, folders and archives. What cannot be read is noted, and the search goes on.
    pub fn find(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self(Inputs::find(paths))
    }

    /// Cases that are in memory, in this order, each with its name and perhaps its answer.
    ///
    /// ```
    /// use gridwave_batch::{Batch, Suite, Verdict};
    ///
    /// let suite = Suite::from_cases([("frozen", "1 6\nLXXXXL\n".parse()?, Some(2))]);
    /// assert_eq!(Batch::default().run(&suite)?[0].verdict, Verdict::Accepted);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn from_cases(cases: impl IntoIterator<Item = (impl Into<String>, Problem, Option<u64>)>) -> Self {
        let list = cases.into_iter().map(|(name, problem, expected)| Input::made(name.into(), problem, expected));
        Self(Inputs { list: list.collect(), ..Inputs::default() })
    }

    /// The files and folders that may hold cases, and could not be read. A run that has any has not checked everything.
    pub fn unread(&self) -> &[Unread] {
        &self.0.unread
    }

    /// What looked amiss, such as an answer with no input.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }

    /// The number of files that are neither inputs nor their answers.
    pub fn passed_over(&self) -> usize {
        self.0.passed_over
    }

    /// Whether it has no input.
    pub fn is_empty(&self) -> bool {
        self.0.list.is_empty()
    }

    /// The files that hold its inputs and answers.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.0.list.iter().flat_map(Input::files)
    }
}
