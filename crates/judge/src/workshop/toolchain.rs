//! Where a language's programs are on this machine.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use crate::language::Language;
use crate::process::Sandbox;

#[derive(Debug)]
pub(super) struct Toolchain {
    tool: PathBuf,
    bin: PathBuf,
    /// The major version of a JDK.
    pub(super) release: Option<u32>,
    /// What its processes may read, if they are confined.
    pub(super) readable: Vec<PathBuf>,
    /// Why it cannot build even the language's sample, once that has been tried.
    pub(super) defect: OnceLock<Option<String>>,
}

/// What the marks in a language's commands stand for.
pub(super) struct Marks<'a> {
    pub(super) folder: &'a Path,
    /// The main one first.
    pub(super) sources: &'a [&'a str],
    /// The folders in which its files lie, and those above them.
    pub(super) folders: &'a [PathBuf],
    pub(super) standard: &'a str,
    pub(super) class: &'a str,
    pub(super) heap_mb: u64,
}

impl Toolchain {
    pub(super) fn find(language: &Language, sandbox: Option<&Sandbox>) -> Result<Self, String> {
        let Language { name, tool, package, .. } = language;
        let on_path = which::which(tool).map_err(|_| {
            format!("{name} needs `{tool}`, which is not installed: on Debian or Ubuntu, install {package}")
        })?;
        let ask = || Command::new(&on_path).args(language.homes.split(' ')).stdin(Stdio::null()).output().ok();
        let said = (!language.homes.is_empty()).then(ask).flatten().filter(|said| said.status.success());
        let mut homes: Vec<PathBuf> =
            said.iter().flat_map(|said| str::from_utf8(&said.stdout)).flat_map(str::lines).map(PathBuf::from).collect();
        let tool = homes.iter().map(|home| home.join("bin").join(tool)).find(|tool| tool.is_file()).unwrap_or(on_path);
        let real = if cfg!(unix) { tool.canonicalize().unwrap_or_else(|_| tool.clone()) } else { tool.clone() };
        let bin = real.parent().unwrap_or(&real).to_owned();
        // `~/bin/g++` does not make all of `~` a compiler's.
        let is_own = |home: &&Path| {
            bin.ends_with("bin") && home.parent().is_some() && Some(*home) != std::env::home_dir().as_deref()
        };
        homes.push(bin.parent().filter(is_own).unwrap_or(&real).into());
        let facts = std::fs::read_to_string(bin.with_file_name("release")).unwrap_or_default();
        let release = facts
            .split_once("JAVA_VERSION=\"")
            .and_then(|(_, version)| version.split(['.', '"', '-']).next()?.parse().ok());
        Ok(Self {
            tool,
            bin,
            release,
            readable: sandbox.map(|sandbox| sandbox.readable(&homes)).unwrap_or_default(),
            defect: OnceLock::new(),
        })
    }

    /// The command that `template` stands for.
    pub(super) fn command(&self, template: &str, marks: &Marks) -> Command {
        let word = |word: &str| -> Vec<OsString> {
            match word.split_once('/').unwrap_or((word, "")) {
                ("{tool}", _) => vec![self.tool.clone().into()],
                ("{bin}", file) => vec![self.bin.join(file).into()],
                ("{folder}", file) => vec![marks.folder.join(file).into()],
                ("{main}", _) => vec![marks.folder.join(marks.sources[0]).into()],
                ("{sources}", _) => marks.sources.iter().map(|name| marks.folder.join(name).into()).collect(),
                // An author's header hides one of the system's only if it is named in quotes.
                ("{includes}", _) => marks
                    .folders
                    .iter()
                    .flat_map(|folder| ["-iquote".into(), folder.into(), "-idirafter".into(), folder.into()])
                    .collect(),
                // macOS has no static C library.
                ("-static", _) if cfg!(target_vendor = "apple") => Vec::new(),
                // There a program's stack is fixed when it is linked.
                ("-static", _) if cfg!(windows) => vec![word.into(), "-Wl,--stack,268435456".into()],
                ("program", _) => vec![format!("program{}", std::env::consts::EXE_SUFFIX).into()],
                _ => vec![word.replace("{heap}", &marks.heap_mb.to_string()).replace("{class}", marks.class).into()],
            }
        };
        let template = template
            .replace("{standard}", marks.standard)
            .replace("{release}", &self.release.unwrap_or_default().to_string());
        let mut words = template.split_whitespace().flat_map(word);
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words);
        command
    }
}
