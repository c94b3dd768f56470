//! Results are safe: nothing is lost, and users' text stays text.

use crate::support::{Shell, interrupt, wait_until};

const LAKE: &str = "1 6\nLXXXXL\n";

#[test]
fn rows_come_in_natural_order_on_any_number_of_threads() {
    let shell = Shell::new();
    (1..=40).for_each(|number| shell.write(&format!("t/{number}.in"), LAKE));
    let expected: String = (1..=40).map(|number| format!("t/{number}.in\n")).collect();
    for jobs in [1, 8] {
        assert_eq!(shell.out(0, &format!("gridwave batch t -j {jobs} | tail -n +2 | cut -d, -f1")), expected);
    }
}

#[test]
fn output_never_harms_what_is_there() {
    let shell = Shell::new();
    shell.write("t/1.in", LAKE);
    shell.write("t/1.out", "2\n");
    shell.write("old.csv", "old");
    shell.out(0, "ln -s t/1.out link");
    for flags in ["-o t/1.in", "-o t/../t/1.out", "-o link", "--html t/1.in"] {
        shell.says(2, &format!("gridwave batch t {flags}"), "one of this run's inputs or answers");
    }
    shell.says(2, "gridwave batch t -o nowhere/a.csv", "cannot write to nowhere/a.csv");
    shell.says(2, "gridwave judge t --run 'sh old.csv' -o old.csv", "cannot write to old.csv");
    shell.says(2, "gridwave batch typo -o old.csv --force", "typo");
    shell.says(2, "gridwave batch t -o old.csv --html old.csv --force", "the same file");
    assert_eq!(
        [shell.read("t/1.in"), shell.read("t/1.out"), shell.read("old.csv")],
        [LAKE, "2\n", "old"].map(str::as_bytes)
    );
    shell.out(0, "gridwave verify t -o t/1.output.csv && gridwave verify t -o t/1.output.csv");
}

#[test]
fn no_output_replaces_a_test_that_the_run_does_not_read() {
    let shell = Shell::new();
    let files = [
        ("t/1.in", LAKE),
        ("t/1.ans", "2\n"),
        ("t/1.out", "3\n"),
        ("t/2.in", LAKE),
        ("broken.txt", "?"),
        ("a.png", LAKE),
        ("mine.cpp", "int"),
    ];
    files.iter().for_each(|(name, content)| shell.write(name, content));
    shell.out(0, "cat fixtures/garden.in t/1.in > multi.in; cp multi.in before");
    let commands = [
        "search 'multi.in#1' --shard 1/2 -o multi.in",
        "search 'multi.in#1' --checkpoint t/1.ans",
        "batch - -o broken.txt < broken.txt",
        "batch -o t/*.in",
        "batch t -o t/1.out",
        "batch t/2.in --checkpoint t/1.in",
        "verify t/2.in --junit t/1.ans",
        "show 'a.png#1' -o a.png",
        "judge t --run true --html mine.cpp",
    ];
    commands.iter().for_each(|command| shell.says(2, &format!("gridwave {command}"), "cannot write to"));
    files.iter().for_each(|(name, content)| assert_eq!(shell.text(name), *content));
    assert_eq!(shell.read("multi.in"), shell.read("before"));
}

#[cfg(target_os = "linux")]
#[test]
fn output_works_on_links_pipes_and_devices() {
    let shell = Shell::new();
    shell.write("1.in", LAKE);
    shell.says(
        0,
        "ln -s real.csv link.csv; gridwave batch 1.in -o link.csv; test -L link.csv && cat real.csv",
        "1.in,lake",
    );
    shell.says(0, "mkfifo pipe; cat pipe & gridwave batch 1.in -o pipe; wait", "1.in,lake");
    shell.says(0, "echo before > log; gridwave batch 1.in -o /dev/stdout >> log; cat log", "before\ncase,");
    shell.says(2, "gridwave batch 1.in -o /dev/full", "cannot write to /dev/full");
    shell.says(2, "gridwave solve 1.in > /dev/full", "cannot write to standard output");
    assert_eq!(shell.run("gridwave gen lake | head -c 1").err, "");
}

#[test]
fn names_cannot_start_a_formula_or_steer_a_terminal() {
    let shell = Shell::new();
    shell.write("=1+1.in", LAKE);
    shell.write("\x1b[2J.in", "1 2\nL\x1b\n");
    let csv = shell.out(1, "gridwave batch *.in --excel");
    assert!(csv.starts_with("\u{feff}case,") && csv.contains("\n'=1+1.in,") && !csv.contains('\x1b'), "{csv}");
    for command in ["verify *.in", "validate *.in", "solve *J.in", "judge =* --run \"printf '\\033[2J'\""] {
        let ran = shell.run(&format!("CLICOLOR_FORCE=1 gridwave {command}"));
        assert!(ran.code == 1 && !(ran.out + &ran.err).contains("\x1b[2J"), "{command}");
    }
}

#[test]
fn an_error_marks_its_place_even_in_a_wide_row() {
    let shell = Shell::new();
    shell.write("wide.in", format!("1 1500\nL{}?{}L\n", "X".repeat(900), "X".repeat(597)));
    let error = shell.run("gridwave solve wide.in").err;
    let lines: Vec<Vec<char>> = error.lines().map(|line| line.chars().collect()).collect();
    assert!(error.contains("wide.in: line 2, character 902") && lines.iter().all(|line| line.len() < 120), "{error}");
    assert_eq!(lines[2].iter().position(|&char| char == '?'), lines[3].iter().position(|&char| char == '^'), "{error}");
}

#[test]
fn a_time_limit_holds_for_every_engine_and_yields_no_answer() {
    let shell = Shell::new();
    shell.endless_garden("huge.in");
    for engine in ["bits", "queue", "naive"] {
        shell.says(1, &format!("gridwave batch huge.in --engine {engine} --time-limit 50ms"), "50,50,,,TLE");
        assert_eq!(shell.out(3, &format!("gridwave solve huge.in --engine {engine} --time-limit 50ms")), "");
    }
}

#[test]
fn ctrl_c_saves_the_finished_rows() {
    let shell = Shell::new();
    shell.write("t/1.in", LAKE);
    shell.endless_garden("t/2.in");
    shell.write("t/3.in", LAKE);
    let batch = shell.start("exec gridwave batch t -j 1 -o out.csv");
    // The lakes come before the garden's first turn.
    wait_until(|| shell.text("out.csv.journal").contains("gridwave search"));
    assert_eq!(interrupt(batch).code, 130);
    assert_eq!(shell.out(0, "cut -d, -f7 out.csv"), "verdict\nUNCHECKED\nSKIPPED\nUNCHECKED\n");
}
