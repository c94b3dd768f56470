//! A student's page: private, current and true.

use serde_json::json;

use crate::report::{browse, lacks_a_browser};
use crate::sources::{grades, shell};
use crate::support::{Shell, interrupt, lacks, wait_until};

const RIGHT: &str = "print(input()[0])";
const WRONG: &str = "input()\nprint('<b>')";

fn with(files: &[(&str, &str)]) -> Option<Shell> {
    let shell = (!lacks("python3")).then(shell)?;
    files.iter().for_each(|(name, text)| shell.write(name, text));
    Some(shell)
}

/// The folder `pages`, after a run with these `flags`.
#[track_caller]
fn pages(shell: &Shell, code: i32, flags: &str) -> String {
    shell.out(code, &format!("gridwave judge t --feedback pages --fail-fast {flags}"));
    shell.out(0, "LC_ALL=C ls pages | tr '\\n' ' '")
}

#[test]
fn each_student_gets_a_page_with_nothing_of_the_others() {
    let files = [("class/annabel.py", RIGHT), ("class/bartholomew.py", WRONG), ("class/cassius.py", "print(")];
    let Some(shell) = with(&files) else { return };
    let rows = grades(&shell, 1, "--run class --feedback pages");
    assert!(
        rows["bartholomew.py"]["diagnosis"].contains("Pattern") && rows["annabel.py"]["diagnosis"].is_empty(),
        "{rows:?}"
    );
    let names = ["annabel", "bartholomew", "cassius"];
    for (name, words) in names.into_iter().zip(["AC, 2 of 2 passed", "data:image/png", "does not build"]) {
        let page = shell.text(&format!("pages/{name}.html"));
        let has_only_its_own = names.iter().all(|other| page.contains(other) == (*other == name));
        assert!(page.contains(words) && !page.contains("<b>") && has_only_its_own, "{page}");
    }
    shell.says(2, "echo mine > pages/annabel.html; gridwave judge t --run class --feedback pages", "--force");
}

#[test]
fn students_of_one_name_share_no_page_and_neither_keeps_the_name() {
    let files = [
        ("A/kim/first.py", RIGHT),
        ("A/kim/second.py", RIGHT),
        ("A/lee.py", RIGHT),
        ("B/kim/secret.py", WRONG),
        ("B/Lee.py", RIGHT),
        ("B/park.py", RIGHT),
        ("choi/main.py", RIGHT),
    ];
    let Some(shell) = with(&files) else { return };
    let listed = "A_kim.html A_lee.html B_Lee.html B_kim.html choi.html park.html ";
    assert_eq!(pages(&shell, 1, "--run A --run B --run choi --grades g.csv"), listed);
    let own = shell.text("pages/A_kim.html");
    assert!(own.contains("kim/first.py") && own.contains("kim/second.py") && !own.contains("WA"), "{own}");
    let rows = grades(&shell, 1, "--run B --run A --fail-fast --feedback pages");
    assert_eq!(
        ["kim", "kim/first.py", "kim/second.py"].map(|name| &*rows[name]["student"]),
        ["B/kim", "A/kim", "A/kim"]
    );
    assert!(shell.text("pages/B_kim.html").contains("B/kim: WA"));
}

#[test]
fn a_problems_number_is_not_taken_for_a_students() {
    let files =
        [("class/boj_3197_2023_kim.py", RIGHT), ("class/boj_3197_2024_lee.py", RIGHT), ("class/park.py", RIGHT)];
    let Some(shell) = with(&files) else { return };
    assert_eq!(pages(&shell, 0, "--run class"), "boj_3197_2023_kim.html boj_3197_2024_lee.html park.html ");
}

#[test]
fn the_folder_has_this_runs_pages_and_whatever_gridwave_did_not_write() {
    let files = [
        ("class/ann_11_901_a.py", WRONG),
        ("class/bob.py", RIGHT),
        ("class/cy.py", RIGHT),
        ("pages/notes.html", "mine"),
    ];
    let Some(shell) = with(&files) else { return };
    assert_eq!(pages(&shell, 1, "--run class"), "ann_11.html bob.html cy.html notes.html ");
    shell.out(0, "rm class/*");
    shell.write("class/ann_LATE_11_955_b-1.py", RIGHT);
    shell.write("class/bob/lake.py", RIGHT);
    assert_eq!(pages(&shell, 0, "--run class"), "ann_11.html bob.html notes.html ");
    assert!(shell.text("pages/ann_11.html").contains("ann_11: AC") && shell.text("pages/notes.html") == "mine");
}

#[test]
fn the_same_command_works_twice_with_its_outputs_among_the_students() {
    for (files, folder) in [("class", "class/pages"), ("class/out", "class/out/pages"), ("class", "class")] {
        let Some(shell) = with(&[("class/ann.py", RIGHT), ("class/bob/a.py", RIGHT)]) else { return };
        let outputs =
            format!("--grades {files}/g.csv -o {files}/all.csv --html {files}/all.html --junit {files}/j.xml");
        for _ in 0..2 {
            shell.out(0, &format!("mkdir -p {files}; gridwave judge t --run class {outputs} --feedback {folder}"));
            assert_eq!(shell.out(0, &format!("cut -d, -f1 {files}/g.csv")), "program\nann.py\nbob\n");
        }
    }
}

