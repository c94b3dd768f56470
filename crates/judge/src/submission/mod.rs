//! What `--run` names: a command, a source, or a folder or archive of sources.

pub(crate) mod code;
mod command;
mod identity;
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
use identity::owner_of;
pub use identity::{file_name, free_name};
use programs::{Composition, Sources, programs};
use students::{Download, Student};
pub(crate) use work::SourceFile;
pub use work::last_parts;

/// What people call a solution.
const NOBODY: &str = "main sol solution solve answer program code index app hw lake swan swans garden boj 3197 18809";

/// One program to judge.
#[derive(Debug)]
pub struct Submission {
    /// The command as it was given, or the name of its file or of its student's folder.
    pub name: String,
    /// Whose it is. No two students are called the same, even by [`file_name`].
    pub student: String,
    /// Which file is run, if its student has several sources.
    pub(crate) main_file: Option<String>,
    /// What `--run` takes to mean it alone, if anything does.
    pub argument: Option<String>,
    pub(crate) form: Form,
}

#[derive(Debug)]
pub(crate) enum Form {
    Command(CommandLine),
    Source(Sources),
    /// Work that cannot be judged, and why.
    Other(String),
}

/// All that some arguments name.
#[derive(Debug, Default)]
pub struct Class {
    /// In the order of the arguments, and within a folder in natural order.
    pub submissions: Vec<Submission>,
    /// Whether any are from a folder or an archive, and so other people's.
    pub is_downloaded: bool,
    /// What may have been meant as a submission, and is none.
    pub warnings: Vec<String>,
    /// The files that are read, or may be.
    pub files: Vec<PathBuf>,
    /// The files and folders that hold the sources, or that a command may name.
    pub paths: Vec<PathBuf>,
}

/// One student's programs, before it is known whether the name is theirs alone.
struct Handin {
    owner: String,
    path: String,
    programs: Vec<Submission>,
}

impl Class {
    /// Finds the submissions. Python is run with PyPy if that `is_for_pypy`. The `outputs` of this command are no one's work.
    pub fn find(arguments: &[String], is_for_pypy: bool, outputs: &[&Path]) -> Self {
        let (mut class, mut names) = (Self::default(), HashSet::new());
        let handins: Vec<Handin> = arguments.iter().flat_map(|argument| class.add(argument, outputs)).collect();
        class.files.extend(class.paths.iter().filter(|path| path.is_file()).cloned());
        let students = identity::identities(&Vec::from_iter(handins.iter().map(|own| (&*own.owner, &*own.path))));
        for (handin, student) in handins.into_iter().zip(students) {
            for mut submission in handin.programs {
                let Submission { name, form, .. } = &mut submission;
                if let Form::Source(source) = form {
                    source.language = if is_for_pypy && source.language.is_python() { &PYPY } else { source.language };
                }
                if !matches!(form, Form::Command(_)) {
                    let mut numbered =
                        (1..).map(|count| if count == 1 { name.clone() } else { format!("{name} ({count})") });
                    *name = numbered.find(|name| names.insert(name.clone())).expect("some number is free");
                }
                class.submissions.push(Submission { student: student.clone(), ..submission });
            }
        }
        class
    }

    fn add(&mut self, argument: &str, outputs: &[&Path]) -> Vec<Handin> {
        let path = Path::new(argument);
        let is_on_path =
            || path.components().count() == 1 && !argument.ends_with('/') && which::which(argument).is_ok();
        let alone = |name: String, owner: String, form| {
            let program = Submission { argument: Some(argument.into()), ..Submission::new(&name, form) };
            vec![Handin { owner, path: name, programs: vec![program] }]
        };
        let is_source = path.is_file() && !runs_by_itself(path);
        let form = if let Some(source) = Language::of(argument).filter(|_| is_source).and_then(|_| Sources::alone(path))
        {
            self.files.extend(source.files.iter().flatten().map(|file| path.with_file_name(&file.own_name)));
            Form::Source(source)
        } else if let Some(cause) = in_another_language(argument).filter(|_| is_source) {
            Form::Other(cause)
        } else if (path.is_dir() || is_archive(path)) && !is_on_path() {
            match files_under(path).map(|files| self.of_download(path, without_outputs(files, path, outputs))) {
                Ok(found) if found.is_empty() => Form::Other(format!("it has no source in {}", Language::names())),
                Ok(found) => {
                    self.paths.push(path.into());
                    self.is_downloaded = true;
                    return found;
                }
                Err(error) => Form::Other(error.to_string()),
            }
        } else {
            if path.is_dir() {
                self.warnings.push(format!("`{argument}` is run as a command; for the folder, write ./{argument}"));
            }
            let command = CommandLine::new(argument);
            self.paths.extend(command.files().filter(|path| path.is_file()));
            return alone(argument.into(), last_parts(argument, 1).into(), Form::Command(command));
        };
        self.paths.push(path.into());
        alone(path_name(path), owner_of(last_parts(&path_name(path), 1)), form)
    }

