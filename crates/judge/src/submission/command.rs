//! The command that starts a user's program.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::process::{Run, RunEnd};

/// A command as the user gave it.
#[derive(Clone, Debug)]
pub(crate) struct CommandLine {
    text: String,
    /// Absent where a shell is needed. Going without one saves a process a case.
    words: Option<Vec<String>>,
}

impl CommandLine {
    /// A file's name is run as it is, whatever characters it has. Anything else means what it would in a shell.
    pub(crate) fn new(text: &str) -> Self {
        let is_on_path = |name: &str| which::which(name).is_ok();
        let is_plain = cfg!(unix)
            && !text.contains(['|', '&', ';', '<', '>', '(', ')', '$', '`', '*', '?', '[', '#', '~', '=', '\n']);
        let words = if Path::new(text).is_file() && (text.contains('/') || !is_on_path(text)) {
            Some(vec![Path::new(".").join(text).to_string_lossy().into_owned()])
        } else {
            shlex::split(text)
                .filter(|words| is_plain && words.first().is_some_and(|first| first.contains('/') || is_on_path(first)))
        };
        Self { text: text.into(), words }
    }

    /// The files that the command may name, such as its source.
    pub(crate) fn files(&self) -> impl Iterator<Item = PathBuf> {
        shlex::split(&self.text).into_iter().flatten().chain([self.text.clone()]).map(PathBuf::from)
    }

    #[cfg(unix)]
    pub(crate) fn command(&self) -> io::Result<Command> {
        let (program, args) = match self.words.as_deref() {
            Some([program, args @ ..]) => (program.as_str(), args.to_vec()),
            _ => ("sh", vec!["-c".into(), self.text.clone()]),
        };
        let mut command = Command::new(program);
        command.args(args);
        Ok(command)
    }

    /// A Windows program splits its own command line, so that is passed on as it was typed. `cmd` reports a
    /// missing program in the user's language, so it is looked for here.
    #[cfg(windows)]
    pub(crate) fn command(&self) -> io::Result<Command> {
        use std::os::windows::process::CommandExt;
        const BUILT_IN: [&str; 14] =
            ["call", "cd", "chdir", "copy", "del", "dir", "echo", "exit", "for", "if", "pushd", "set", "start", "type"];
        let text = self.text.trim();
        let (first, rest) = match text.strip_prefix('"') {
            _ if self.words.is_some() => (text, ""),
            Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
            None => text.split_at(text.find([' ', '&', '|', '<', '>']).unwrap_or(text.len())),
        };
        let is_built_in =
            BUILT_IN.iter().any(|name| name.eq_ignore_ascii_case(first)) || first.starts_with(['(', '@', '%']);
        let program =
            which::which(Path::new(".").join(first)).or_else(|_| which::which(first)).ok().filter(|_| !is_built_in);
        let (program, arguments) = match program {
            Some(program) if !rest.contains(['&', '|', '<', '>', '%', '^']) => (program, rest.to_owned()),
            None if !is_built_in => return Err(io::Error::other(format!("there is no program `{first}`"))),
            _ => ("cmd".into(), format!("/D /S /C \"{text}\"")),
        };
        let mut command = Command::new(program);
        command.raw_arg(arguments);
        Ok(command)
    }

    /// Turns a run that never started, by the system's account or the shell's, into an error.
    pub(crate) fn started(&self, run: io::Result<Run>) -> io::Result<Run> {
        let cause = match run {
            Ok(Run { ending: RunEnd::Exited(126 | 127), stderr, .. })
                if self.words.is_none() && stderr.starts_with("sh: ") =>
            {
                stderr
            }
            Ok(run) => return Ok(run),
            Err(error)
                if error.kind() == io::ErrorKind::NotFound
                    && self.words.iter().flatten().take(1).any(|program| Path::new(program).is_file()) =>
            {
                "its `#!` line names no program, or ends in a Windows line ending".into()
            }
            Err(error) => error.to_string(),
        };
        Err(io::Error::other(format!(
            "cannot start `{}`: {cause}; --run takes a source file, a folder of them, or a command such as ./mine",
            self.text
        )))
    }
}
