//! A long batch loses nothing.

use std::io::{BufRead, BufReader};

use crate::support::{Shell, assert_no_worse, finish, send, wait_until};

const LAKE: &str = "1 6\nLXXXXL\n";

/// A folder whose second case `queue` cannot finish, and `bits` can.
fn with_a_slow_case() -> Shell {
    let shell = Shell::new();
    shell.write("t/1.in", LAKE);
    shell.garden("t/2.in", 22);
    shell.write("t/3.in", "1 4\nLXXL\n");
    shell
}

#[test]
fn after_any_kill_the_same_output_is_resumed_even_in_mid_search() {
    for (signal, code) in [("KILL", -1), ("HUP", 130), ("USR1", 130), ("USR2", 130), ("XCPU", 130)] {
        let shell = with_a_slow_case();
        let batch = shell.start("exec gridwave batch t -j 2 --engine queue -o out.csv");
        wait_until(|| shell.text("out.csv.journal").contains("gridwave search"));
        shell.says(2, "gridwave batch t -o out.csv", "another gridwave is using it");
        send(signal, &batch);
        assert_eq!(finish(batch).code, code);
        assert_eq!(shell.text("out.csv").contains("SKIPPED"), signal != "KILL");

        let again = shell.run("gridwave batch t -o out.csv");
        assert!(
            again.err.contains("2 solved grids and 1 in mid-search") && again.err.contains("2 from the journal"),
            "{again:?}"
        );
        assert_eq!(shell.rows("cat out.csv"), shell.rows("gridwave batch t"));
        assert_eq!(shell.out(0, "ls -A"), "datasets\nfixtures\nout.csv\nscripts\nt\n");
    }
}

#[test]
fn rows_and_answers_come_as_they_are_finished_and_nohup_is_obeyed() {
    let shell = with_a_slow_case();
    let mut batch = shell.start("exec nohup gridwave batch t --engine queue --write-answers --checkpoint j");
    let mut lines = BufReader::new(batch.stdout.take().unwrap()).lines();
    assert!(lines.nth(1).unwrap().unwrap().starts_with("t/1.in,lake"));
    assert_eq!(shell.text("t/1.out"), "2\n");
    send("HUP", &batch);
    let saves = || shell.text("j").matches("gridwave search").count();
    let before = saves();
    wait_until(|| saves() > before + 1);
    send("TERM", &batch);
    assert_eq!(finish(batch).code, 130);
}

#[test]
fn a_kept_journal_serves_only_what_is_unchanged_and_carries_on() {
    let shell = with_a_slow_case();
    let run = |code| shell.out(code, "gridwave batch t --checkpoint j --engine queue --time-limit 100ms 2>&1");
    let left = || shell.text("j").lines().rev().find_map(|line| line.split("left").nth(1)).unwrap().to_owned();
    let (first, left_at_first) = (run(1), left());
    assert!(first.contains("out of time: at least ") && first.contains(", at most "), "{first}");
    assert!(run(1).contains("2 from the journal") && left() != left_at_first);

    shell.write("t/1.out", "7\n");
    shell.write("t/3.in", "1 8\nLXXXXXXL\n");
    let rows = shell.rows("gridwave batch t --checkpoint j");
    assert!(rows.contains("t/1.in,lake,1,6,2,7,WA") && rows.contains("t/3.in,lake,1,8,3,,UNCHECKED"), "{rows}");
    assert_eq!(rows, shell.rows("gridwave batch t"));
    shell.says(1, "gridwave batch t --checkpoint j --engine naive --time-limit 1ms", "3 from the journal");
}

const STORED: &str = "gridwave batch datasets/examples fixtures/format-2.in";

#[test]
fn a_journal_of_each_format_resumes() {
    for (format, is_temporary) in [(1, false), (2, true), (3, true)] {
        let shell = Shell::new();
        let ran = shell.run(&format!("cp fixtures/format-{format}.journal out.csv.journal; {STORED} -o out.csv"));
        assert!(ran.err.contains("1 in mid-search") && ran.err.contains("2 from the journal"), "{ran:?}");
        assert_eq!(shell.rows("cat out.csv"), shell.rows(STORED));
        assert_eq!(shell.text("out.csv.journal").is_empty(), is_temporary);
    }
}

#[test]
fn a_torn_last_line_is_dropped_and_a_foreign_file_is_refused() {
    let shell = Shell::new();
    let (good, run) = (shell.text("fixtures/format-1.journal"), format!("{STORED} --checkpoint j"));
    for cut in [0, 10, 40, good.len() - 1] {
        shell.write("j", &good[..cut]);
        assert_eq!(shell.rows(&run), shell.rows(STORED));
        shell.says(0, &run, "3 from the journal");
    }
    let table = [
        (good.replacen("format 1", "format 99", 1), "newer gridwave"),
        ("my notes".into(), "not a journal"),
        (shell.text("fixtures/format-2.part"), "not a journal"),
    ];
    for (content, words) in table {
        shell.write("j", &content);
        shell.says(2, &run, words);
        assert_eq!(shell.text("j"), content);
    }
}

