//! Building a source in a folder of its own.

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use gridwave_runtime::{cores, pool};
use rayon::prelude::*;

use super::Workshop;
use super::entrant::{Entrant, Unfit};
use super::program::{Blueprint, Built, Program, Runnable};
use super::supplied::supplied;
use super::toolchain::Toolchain;
use crate::language::{Language, PYPY, Style};
use crate::process::{Quota, RunEnd, Scratch, TOOL_MEMORY_KB, open_to_owner};
use crate::submission::{Form, SourceFile, Submission, code};

const BUILD_SECONDS: u64 = 30;
const LINES_OF_ERRORS: usize = 10;
/// The first JDK that runs a `main()` without arguments.
const BARE_MAIN_RELEASE: u32 = 21;

/// A build that failed.
pub(super) struct FailedBuild {
    unfit: Unfit,
    /// All that the compiler said, if it came to an end.
    errors: Option<String>,
}

impl From<Unfit> for FailedBuild {
    fn from(unfit: Unfit) -> Self {
        Self { unfit, errors: None }
    }
}

impl Workshop {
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
                Form::Command(command) => Ok(Program(Runnable::Command(command))),
                Form::Other(cause) => Err(Unfit::Unavailable(cause)),
                Form::Source(_) if self.stop.is_cancelled() => Err(Unfit::Interrupted),
                Form::Source(source) => match (source.files, &toolchains[source.language.name]) {
                    (Ok(files), Ok(tools)) => self.build(source.language, tools.clone(), files).map(Program::from),
                    (Err(cause), _) => Err(Unfit::Unavailable(cause)),
                    (_, Err(cause)) => Err(Unfit::Unavailable(cause.clone())),
                },
            };
            built();
            let blueprint = program.as_ref().ok().and_then(Program::built).map(|built| &built.blueprint);
            let standard = blueprint
                .filter(|blueprint| blueprint.standard.name != blueprint.language.standards[0].name)
                .map(|blueprint| format!("built as {}", blueprint.standard.name));
            let remarks = main_file.map(|file| format!("the program is {file}")).into_iter().chain(standard).collect();
            Entrant { name, student, remarks, argument, language, program }
        };
        Ok(pool(cores(jobs))?.install(|| submissions.into_par_iter().with_max_len(1).map(prepare).collect()))
    }

    /// The Python source `program` under PyPy, if that is installed.
    pub fn under_pypy(&self, program: &Program) -> Option<Program> {
        let blueprint = &program.built()?.blueprint;
        (blueprint.language.is_python() && blueprint.language.name != PYPY.name).then_some(())?;
        let toolchain = Toolchain::find(&PYPY, self.sandbox.as_ref()).ok()?;
        self.build(&PYPY, toolchain.into(), blueprint.files.clone()).ok().map(Program::from)
    }

    /// Builds `files`. A failure is the author's only if the toolchain works.
    fn build(
        &self,
        language: &'static Language,
        toolchain: Arc<Toolchain>,
        mut files: Vec<SourceFile>,
    ) -> Result<Built, Unfit> {
        files.extend(supplied(language, &files, self.sandbox.is_some()));
        let blueprint = Blueprint { language, toolchain, files, standard: &language.standards[0] };
        self.build_in_any_way(&blueprint).map_err(|unfit| {
            let sample =
                SourceFile::supplied(&format!("Main.{}", language.extensions[0]), language.sample.into(), true);
            let try_sample =
                || self.try_to_build(Blueprint { files: vec![sample], ..blueprint.clone() }, language.build).err();
            let is_too_new =
                |release: &u32| *release < BARE_MAIN_RELEASE && code::has_bare_main(&blueprint.files[0].text);
            match blueprint.toolchain.defect.get_or_init(|| try_sample()?.errors.map(|errors| first_errors(&errors))) {
                _ if !matches!(unfit, Unfit::NotBuilt(_)) => unfit,
                Some(defect) => {
                    let or = if self.sandbox.is_some() { ", or try --no-sandbox" } else { "" };
                    Unfit::Unavailable(format!(
                        "`{}` cannot build even an empty program: {defect}; repair it{or}",
                        language.tool
                    ))
                }
                None => blueprint.toolchain.release.filter(is_too_new).map_or(unfit, |release| {
                    Unfit::Unavailable(format!(
                        "its `void main()` needs JDK {BARE_MAIN_RELEASE} or newer, and this is JDK {release}"
                    ))
                }),
            }
        })
    }

    /// Tries `blueprint` under each standard, and without the sources that its main one may not need.
    fn build_in_any_way(&self, blueprint: &Blueprint) -> Result<Built, Unfit> {
        let (language, mut failures) = (blueprint.language, Vec::<FailedBuild>::new());
        for standard in language.standards {
            let is_hinted = |errors: &String| standard.signs.iter().any(|sign| errors.contains(sign));
            if failures.is_empty() || failures.iter().flat_map(|failure| &failure.errors).any(is_hinted) {
                match self.try_to_build(Blueprint { standard, ..blueprint.clone() }, language.build) {
                    Ok(built) => return Ok(built),
                    Err(FailedBuild { unfit, errors: None }) => return Err(unfit),
                    Err(failure) => failures.push(failure),
                }
                let alone = Blueprint { standard, ..blueprint.clone() }.main_alone();
                if let Some(built) = alone.and_then(|alone| self.try_to_build(alone, language.build).ok()) {
                    return Ok(built);
                }
            }
        }
        // The standard with the fewest errors is the likeliest to be the author's. One that the compiler lacks names no source.
        let count = |failure: &FailedBuild| {
            let errors = failure.errors.as_deref().unwrap_or_default();
            (
                !blueprint.files.iter().any(|file| !file.own_name.is_empty() && errors.contains(&file.own_name)),
                errors.matches("error").count(),
            )
        };
        let is_about_a_source = !count(&failures[0]).0;
        let shown = failures.into_iter().take(if is_about_a_source { usize::MAX } else { 1 }).min_by_key(count);
        Err(shown.expect("the usual standard was tried").unfit)
    }

    /// Builds `blueprint` with the command `template`.
    pub(super) fn try_to_build(&self, blueprint: Blueprint, template: &str) -> Result<Built, FailedBuild> {
        let tool = blueprint.language.tool;
        let cannot = |error: io::Error| Unfit::Unavailable(format!("cannot run `{tool}`: {error}"));
        let folder = Scratch::new_in(self.scratch.path()).map_err(cannot)?;
        let save = |file: &SourceFile| {
            let path = folder.path().join(&file.name);
            fs::create_dir_all(path.parent().unwrap_or(&path)).and_then(|()| fs::write(path, &file.text))
        };
        // Of two files with one name, the earlier counts.
        let saved = blueprint.files.iter().rev().try_for_each(save);
        saved.map_err(|error| Unfit::Unavailable(format!("its files cannot be saved for building: {error}")))?;
        let mut built = Built::new(blueprint, folder);
        let quota = Quota::of_a_tool(BUILD_SECONDS);
        let (command, input) = (built.command(template, None), tempfile::tempfile().map_err(cannot)?);
        let run = self.run_confined(&built, command, built.folder.path(), None, input, &quota).map_err(cannot)?;
        let too_much = |what: String| Err(Unfit::NotBuilt(format!("building it took {what}")).into());
        match run.ending {
            RunEnd::Exited(0) if built.blueprint.language.style == Style::Classes => {
                let none = || Unfit::NotBuilt("no class has `public static void main(String[] args)`".into());
                built.class = main_class(built.folder.path(), &built.blueprint).ok_or_else(none)?;
                Ok(built)
            }
            RunEnd::Exited(0) => {
                // A confined linker cannot mark its own output as a program.
                let _ = open_to_owner(&built.folder.path().join("program"));
                Ok(built)
            }
            RunEnd::Interrupted => Err(Unfit::Interrupted.into()),
            RunEnd::Stopped if run.own_memory_kb > TOOL_MEMORY_KB => {
                too_much(format!("over {} GB", TOOL_MEMORY_KB >> 20))
            }
            RunEnd::Stopped => too_much(format!("over {BUILD_SECONDS} s")),
            RunEnd::OverSandboxLimit(_) => too_much("more processes or disk than the sandbox allows".into()),
            _ => Err(FailedBuild { unfit: Unfit::NotBuilt(first_errors(&run.stderr)), errors: Some(run.stderr) }),
        }
    }
}

