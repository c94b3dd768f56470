//! The languages that sources may be in. To add one, add it to [`LANGUAGES`].
//!
//! In a command, `{tool}` is the language's program and `{bin}` the folder of that. `{folder}` holds the
//! build, in which `{main}` is the main source and `{sources}` are all. `{class}` is Java's main class, and
//! `{heap}` the megabytes that a collector may fill.

use std::time::Duration;

/// How sources of one language are found, built, run and limited.
#[derive(Debug)]
pub(crate) struct Language {
    pub(crate) name: &'static str,
    /// In lower case. The first is the one that its tool is given.
    pub(crate) extensions: &'static [&'static str],
    pub(crate) style: Style,
    pub(crate) tool: &'static str,
    /// Debian's package of that.
    pub(crate) package: &'static str,
    /// Arguments with which the tool prints the folders that it is installed in. It may be only a version manager's stand-in.
    pub(crate) homes: &'static str,
    pub(crate) build: &'static str,
    /// A build with the sanitizers and the library's assertions, if it has those.
    pub(crate) checked_build: Option<&'static str>,
    pub(crate) run: &'static str,
    /// A source that is sure to build.
    pub(crate) sample: &'static str,
    /// It gets so many times the contest's limit, and so many seconds more.
    pub(crate) time: (u32, u64),
    /// The same in megabytes.
    pub(crate) memory: (u64, u64),
}

/// How a program's main source is told from the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// It has a function `main`.
    Compiled,
    /// That too, and each file must be named after its public class.
    Classes,
    /// No other imports it.
    Script,
}

pub(crate) const CPP: Language = Language {
    name: "C++",
    extensions: &["cpp", "cc", "cxx", "c++"],
    style: Style::Compiled,
    tool: "g++",
    package: "g++",
    homes: "",
    build: "{tool} -O2 -w -static -std=gnu++17 -DONLINE_JUDGE -DBOJ -o program {sources} -lm",
    checked_build: Some(
        "{tool} -g -O0 -w -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS -std=gnu++17 \
         -DONLINE_JUDGE -DBOJ -o program {sources} -lm",
    ),
    run: "{folder}/program",
    sample: "int main() {}",
    time: (1, 0),
    memory: (1, 0),
};

const PYTHON: Language = Language {
    name: "Python",
    extensions: &["py"],
    style: Style::Script,
    tool: if cfg!(windows) { "python" } else { "python3" },
    package: "python3",
    homes: "-Ic print(__import__('sys').prefix,__import__('sys').base_prefix,sep=chr(10))",
    build: "{tool} -I -W ignore -m py_compile {main}",
    checked_build: None,
    run: "{tool} -W ignore {main}",
    sample: "",
    time: (3, 2),
    memory: (2, 32),
};

/// What Python sources are run with on request.
pub(crate) static PYPY: Language =
    Language { name: "PyPy", tool: "pypy3", package: "pypy3", memory: (2, 128), ..PYTHON };

static LANGUAGES: [Language; 6] = [
    CPP,
    Language {
        name: "C",
        extensions: &["c"],
        tool: "gcc",
        package: "gcc",
        build: "{tool} -O2 -w -static -std=gnu99 -DONLINE_JUDGE -DBOJ -o program {sources} -lm",
        checked_build: Some(
            "{tool} -g -O0 -w -fsanitize=address,undefined -fno-sanitize-recover=all -std=gnu99 \
             -DONLINE_JUDGE -DBOJ -o program {sources} -lm",
        ),
        ..CPP
    },
    PYTHON,
    Language {
        name: "Java",
        extensions: &["java"],
        style: Style::Classes,
        tool: "javac",
        package: "default-jdk-headless",
        homes: "",
        build: "{tool} -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xmx1g -nowarn -encoding UTF-8 -d . {sources}",
        checked_build: None,
        run: "{bin}/java -Xms{heap}m -Xmx{heap}m -Xss512m -Dfile.encoding=UTF-8 -XX:+UseSerialGC -XX:-UsePerfData \
              -DONLINE_JUDGE=1 -DBOJ=1 -cp {folder} {class}",
        sample: "class Main {}",
        time: (2, 1),
        memory: (2, 16),
    },
    Language {
        name: "JavaScript",
        extensions: &["js", "cjs", "mjs"],
        style: Style::Script,
        tool: "node",
        package: "nodejs",
        homes: "-p path.resolve(process.execPath,'../..')",
        build: "{tool} --check {main}",
        checked_build: None,
        run: "{tool} --stack-size=65536 --max-old-space-size={heap} {main}",
        sample: "",
        time: (3, 2),
        memory: (2, 0),
    },
    Language {
        name: "Rust",
        extensions: &["rs"],
        tool: "rustc",
        package: "rustc",
        homes: "--print sysroot",
        build: "{tool} --edition 2021 -O -A warnings -o program {main}",
        checked_build: None,
        sample: "fn main() {}",
        ..CPP
    },
];

impl Language {
    /// The language of a file called `name`.
    pub(crate) fn of(name: &str) -> Option<&'static Self> {
        let extension = name.rsplit_once('.')?.1.to_ascii_lowercase();
        LANGUAGES.iter().find(|language| language.extensions.contains(&&*extension))
    }

    pub(crate) fn names() -> String {
        LANGUAGES.iter().map(|language| language.name).collect::<Vec<_>>().join(", ")
    }

    pub(crate) fn is_python(&self) -> bool {
        self.extensions == PYTHON.extensions
    }

    pub(crate) fn allowed_time(&self, contest: Duration) -> Duration {
        contest * self.time.0 + Duration::from_secs(self.time.1)
    }

    pub(crate) fn allowed_kb(&self, contest_kb: u64) -> u64 {
        contest_kb * self.memory.0 + (self.memory.1 << 10)
    }
}
