//! Long work is kept without being asked.

use crate::support::{Shell, finish, interrupt, send, wait_until};

/// With a garden that `naive` would take days for, and `bits` a moment.
fn shell() -> Shell {
    let shell = Shell::new();
    shell.garden("g.in", 22);
    shell
}

#[test]
fn every_command_goes_on_from_what_any_other_left() {
    let shell = shell();
    let expected = shell.out(0, "gridwave solve g.in --json");
    assert_eq!(shell.out(0, "ls -A $XDG_STATE_HOME"), "", "a short run touches no file");

    let solve = shell.start("exec gridwave solve g.in --engine naive -j 1");
    wait_until(|| !shell.stored().is_empty());
    send("KILL", &solve);
    finish(solve);
    for (code, command) in [(3, "search"), (1, "batch"), (1, "verify"), (3, "show"), (3, "solve")] {
        let (before, ran) =
            (shell.stored(), shell.run(&format!("gridwave {command} g.in --engine naive --time-limit 50ms")));
        assert!(ran.code == code && ran.err.contains("resuming from ") && ran.err.contains("to resume"), "{ran:?}");
        assert!(shell.stored().len() == 1 && shell.stored() != before, "{command} saves its headway");
    }
    shell.out(0, "cp -r $XDG_STATE_HOME/gridwave copy");
    let resumed = shell.run("gridwave search g.in --json");
    assert!(resumed.err.contains("resuming from") && !resumed.err.contains("ties"), "{resumed:?}");
    assert_eq!((resumed.out, shell.stored()), (expected, vec![]));

    let fresh =
        shell.run("cp copy/* $XDG_STATE_HOME/gridwave; gridwave solve g.in --fresh --engine naive --time-limit 1ms");
    assert!(!fresh.err.contains("resuming") && shell.stored().is_empty(), "{fresh:?}");
}

#[test]
fn two_runs_on_one_garden_harm_neither_and_ctrl_c_saves() {
    let shell = shell();
    let runs =
        ["search", "show"].map(|command| shell.start(&format!("exec gridwave {command} g.in --engine naive -j 1")));
    wait_until(|| !shell.stored().is_empty());
    let before = shell.stored();
    assert_eq!(runs.map(|run| interrupt(run).code), [130; 2]);
    assert_ne!(shell.stored(), before);
    assert_eq!(shell.out(0, "gridwave search g.in --json"), shell.out(0, "gridwave search g.in --json --fresh"));
}

#[test]
fn a_folder_that_cannot_be_written_gets_one_warning() {
    let ran = shell()
        .run("XDG_STATE_HOME=$PWD/g.in gridwave search g.in --engine naive --checkpoint-every 1ms --time-limit 2.5");
    assert!(ran.code == 3 && ran.err.matches("cannot save").count() == 1 && !ran.out.contains("resume"), "{ran:?}");
}

#[test]
fn a_shard_is_saved_as_it_runs() {
    let (shell, search) = (shell(), "gridwave search g.in --shard 1/2 -o part");
    let shard = shell.start(&format!("exec {search} --engine naive"));
    wait_until(|| !shell.read("part").is_empty());
    send("KILL", &shard);
    finish(shard);
    shell.says(0, search, "resuming from part");
}

#[test]
fn a_journal_stays_while_it_has_work_left_or_was_ever_named() {
    let shell = shell();
    shell.says(
        1,
        "gridwave batch g.in --engine naive --time-limit 50ms -o r.csv",
        "the work so far is in r.csv.journal",
    );
    shell.says(0, "gridwave batch g.in -o r.csv && ! test -e r.csv.journal", "1 in mid-search");

    shell.out(1, "gridwave batch g.in --engine naive --time-limit 50ms -o r.csv");
    shell.out(0, "gridwave batch g.in --checkpoint r.csv.journal");
    shell.says(0, "gridwave batch g.in -o r.csv && test -s r.csv.journal", "1 from the journal");
    assert!(!shell.run("gridwave batch g.in -o r.csv --fresh").err.contains("journal"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_not_called_a_damaged_journal() {
    let ran = Shell::new().run("trap '' XFSZ; ulimit -f 0; gridwave batch datasets/examples -o r.csv; ls");
    assert!(ran.err.contains("cannot keep the journal in r.csv.journal: File too large"), "{ran:?}");
    assert!(!ran.out.contains("r.csv"), "{ran:?}");
}
