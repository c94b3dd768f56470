//! The cases of one run.

use std::path::Path;

use gridwave_cases::{Gap, Input, Inputs, Unread};
use gridwave_core::Problem;

use crate::record::Record;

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

    /// The files and folders that may hold cases, and could not be read. Each is one of its [gaps](Self::gaps).
    pub fn unread(&self) -> &[Unread] {
        &self.0.unread
    }

    /// A record for each path that was not read, and for each answer file whose input is gone. A run gives these
    /// after those of its cases.
    pub fn gaps(&self) -> impl Iterator<Item = Record> {
        self.gaps_and(Vec::new())
    }

    pub(crate) fn gaps_and(&self, more: Vec<Gap>) -> impl Iterator<Item = Record> {
        (self.0.list.len()..).zip(self.0.gaps().chain(more)).map(|(input, gap)| Record::of_gap(input, gap))
    }

    /// What looked amiss and is no gap, such as a stray `output.txt` that holds a number.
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
