//! Where programs are built and run: `Submission -> Entrant -> Run -> Trial`.

mod build;
mod built;
mod counters;
mod counts;
mod probe;
mod rerun;
mod supplied;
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
use gridwave_runtime::{cores, pool};
use rayon::prelude::*;

use crate::language::{Language, PYPY};
use crate::limits::RunLimits;
use crate::process::{self, Cutoffs, Reaper, Run, SHORTCOMINGS, Sandbox, Scratch};
use crate::submission::{Class, CommandLine, Form, Submission};
use crate::trial::{Question, Trial};
use built::Built;
pub use counts::{Counts, LineCount};
pub use probe::Reading;
use rerun::Referee;
use toolchain::Toolchain;

/// What a source keeps of the user's environment.
const KEPT_VARIABLES: [&str; 5] = ["PATH", "LD_LIBRARY_PATH", "JAVA_HOME", "SDKROOT", "DEVELOPER_DIR"];

/// What the system says when the sandbox refuses something.
const REFUSALS: [&str; 5] = ["Permission denied", "Operation not permitted", "EACCES", "EPERM", "AccessDenied"];

/// A scratch folder, and the means to run programs. There must be only one at a time.
#[derive(Debug)]
pub struct Workshop {
    scratch: Scratch,
    reaper: Reaper,
    referee: Referee,
    sandbox: Option<Sandbox>,
    stop: Stop,
    /// What cannot be done on this machine.
    pub warnings: Vec<String>,
}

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

/// A command, or a source that is built.
#[derive(Debug)]
pub struct Program(Runnable);

#[derive(Debug)]
enum Runnable {
    Command(CommandLine),
    Built(Box<Built>),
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
    fn built(&self) -> Option<&Built> {
        if let Runnable::Built(built) = &self.0 { Some(built) } else { None }
    }

    pub(crate) fn language(&self) -> Option<&'static Language> {
        self.built().map(|built| built.plan.language)
    }

    /// The name of its source's language.
    pub fn language_name(&self) -> Option<&'static str> {
        self.language().map(|language| language.name)
    }

    /// The text of its author's line at `location`, which is `file:line`.
    pub fn line(&self, location: &str) -> Option<&str> {
        let (name, line) = location.rsplit_once(':')?;
        let file = self.built()?.plan.files.iter().find(|file| file.own_name == name)?;
        file.text.lines().nth(line.parse::<usize>().ok()?.checked_sub(1)?)
    }
}

