//! Where programs are built and run: `Submission -> Entrant -> Run -> Trial`.

mod build;
mod counters;
mod counts;
mod entrant;
mod probe;
mod program;
mod rerun;
mod supplied;
mod toolchain;

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use gridwave_core::{Problem, Stop};

use crate::limits::RunLimits;
use crate::process::{self, Quota, Reaper, Run, SHORTCOMINGS, Sandbox, Scratch};
use crate::submission::Class;
use crate::trial::{Exercise, Trial};
pub use counts::{Counts, LineCount};
pub use entrant::{Entrant, Unfit};
pub use probe::InputUse;
pub use program::Program;
use program::{Built, Runnable};
use rerun::Referee;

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

    pub(crate) fn exercise(&self, problem: &Problem, answer: u64) -> io::Result<Exercise> {
        Exercise::new(self.scratch.path(), problem, answer)
    }

    /// Runs `program` on `problem`, which has this `answer`.
    pub fn try_on(&self, program: &Program, problem: &Problem, answer: u64, limits: &RunLimits) -> io::Result<Trial> {
        self.ask(program, &self.exercise(problem, answer)?, limits)
    }

    /// Runs `program`, and again alone if that was close. It fails only if that cannot start.
    pub(crate) fn ask(&self, program: &Program, exercise: &Exercise, limits: &RunLimits) -> io::Result<Trial> {
        let quota = limits.quota(exercise.kind, program);
        self.referee.trial(|| {
            let mut trial = exercise.judge(self.run(program, exercise, None, &quota)?, quota);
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
        let names_tmp = built.blueprint.files.iter().any(|file| names_tmp(&file.text));
        names_tmp.then_some("its source names /tmp, which the sandbox closes: temporary files go in its own folder")
    }

    /// Runs `program` once on `exercise`. Another `input` may stand for the file of that.
    fn run(&self, program: &Program, exercise: &Exercise, input: Option<File>, quota: &Quota) -> io::Result<Run> {
        let input = input.map_or_else(|| File::open(exercise.path()), Ok)?;
        match &program.0 {
            Runnable::Command(line) => line.started(
                line.command().and_then(|command| process::run(&self.reaper, command, None, input, quota, &self.stop)),
            ),
            Runnable::Built(built) => {
                let (own, command) = (
                    Scratch::new_in(self.scratch.path())?,
                    built.command(built.blueprint.language.run, quota.memory_kb),
                );
                let run = self.run_confined(built, command, own.path(), Some(exercise), input, quota);
                run.map_err(|error| io::Error::other(format!("cannot start it: {error}")))
            }
        }
    }

    /// Runs `command` in the folder `own`. It may open the file of its `exercise` too, as `/dev/stdin` does.
    fn run_confined(
        &self,
        built: &Built,
        mut command: Command,
        own: &Path,
        exercise: Option<&Exercise>,
        input: File,
        quota: &Quota,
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
        let readable = built.blueprint.toolchain.readable.iter().map(PathBuf::as_path).chain([built.folder.path()]);
        let readable = readable.chain(exercise.map(Exercise::path));
        let confinement = self.sandbox.as_ref().map(|sandbox| sandbox.confinement(readable, own)).transpose()?;
        let run = process::run(&self.reaper, command, confinement.zip(Some(own)), input, quota, &self.stop)?;
        Ok(Run { stderr: built.in_own_terms(&run.stderr), ..run })
    }
}
