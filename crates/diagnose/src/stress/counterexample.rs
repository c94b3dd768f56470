//! A counterexample, and saving it without losing an earlier one.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use gridwave_core::{Problem, Recipe};
use gridwave_host::{cannot_write, write_new};
use gridwave_judge::Trial;

use crate::explain::Observation;

/// A case that a program fails.
#[derive(Clone, Debug)]
pub struct Counterexample {
    /// The input.
    pub problem: Problem,
    /// The right answer.
    pub answer: u64,
    /// What the program did.
    pub trial: Trial,
    /// What made the input, unless it was shrunk.
    pub recipe: Option<Recipe>,
}

impl Counterexample {
    pub(crate) fn of(seen: &Observation) -> Self {
        let problem = seen.problem().expect("a failing case is kept").clone();
        Self { problem, answer: seen.case.right, trial: seen.trial.clone(), recipe: seen.case.recipe }
    }

    /// Writes `counterexample.in` and `.out` in `folder`, and gives the first. Earlier ones move to the first free number.
    pub fn save(&self, folder: &Path) -> io::Result<PathBuf> {
        let newest = pair(folder, "counterexample");
        if !self.is_in(&newest) {
            let aside = numbered(folder).find(is_free).expect("some number is free");
            for (old, new) in newest.iter().zip(aside).filter(|(old, _)| exists(old)) {
                fs::rename(old, new).map_err(cannot_write(old))?;
            }
        }
        self.write(&newest)
    }

    /// Writes it under the first free number, unless an earlier one holds it.
    pub fn save_beside(&self, folder: &Path) -> io::Result<PathBuf> {
        self.write(&numbered(folder).find(|paths| is_free(paths) || self.is_in(paths)).expect("some number is free"))
    }

    /// Writes it in a new folder among the temporary ones.
    pub fn save_anywhere(&self) -> io::Result<PathBuf> {
        self.save(&tempfile::TempDir::with_prefix("gridwave-found-")?.keep())
    }

    fn texts(&self) -> [String; 2] {
        [self.problem.to_string(), format!("{}\n", self.answer)]
    }

    fn is_in(&self, paths: &[PathBuf; 2]) -> bool {
        paths
            .iter()
            .zip(self.texts())
            .all(|(path, text)| path.is_file() && fs::read(path).is_ok_and(|old| old == text.as_bytes()))
    }

    fn write(&self, paths: &[PathBuf; 2]) -> io::Result<PathBuf> {
        if !self.is_in(paths) {
            paths
                .iter()
                .zip(self.texts())
                .try_for_each(|(path, text)| write_new(path, text).map_err(cannot_write(path)))?;
        }
        Ok(paths[0].clone())
    }
}

fn pair(folder: &Path, stem: &str) -> [PathBuf; 2] {
    ["in", "out"].map(|extension| folder.join(format!("{stem}.{extension}")))
}

fn numbered(folder: &Path) -> impl Iterator<Item = [PathBuf; 2]> {
    (1..).map(|number| pair(folder, &format!("counterexample-{number}")))
}

fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn is_free(paths: &[PathBuf; 2]) -> bool {
    !paths.iter().any(|path| exists(path))
}