fn first_errors(stderr: &str) -> String {
    let is_news = |line: &&str| {
        !line.trim().is_empty() && !line.trim_start().starts_with("at ") && !line.starts_with("Node.js v")
    };
    let lines: Vec<String> =
        stderr.lines().filter(is_news).take(LINES_OF_ERRORS).map(|line| format!("{line:.300}")).collect();
    if lines.is_empty() { "the compiler failed, and did not say why".into() } else { lines.join("\n") }
}

/// The class with a `main`, in any package: one that the main source declares, and `Main` if there is a choice.
fn main_class(folder: &Path, blueprint: &Blueprint) -> Option<String> {
    let main = &blueprint.files[0];
    let may_be_bare = code::has_bare_main(&main.text)
        && blueprint.toolchain.release.is_none_or(|release| release >= BARE_MAIN_RELEASE);
    // Constants of a class file: the name, after its tag and length, and the signature.
    let marks: [&[u8]; 2] = [b"\x01\x00\x04main", if may_be_bare { b"()V" } else { b"([Ljava/lang/String;)V" }];
    let has_main = |bytes: &[u8]| marks.iter().all(|mark| bytes.windows(mark.len()).any(|window| window == *mark));
    let files = gridwave_cases::files_under(folder).ok()?;
    let classes = files
        .iter()
        .filter(|file| file.path().and_then(|path| fs::read(path).ok()).is_some_and(|bytes| has_main(&bytes)));
    let classes = classes.filter_map(|file| Some(file.name.strip_suffix(".class")?.replace('/', ".")));
    classes.min_by_key(|class| {
        let own = class.rsplit('.').next().unwrap_or_default();
        let is_named_after_it = Path::new(&main.name).file_stem().is_some_and(|stem| stem == own);
        let is_declared = is_named_after_it || main.text.contains(&format!("class {own}"));
        (!is_declared, own != "Main", !is_named_after_it, class.contains('$'), class.clone())
    })
}
