//! Running gridwave as a user would, from a shell in a scratch folder.

use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;
use signal_hook::consts::{SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU};
use tempfile::TempDir;

/// Its folder, and a state folder of its own.
pub(crate) struct Shell(TempDir, TempDir);

#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

pub(crate) fn checkout() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Its name has only digits. Random letters may spell a word of a layout, as the `A` of `.tmpA7x` does.
fn scratch() -> TempDir {
    let number = RandomState::new().hash_one(());
    tempfile::Builder::new().prefix(&number.to_string()).rand_bytes(0).tempdir().unwrap()
}

impl Shell {
    /// Its folder has links to `datasets`, `scripts` and `fixtures`.
    pub(crate) fn new() -> Self {
        let shell = Self(scratch(), scratch());
        for folder in ["datasets", "scripts", "crates/cli/tests/fixtures"].map(|folder| checkout().join(folder)) {
            std::os::unix::fs::symlink(&folder, shell.0.path().join(folder.file_name().unwrap())).unwrap();
        }
        shell
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    /// Nothing, if there is no such file.
    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap_or_default()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        String::from_utf8_lossy(&self.read(name)).into_owned()
    }

    /// The searches in its store.
    pub(crate) fn stored(&self) -> Vec<String> {
        let files =
            std::fs::read_dir(self.1.path().join("gridwave")).into_iter().flatten().map(|file| file.unwrap().path());
        let searches = files.filter(|path| path.extension().is_some_and(|extension| extension == "search"));
        searches.flat_map(std::fs::read_to_string).collect()
    }

    /// What `gridwave saved` lists of these `files`.
    #[track_caller]
    pub(crate) fn saved(&self, files: &str) -> Vec<Value> {
        let lines = self.out(0, &format!("gridwave saved --json {files}"));
        lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// The CSV that `script` prints, without the times.
    #[track_caller]
    pub(crate) fn rows(&self, script: &str) -> String {
        self.out(0, &format!("({script}) | cut -d, -f1-7,9-"))
    }

    /// Start `script` with `exec` to be able to signal it.
    pub(crate) fn start(&self, script: &str) -> Child {
        pass_on_no_ignored_signals();
        let programs = Path::new(env!("CARGO_BIN_EXE_gridwave")).parent().unwrap();
        let mut shell = Command::new("sh");
        shell
            .args(["-c", script])
            .current_dir(&self.0)
            .env("XDG_STATE_HOME", self.1.path())
            .env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
        for name in ["COLUMNS", "LINES", "CLICOLOR_FORCE", "NO_COLOR"] {
            shell.env_remove(name);
        }
        shell.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    pub(crate) fn run(&self, script: &str) -> Ran {
        finish(self.start(script))
    }

    /// The standard output of `script`, which must exit with `code`.
    #[track_caller]
    pub(crate) fn out(&self, code: i32, script: &str) -> String {
        let ran = self.run(script);
        assert_eq!(ran.code, code, "{script}: {ran:#?}");
        ran.out
    }

    /// Checks that `script` exits with `code`, and says `words` on either stream.
    #[track_caller]
    pub(crate) fn says(&self, code: i32, script: &str, words: &str) {
        let ran = self.run(script);
        assert!(
            ran.code == code && (ran.out.contains(words) || ran.err.contains(words)),
            "{script} should say {words:?}: {ran:#?}"
        );
    }

    /// Writes a garden that no search will ever finish.
    pub(crate) fn endless_garden(&self, name: &str) {
        self.out(0, &format!("gridwave gen garden --shape open --sites 200 --green 12 --red 12 > {name}"));
    }

    /// Writes a garden of open land with 5 green and 5 red.
    pub(crate) fn garden(&self, name: &str, sites: usize) {
        self.out(0, &format!("gridwave gen garden --shape open --sites {sites} --green 5 --red 5 > {name}"));
    }
}

/// Under `nohup`, children would ignore the hangups that tests send them. They inherit an ignored signal, but no handler.
fn pass_on_no_ignored_signals() {
    let is_ignored = |signal: &i32| !gridwave_runtime::stop_signals().contains(signal);
    for signal in [SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU].into_iter().filter(is_ignored) {
        signal_hook::flag::register(signal, Arc::default()).unwrap();
    }
}

/// The `text` of a stored search after an `edit`, with a checksum that matches.
pub(crate) fn edited(text: &str, edit: impl FnOnce(&mut Value)) -> String {
    let (heading, line) = text.split_once('\n').unwrap();
    let mut stored = gridwave_host::unseal(line).unwrap();
    edit(&mut stored);
    format!("{heading}\n{}", gridwave_host::seal(&stored))
}

/// Compares two lines of `gridwave saved`.
#[track_caller]
pub(crate) fn assert_no_worse(now: &Value, before: &Value) {
    let [now_has, had] = [now, before].map(|record| move |field: &str| record[field].as_f64().unwrap());
    let has_grown = ["best", "share_decided", "seconds"].iter().all(|field| now_has(field) >= had(field));
    assert!(has_grown && now_has("upper_bound") <= had("upper_bound"), "{now} is worse than {before}");
}

pub(crate) fn finish(child: Child) -> Ran {
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    Ran { code: output.status.code().unwrap_or(-1), out, err }
}

pub(crate) fn send(signal: &str, child: &Child) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap().success());
}

pub(crate) fn interrupt(child: Child) -> Ran {
    send("INT", &child);
    finish(child)
}

#[track_caller]
pub(crate) fn wait_until(mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(90), "it never came to pass");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Whether a test must be skipped for want of `what`, which it then says. CI names what may not be missing.
pub(crate) fn skips(what: &str, is_present: bool) -> bool {
    if !is_present {
        let is_required =
            std::env::var("GRIDWAVE_TEST_REQUIRE").is_ok_and(|required| required.split(' ').any(|name| name == what));
        assert!(!is_required, "{what} is missing");
        // Written past the test harness, which would swallow it.
        let line = format!("skipped {}: it needs {what}\n", std::thread::current().name().unwrap_or("a test"));
        std::io::stderr().write_all(line.as_bytes()).unwrap();
    }
    !is_present
}

pub(crate) fn lacks(program: &str) -> bool {
    skips(program, Shell::new().run(&format!("command -v {program}")).code == 0)
}
