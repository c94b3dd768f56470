//! Downloads as learning platforms make them: each student has one row.

use std::io::Write;

use crate::sources::{grades, shell};
use crate::support::{Shell, lacks};

const RIGHT: &str = "print(input()[0])";

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// `name verdict` for each row, in order.
#[track_caller]
fn verdicts(shell: &Shell, code: i32, download: &str) -> Vec<String> {
    grades(shell, code, &format!("--run {download} --fail-fast --time-limit 20s"));
    shell.out(0, "tail -n +2 g.csv | cut -d, -f1,3 | tr , ' '").lines().map(Into::into).collect()
}

fn class(files: &[(&str, &str)]) -> Shell {
    let shell = shell();
    files.iter().for_each(|(name, text)| shell.write(&format!("class/{name}"), text));
    shell
}

#[test]
fn work_that_cannot_be_judged_has_a_row_with_its_reason() {
    if lacks("python3") {
        return;
    }
    let shell = class(&[
        ("ann.pdf", "%PDF"),
        ("bob.zip", "PK\x03\x04"),
        ("cy/sol.py.txt", RIGHT),
        ("di/main.go", "package main"),
        ("ed/.git/HEAD", ""),
        ("flo/tests/test_lake.py", "import unittest"),
        ("gus.py", RIGHT),
        ("gus.docx", ""),
        ("hal/README.md", ""),
        ("README.md", ""),
    ]);
    let reasons = [
        ("ann.pdf", "it has ann.pdf"),
        ("bob.zip", "cannot be read"),
        ("di", "is Go"),
        ("ed", "no file"),
        ("flo", "is a test"),
        ("hal", "README"),
    ];
    let rows = grades(&shell, 2, "--run class --html class.html");
    assert!(rows.len() == 8 && rows["cy"]["verdict"] == "AC" && rows["gus.py"]["verdict"] == "AC", "{rows:?}");
    for (name, reason) in reasons {
        assert!(rows[name]["verdict"] == "SKIPPED" && rows[name]["note"].contains(reason), "{:?}", rows[name]);
    }
    shell.says(2, "gridwave judge t --run class/di/main.go", "pass the command");
}

#[test]
fn platforms_prefixes_and_inner_archives_are_understood() {
    if lacks("python3") {
        return;
    }
    let (shell, right) = (shell(), RIGHT.as_bytes());
    let (main, helper): (&[u8], &[u8]) = (b"import ice\nprint(ice.rows())", b"def rows(): return input()[0]");
    let inner = zipped(&[("../../hw/main.py", main), ("../../hw/ice.py", helper)]);
    let downloads = [
        (
            vec![
                ("ann_LATE_11_901_main.py", main),
                ("ann_LATE_11_902_ice-1.py", helper),
                ("bob_12_903_hw.zip", &inner),
            ],
            ["ann_LATE_11 AC", "bob_12_903_hw AC"],
        ),
        (
            vec![
                ("Ann_1_assignsubmission_file/a.py", right),
                ("Ann_1_assignsubmission_onlinetext/a.html", b""),
                ("Bob_2_assignsubmission_file/hw.zip", &inner),
            ],
            ["Ann_1 AC", "Bob_2_assignsubmission_file AC"],
        ),
        (
            vec![
                ("HW_ann_attempt_2026-01-02.txt", b""),
                ("HW_ann_attempt_2026-01-02_a.py", right),
                ("HW_bob_attempt_2026-01-03_a.py", right),
                ("HW_bob_attempt_2026-01-03.txt", b""),
            ],
            ["HW_ann AC", "HW_bob AC"],
        ),
        (vec![("0012345/a.py", right), ("3-14/a.py", right)], ["'3-14 AC", "'0012345 AC"]),
        (vec![("하.py", right), ("\u{1112}\u{1175}.py", right)], ["하.py AC", "\u{1112}\u{1175}.py AC"]),
    ];
    for (files, rows) in downloads {
        shell.write("class.zip", zipped(&files));
        assert_eq!(verdicts(&shell, 0, "class.zip"), rows);
    }
    // The library writes neither two entries of one name, nor a name in another encoding.
    let renamed = |files: &[(&str, &[u8])], changes: &[(&str, &[u8])]| {
        let mut zip = zipped(files);
        for (from, to) in changes {
            while let Some(at) = zip.windows(from.len()).position(|bytes| bytes == from.as_bytes()) {
                zip[at..at + from.len()].copy_from_slice(to);
            }
        }
        shell.write("class.zip", zip);
    };
    let files = [("lake.py", &b"print(0)"[..]), ("lakE.py", right), ("M_ller.py", right)];
    renamed(&files, &[("lakE.", b"lake."), ("M_lle", b"M\x81lle")]);
    assert_eq!(verdicts(&shell, 1, "class.zip"), ["Müller.py AC", "lake.py WA", "lake.py (2) AC"]);
    // In CP949, the first name alone is valid UTF-8 too. The last one is flagged.
    let files = [("AAAAAA/main.py", right), ("AAAAAA/BBBBBB.txt", b""), ("Zoë.py", right)];
    renamed(&files, &[("AAAAAA", b"\xc8\xab\xc3\xa2\xc8\xa3"), ("BBBBBB", b"\xba\xb8\xb0\xed\xbc\xad")]);
    assert_eq!(verdicts(&shell, 0, "class.zip"), ["Zoë.py AC", "홍창호 AC"]);
}

