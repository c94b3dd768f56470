//! Building a source in a folder of its own.

use std::fs;
use std::io;
use std::path::{MAIN_SEPARATOR, Path};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use tempfile::TempDir;

use super::toolchain::{Marks, Toolchain};
use super::{Unfit, Workshop};
use crate::language::{Language, Style};
use crate::limits::OUTPUT_LIMIT;
use crate::process::{Cutoffs, Ending};
use crate::submission::SourceFile;

const BUILD_SECONDS: u64 = 30;
const BUILD_MEMORY_KB: u64 = 2 << 20;
const LINES_OF_ERRORS: usize = 10;
/// What a virtual machine needs beside its heap.
const OVERHEAD_MB: u64 = 56;

/// A source that is ready to run.
#[derive(Debug)]
pub(crate) struct Built {
    pub(crate) language: &'static Language,
    pub(super) toolchain: Arc<Toolchain>,
    pub(super) folder: TempDir,
    pub(crate) files: Vec<SourceFile>,
    class: String,
    /// The same under the sanitizers, once that has been wanted.
    pub(super) checked: OnceLock<Option<Box<Built>>>,
}

impl Built {
    pub(super) fn command(&self, template: &str, memory_kb: Option<u64>) -> std::process::Command {
        let is_compiled = |file: &&SourceFile| Language::of(&file.name).is_some();
        let sources: Vec<String> = self.files.iter().filter(is_compiled).map(|file| file.name.clone()).collect();
        // A heap that fits in the limit is collected before its garbage counts against it.
        let heap_mb = memory_kb.map_or(1920, |kb| (kb >> 10).saturating_sub(OVERHEAD_MB).clamp(16, 16 << 10));
        self.toolchain
            .command(template, &Marks { folder: self.folder.path(), sources: &sources, class: &self.class, heap_mb })
    }

    /// `message`, with the files called as their author calls them.
    pub(super) fn in_own_terms(&self, message: &str) -> String {
        let message = message.replace(&format!("{}{MAIN_SEPARATOR}", self.folder.path().display()), "");
        self.files.iter().fold(message, |message, file| {
            // Only at the start of a name: `domain.py` is not `main.py`.
            let starts_a_name = |before: &str| {
                !before.ends_with(|char: char| char.is_alphanumeric() || matches!(char, '/' | '\\' | '_'))
            };
            let mut parts = message.split(&file.name);
            let first = parts.next().unwrap_or_default().to_owned();
            parts.fold(first, |before, part| {
                let name = if starts_a_name(&before) { &file.own_name } else { &file.name };
                before + name + part
            })
        })
    }
}

impl Workshop {
    /// Builds `files` with the command `template`. A failure is the author's only if the toolchain works.
    pub(super) fn build(
        &self,
        language: &'static Language,
        toolchain: &Arc<Toolchain>,
        files: &[SourceFile],
        template: &str,
    ) -> Result<Built, Unfit> {
        let attempt = |files: &[SourceFile]| match self.try_to_build(language, toolchain, files, template) {
            Ok(outcome) => outcome,
            Err(error) => Err(Unfit::Unavailable(format!("cannot run `{}`: {error}", language.tool))),
        };
        let mut built = attempt(files).map_err(|unfit| {
            let name = format!("main.{}", language.extensions[0]);
            let sample = [SourceFile { own_name: name.clone(), name, text: language.sample.into() }];
            match toolchain.defect.get_or_init(|| attempt(&sample).err().map(|unfit| unfit.to_string())) {
                Some(defect) if matches!(unfit, Unfit::NotBuilt(_)) => {
                    let or = if self.sandbox.is_some() { ", or try --no-sandbox" } else { "" };
                    Unfit::Unavailable(format!(
                        "`{}` cannot build even an empty program: {defect}; repair it{or}",
                        language.tool
                    ))
                }
                _ => unfit,
            }
        })?;
        if language.style == Style::Classes {
            let none = || Unfit::NotBuilt("no class has `public static void main(String[] args)`".into());
            built.class = main_class(built.folder.path(), &files[0].name).ok_or_else(none)?;
        }
        Ok(built)
    }

    fn try_to_build(
        &self,
        language: &'static Language,
        toolchain: &Arc<Toolchain>,
        files: &[SourceFile],
        template: &str,
    ) -> io::Result<Result<Built, Unfit>> {
        let folder = tempfile::tempdir_in(self.scratch.path())?;
        if let Err(error) = files.iter().try_for_each(|file| fs::write(folder.path().join(&file.name), &file.text)) {
            return Ok(Err(Unfit::NotBuilt(format!("its files cannot be saved for building: {error}"))));
        }
        let built = Built {
            language,
            toolchain: toolchain.clone(),
            folder,
            files: files.into(),
            class: String::new(),
            checked: OnceLock::new(),
        };
        let cpu = Duration::from_secs(BUILD_SECONDS);
        let cutoffs = Cutoffs {
            time: Some(2 * cpu),
            cpu: Some(cpu),
            memory_kb: Some(BUILD_MEMORY_KB),
            stack_kb: None,
            output: OUTPUT_LIMIT,
        };
        let run = self.run_confined(
            &built,
            built.command(template, None),
            built.folder.path(),
            None,
            tempfile::tempfile()?,
            &cutoffs,
        )?;
        Ok(match run.ending {
            Ending::Exited(0) => Ok(built),
            Ending::Interrupted => Err(Unfit::Interrupted),
            Ending::Stopped if run.own_memory_kb > BUILD_MEMORY_KB => {
                Err(Unfit::NotBuilt(format!("building it took over {} GB", BUILD_MEMORY_KB >> 20)))
            }
            Ending::Stopped => Err(Unfit::NotBuilt(format!("building it took over {BUILD_SECONDS} s"))),
            _ => Err(Unfit::NotBuilt(first_errors(&built.in_own_terms(&run.stderr)))),
        })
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

/// The class with a `main`, in any package: `Main` if there is a choice, and then that of the `main_file`.
fn main_class(folder: &Path, main_file: &str) -> Option<String> {
    // Constants of a class file: the name, after its tag and length, and the signature.
    let marks: [&[u8]; 2] = [b"\x01\x00\x04main", b"([Ljava/lang/String;)V"];
    let has_main = |bytes: &[u8]| marks.iter().all(|mark| bytes.windows(mark.len()).any(|window| window == *mark));
    let files = gridwave_cases::files_under(folder).ok()?;
    let classes = files
        .iter()
        .filter(|file| file.path().and_then(|path| fs::read(path).ok()).is_some_and(|bytes| has_main(&bytes)));
    let classes = classes.filter_map(|file| Some(file.name.strip_suffix(".class")?.replace('/', ".")));
    classes.min_by_key(|class| {
        let own = class.rsplit('.').next().unwrap_or_default();
        (own != "Main", main_file.strip_suffix(".java") != Some(own), class.contains('$'), class.clone())
    })
}
