//! Where a language's programs are on this machine.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use crate::language::Language;
use crate::process::Sandbox;

#[derive(Debug)]
pub(super) struct Toolchain {
    pub(super) tool: PathBuf,
    pub(super) bin: PathBuf,
    /// The major version of a JDK.
    pub(super) release: Option<u32>,
    /// What its processes may read, if they are confined.
    pub(super) readable: Vec<PathBuf>,
    /// Why it cannot build even the language's sample, once that has been tried.
    pub(super) defect: OnceLock<Option<String>>,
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
}
