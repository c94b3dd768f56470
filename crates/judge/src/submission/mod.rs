//! What `--run` names: a command, a source, or a folder or archive of sources.

pub(crate) mod code;
mod command;
mod programs;
mod students;
mod work;

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use gridwave_base::path_name;
use gridwave_cases::{TreeFile, files_under, is_archive};

use crate::language::{Language, PYPY, in_another_language};
pub(crate) use command::CommandLine;
use programs::{Layout, Source, programs};
use students::{Download, Student};
pub(crate) use work::{SourceFile, folder_of};

/// One program to judge.
#[derive(Debug)]
pub struct Submission {
    /// The command as it was given, or the name of its file or of its student's folder.
    pub name: String,
    /// Whose it is, if it is from a folder or an archive.
    pub student: Option<String>,
    /// Which file is run, if its student has several sources.
    pub(crate) main_file: Option<String>,
    /// What `--run` takes to mean it alone, if anything does.
    pub argument: Option<String>,
    pub(crate) form: Form,
}

#[derive(Debug)]
pub(crate) enum Form {
    Command(CommandLine),
    Source(Source),
    /// Work that cannot be judged, and why.
    Other(String),
}

/// All that some arguments name.
#[derive(Debug, Default)]
pub struct Class {
    /// In the order of the arguments, and within a folder in natural order.
    pub submissions: Vec<Submission>,
    /// What may have been meant as a submission, and is none.
    pub warnings: Vec<String>,
    /// The files that are read, or may be.
    pub files: Vec<PathBuf>,
    /// The files and folders that hold the sources, or that a command may name.
    pub paths: Vec<PathBuf>,
}

impl Class {
    /// Finds the submissions. Python is run with PyPy if that `is_for_pypy`.
    pub fn find(arguments: &[String], is_for_pypy: bool) -> Self {
        let mut class = Self::default();
        arguments.iter().for_each(|argument| class.add(argument));
        class.files.extend(class.paths.iter().filter(|path| path.is_file()).cloned());
        let mut names = HashSet::new();
        for Submission { name, student, form, .. } in &mut class.submissions {
            if let Form::Source(source) = form {
                source.language = if is_for_pypy && source.language.is_python() { &PYPY } else { source.language };
            }
            if !matches!(form, Form::Command(_)) {
                let mut candidates =
                    (1..).map(|count| if count == 1 { name.clone() } else { format!("{name} ({count})") });
                let free = candidates.find(|name| names.insert(name.clone())).expect("some number is free");
                // Two of one name may be two people.
                student.iter_mut().filter(|student| *student == name).for_each(|student| student.clone_from(&free));
                *name = free;
            }
        }
        class
    }

    fn add(&mut self, argument: &str) {
        let path = Path::new(argument);
        let is_on_path =
            || path.components().count() == 1 && !argument.ends_with('/') && which::which(argument).is_ok();
        let alone = |name: String, form| Submission {
            name,
            student: None,
            main_file: None,
            argument: Some(argument.into()),
            form,
        };
        let is_source = path.is_file() && !runs_by_itself(path);
        if let Some(source) = Language::of(argument).filter(|_| is_source).and_then(|_| Source::alone(path)) {
            self.files.extend(source.files.iter().flatten().map(|file| path.with_file_name(&file.own_name)));
            self.submissions.push(alone(path_name(path), Form::Source(source)));
            self.paths.push(path.into());
        } else if let Some(cause) = in_another_language(argument).filter(|_| is_source) {
            self.submissions.push(alone(path_name(path), Form::Other(cause)));
            self.paths.push(path.into());
        } else if (path.is_dir() || is_archive(path)) && !is_on_path() {
            let files = files_under(path);
            self.files.extend(files.iter().flatten().filter_map(TreeFile::path).map(Path::to_owned));
            match files.map(|files| self.of_download(&students::tidied(files))) {
                Ok(found) if found.is_empty() => {
                    let cause = format!("it has no source in {}", Language::names());
                    self.submissions.push(alone(path_name(path), Form::Other(cause)));
                }
                Ok(found) => self.submissions.extend(found),
                Err(error) => self.submissions.push(alone(path_name(path), Form::Other(error.to_string()))),
            }
            self.paths.push(path.into());
        } else {
            if path.is_dir() {
                self.warnings.push(format!("`{argument}` is run as a command; for the folder, write ./{argument}"));
            }
            let command = CommandLine::new(argument);
            self.paths.extend(command.files().filter(|path| path.is_file()));
            self.submissions.push(alone(argument.into(), Form::Command(command)));
        }
    }

    /// At least one for each student.
    fn of_download(&mut self, files: &[TreeFile]) -> Vec<Submission> {
        let Download { top, students, tools } = Download::new(files);
        self.warnings.extend(tools.iter().map(|name| format!("{name} is a test or a tool, so it is not judged")));
        let mut submissions = Vec::new();
        for Student { name, files } in students {
            let unjudged = |cause| Submission {
                name: name.clone(),
                student: Some(name.clone()),
                main_file: None,
                argument: None,
                form: Form::Other(cause),
            };
            let programs = match programs(&files) {
                Ok(programs) => programs,
                Err(cause) => {
                    submissions.push(unjudged(cause));
                    continue;
                }
            };
            self.warnings
                .extend(files.iter().filter_map(|work| Some(format!("{}: {}", work.file.name, work.file.error()?))));
            let has_choice = programs.len() == 1 && files.iter().filter(|work| work.language().is_some()).count() > 1;
            submissions.extend(programs.iter().map(|program: &Layout| {
                let main = files[program.main()].file;
                let path = main.path().filter(|path| path.ends_with(&main.name) && program.parts.len() == 1);
                Submission {
                    name: if programs.len() == 1 { name.clone() } else { main.name[top.len()..].into() },
                    student: Some(name.clone()),
                    main_file: has_choice.then(|| main.name[top.len()..].into()),
                    argument: path.and_then(Path::to_str).map(Into::into),
                    form: Form::Source(program.source(&files)),
                }
            }));
        }
        submissions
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
