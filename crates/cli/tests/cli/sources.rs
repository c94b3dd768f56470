//! Judging sources as they are downloaded, in each language for real.

use std::collections::HashMap;
use std::io::Write;

use crate::support::{Shell, lacks};

/// Two lakes, whose answer is their number of rows.
pub(crate) fn shell() -> Shell {
    let shell = Shell::new();
    shell.write("t/1.in", "1 4\nLXXL\n");
    shell.write("t/2.in", "2 4\nLXXX\nXXXL\n");
    shell
}

/// By program, the rows that `gridwave judge t` writes with these `flags`.
#[track_caller]
pub(crate) fn grades(shell: &Shell, code: i32, flags: &str) -> HashMap<String, HashMap<String, String>> {
    shell.out(code, &format!("gridwave judge t --grades g.csv {flags}"));
    let rows = csv::Reader::from_reader(&shell.read("g.csv")[..])
        .deserialize()
        .map(Result::unwrap)
        .collect::<Vec<HashMap<String, String>>>();
    rows.into_iter().map(|row| (row["program"].clone(), row)).collect()
}

/// `right` recurses 300,000 deep and makes garbage, and `broken` has an error on line 2.
fn check_language(tool: &str, language: &str, extension: &str, flags: &str, right: &str, broken: &str) {
    if lacks(tool) {
        return;
    }
    let shell = shell();
    let top = if extension == "py" { &b"# coding: cp949 \xb9\xe9\xc1\xb6\r\n"[..] } else { b"// \xb9\xe9\xc1\xb6\r\n" };
    shell.write(&format!("class/김 철수.{}", extension.to_uppercase()), [top, right.as_bytes()].concat());
    shell.write(&format!("class/-lee/hw 1.{extension}"), format!("\u{feff}\n{broken}"));
    let grades = grades(&shell, 1, &format!("--run class {flags}"));
    let (right, broken) = (&grades[&format!("김 철수.{}", extension.to_uppercase())], &grades["'-lee"]);
    assert!(right["verdict"] == "AC" && right["language"] == language && right["passed"] == "2", "{right:?}");
    let names_its_line =
        [":2", "\", line 2"].iter().any(|line| broken["note"].contains(&format!("hw 1.{extension}{line}")));
    assert!(broken["verdict"] == "CE" && names_its_line, "{broken:?}");
    assert_eq!(shell.out(0, "find class -type f | wc -l").trim(), "2");
}

#[test]
fn c_and_cpp() {
    let right = r#"#include <stdio.h>
        int deep(int n) { volatile char pad[64]; pad[0] = 0; return n ? deep(n - 1) + pad[0] : 0; }
        int main() { int rows; scanf("%d", &rows); printf("%d\n", rows + deep(300000) + !BOJ); }"#;
    check_language("gcc", "C", "c", "", right, "int main() { return x; }");
    check_language("g++", "C++", "cpp", "", right, "int main() { return x; }");
}

#[test]
fn names_that_mean_two_things_are_read_as_they_were_meant() {
    if lacks("g++") {
        return;
    }
    let shell = shell();
    shell.write("test/kim.C", "#include <iostream>\nint main() { int n; std::cin >> n; std::cout << n; }");
    shell.write("test/rows.h", "int rows;");
    assert_eq!(grades(&shell, 0, "--run ./test")["kim.C"]["language"], "C++");
    shell.says(1, "gridwave judge t --run test --fail-fast", "for the folder, write ./test");
    shell.says(2, "gridwave judge t --run ./test --grades test/rows.h", "one of this run's inputs");
}

#[test]
fn python_and_pypy() {
    let right = "import sys\nsys.setrecursionlimit(10**6)\ndef deep(n): return n and deep(n - 1)\nprint(int(open(0).read()[0]) + deep(300000))";
    check_language("python3", "Python", "py", "", right, "print(");
    check_language("pypy3", "PyPy", "py", "--pypy", right, "print(");
}

#[test]
fn java() {
    let right = "package hw.week1;
        public class Swan { static Object kept; static int deep(int n) { return n == 0 ? 0 : deep(n - 1); }
        public static void main(String[] a) { for (int i = 0; i < 4000; i++) kept = new byte[100000];
        System.out.println(new java.util.Scanner(System.in).nextInt() + deep(300000)); } }";
    check_language("javac", "Java", "java", "--memory-limit 160", right, "class A { int }");
}

#[test]
fn javascript() {
    let right = "const deep = n => n && deep(n - 1); console.log(+require('fs').readFileSync('/dev/stdin', 'utf8')[0] + deep(300000));";
    check_language("node", "JavaScript", "js", "", right, "let let;");
}

#[test]
fn rust() {
    let right = r#"fn main() { println!("{}", &std::io::read_to_string(std::io::stdin()).unwrap()[..1]); }"#;
    check_language("rustc", "Rust", "rs", "", right, "fn main() { x }");
}

