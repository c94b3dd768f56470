//! The languages that sources may be in. To add one, add it to [`LANGUAGES`].
//!
//! In a command, `{tool}` is the language's program and `{bin}` the folder of that. `{folder}` holds the build, in
//! which `{main}` is the main source, `{sources}` are all that are compiled, and `{includes}` say where the headers are.
//! `{standard}` is a version of the language. `{class}` is Java's main class, `{release}` that of the JDK, and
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
    /// The usual one first. A source that does not build under that is tried under the others.
    pub(crate) standards: &'static [Standard],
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

/// A version of a language.
#[derive(Debug)]
pub(crate) struct Standard {
    pub(crate) name: &'static str,
    pub(crate) flags: &'static str,
    /// It is worth the time of a try only if the errors so far have one of these.
    pub(crate) signs: &'static [&'static str],
}

const ALWAYS: &[&str] = &[""];

const fn standard(name: &'static str, flags: &'static str, signs: &'static [&'static str]) -> Standard {
    Standard { name, flags, signs }
}

const ONLY_ONE: &[Standard] = &[standard("", "", ALWAYS)];

/// The languages that are known by their extensions, and not built.
const OTHERS: &str = "kt=Kotlin,kts=Kotlin,cs=C#,swift=Swift,go=Go,rb=Ruby,ts=TypeScript,pas=Pascal,php=PHP,scala=Scala,\
    hs=Haskell,lua=Lua,dart=Dart,d=D,ml=OCaml,ipynb=a Jupyter notebook";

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
    build: "{tool} -O2 -w -static {standard} {includes} -DONLINE_JUDGE -DBOJ -o program {sources} -lm",
    checked_build: Some(
        "{tool} -g -O0 -w -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS {standard} {includes} \
         -DONLINE_JUDGE -DBOJ -o program {sources} -lm",
    ),
    standards: &[
        standard("C++17", "-std=gnu++17", ALWAYS),
        standard("C++20", "-std=gnu++2a", ALWAYS),
        standard("C++14", "-std=gnu++14", &["ambiguous", "C++17", "member", "declared", "redefinition"]),
        standard("C++23", "-std=gnu++2b", &["++23", "++2b", "member", "operator[]"]),
        standard("C++11", "-std=gnu++11", &["gets"]),
    ],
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
    standards: ONLY_ONE,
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
        standards: &[
            standard("C99", "-std=gnu99", ALWAYS),
            standard("C17", "-std=gnu17", ALWAYS),
            standard("C23", "-std=gnu2x", ALWAYS),
            standard("C89", "-std=gnu89", ALWAYS),
        ],
        ..CPP
    },
    PYTHON,
    Language {
        name: "Java",
        extensions: &["java"],
        style: Style::Classes,
        tool: "javac",
        package: "default-jdk-headless",
        standards: &[
            standard("Java", "", ALWAYS),
            standard("Java with preview features", "--enable-preview --source {release}", &["--enable-preview"]),
        ],
        homes: "",
        build: "{tool} -J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xmx1g -J-Djava.io.tmpdir=. -nowarn {standard} -encoding UTF-8 -d . {sources}",
        checked_build: None,
        run: "{bin}/java -Xms{heap}m -Xmx{heap}m -Xss512m -Dfile.encoding=UTF-8 -XX:+UseSerialGC -XX:-UsePerfData \
              -XX:+IgnoreUnrecognizedVMOptions --enable-preview -Djava.io.tmpdir=. -DONLINE_JUDGE=1 -DBOJ=1 -cp {folder} {class}",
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
        standards: ONLY_ONE,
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
        standards: &[
            standard("Rust 2021", "--edition 2021", ALWAYS),
            standard("Rust 2024", "--edition 2024", ALWAYS),
            standard("Rust 2018", "--edition 2018", ALWAYS),
        ],
        homes: "--print sysroot",
        build: "{tool} {standard} --crate-name program -O -A warnings -o program {main}",
        checked_build: None,
        sample: "fn main() {}",
        ..CPP
    },
];

/// `name` without the `.txt` that an editor or a mail program may have added, as its stem and its extension in lower case.
pub(crate) fn stem_and_extension(name: &str) -> (&str, String) {
    let (stem, extension) = name.rsplit_once('.').filter(|(_, end)| !end.contains('/')).unwrap_or((name, ""));
    match extension.to_ascii_lowercase() {
        extension if extension == "txt" && stem.contains('.') => stem_and_extension(stem),
        extension => (stem, extension),
    }
}

/// Why a file called `name` is not built, if it is in a language that gridwave only knows of.
pub(crate) fn in_another_language(name: &str) -> Option<String> {
    let (_, extension) = stem_and_extension(name);
    let language = OTHERS.split(',').find_map(|entry| entry.strip_prefix(&extension)?.strip_prefix('='))?;
    Some(format!(
        "{name} is {language}, which gridwave does not build; build it yourself, and pass the command that runs it, as in --run './mine'"
    ))
}

impl Language {
    /// The language of a file called `name`.
    pub(crate) fn of(name: &str) -> Option<&'static Self> {
        let (_, extension) = stem_and_extension(name);
        LANGUAGES.iter().find(|language| language.extensions.contains(&&*extension))
    }

    /// Whether it is C or C++.
    pub(crate) fn has_headers(&self) -> bool {
        self.build.contains("{includes}")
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
