//! Stopping, resuming and sharding a search.

use crate::support::{Shell, interrupt, wait_until};

#[test]
fn a_search_killed_again_and_again_ends_the_same() {
    let shell = Shell::new();
    shell.garden("g.in", 22);
    let mut saved = Vec::new();
    for jobs in 1..=4 {
        let mut search = shell.start(&format!(
            "exec gridwave search g.in --engine queue -j {jobs} --checkpoint c --checkpoint-every 1ms"
        ));
        wait_until(|| shell.read("c") != saved);
        search.kill().unwrap();
        search.wait().unwrap();
        saved = shell.read("c");
    }
    let resumed = shell.run("gridwave search g.in --checkpoint c --json");
    assert!(resumed.err.contains("resuming"));
    assert_eq!(resumed.out, shell.out(0, "gridwave solve g.in --json"));
}

#[test]
fn ctrl_c_reports_the_best_so_far_as_unproved() {
    let shell = Shell::new();
    shell.garden("g.in", 60);
    let search = shell.start("exec gridwave search g.in --checkpoint c --json");
    wait_until(|| !shell.read("c").is_empty());
    let ran = interrupt(search);
    assert!(
        ran.code == 130 && ran.out.contains(r#""complete":false"#) && ran.out.contains(r#""optimal":null"#),
        "{ran:?}"
    );
    shell.says(3, "gridwave search g.in --checkpoint c --time-limit 50ms", "not proved");
}

#[test]
fn a_damaged_or_foreign_checkpoint_is_refused_and_left_alone() {
    let shell = Shell::new();
    let good = String::from_utf8(shell.read("fixtures/format-1.checkpoint")).unwrap();
    let table = [
        (good.replace("\"count\":", "\"count\":1"), "fixtures/garden.in", "damaged"),
        (good[..good.len() / 2].into(), "fixtures/garden.in", "damaged"),
        (good.replace("format 1", "format 2"), "fixtures/garden.in", "newer gridwave"),
        (String::new(), "fixtures/garden.in", "not a checkpoint"),
        (good.clone(), "datasets/examples/garden.in", "another garden"),
        (good.clone(), "fixtures/garden.in --shard 1/2 -o part", "not of shard 1/2"),
    ];
    for (content, arguments, words) in table {
        shell.write("c", &content);
        shell.says(2, &format!("gridwave search {arguments} --checkpoint c"), words);
        assert_eq!(shell.read("c"), content.as_bytes());
    }
}

#[test]
fn merge_takes_exactly_the_finished_shards_of_one_garden() {
    let shell = Shell::new();
    shell.garden("g.in", 20);
    shell.out(0, "set -e; for i in 1 2 3 4; do gridwave search g.in --shard $i/4 -o $i; done");
    shell.out(
        0,
        "gridwave search fixtures/garden.in --shard 4/4 -o foreign && gridwave search g.in --shard 4/5 -o fifth",
    );
    shell.out(3, "gridwave search g.in --shard 4/4 -o unfinished --engine naive --time-limit 10ms");
    assert_eq!(shell.out(0, "gridwave merge 4 2 3 1 --json"), shell.out(0, "gridwave solve g.in --json"));
    let table = [
        ("1 4", "missing from the 4 shards: 2-3"),
        ("1 2 3 4 4", "repeats shard 4/4"),
        ("1 2 3 foreign", "foreign is foreign"),
        ("1 2 3 fifth", "fifth is foreign"),
        ("1 2 3 unfinished", "unfinished is unfinished"),
        ("1 2 3 4 g.in", "g.in: it is not a checkpoint or a part"),
    ];
    table.iter().for_each(|(parts, words)| shell.says(2, &format!("gridwave merge {parts}"), words));
}