#[test]
fn a_download_is_graded_by_name() {
    if lacks("python3") {
        return;
    }
    let files = [
        ("hw/kim/src/heapq.py", "import heapq, util\nprint(util.rows())"),
        ("hw/kim/src/util.py", "def rows(): return input()[0]"),
        ("hw/kim/notes.txt", "sorry"),
        ("hw/lee/first.py", "print(1)"),
        ("hw/lee/second.py", "print(0)"),
        ("hw/park/essay.pdf", ""),
        ("hw/choi.py", "import time\ntime.sleep(100)"),
        ("__MACOSX/hw/._choi.py", "?"),
    ];
    let (shell, mut zip) = (shell(), zip::ZipWriter::new(std::io::Cursor::new(Vec::new())));
    for (name, text) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    shell.write("class.zip", zip.finish().unwrap().into_inner());
    shell.write("t/3.in", "1 2\nL");
    let ran = shell.run(
        "gridwave judge t --run class.zip --run ./missing --fail-fast --time-limit 500ms --grades g.csv -o all.csv",
    );
    assert!(
        ran.code == 2 && ran.err.contains("park could not be judged") && ran.err.contains("cannot start `./missing`"),
        "{ran:?}"
    );
    assert!(
        ran.out.contains("with only 0.")
            && ran.out.contains("--time-limit")
            && ran.out.contains("\nkim            Python      AC"),
        "{ran:?}"
    );
    assert_eq!(
        shell.out(0, "cut -d, -f1-5,8 g.csv"),
        "program,language,verdict,passed,cases,first_failure\nchoi.py,Python,TLE,0,2,t/1.in\nkim,Python,AC,2,2,\n\
         lee/first.py,Python,WA,1,2,t/2.in\nlee/second.py,Python,WA,0,2,t/1.in\npark,,SKIPPED,0,2,\n./missing,,SKIPPED,0,2,\n"
    );
    assert_eq!(shell.out(0, "grep second all.csv | cut -d, -f7"), "WA\nSKIPPED\nINVALID\n");
}

#[test]
fn a_missing_or_broken_compiler_is_no_fault_of_the_students() {
    let shell = shell();
    shell.write("a.cpp", "int main() {}");
    let judge = "gridwave=$(command -v gridwave); PATH=$PWD/bin $gridwave judge t --run a.cpp --run '/bin/echo 1' --grades g.csv";
    shell.says(2, judge, "C++ needs `g++`, which is not installed");
    assert_eq!(shell.out(0, "cut -d, -f3 g.csv"), "verdict\nSKIPPED\nWA\n");
    shell.write("bin/g++", "#!/bin/sh\necho 'error: no linker' >&2; exit 1");
    shell.says(2, &format!("chmod +x bin/*; {judge}"), "cannot build even an empty program: error: no linker");
}

#[cfg(target_os = "linux")]
#[test]
fn measurement_is_fair() {
    if lacks("gcc") {
        return;
    }
    let shell = shell();
    let program = |name: &str, body: &str| {
        let headers = ["stdio", "stdlib", "string", "unistd"].map(|name| format!("#include <{name}.h>\n")).concat();
        let deep = "int deep(int n) { volatile char pad[999]; pad[0] = 0; return n ? deep(n - 1) + pad[0] : 0; }";
        shell.write(name, format!("{headers}char *volatile kept; {deep} int main() {{ {body}; putchar(getchar()); }}"));
    };
    program(
        "c/forks.c",
        "kept = malloc(100 << 20); memset(kept, 1, 100 << 20); if (!fork() || !fork()) pause(); usleep(300000)",
    );
    program("c/dozes.c", "usleep(1200000)");
    program("c/spins.c", "for (;;) kept++");
    let rows = grades(&shell, 1, "--run c --memory-limit 150 --fail-fast");
    assert_eq!(["forks.c", "dozes.c", "spins.c"].map(|name| &*rows[name]["verdict"]), ["AC", "AC", "TLE"], "{rows:?}");
    assert!(rows["spins.c"]["note"].contains("s of CPU time; the limit is 1s"), "{rows:?}");

    program("deep.c", "deep(100000)");
    shell.says(
        0,
        "gcc deep.c; cp t/1.in a.in; gridwave judge a.in --run ./a.out --memory-limit 0 --time-limit 20s",
        "1 AC",
    );
}

#[test]
fn stress_takes_a_class_and_loses_no_counterexample() {
    let shell = Shell::new();
    let stress = "gridwave stress lake --budget 1s --time-limit 20s -o found";
    let lines = shell.out(1, &format!("{stress} --json --run 'gridwave solve' --run 'echo 0' --run 'echo 1'"));
    let found: Vec<serde_json::Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(found.iter().map(|line| line["verdict"].as_str().unwrap()).collect::<Vec<_>>(), ["AC", "WA", "WA"]);
    assert!(
        found[0]["input"].is_null()
            && found[1]["expected"] == 1
            && found[1]["got"] == "0"
            && found[2]["program"] == "echo 1"
    );
    assert_eq!(found[1]["input"], shell.text("found/echo 0/counterexample.in"));

    shell.out(1, &format!("{stress} --run 'echo 0'; {stress} --run 'echo 1'"));
    assert_eq!(["found/counterexample-1.out", "found/counterexample.out"].map(|name| shell.text(name)), ["1\n", "0\n"]);
}
