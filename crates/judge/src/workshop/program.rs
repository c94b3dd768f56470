//! What is ready to run.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, OnceLock};

use gridwave_cases::last_part;

use super::toolchain::Toolchain;
use crate::language::{Language, Standard};
use crate::process::Scratch;
use crate::submission::{CommandLine, SourceFile};

/// What a virtual machine needs beside its heap.
const OVERHEAD_MB: u64 = 56;

/// A command, or a source that is built.
#[derive(Debug)]
pub struct Program(pub(super) Runnable);

#[derive(Debug)]
pub(super) enum Runnable {
    Command(CommandLine),
    Built(Box<Built>),
}

/// What to build, and with what.
#[derive(Clone, Debug)]
pub(super) struct Blueprint {
    pub(super) language: &'static Language,
    pub(super) toolchain: Arc<Toolchain>,
    /// The main one first.
    pub(super) files: Vec<SourceFile>,
    pub(super) standard: &'static Standard,
}

#[derive(Debug)]
pub(super) struct Built {
    pub(super) blueprint: Blueprint,
    pub(super) folder: Scratch,
    pub(super) class: String,
    /// What its runs have in their environment.
    pub(super) variables: Vec<(&'static str, String)>,
    /// The line of each counter, if it has those.
    pub(super) counters: Vec<String>,
    /// The same under the sanitizers, and with its lines counted, once those have been wanted.
    pub(super) checked: OnceLock<Option<Box<Program>>>,
    pub(super) counted: OnceLock<Option<Box<Self>>>,
}

impl From<Built> for Program {
    fn from(built: Built) -> Self {
        Self(Runnable::Built(built.into()))
    }
}

impl Program {
    pub(super) fn built(&self) -> Option<&Built> {
        if let Runnable::Built(built) = &self.0 { Some(built) } else { None }
    }

    pub(crate) fn language(&self) -> Option<&'static Language> {
        self.built().map(|built| built.blueprint.language)
    }

    /// The name of its source's language.
    pub fn language_name(&self) -> Option<&'static str> {
        self.language().map(|language| language.name)
    }

    /// The text of its author's line at `location`, which is `file:line`.
    pub fn line(&self, location: &str) -> Option<&str> {
        let (name, line) = location.rsplit_once(':')?;
        let file = self.built()?.blueprint.files.iter().find(|file| file.own_name == name)?;
        file.text.lines().nth(line.parse::<usize>().ok()?.checked_sub(1)?)
    }
}

impl Blueprint {
    /// The same without its author's other sources, if it has any: one may be a draft that does not build.
    pub(super) fn main_alone(mut self) -> Option<Self> {
        let (count, main) = (self.files.len(), self.files[0].name.clone());
        self.files.retain(|file| !file.is_unit || file.name == main || file.own_name.is_empty());
        (self.files.len() < count).then_some(self)
    }
}

impl Built {
    pub(super) fn new(blueprint: Blueprint, folder: Scratch) -> Self {
        let (class, variables, counters, checked, counted) = Default::default();
        Self { blueprint, folder, class, variables, counters, checked, counted }
    }

    /// The command that a language's `template` stands for.
    pub(super) fn command(&self, template: &str, memory_kb: Option<u64>) -> Command {
        let (Blueprint { language, toolchain, files, standard }, folder) = (&self.blueprint, self.folder.path());
        let sources = || files.iter().filter(|file| file.is_unit).map(|file| folder.join(&file.name).into());
        let folders: BTreeSet<PathBuf> = files
            .iter()
            .flat_map(|file| Path::new(&file.name).ancestors().skip(1))
            .map(|below| folder.join(below))
            .collect();
        // A heap that fits in the limit is collected before its garbage counts against it.
        let heap_mb = memory_kb.map_or(1920, |kb| (kb >> 10).saturating_sub(OVERHEAD_MB).clamp(16, 16 << 10));
        // An author's header hides one of the system's only if it is named in quotes.
        let include = |folder: &PathBuf| ["-iquote".into(), folder.into(), "-idirafter".into(), folder.into()];
        let word = |word: &str| -> Vec<OsString> {
            match word.split_once('/').unwrap_or((word, "")) {
                ("{tool}", _) => vec![toolchain.tool.clone().into()],
                ("{bin}", file) => vec![toolchain.bin.join(file).into()],
                ("{folder}", file) => vec![folder.join(file).into()],
                ("{main}", _) => sources().take(1).collect(),
                ("{sources}", _) => sources().collect(),
                ("{includes}", _) => folders.iter().flat_map(include).collect(),
                // macOS has no static C library.
                ("-static", _) if cfg!(target_vendor = "apple") => Vec::new(),
                // There a program's stack is fixed when it is linked.
                ("-static", _) if cfg!(windows) => vec![word.into(), "-Wl,--stack,268435456".into()],
                ("program", _) => vec![format!("program{}", std::env::consts::EXE_SUFFIX).into()],
                _ => vec![word.replace("{heap}", &heap_mb.to_string()).replace("{class}", &self.class).into()],
            }
        };
        let release = toolchain.release.unwrap_or_default().to_string();
        let template = template.replace("{standard}", standard.flags).replace("{release}", &release);
        let mut words = template.split_whitespace().flat_map(word);
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words);
        let importable = std::env::join_paths(&folders).ok().filter(|_| language.is_python() && files.len() > 1);
        command.envs(importable.map(|folders| ("PYTHONPATH", folders))).envs(self.variables.iter().cloned());
        command
    }

    /// `message`, with the files called as their author calls them.
    pub(super) fn in_own_terms(&self, message: &str) -> String {
        let prefix = format!("{}{MAIN_SEPARATOR}", self.folder.path().display());
        let own = || self.blueprint.files.iter().filter(|file| !file.own_name.is_empty());
        // A tool gives a file's whole path, or only its last part.
        let spellings: Vec<(String, &str)> = own()
            .map(|file| (prefix.clone() + &file.name, &*file.own_name))
            .chain([(prefix.clone(), "")])
            .chain(own().map(|file| (last_part(&file.name).into(), &*file.own_name)))
            .collect();
        let (mut said, mut rest) = (String::new(), message);
        while let Some(next) = rest.chars().next() {
            // Only at the start of a name: `domain.py` is not `main.py`.
            let is_start = rest.starts_with(&prefix)
                || !said.ends_with(|char: char| char.is_alphanumeric() || matches!(char, '/' | '\\' | '_'));
            let found = spellings.iter().find(|(spelling, _)| is_start && rest.starts_with(spelling));
            let (length, text) =
                found.map_or((next.len_utf8(), &rest[..next.len_utf8()]), |(spelling, own)| (spelling.len(), own));
            said += text;
            rest = &rest[length..];
        }
        said
    }
}
