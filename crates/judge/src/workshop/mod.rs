//! Where programs are built and run: `Submission -> Entrant -> Run -> Trial`.

mod build;
mod probe;
mod rerun;
mod toolchain;

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use gridwave_batch::Verdict;
use gridwave_core::{Problem, Stop};
use gridwave_host::{cores, pool};
use rayon::prelude::*;
use tempfile::TempDir;

use crate::language::Language;
use crate::limits::{Allowance, RunLimits};
use crate::process::{self, Cutoffs, Reaper, Run, SHORTCOMINGS, Sandbox};
use crate::submission::{Class, CommandLine, Form, Submission};
use crate::trial::{Question, Trial};
pub(crate) use build::Built;
pub(crate) use probe::Reading;
use rerun::Referee;
use toolchain::Toolchain;

/// What a source keeps of the user's environment.
const KEPT_VARIABLES: [&str; 5] = ["PATH", "LD_LIBRARY_PATH", "JAVA_HOME", "SDKROOT", "DEVELOPER_DIR"];

/// A scratch folder, and the means to run programs. There must be only one at a time.
#[derive(Debug)]
pub struct Workshop {
    scratch: TempDir,
    reaper: Reaper,
    referee: Referee,
    sandbox: Option<Sandbox>,
    stop: Stop,
    /// What cannot be done on this machine.
    pub warnings: Vec<&'static str>,
}

/// A submission after its build.
#[derive(Debug)]
pub struct Entrant {
    /// The submission's.
    pub name: String,
    /// What `--run` takes to mean it alone, if anything does.
    pub argument: Option<String>,
    pub(crate) language: Option<&'static Language>,
    pub(crate) program: Result<Program, Unfit>,
}

#[derive(Debug)]
pub(crate) enum Program {
    Command(CommandLine),
    Built(Built),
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

impl Program {
    pub(crate) fn language(&self) -> Option<&'static Language> {
        if let Self::Built(built) = self { Some(built.language) } else { None }
    }

    /// Whether its author has a source called `name`.
    pub(crate) fn has_file(&self, name: &str) -> bool {
        matches!(self, Self::Built(built) if built.files.iter().any(|file| file.own_name == name))
    }
}

impl Entrant {
    /// Why it cannot be run, if it cannot.
    pub fn unfit(&self) -> Option<&Unfit> {
        self.program.as_ref().err()
    }
}

impl Workshop {
    /// If it `confines`, no source of `class` can read another, or any of the `tests`.
    pub fn new<'t>(
        class: &Class,
        tests: impl IntoIterator<Item = &'t Path>,
        confines: bool,
        stop: Stop,
    ) -> io::Result<Self> {
        let scratch =
            std::env::temp_dir().canonicalize().ok().filter(|_| cfg!(unix)).unwrap_or_else(std::env::temp_dir);
        let scratch = TempDir::with_prefix_in("gridwave-", scratch)
            .map_err(|error| io::Error::other(format!("cannot make a temporary folder: {error}")))?;
        let (mut sandbox, mut warnings) = (None, Vec::from_iter(SHORTCOMINGS));
        if confines && class.submissions.iter().any(|submission| submission.language().is_some()) {
            let folders: BTreeSet<PathBuf> =
                tests.into_iter().filter_map(Path::parent).map(|folder| Path::new(".").join(folder)).collect();
            let secrets = folders.iter().chain(&class.paths).map(PathBuf::as_path).chain([scratch.path()]);
            let lack;
            (sandbox, lack) = Sandbox::new(secrets.flat_map(Path::canonicalize).collect());
            warnings.extend(lack);
        }
        Ok(Self { scratch, reaper: Reaper::start(), referee: Referee::default(), sandbox, stop, warnings })
    }

    /// Builds each source once, so many `jobs` at a time. Any of those threads may call `built`.
    pub fn prepare(
        &self,
        submissions: Vec<Submission>,
        jobs: Option<NonZeroUsize>,
        built: impl Fn() + Sync,
    ) -> io::Result<Vec<Entrant>> {
        let mut toolchains = HashMap::new();
        for language in submissions.iter().filter_map(Submission::language) {
            toolchains
                .entry(language.name)
                .or_insert_with(|| Toolchain::find(language, self.sandbox.as_ref()).map(Arc::new));
        }
        let prepare = |submission: Submission| {
            let language = submission.language();
            let program = match submission.form {
                Form::Command(command) => Ok(Program::Command(command)),
                Form::Source(_) if self.stop.is_cancelled() => Err(Unfit::Interrupted),
                Form::Source(source) => {
                    toolchains[source.language.name].clone().map_err(Unfit::Unavailable).and_then(|toolchain| {
                        let files = source.files.map_err(Unfit::NotBuilt)?;
                        self.build(source.language, &toolchain, &files, source.language.build).map(Program::Built)
                    })
                }
            };
            built();
            Entrant { name: submission.name, argument: submission.argument, language, program }
        };
        Ok(pool(cores(jobs))?.install(|| submissions.into_par_iter().with_max_len(1).map(prepare).collect()))
    }

    pub(crate) fn question(&self, problem: &Problem, answer: u64) -> io::Result<Question> {
        Question::new(self.scratch.path(), problem, answer)
    }

    /// Runs `program`, and again alone if that was close. It fails only if that cannot start.
    pub(crate) fn ask(&self, program: &Program, question: &Question, limits: &RunLimits) -> io::Result<Trial> {
        let allowance = limits.allowance(question.kind, program.language());
        self.referee.trial(|| {
            Ok(question.judge(self.run(program, File::open(question.path())?, question.path(), allowance)?, allowance))
        })
    }

    /// Runs `program` once on `input`, which holds what the file `case` does.
    fn run(&self, program: &Program, input: File, case: &Path, allowance: Allowance) -> io::Result<Run> {
        match program {
            Program::Command(line) => line.started(line.command().and_then(|command| {
                process::run(&self.reaper, command, None, input, &allowance.cutoffs(), &self.stop)
            })),
            Program::Built(built) => {
                let (own, command) = (
                    tempfile::tempdir_in(self.scratch.path())?,
                    built.command(built.language.run, allowance.memory_kb),
                );
                let run = self.run_confined(built, command, own.path(), Some(case), input, &allowance.cutoffs());
                let run = run.map_err(|error| io::Error::other(format!("cannot start it: {error}")))?;
                Ok(Run { stderr: built.in_own_terms(&run.stderr), ..run })
            }
        }
    }

    /// Runs `command` in the folder `own`. It may open the file of its `case` too, as `/dev/stdin` does.
    fn run_confined(
        &self,
        built: &Built,
        mut command: Command,
        own: &Path,
        case: Option<&Path>,
        input: File,
        cutoffs: &Cutoffs,
    ) -> io::Result<Run> {
        if cfg!(unix) {
            let own_variables: Vec<_> =
                command.get_envs().filter_map(|(name, value)| Some((name.to_owned(), value?.to_owned()))).collect();
            command
                .env_clear()
                .envs(own_variables)
                .envs(KEPT_VARIABLES.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
            command.env("LANG", "C.UTF-8").env("HOME", own).env("TMPDIR", own);
        }
        command.current_dir(own);
        let readable = built.toolchain.readable.iter().map(PathBuf::as_path).chain([built.folder.path()]).chain(case);
        let confinement = self.sandbox.as_ref().map(|sandbox| sandbox.confinement(readable, own)).transpose()?;
        process::run(&self.reaper, command, confinement, input, cutoffs, &self.stop)
    }
}
