//! What `--run` names: a command, a source, or a folder or archive of sources.

mod code;
mod command;
mod group;

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use gridwave_base::path_name;
use gridwave_cases::{TreeFile, files_under, is_archive};

use crate::language::{Language, PYPY};
pub(crate) use command::CommandLine;
pub(crate) use group::{Source, SourceFile};

/// One program to judge.
#[derive(Debug)]
pub struct Submission {
    /// The command as it was given, or the name of its file or of its student's folder.
    pub name: String,
    /// What `--run` takes to mean it alone, if anything does.
    pub argument: Option<String>,
    pub(crate) form: Form,
}

#[derive(Debug)]
pub(crate) enum Form {
    Command(CommandLine),
    Source(Source),
}

/// All that some arguments name.
#[derive(Debug, Default)]
pub struct Class {
    /// In the order of the arguments, and within a folder in natural order.
    pub submissions: Vec<Submission>,
    /// What may have been meant as a submission, and is none.
    pub warnings: Vec<String>,
    /// The arguments that lead to no submission, each with the cause.
    pub errors: Vec<String>,
    /// The files and folders that hold the sources, or that a command may name.
    pub paths: Vec<PathBuf>,
}

impl Class {
    /// Finds the submissions. Python is run with PyPy if that `is_for_pypy`.
    pub fn find(arguments: &[String], is_for_pypy: bool) -> Self {
        let mut class = Self::default();
        arguments.iter().for_each(|argument| class.add(argument));
        let mut names = HashSet::new();
        for Submission { name, form, .. } in &mut class.submissions {
            if let Form::Source(source) = form {
                source.language = if is_for_pypy && source.language.is_python() { &PYPY } else { source.language };
                let mut candidates =
                    (1..).map(|count| if count == 1 { name.clone() } else { format!("{name} ({count})") });
                *name = candidates.find(|name| names.insert(name.clone())).expect("some number is free");
            }
        }
        class
    }

    fn add(&mut self, argument: &str) {
        let path = Path::new(argument);
        let is_on_path =
            || path.components().count() == 1 && !argument.ends_with('/') && which::which(argument).is_ok();
        if let Some(language) = Language::of(argument).filter(|_| path.is_file() && !runs_by_itself(path)) {
            let form = Form::Source(Source::alone(language, &TreeFile::at(path), path.parent()));
            self.submissions.push(Submission { name: path_name(path), argument: Some(argument.into()), form });
            self.paths.push(path.into());
        } else if (path.is_dir() || is_archive(path)) && !is_on_path() {
            match files_under(path).map(|files| group::submissions(files, &mut self.warnings)) {
                Ok(found) if found.is_empty() => {
                    self.errors.push(format!("{argument} has no source in {}", Language::names()))
                }
                Ok(found) => self.submissions.extend(found),
                Err(error) => self.errors.push(format!("{argument}: {error}")),
            }
            self.paths.push(path.into());
        } else {
            if path.is_dir() {
                self.warnings.push(format!("`{argument}` is run as a command; for the folder, write ./{argument}"));
            }
            let command = CommandLine::new(argument);
            self.paths.extend(command.files().filter(|path| path.is_file()));
            self.submissions.push(Submission {
                name: argument.into(),
                argument: Some(argument.into()),
                form: Form::Command(command),
            });
        }
    }
}

/// On a disk from Windows every file may be run, so that alone says nothing.
fn runs_by_itself(path: &Path) -> bool {
    let mut start = [0; 2];
    let is_read = File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    cfg!(unix) && is_read && matches!(&start, b"#!" | b"\x7fE") && which::which(Path::new(".").join(path)).is_ok()
}

impl Submission {
    pub(crate) fn language(&self) -> Option<&'static Language> {
        if let Form::Source(source) = &self.form { Some(source.language) } else { None }
    }
}
