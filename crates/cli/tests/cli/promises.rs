//! What programs and stored files rely on. A test here may be added to, but never changed.

use crate::support::Shell;

const HEADER: &str = "case,problem,rows,cols,answer,expected,verdict,time_ms,placements,green,red,note";
const STORED_RESULT: &str = r#"{"problem":"garden","answer":15,"complete":true,"placements":"60060","optimal":"10","green":[[1,1],[1,5],[10,10]],"red":[[2,2],[9,11],[11,1]]}"#;

#[test]
fn the_csv_keeps_its_columns() {
    let shell = Shell::new();
    shell.write("t/1.in", "2 2 1 1\n2 1\n1 2\n2\n");
    shell.write("t/2.in", "1 2\nL\n");
    let without_times = "cut -d, -f1-7,9-";
    assert_eq!(
        shell.out(0, &format!("gridwave batch t | tail -n +2 | {without_times}")),
        "t/1.in,garden,2,2,2,2,AC,2,r1c1,r2c2,,2,2,2,1,1,e1c48fcfe884ea6f7048bb25e287a51b\nt/2.in,,,,,,INVALID,,,,\"line 2 has 1 column, not 2\",,,,,,\n"
    );
    assert_eq!(
        shell.out(2, "mkdir empty; gridwave batch empty"),
        format!("{HEADER},best,upper_bound,sites,green_fluids,red_fluids,fingerprint\n")
    );
    assert!(
        shell.out(0, "gridwave judge t/1.in --run 'echo 2' -o -").starts_with(&format!("{HEADER},program,memory_kb,"))
    );
    assert_eq!(
        shell.out(0, "gridwave batch datasets/examples | cut -d, -f1-7,9-12"),
        shell.out(0, "cut -d, -f1-7,9-12 fixtures/results.csv")
    );
}

#[test]
fn the_json_keeps_its_fields() {
    assert_eq!(
        Shell::new().out(0, r"printf '1 6\nLXXXXL\n2 2 1 1\n2 1\n1 2\n' | gridwave solve --json"),
        r#"{"problem":"lake","answer":2}
{"problem":"garden","answer":2,"complete":true,"placements":"2","optimal":"2","green":[[1,1]],"red":[[2,2]]}
"#
    );
}

#[test]
fn exit_codes_keep_their_meanings() {
    let shell = Shell::new();
    shell.write("unchecked.in", "1 2\nLL\n");
    shell.write("wrong.in", "1 2\nLL\n1\n");
    shell.write("broken.in", "1 2\nLX\n");
    shell.endless_garden("huge.in");
    let table = [
        (0, "verify datasets"),
        (0, "verify datasets --engine naive -j 8"),
        (0, "verify datasets/lake --engine queue --problem 3197"),
        (0, "batch unchecked.in"),
        (0, "validate datasets"),
        (0, "completions zsh"),
        (1, "verify unchecked.in"),
        (1, "batch wrong.in"),
        (1, "batch huge.in --time-limit 50ms"),
        (1, "solve broken.in"),
        (1, "solve unchecked.in --problem garden"),
        (1, "validate huge.in"),
        (2, "solve missing.in"),
        (2, "verify datasets missing"),
        (2, "batch datasets -j 0"),
        (2, "search unchecked.in"),
        (2, "gen lake --shape nonesuch"),
        (3, "solve huge.in --time-limit 50ms"),
        (3, "search huge.in --time-limit 50ms"),
        (3, "search huge.in --heuristic --time-limit 50ms"),
    ];
    for (code, arguments) in table {
        shell.out(code, &format!("gridwave {arguments}"));
    }
    shell.says(2, "GRIDWAVE_SIMD=abacus gridwave verify datasets", "this CPU does not have");
    shell.says(0, "GRIDWAVE_SIMD=baseline gridwave --version", "(baseline)");
}

#[test]
fn a_checkpoint_of_format_1_resumes() {
    let shell = Shell::new();
    let ran = shell
        .run("cp fixtures/format-1.checkpoint saved && gridwave search fixtures/garden.in --checkpoint saved --json");
    assert!(ran.err.contains("resuming from saved at"), "{ran:?}");
    assert_eq!(ran.out.trim_end(), STORED_RESULT);
}

