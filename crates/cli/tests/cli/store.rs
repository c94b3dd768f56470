//! Long work is kept without being asked.

use crate::support::{Shell, assert_no_worse, edited, finish, interrupt, send, wait_until};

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
    let resumed = shell.run("gridwave search g.in --json");
    assert!(resumed.err.contains("resuming from the saved search of g.in") && resumed.out == expected, "{resumed:?}");
    assert!(!resumed.err.contains("still to be searched"), "no command passed over ties: {resumed:?}");
}

/// With the proof of its garden in its state folder.
fn with_a_proof() -> Shell {
    let shell = shell();
    let solve = shell.start("exec gridwave solve g.in --engine naive -j 1");
    wait_until(|| !shell.stored().is_empty());
    interrupt(solve);
    shell.out(0, "gridwave solve g.in");
    shell
}

#[test]
fn a_proof_stays_and_every_command_takes_it_under_any_name() {
    let shell = with_a_proof();
    let (proof, answer) = (shell.saved("").remove(0), shell.out(0, "gridwave solve g.in --fresh"));
    shell.out(0, "mv g.in h.in");
    for command in ["solve", "search", "search --heuristic", "show", "batch", "batch --budget 1ns"] {
        let limit = if command.contains("budget") { "" } else { "--time-limit 1ns" };
        shell.says(0, &format!("gridwave {command} h.in {limit}"), "h.in is already proved: taking its");
    }
    shell.says(0, &format!("gridwave judge h.in --run 'echo {}' --time-limit 20s", answer.trim()), "already proved");
    assert_eq!(shell.rows("gridwave batch h.in --budget 1ns"), shell.rows("gridwave batch h.in --fresh"));
    let listed = shell.saved("");
    assert!(listed.len() == 1 && listed[0]["name"] == "h.in" && listed[0]["complete"] == true, "{listed:?}");
    assert_no_worse(&listed[0], &proof);

    let fresh = shell.run("gridwave solve h.in --fresh --time-limit 1ns");
    assert!(fresh.code == 3 && !fresh.err.contains("already"), "{fresh:?}");
    assert_eq!(shell.saved(""), listed);
}

#[test]
fn another_engine_does_its_own_work_in_its_own_record() {
    let (shell, check) = (with_a_proof(), "gridwave solve g.in --engine queue -j 1");
    let proof = shell.saved("").remove(0);
    let solve = shell.start(&format!("exec {check}"));
    wait_until(|| shell.stored().len() == 2);
    assert!(interrupt(solve).err.contains("does its own work"));
    shell.says(3, &format!("{check} --time-limit 20ms"), "resuming from the saved search of g.in");
    shell.says(0, "gridwave solve g.in --engine bits --time-limit 1ns", "already proved");
    let listed = shell.saved("");
    assert!(listed[0] == proof && listed[1]["cross_check"] == "queue" && listed[1]["complete"] == false, "{listed:?}");

    shell.says(2, "gridwave saved --remove datasets/examples/garden.in", "nothing is saved of");
    shell.out(0, "cp -r $XDG_STATE_HOME/gridwave copy; cp g.in same.in");
    for garden in ["same.in", "g.in", proof["id"].as_str().unwrap()] {
        shell.out(0, &format!("rm -f g.in; cp copy/* $XDG_STATE_HOME/gridwave; gridwave saved --remove {garden}"));
        assert_eq!(shell.stored(), [""; 0]);
    }
}

#[test]
fn a_proof_from_a_checkpoint_does_not_pass_for_that_of_another_engine() {
    let shell = with_a_proof();
    // It keeps too few optima, so that the run below has work to save.
    shell
        .out(0, "gridwave search g.in --checkpoint c && gridwave search c --engine queue --optima 9 --time-limit 20ms");
    shell.says(3, "gridwave solve g.in --engine queue --time-limit 20ms", "does its own work");
}

#[test]
fn a_temporary_journal_leaves_its_searches_and_long_proofs_to_the_state_folder() {
    let shell = Shell::new();
    let old = shell.text("fixtures/format-2.journal");
    let lengthened =
        |line: &str| match gridwave_host::unseal::<serde_json::Value>(line).filter(|value| value.is_array()) {
            Some(mut value) => {
                value[1]["micros"] = 9_000_000.into();
                gridwave_host::seal(&value)
            }
            None => format!("{line}\n"),
        };
    shell.write("o.csv.journal", old.lines().map(lengthened).collect::<String>());
    let before = shell.saved("o.csv.journal");
    shell.out(0, "gridwave batch datasets/examples -o o.csv && ! test -e o.csv.journal");
    let after = shell.saved("");
    assert_eq!((after.len(), before.len()), (2, 2));
    before.iter().for_each(|old| assert_no_worse(after.iter().find(|new| new["id"] == old["id"]).unwrap(), old));
    shell.says(0, "gridwave verify datasets/examples/garden.in --budget 1ns", "already proved");
}

#[test]
fn a_stored_proof_whose_placement_grows_something_else_is_not_believed() {
    let shell = with_a_proof();
    let (text, expected) = (shell.stored().remove(0), shell.out(0, "gridwave solve g.in --fresh"));
    shell.write(
        "forged",
        edited(&text, |record| (record["best"]["flowers"], record["upper_bound"]) = (999.into(), 999.into())),
    );
    let ran = shell.run("cp forged $XDG_STATE_HOME/gridwave/*.search; gridwave solve g.in");
    assert!(ran.out == expected && ran.err.contains("of g.in is not used, since it is damaged"), "{ran:?}");
}

#[test]
fn a_state_folder_of_format_3_resumes_and_becomes_private() {
    let (shell, state) = (Shell::new(), "$XDG_STATE_HOME/gridwave");
    let expected = shell.out(0, "gridwave search fixtures/format-2.in --json");
    shell.out(0, &format!("mkdir -m 755 {state}; cp fixtures/format-3.state/* {state}"));
    assert!(shell.saved("")[0]["name"].is_null());
    let resumed = shell.run("env -u HOME gridwave search fixtures/format-2.in --json");
    assert!(resumed.err.contains("resuming from the saved search") && resumed.out == expected, "{resumed:?}");
    assert_eq!((shell.stored().len(), &shell.saved("")[0]["complete"]), (1, &true.into()));
    assert!(shell.out(0, &format!("ls -ld {state}")).starts_with("drwx------"));
}

#[test]
fn the_flag_resume_is_not_answered_with_fresh() {
    for command in ["solve", "search", "batch"] {
        let ran = Shell::new().run(&format!("gridwave {command} g.in --resume"));
        assert!(ran.code == 2 && ran.err.contains("without being asked") && !ran.err.contains("--fresh"), "{ran:?}");
    }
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
