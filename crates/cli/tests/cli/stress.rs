//! Finding, shrinking and naming mistakes.

use crate::support::{Shell, lacks};

fn with_faulty() -> Option<Shell> {
    let shell = (!lacks("g++")).then(Shell::new)?;
    shell.out(0, "g++ -std=c++17 -O1 -o faulty fixtures/faulty.cpp");
    Some(shell)
}

#[test]
fn each_modelled_mistake_is_caught_shrunk_and_named_and_no_other_is() {
    let Some(shell) = with_faulty() else { return };
    let table = [
        ("lake", "caps-the-days", Some("caps the days at 10")),
        ("lake", "halves-the-ice-on-a-path", Some("halves the ice")),
        ("lake", "melts-before-looking", Some("melts before looking")),
        ("lake", "melts-in-place", Some("melts the grid in place")),
        ("lake", "moves-diagonally", Some("the swans move diagonally (")),
        ("lake", "other-ponds-melt-nothing", Some("only from the swans' own water")),
        ("lake", "swan-cell-is-not-water", Some("a swan's own cell for water")),
        ("lake", "one-late-from-3", None),
        ("garden", "compares-two-separate-searches", Some("two separate searches")),
        ("garden", "counts-a-flower-twice", Some("counts a flower twice")),
        ("garden", "flowers-keep-spreading", Some("lets flowers keep spreading")),
        ("garden", "ignores-arrival-time", Some("ignores arrival time")),
        ("garden", "leaves-fluid-unused", Some("leave some fluid unused")),
        ("garden", "unused-sites-block", Some("unused sites block")),
        ("garden", "skips-placements", Some("only the first G+R sites")),
    ];
    for (problem, mistake, name) in table {
        let report =
            shell.out(1, &format!("gridwave stress {problem} --run './faulty {mistake}' --budget 5m -o found"));
        shell.out(0, "rm -f found/counterexample-*");
        let diagnosis = report.lines().find(|line| line.starts_with("Diagnosis"));
        assert!(
            diagnosis.is_some() == name.is_some() && diagnosis.zip(name).is_none_or(|(line, name)| line.contains(name)),
            "{mistake}: {report}"
        );
        let size: Vec<usize> =
            shell.out(0, "head -n 1 found/*.in").split_whitespace().map(|number| number.parse().unwrap()).collect();
        assert!(size[0] * size[1] <= 30, "{mistake}: {report}");
        shell.out(0, "gridwave validate found && gridwave verify found --engine naive");
        shell.out(1, &format!("gridwave judge found --run './faulty {mistake}' --fail-fast"));
        let own_input = if mistake == "one-late-from-3" { "edges".into() } else { format!("mistakes/{mistake}.in") };
        let judged = shell
            .out(1, &format!("gridwave judge datasets/{problem}/{own_input} --run './faulty {mistake}' --fail-fast"));
        assert!(judged.starts_with("WA") || judged.starts_with("TLE"), "{mistake}: {judged}");
    }
    shell.says(
        1,
        "gridwave gen lake --count 60 --rows 5 --cols 9 -o t; gridwave judge t --run './faulty melts-in-place'",
        "in place",
    );
}

#[test]
fn right_programs_pass_and_faults_at_the_extremes_do_not() {
    if lacks("g++") {
        return;
    }
    let shell = Shell::new();
    let build = |problem: &str, edit: &str| {
        shell.out(0, &format!("sed '{edit}' scripts/baseline/{problem}.cpp | g++ -O2 -x c++ -o program -"))
    };
    for problem in ["lake", "garden"] {
        build(problem, "");
        shell.says(
            0,
            &format!("gridwave stress {problem} --run ./program --budget 1s --time-limit 30s"),
            "No failure in",
        );
    }
    let table = [
        ("lake", "s/\", day)/\", day % 256)/", "Right answer: 256\nYour program: 0"),
        ("lake", "s/const int stride/if (rows == 1500) return 9; &/", "exit code 9"),
        ("garden", "s/return count;/return count % 256;/", "WA after"),
    ];
    for (problem, edit, words) in table {
        build(problem, edit);
        shell.says(1, &format!("gridwave stress {problem} --run ./program --time-limit 30s"), words);
    }
}

#[test]
fn a_hang_is_told_from_slowness() {
    let shell = Shell::new();
    shell.write(
        "hangs.sh",
        "read -r rows cols; test $rows = 2 && exec sleep 100; { echo $rows $cols; cat; } | gridwave solve",
    );
    shell.says(1, "gridwave stress lake --run 'sh hangs.sh' --time-limit 500ms", "It hangs: the input is tiny");
    let slow_start = shell.out(1, "gridwave stress lake --run 'sleep 0.4; gridwave solve' --time-limit 200ms");
    assert!(slow_start.contains("slow to start") && !slow_start.contains("hangs"), "{slow_start}");
    shell.write("slow.sh", "cat > $$; test $(wc -c < $$) -lt 20000 || sleep 100; gridwave solve $$");
    shell.says(
        1,
        "gridwave stress lake --run 'sh slow.sh' --time-limit 2s",
        "It is too slow on this input.\nWith the shape",
    );
}