    /// One for each student of the download at `path`.
    fn of_download(&mut self, path: &Path, files: Vec<TreeFile>) -> Vec<Handin> {
        self.files.extend(files.iter().filter_map(TreeFile::path).map(Path::to_owned));
        let files = students::tidied(files);
        let Download { top, students, tools } = Download::new(&files);
        self.warnings
            .extend(tools.iter().map(|name| format!("{name} is taken for tests or a tool, so it is not judged")));
        let is_one = students.len() == 1;
        let handin = |Student { name, owner, files }| {
            // Nobody is called `main`, but the folder or the archive around that may be named for its author.
            let (owner, upload) = match path.file_name().map(path_name) {
                Some(own) if is_one && work::is_among(NOBODY, &owner) => (owner_of(&own), path_name(path)),
                _ => (owner, path_name(path.join(&name))),
            };
            let programs = programs(&files);
            let unread = files.iter().filter_map(|work| Some(format!("{}: {}", work.file.name, work.file.error()?)));
            self.warnings.extend(unread.filter(|_| programs.is_ok()));
            let is_alone = programs.as_ref().is_ok_and(|programs| programs.len() == 1);
            let has_choice = is_alone && files.iter().filter(|work| work.language().is_some()).count() > 1;
            let submission = |program: &Composition| {
                let main = files[program.main()].file;
                let path = main.path().filter(|path| path.ends_with(&main.name) && program.parts.len() == 1);
                let (main_name, form) = (&main.name[top.len()..], Form::Source(program.source(&files)));
                Submission {
                    main_file: has_choice.then(|| main_name.into()),
                    argument: path.and_then(Path::to_str).map(Into::into),
                    ..Submission::new(if is_alone { &name } else { main_name }, form)
                }
            };
            let programs = match programs {
                Ok(programs) => programs.iter().map(submission).collect(),
                Err(cause) => vec![Submission::new(&name, Form::Other(cause))],
            };
            Handin { owner, path: upload, programs }
        };
        students.into_iter().map(handin).collect()
    }
}

/// The `files` under `root`, but for `outputs`, what they hold, and the folders made for them. Code is always someone's work.
fn without_outputs(mut files: Vec<TreeFile>, root: &Path, outputs: &[&Path]) -> Vec<TreeFile> {
    let root = root.canonicalize().unwrap_or_default();
    let inside = |path: &Path| Some(path.canonicalize().ok()?.strip_prefix(&root).ok()?.to_owned());
    let code = files.iter().filter(|file| work::is_code(&file.name));
    let with_code: HashSet<PathBuf> =
        code.flat_map(|file| Path::new(&file.name).ancestors()).map(Path::to_owned).collect();
    let is_own = |path: &PathBuf| path.parent().is_some() && !with_code.contains(path);
    let own: HashSet<PathBuf> = outputs.iter().copied().filter_map(inside).filter(is_own).collect();
    let above: HashSet<PathBuf> =
        outputs.iter().flat_map(|output| output.ancestors().skip(1)).filter_map(inside).collect();
    let is_output = |path: &Path| above.contains(path) || path.ancestors().any(|path| own.contains(path));
    files.retain(|file| !is_output(Path::new(&file.name)));
    files
}

/// On a disk from Windows every file may be run, so that alone says nothing.
fn runs_by_itself(path: &Path) -> bool {
    let mut start = [0; 2];
    let is_read = File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    cfg!(unix) && is_read && matches!(&start, b"#!" | b"\x7fE") && which::which(Path::new(".").join(path)).is_ok()
}

impl Submission {
    fn new(name: &str, form: Form) -> Self {
        Self { name: name.into(), student: String::new(), main_file: None, argument: None, form }
    }

    pub(crate) fn language(&self) -> Option<&'static Language> {
        if let Form::Source(source) = &self.form { Some(source.language) } else { None }
    }
}