#[test]
fn damage_costs_only_the_lines_that_it_touches() {
    let (shell, run) = (Shell::new(), "gridwave batch many.txt --checkpoint j");
    shell.write("many.txt", (2..400).map(|cols| format!("1 {cols}\nL{}L\n", "X".repeat(cols - 2))).collect::<String>());
    let (rows, good) = (shell.rows(run), shell.read("j"));
    let line_ends: Vec<_> = (0..good.len()).filter(|&at| good[at] == b'\n').collect();
    let whole_lines = line_ends[9] + 1..line_ends[19] + 1;
    let table = [(4096..8192, 0), (0..4096, 0), (whole_lines, 0), (good.len() - 500..good.len(), 0), (900..901, b'?')];
    for (number, (block, byte)) in (1..).zip(table) {
        let mut damaged = good.clone();
        damaged[block.clone()].fill(byte);
        shell.write("j", &damaged);
        let sound = line_ends[1..].windows(2).filter(|ends| ends[1] <= block.start || ends[0] + 1 >= block.end).count();
        shell.says(0, "gridwave saved j", &format!("{sound} solved lakes"));
        let ran = shell.run(run);
        assert!(
            ran.err.contains("damaged line") && ran.err.contains(&format!("; {sound} from the journal")),
            "{ran:?}"
        );
        assert_eq!(shell.read(&format!("j.damaged-{number}.bak")), damaged);
        assert!(!shell.run(run).err.contains("damaged") && shell.rows(run) == rows);
    }
}

#[test]
fn no_budget_or_flag_makes_a_row_or_a_journal_say_less() {
    let (shell, batch) = (with_a_slow_case(), "gridwave batch t --checkpoint j");
    shell.endless_garden("t/4.in");
    let rows = shell.rows(&format!(
        "gridwave batch t/2.in --checkpoint j -q > /dev/null; {batch} --time-limit 300ms | cut -d, -f1-11,13-"
    ));
    let before = shell.saved("j");
    assert!(
        before[0]["name"] == "t/2.in" && before[0]["complete"] == true && before[1]["name"] == "t/4.in",
        "{before:?}"
    );
    assert_eq!(
        shell.rows(&format!(
            "{batch} --budget 1ns | sed 's/raise the budget/raise the time limit/' | cut -d, -f1-11,13-"
        )),
        rows
    );

    shell.out(1, &format!("{batch} --fresh --engine naive --time-limit 20ms"));
    shell.saved("j").iter().zip(&before).for_each(|(now, before)| assert_no_worse(now, before));
    shell.says(1, &format!("{batch} --budget 1ns"), "3 solved grids and 1 in mid-search");
}

#[test]
fn a_run_that_no_lock_keeps_out_does_not_lose_the_journal_of_another() {
    let shell = with_a_slow_case();
    let slow = shell.start("exec gridwave batch t -j 2 --engine queue --time-limit 0 -o out.csv");
    wait_until(|| shell.text("out.csv.journal").contains("gridwave search"));
    // The lock is on this file. The slow run makes another, which it has not locked.
    shell.out(0, "rm .out.csv.journal.lock");
    let quick = "ln -f out.csv.journal same; gridwave batch t/1.in -o out.csv && test same -ef out.csv.journal";
    wait_until(|| !shell.read(".out.csv.journal.lock").is_empty() && shell.run(quick).code == 0);
    shell.out(0, "rm out.csv.journal");
    wait_until(|| shell.text("out.csv.journal").matches("\"answer\"").count() == 2);
    send("KILL", &slow);
    finish(slow);
    shell.says(0, "gridwave batch t -o out.csv && ! test -e out.csv.journal", "2 solved grids and 1 in mid-search");
}

#[cfg(target_os = "linux")]
#[test]
fn memory_does_not_grow_with_the_cases() {
    let shell = Shell::new();
    shell.write("many.txt", "1 2\nLL\n".repeat(200_000));
    // Records that were all kept would take twice this.
    shell.write("program.sh", "gridwave batch many.txt -qo out.csv && gridwave show 'many.txt#200000' >&2 && echo 2");
    shell.write("1.in", LAKE);
    shell.says(0, "gridwave judge 1.in --run 'sh program.sh' --time-limit 0 --memory-limit 60", "1 AC");
    assert_eq!(shell.text("out.csv").lines().count(), 200_001);
}

#[cfg(target_os = "linux")]
#[test]
fn memory_does_not_grow_with_the_archives() {
    let shell = Shell::new();
    shell.write("1.in", LAKE);
    shell.write("t/1.in", format!("{LAKE}2\n{}", " ".repeat(4 << 20)));
    shell.write("program.sh", "gridwave verify tars -j 1 | grep -q '24 AC' && echo 2");
    shell.out(0, "mkdir tars; tar cf a.tar t; for i in $(seq 24); do ln a.tar tars/$i.tar; done");
    shell.says(0, "gridwave judge 1.in --run 'sh program.sh' --time-limit 0 --memory-limit 60", "1 AC");
}
