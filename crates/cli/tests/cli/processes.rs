//! What Linux lets a judge do: end all that a program started, and measure its memory.

use crate::judge::{judged, shell};
use crate::support::{Shell, finish, interrupt, lacks, send, wait_until};

fn is_gone(shell: &Shell) -> bool {
    let pid: u32 = String::from_utf8(shell.read("pid")).unwrap().trim().parse().expect("the program wrote its number");
    shell.run(&format!("kill -0 {pid}")).code != 0
}

#[test]
fn nothing_outlives_a_run() {
    let table = [
        ("trap '' TERM; sleep 100 & echo $! > pid; wait", "--time-limit 500ms --html report.html", "TLE"),
        ("sleep 100 & echo $! > pid; echo 2", "--time-limit 20s", "AC"),
        (
            "setsid sh -c 'echo $$ > pid; exec sleep 100' & until test -s pid; do :; done; echo 2",
            "--time-limit 20s",
            "AC",
        ),
    ];
    for (script, flags, verdict) in table {
        let shell = shell();
        assert_eq!(judged(&shell, script, flags)["verdict"], verdict);
        assert!(is_gone(&shell), "{script}");
        assert_eq!(String::from_utf8_lossy(&shell.read("report.html")).contains("[\"TLE\",true]"), verdict == "TLE");
    }
    let shell = shell();
    let judge =
        shell.start("exec gridwave judge 1.in --time-limit 0 -o out.csv --run 'sleep 100 & echo $! > pid; wait'");
    wait_until(|| !shell.read("pid").is_empty());
    assert!(interrupt(judge).code == 130 && is_gone(&shell));
    shell.says(0, "cat out.csv", "SKIPPED");
}

#[test]
fn a_child_that_leaves_its_group_is_gone_before_the_next_case_and_after_a_hangup() {
    let shell = shell();
    shell.write("2.in", "1 6\nLXXXXL\n");
    let escape = "setsid sh -c 'echo $$ > pid; exec sleep 100' & until test -s pid; do :; done";
    shell.write("program.sh", format!("test -s pid && kill -0 $(cat pid) && exit 7; rm -f pid; {escape}; echo 2"));
    shell.says(0, "gridwave judge 1.in 2.in -j 1 --run 'sh program.sh' --time-limit 20s", "2 AC");

    shell.write("program.sh", format!("{escape}; wait"));
    let judge = shell.start("rm pid; echo > ready; exec gridwave judge 1.in --run 'sh program.sh' --time-limit 0");
    wait_until(|| !shell.read("ready").is_empty() && !shell.read("pid").is_empty());
    send("HUP", &judge);
    assert!(finish(judge).code == 130 && is_gone(&shell));
}

#[test]
fn time_for_which_gridwave_is_stopped_does_not_count_and_the_run_is_repeated() {
    let shell = shell();
    let script = "echo >> runs; kill -STOP $PPID; sleep 1.1; kill -CONT $PPID; echo 2";
    assert_eq!(judged(&shell, script, "--time-limit 1s")["verdict"], "AC");
    assert_eq!(shell.text("runs"), "\n\n");
}

#[test]
fn memory_is_measured_and_limited() {
    if lacks("python3") {
        return;
    }
    let using = |code: &str, flags: &str| {
        judged(&shell(), &format!("python3 -c '{code}; print(2)'"), &format!("--time-limit 30s {flags}"))
    };
    let row = using("a = b\"x\" * (100 << 20)", "");
    assert!(row["verdict"] == "AC" && (100_000..160_000).contains(&row["memory_kb"].parse().unwrap()), "{row:?}");
    assert_eq!(using("a = b\"x\" * (100 << 20)", "--memory-limit 64")["verdict"], "MLE");
    assert_eq!(using("a = b\"x\" * (1 << 60)", "")["verdict"], "MLE");
    assert_eq!(using("import mmap; reserved = mmap.mmap(-1, 1 << 30)", "")["verdict"], "AC");
}