#[test]
fn a_run_that_stops_early_says_why_and_replaces_no_page() {
    let Some(shell) = with(&[("class/ann.py", WRONG), ("class/bob.py", RIGHT)]) else { return };
    let why = "1 of 2 cases not run, because judging stopped at the first failure";
    shell.says(1, "gridwave judge t --run class --fail-fast --feedback pages --grades g.csv", why);
    let page = shell.text("pages/ann.html");
    assert!(page.contains("ann: WA, not fully judged") && page.contains(why) && shell.text("g.csv").contains(why));

    shell.write("cy.sh", "read size; test \"$size\" = '1 4' && echo 1 && exit; echo > waiting; sleep 100");
    for folder in ["pages", "new"] {
        let judge =
            shell.start(&format!("exec gridwave judge t -j 1 --run 'sh cy.sh' --time-limit 0 --feedback {folder}"));
        wait_until(|| !shell.read("waiting").is_empty());
        assert_eq!(interrupt(judge).err.contains("are left as they were"), folder == "pages");
        shell.out(0, "rm waiting");
    }
    assert_eq!((shell.out(0, "ls pages"), shell.text("pages/ann.html")), ("ann.html\nbob.html\n".into(), page));
    assert!(
        shell.text("new/sh cy.sh.html").contains("1 passed, and 1 of 2 cases not run, because judging was interrupted")
    );
}

#[test]
fn a_page_has_the_traceback_and_the_slow_line_but_no_path_or_flag() {
    let files = [
        ("my class/ann.py", "import json\njson.loads(open('/dev/stdin').read())"),
        ("my class/bob.py", "rows = input()[0]\nwhile rows == '2':\n    pass\nprint(rows)"),
        ("my class/di.go", "package main"),
    ];
    let Some(shell) = with(&files).filter(|_| !lacks("g++")) else { return };
    shell.out(
        0,
        "cp fixtures/programs/lake-wrong-hides-slow.cpp 'my class/cy.cpp'; gridwave gen lake --shape rescan > t/big.in",
    );
    let judge = "gridwave judge \"$PWD/t\" --run \"$PWD/my class\" --time-limit 1s --feedback pages --grades g.csv --html c.html";
    shell.out(2, judge);
    let table = [
        (
            "ann",
            &["Traceback (most recent call last)", "…/decoder.py", "/dev/stdin", "runtime error: the program crashed"]
                [..],
        ),
        ("bob", &["Line: bob.py:2: it had run", "the time limit was exceeded"]),
        ("cy", &["Line: cy.cpp:14:", "This is the test big.in", "<a download="]),
        ("di", &["di: not judged", "is Go"]),
    ];
    for (name, words) in table {
        let page = shell.text(&format!("pages/{name}.html"));
        let text = page.split_once("</style>").unwrap().1;
        let private = [shell.out(0, "printf %s \"$PWD\""), "my class".into(), "/lib/python".into(), " --".into()];
        assert!(words.iter().all(|words| text.contains(words)), "{text:.3000}");
        assert!(private.iter().all(|words| !text.contains(words)), "{text:.3000}");
    }
    assert!(
        ["g.csv", "c.html"]
            .iter()
            .all(|name| ["bob.py:2", "cy.cpp:14"].iter().all(|line| shell.text(name).contains(line)))
    );
}

#[test]
fn on_a_phone_a_page_fits_and_keeps_its_notes() {
    let student = "vandersteenhuyzenbartholomewmaximilianalexander_1234567";
    let Some(shell) = with(&[(&format!("class/{student}_89012345_lake.py"), "1 / 0")]).filter(|_| !lacks_a_browser())
    else {
        return;
    };
    shell
        .out(1, &format!("gridwave judge t --run class --feedback pages; mv pages/{student}.html report.html; exit 1"));
    let steps = r#"await resize(375);
        return see("[document.documentElement.scrollWidth <= 375, all('td.words').map(note => note.offsetWidth > 300)]");"#;
    assert_eq!(browse(&shell, steps), json!([true, [true, true]]));
}

#[test]
fn the_note_of_a_crash_is_its_error_and_not_a_frame() {
    let table = [
        ("javac", "a.java", "class A { public static void main(String[] a) { a[7] = null; } }", "OutOfBoundsException"),
        ("node", "a.js", "require('nothing')", "Cannot find module"),
        ("rustc", "a.rs", "fn main() { panic!(\"no swan\") }", "no swan"),
    ];
    for (_, name, source, words) in table.into_iter().filter(|(tool, ..)| !lacks(tool)) {
        let shell = shell();
        shell.write(name, source);
        let rows = grades(&shell, 1, &format!("--run {name} --fail-fast"));
        assert!(rows[name]["note"].contains(words), "{rows:?}");
    }
}
