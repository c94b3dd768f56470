//! What has become of a submission.

use gridwave_batch::Verdict;

use super::program::Program;

/// A submission after its build.
#[derive(Debug)]
pub struct Entrant {
    /// The submission's.
    pub name: String,
    /// Whose it is.
    pub student: String,
    /// Which file is run and under which standard, where that is not plain.
    pub remarks: Vec<String>,
    /// What `--run` takes to mean it alone, if anything does.
    pub argument: Option<String>,
    /// The name of its source's language.
    pub language: Option<&'static str>,
    /// What can be run, or why nothing can.
    pub program: Result<Program, Unfit>,
}

/// Why a submission is not run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unfit {
    /// Its source does not build: the compiler's first errors.
    #[error("{0}")]
    NotBuilt(String),
    /// It cannot be built or started on this machine, which is no fault of its author's.
    #[error("{0}")]
    Unavailable(String),
    /// The run was interrupted first.
    #[error("interrupted")]
    Interrupted,
}

impl Unfit {
    /// The verdict of each of its cases.
    pub fn verdict(&self) -> Verdict {
        if matches!(self, Self::NotBuilt(_)) { Verdict::CompileError } else { Verdict::Skipped }
    }

    /// Its cause on one line: of a compiler's errors, the first.
    pub fn headline(&self) -> String {
        let text = self.to_string();
        let lines: Vec<&str> = text.lines().map(str::trim).collect();
        match lines.iter().position(|line| line.contains("rror") || line.contains("undefined reference")) {
            // Python and Node give the place first, and Rust next.
            Some(at) if lines.get(at + 1).is_some_and(|next| next.starts_with("-->")) => {
                format!("{}: {}", lines[at + 1][3..].trim(), lines[at])
            }
            Some(at) if at > 0 && lines[at].split(':').next().is_some_and(|kind| kind.ends_with("Error")) => {
                format!("{}: {}", lines[0], lines[at])
            }
            at => lines.get(at.unwrap_or(0)).copied().unwrap_or_default().into(),
        }
    }
}