#[test]
fn a_part_of_format_1_becomes_a_checkpoint_that_resumes() {
    let shell = Shell::new();
    shell.says(3, "gridwave merge fixtures/format-1.part -o saved", "--checkpoint saved` does the rest");
    assert_eq!(shell.out(0, "gridwave search fixtures/garden.in --checkpoint saved --json").trim_end(), STORED_RESULT);
}

#[test]
fn a_checkpoint_and_parts_of_format_3_resume_and_merge() {
    let shell = Shell::new();
    let ran = shell
        .run("cp fixtures/format-3.checkpoint saved && gridwave search fixtures/garden.in --checkpoint saved --json");
    assert!(ran.err.contains("resuming from saved at"), "{ran:?}");
    assert_eq!(ran.out.trim_end(), STORED_RESULT);
    shell.out(3, "gridwave merge fixtures/format-3.part -o rest");
    assert_eq!(shell.out(0, "gridwave search fixtures/garden.in --checkpoint rest --json").trim_end(), STORED_RESULT);
}

#[test]
fn a_checkpoint_and_a_part_of_format_4_resume_and_merge() {
    let shell = Shell::new();
    let ran = shell.run("gridwave search fixtures/format-4.checkpoint --json");
    assert!(ran.err.contains("resuming from fixtures/format-4.checkpoint at"), "{ran:?}");
    assert_eq!(ran.out.trim_end(), STORED_RESULT);
    shell.out(3, "gridwave merge fixtures/format-4.part -o rest");
    assert_eq!(shell.out(0, "gridwave search rest --json").trim_end(), STORED_RESULT);
}

/// The garden is an open board. Format 3 knew no symmetries, so its tasks must go on without them.
#[test]
fn the_searches_of_a_symmetric_garden_resume_and_merge_in_both_formats() {
    let shell = Shell::new();
    shell.out(0, "cp -r fixtures/symmetric .");
    let expected = shell.out(0, "gridwave search symmetric/board.in --engine queue --fresh");
    for format in [3, 4] {
        shell.out(3, &format!("gridwave merge symmetric/format-{format}.part -o rest-{format}"));
        for (saved, engine) in
            [(format!("symmetric/format-{format}.checkpoint"), "bits"), (format!("rest-{format}"), "queue")]
        {
            let ran = shell.run(&format!("gridwave search symmetric/board.in --checkpoint {saved} --engine {engine}"));
            assert!(ran.err.contains(&format!("resuming from {saved} at")), "{ran:?}");
            assert_eq!(ran.out, expected);
        }
    }
}

#[test]
fn a_stored_question_resumes_and_a_stored_sweep_merges() {
    let shell = Shell::new();
    let asked = "fixtures/symmetric/board.in --fluids 3+3 --green r3c3 --without r1c1,r5c5";
    let ran = shell.run("gridwave search fixtures/question/format-4.checkpoint --json");
    assert!(ran.err.contains("resuming from"), "{ran:?}");
    assert_eq!(ran.out, shell.out(0, &format!("gridwave search {asked} --engine queue --fresh --json")));
    shell.says(0, "gridwave merge fixtures/question/format-2.batch-part", "1 IMPOSSIBLE, 1 UNCHECKED");
}

#[test]
fn every_stored_file_is_listed() {
    let shell = Shell::new();
    for (files, gardens) in [("*.checkpoint", 4), ("*.part", 4), ("*.journal", 6), ("*.batch-part", 2)] {
        let listed = shell.saved(&format!("fixtures/{files}"));
        assert_eq!(listed.len(), gardens, "{files}");
        for field in ["name", "best", "upper_bound", "complete", "share_decided", "seconds"] {
            assert!(listed.iter().all(|garden| garden.get(field).is_some()), "{field}: {listed:?}");
        }
    }
    shell.says(2, "gridwave saved fixtures/garden.in", "not a checkpoint, a part or a journal");
}

#[test]
fn every_help_has_an_example() {
    for command in
        ["", "solve", "batch", "verify", "validate", "search", "merge", "gen", "judge", "stress", "show", "completions"]
    {
        let help = Shell::new().out(0, &format!("gridwave {command} --help"));
        assert!(
            help.split_once("\nExample").is_some_and(|(_, examples)| examples.contains(&format!("gridwave {command}"))),
            "{help}"
        );
    }
}
