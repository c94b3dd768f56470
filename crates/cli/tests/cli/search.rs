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
    shell.endless_garden("g.in");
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
fn an_unfinished_search_says_how_far_off_it_can_be() {
    let shell = Shell::new();
    shell.garden("g.in", 26);
    let field =
        |json: &str, name: &str| serde_json::from_str::<serde_json::Value>(json).unwrap().get(name).map(|n| n.as_u64());
    let stopped = shell.out(3, "gridwave search g.in --engine queue --time-limit 20ms --json");
    let proved = shell.out(0, "gridwave search g.in --json");
    assert!(field(&stopped, "answer") <= field(&proved, "answer"));
    assert!(field(&proved, "answer") <= field(&stopped, "upper_bound"));
    assert_eq!(field(&proved, "upper_bound"), None);
    shell.says(3, "gridwave search g.in --engine queue --time-limit 20ms", ", at most 2410: not proved");
}

#[test]
fn optima_are_listed_alike_by_every_way_of_searching() {
    let (shell, search) = (Shell::new(), "gridwave search fixtures/garden.in --json");
    let listed = shell.out(0, &format!("{search} --optima 7 --engine naive"));
    let optima = serde_json::from_str::<serde_json::Value>(&listed).unwrap()["optima"].clone();
    assert_eq!(optima.as_array().unwrap().len(), 7);
    assert_eq!(optima[0].to_string(), r#"{"green":[[1,1],[1,5],[10,10]],"red":[[2,2],[9,11],[11,1]]}"#);
    assert_eq!(shell.out(0, &format!("{search} --optima 7")), listed);
    shell.out(0, &format!("set -e; for i in 1 2; do {search} --optima 7 --shard $i/2 -o $i; done"));
    assert_eq!(shell.out(0, "gridwave merge 1 2 --optima 7 --json"), listed);
    shell.says(2, "gridwave merge 1 2 --optima 8", "keeps only the first 7");
    shell.says(0, "gridwave search fixtures/garden.in --optima 99 | tail -n 1", "#10      green");
    shell.says(
        2,
        &format!("cp fixtures/format-1.checkpoint c; {search} --checkpoint c --optima 2"),
        "keeps only the first 1",
    );
    shell.says(3, &format!("{search} --optima 2 --engine naive --time-limit 1ms"), r#""optima":null"#);
}

#[test]
fn stored_files_of_format_2_resume_and_merge() {
    let shell = Shell::new();
    let resumed =
        shell.run("cp fixtures/format-2.checkpoint c && gridwave search fixtures/format-2.in --checkpoint c --json");
    assert!(resumed.err.contains("resuming from c at"), "{resumed:?}");
    assert_eq!(resumed.out, shell.out(0, "gridwave solve fixtures/format-2.in --json"));
    assert_eq!(
        shell.out(0, "gridwave merge fixtures/format-1.part fixtures/format-2.part --json"),
        shell.out(0, "gridwave solve fixtures/garden.in --json")
    );
}

#[test]
fn a_damaged_or_foreign_checkpoint_is_refused_and_left_alone() {
    let shell = Shell::new();
    let good = String::from_utf8(shell.read("fixtures/format-1.checkpoint")).unwrap();
    let table = [
        (good.replace("\"count\":", "\"count\":1"), "fixtures/garden.in", "damaged"),
        (good[..good.len() / 2].into(), "fixtures/garden.in", "damaged"),
        (good.replace("format 1", "format 99"), "fixtures/garden.in", "newer gridwave"),
        ("my notes".into(), "fixtures/garden.in", "not a checkpoint"),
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

#[test]
fn some_parts_make_a_checkpoint_of_all_that_they_did() {
    let shell = Shell::new();
    shell.garden("g.in", 20);
    shell.out(0, "set -e; for i in 1 3; do gridwave search g.in --shard $i/4 -o $i; done");
    let fourth = shell.start("exec gridwave search g.in --shard 4/4 -o 4 --engine naive --checkpoint-every 1ms");
    wait_until(|| shell.text("4").contains(r#""cut":["#));
    assert_eq!(interrupt(fourth).code, 130);
    shell.says(2, "gridwave merge 1 3 4", "add -o FILE");
    shell.says(2, "gridwave merge 1 3 3 -o c", "repeats shard 3/4");
    shell.says(2, "cp g.in notes; gridwave merge 1 3 -o notes", "not a checkpoint");
    shell.says(3, "gridwave merge 1 3 4 -o c", "not proved");
    let (resumed, whole) =
        (shell.run("gridwave search g.in --checkpoint c --json"), shell.out(0, "gridwave solve g.in --json"));
    assert!(resumed.err.contains("resuming from c at") && resumed.out == whole, "{resumed:?}");
    assert_eq!(shell.out(0, "gridwave merge 1 -o c --json"), whole, "a checkpoint is never set back");
    shell.says(
        2,
        "gridwave search fixtures/garden.in --shard 2/2 -o new; gridwave merge fixtures/format-1.part new",
        "cuts the shards otherwise",
    );
}

#[test]
fn a_part_is_resumed_and_never_set_back() {
    let (shell, search) = (Shell::new(), "gridwave search fixtures/garden.in --shard 1/2 -o p");
    shell.out(0, search);
    let finished = shell.read("p");
    shell.says(0, &format!("{search} --engine naive --time-limit 1ms"), "resuming from p at 100%");
    shell.says(2, &format!("{search} --optima 5"), "keeps only the first 1");
    assert_eq!(shell.read("p"), finished);
    shell.out(0, &format!("{search} --optima 5 --fresh"));
}

#[test]
fn two_searches_cannot_share_a_checkpoint() {
    let shell = Shell::new();
    shell.endless_garden("g.in");
    let first = shell.start("exec gridwave search g.in --checkpoint c --checkpoint-every 1ms -j 1");
    wait_until(|| !shell.read("c").is_empty());
    shell.says(2, "ln -s c link; gridwave search g.in --checkpoint link", "another gridwave is using it");
    assert_eq!(interrupt(first).code, 130);
    shell.out(3, "gridwave search g.in --checkpoint c --time-limit 1ms");
}

#[test]
fn a_stored_best_is_grown_again() {
    let shell = Shell::new();
    let good = shell.text("fixtures/format-2.part");
    let (heading, line) = good.split_once('\n').unwrap();
    let mut stored: serde_json::Value = gridwave_host::unseal(line).unwrap();
    stored["best"]["flowers"] = 99.into();
    shell.write("p", format!("{heading}\n{}", gridwave_host::seal(&stored)));
    shell.says(2, "gridwave merge fixtures/format-1.part p", "claims 99 flowers, but its placement grows");
}