#[test]
fn a_program_keeps_its_layout_and_its_tests_are_not_run() {
    if lacks("python3") || lacks("g++") || lacks("javac") {
        return;
    }
    let (header, body) =
        ("int rows();", "#include \"ice.h\"\n#include <cstdio>\nint rows() { return getchar() - '0'; }");
    let main = "#include \"ice.h\"\n#include <cstdio>\nint main() { printf(\"%d\", rows()); }";
    let shell = class(&[
        ("a/src/main.cpp", main),
        ("a/include/ice.h", header),
        ("a/src/impl.cpp", body),
        ("a/tests/run.cpp", "int main() {}"),
        ("b/main.cpp", &format!("#include \"body.cpp\"\n{main}")),
        ("b/body.cpp", body),
        ("b/ice.h", header),
        ("b/draft.cpp", "oops"),
        (
            "c/src/app/Main.java",
            "package app; public class Main { public static void main(String[] a) throws Exception { System.out.println(util.Ice.rows()); } }",
        ),
        (
            "c/src/util/Ice.java",
            "package util; public class Ice { public static int rows() throws Exception { return System.in.read() - 48; } }",
        ),
        ("d/lake.py", "from main import rows\nprint(rows())"),
        ("d/main.py", "def rows(): return input()[0]"),
        ("e/lake.py", RIGHT),
        ("e/test_lake.py", "import unittest, lake"),
        ("e/checker.py", "input()"),
        ("e/gen.py", "print(1)"),
        ("f/test.py", RIGHT),
        ("g/run.py", "from pond.ice import rows\nprint(rows())"),
        ("g/pond/__init__.py", ""),
        ("g/pond/ice.py", "def rows(): return input()[0]"),
    ]);
    assert_eq!(verdicts(&shell, 0, "class"), ["a AC", "b AC", "c AC", "d AC", "e AC", "f AC", "g AC"]);
    assert!(shell.text("g.csv").contains("the program is e/lake.py"));
    for (project, row) in [("a", "main.cpp AC"), ("c", "Main.java AC"), ("g", "run.py AC")] {
        assert_eq!(verdicts(&shell, 0, &format!("class/{project}")), [row]);
    }
}

#[test]
fn a_source_builds_under_the_standard_that_it_needs() {
    if lacks("g++") || lacks("gcc") || lacks("rustc") {
        return;
    }
    let shell = class(&[
        (
            "new.cpp",
            "#include <cstdio>\nconsteval int zero() { return 0; }\nint main() { putchar(getchar() + zero()); }",
        ),
        ("old.cpp", "#include <cstdio>\nvoid f() throw(int) {}\nint main() { putchar(getchar()); }"),
        ("old.c", "#include <stdio.h>\nint main() { int restrict = getchar(); putchar(restrict); return 0; }"),
        (
            "new.rs",
            "fn main() { if let Some(Ok(line)) = std::io::stdin().lines().next() && true { println!(\"{}\", &line[..1]) } }",
        ),
        (
            "file.c",
            "#include <stdio.h>\nint main() { FILE *f = tmpfile(); fputc(getchar(), f); rewind(f); putchar(fgetc(f)); }",
        ),
    ]);
    let rows = grades(&shell, 0, "--run class");
    let notes = ["new.cpp", "old.cpp", "old.c", "new.rs", "file.c"].map(|name| &*rows[name]["note"]);
    assert_eq!(notes, ["built as C++20", "built as C++14", "built as C89", "built as Rust 2024", ""]);
}

#[test]
fn a_folder_named_like_tests_is_judged_or_named() {
    if lacks("python3") {
        return;
    }
    let shell = class(&[("ann/a.py", RIGHT), ("bob/a.py", RIGHT), ("test/a.py", RIGHT), ("tests/check.py", "input()")]);
    assert_eq!(verdicts(&shell, 0, "class"), ["ann AC", "bob AC", "test AC"]);
    shell.says(0, "gridwave judge t --run class", "tests/ is taken for tests");
    // Beside one student, it may be that student's.
    shell.says(0, "rm -r class/bob; gridwave judge t --run class", "test/ is taken for tests");
}

#[test]
fn a_student_is_not_taken_for_a_folder_of_a_project() {
    if !lacks("python3") {
        let shell = class(&[("Bin/essay.pdf", ""), ("Kim/a.py", RIGHT)]);
        assert_eq!(verdicts(&shell, 2, "class"), ["Bin SKIPPED", "Kim AC"]);
    }
}