impl Workshop {
    /// If it `confines`, no source of `class` can read another, or any of the `tests`. Where that cannot be done, it fails for
    /// the sources of a folder or an archive, which are other people's.
    pub fn new<'t>(
        class: &Class,
        tests: impl IntoIterator<Item = &'t Path>,
        confines: bool,
        stop: Stop,
    ) -> io::Result<Self> {
        let scratch =
            std::env::temp_dir().canonicalize().ok().filter(|_| cfg!(unix)).unwrap_or_else(std::env::temp_dir);
        let scratch = Scratch::new_in(&scratch)
            .map_err(|error| io::Error::other(format!("cannot make a temporary folder: {error}")))?;
        let (mut sandbox, mut warnings) = (None, Vec::from_iter(SHORTCOMINGS.map(String::from)));
        if confines && class.submissions.iter().any(|submission| submission.language().is_some()) {
            let folders: BTreeSet<PathBuf> =
                tests.into_iter().filter_map(Path::parent).map(|folder| Path::new(".").join(folder)).collect();
            let secrets = folders.iter().chain(&class.paths).map(PathBuf::as_path).chain([scratch.path()]);
            match Sandbox::new(secrets.flat_map(Path::canonicalize).collect()) {
                Ok(made) => sandbox = Some(made),
                Err(cause) if class.is_downloaded => {
                    return Err(io::Error::other(format!(
                        "these sources cannot be confined, because {cause}; if you trust them all, add --no-sandbox"
                    )));
                }
                Err(cause) => {
                    warnings.push(format!("the source is not confined, because {cause}: run only code that you trust"))
                }
            }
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
            let language = submission.language().map(|language| language.name);
            let Submission { name, student, main_file, argument, form } = submission;
            let program = match form {
                Form::Command(command) => Ok(Runnable::Command(command)),
                Form::Other(cause) => Err(Unfit::Unavailable(cause)),
                Form::Source(_) if self.stop.is_cancelled() => Err(Unfit::Interrupted),
                Form::Source(source) => {
                    let parts = source.files.and_then(|files| Ok((toolchains[source.language.name].clone()?, files)));
                    let built = parts
                        .map_err(Unfit::Unavailable)
                        .and_then(|(tools, files)| self.build(source.language, tools, files));
                    built.map(|built| Runnable::Built(built.into()))
                }
            };
            built();
            let program = program.map(Program);
            let plan = program.as_ref().ok().and_then(Program::built).map(|built| &built.plan);
            let standard = plan
                .filter(|plan| plan.standard.name != plan.language.standards[0].name)
                .map(|plan| format!("built as {}", plan.standard.name));
            let remarks = main_file.map(|file| format!("the program is {file}")).into_iter().chain(standard).collect();
            Entrant { name, student, remarks, argument, language, program }
        };
        Ok(pool(cores(jobs))?.install(|| submissions.into_par_iter().with_max_len(1).map(prepare).collect()))
    }

    /// The Python source `program` under PyPy, if that is installed.
    pub fn under_pypy(&self, program: &Program) -> Option<Program> {
        let plan = &program.built()?.plan;
        (plan.language.is_python() && plan.language.name != PYPY.name).then_some(())?;
        let built =
            self.build(&PYPY, Toolchain::find(&PYPY, self.sandbox.as_ref()).ok()?.into(), plan.files.clone()).ok()?;
        Some(Program(Runnable::Built(built.into())))
    }

    pub(crate) fn question(&self, problem: &Problem, answer: u64) -> io::Result<Question> {
        Question::new(self.scratch.path(), problem, answer)
    }

    /// Runs `program` on `problem`, which has this `answer`.
    pub fn try_on(&self, program: &Program, problem: &Problem, answer: u64, limits: &RunLimits) -> io::Result<Trial> {
        self.ask(program, &self.question(problem, answer)?, limits)
    }

    /// Runs `program`, and again alone if that was close. It fails only if that cannot start.
    pub(crate) fn ask(&self, program: &Program, question: &Question, limits: &RunLimits) -> io::Result<Trial> {
        let allowance = limits.allowance(question.kind, program);
        self.referee.trial(|| {
            let mut trial = question.judge(self.run(program, question, None, &allowance.cutoffs())?, allowance);
            if let Some(refusal) = self.refusal(program, &trial) {
                trial.cause = Some(trial.cause.map_or(refusal.into(), |cause| format!("{cause}; {refusal}")));
            }
            Ok(trial)
        })
    }

    /// What the sandbox may have to do with a failure.
    fn refusal(&self, program: &Program, trial: &Trial) -> Option<&'static str> {
        let built = program.built().filter(|_| self.sandbox.is_some() && trial.verdict.is_failure())?;
        if REFUSALS.iter().any(|sign| trial.stderr.contains(sign)) {
            return Some("it was refused something, as the sandbox refuses the network and all files but its own");
        }
        let names_tmp = |text: &str| ["\"/tmp/", "'/tmp/", "tmpnam("].iter().any(|sign| text.contains(sign));
        let names_tmp = built.plan.files.iter().any(|file| names_tmp(&file.text));
        names_tmp.then_some("its source names /tmp, which the sandbox closes: temporary files go in its own folder")
    }

    /// Runs `program` once on `question`. Another `input` may stand for the file of that.
    fn run(&self, program: &Program, question: &Question, input: Option<File>, cutoffs: &Cutoffs) -> io::Result<Run> {
        let input = input.map_or_else(|| File::open(question.path()), Ok)?;
        match &program.0 {
            Runnable::Command(line) => line.started(
                line.command()
                    .and_then(|command| process::run(&self.reaper, command, None, input, cutoffs, &self.stop)),
            ),
            Runnable::Built(built) => {
                let (own, command) =
                    (Scratch::new_in(self.scratch.path())?, built.command(built.plan.language.run, cutoffs.memory_kb));
                let run = self.run_confined(built, command, own.path(), Some(question), input, cutoffs);
                run.map_err(|error| io::Error::other(format!("cannot start it: {error}")))
            }
        }
    }

    /// Runs `command` in the folder `own`. It may open the file of its `question` too, as `/dev/stdin` does.
    fn run_confined(
        &self,
        built: &Built,
        mut command: Command,
        own: &Path,
        question: Option<&Question>,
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
        let readable = built.plan.toolchain.readable.iter().map(PathBuf::as_path).chain([built.folder.path()]);
        let readable = readable.chain(question.map(Question::path));
        let confinement = self.sandbox.as_ref().map(|sandbox| sandbox.confinement(readable, own)).transpose()?;
        let run = process::run(&self.reaper, command, confinement.zip(Some(own)), input, cutoffs, &self.stop)?;
        Ok(Run { stderr: built.in_own_terms(&run.stderr), ..run })
    }
}
