//! Stopping, resuming and sharding a search.

use crate::support::{Shell, assert_no_worse, edited, interrupt, wait_until};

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
    shell.says(3, "gridwave search g.in --engine queue --time-limit 20ms", ", at most 1255: not proved");
}

#[test]
fn optima_are_listed_alike_by_every_way_of_searching() {
    let (shell, search) = (Shell::new(), "gridwave search fixtures/garden.in --json");
    // On a busy machine it takes long enough to be saved, and the later runs would take its proof.
    let listed = shell.out(0, &format!("XDG_STATE_HOME=$PWD/apart {search} --optima 7 --engine naive"));
    let optima = serde_json::from_str::<serde_json::Value>(&listed).unwrap()["optima"].clone();
    assert_eq!(optima.as_array().unwrap().len(), 7);
    assert_eq!(optima[0].to_string(), r#"{"green":[[1,1],[1,5],[10,10]],"red":[[2,2],[9,11],[11,1]]}"#);
    assert_eq!(shell.out(0, &format!("{search} --optima 7")), listed);
    shell.out(0, &format!("set -e; for i in 1 2; do {search} --optima 7 --shard $i/2 -o $i; done"));
    assert_eq!(shell.out(0, "gridwave merge 1 2 --optima 7 --json"), listed);
    shell.says(2, "gridwave merge 1 2 --optima 8", "keeps only the first 7");
    shell.says(0, "gridwave search fixtures/garden.in --optima 99 | tail -n 1", "#10      green");
    let raised = shell.run(&format!("cp fixtures/format-1.checkpoint c; {search} --checkpoint c --optima 7"));
    assert!(raised.out == listed && raised.err.contains("still to be searched, from 0.0%"), "{raised:?}");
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
    assert_eq!(shell.read("p"), finished);
    for flags in ["--optima 5", "--fresh", "--fresh --force"] {
        shell.out(3, &format!("{search} {flags} --engine naive --time-limit 1ms"));
        assert_eq!(shell.saved("p")[0]["share_decided"], 1.0, "{flags}");
    }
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
    shell.write("p", edited(&shell.text("fixtures/format-2.part"), |stored| stored["best"]["flowers"] = 99.into()));
    shell.says(2, "gridwave merge fixtures/format-1.part p", "claims 99 flowers, but its placement grows");
}

#[test]
fn a_checkpoint_stands_for_its_garden_and_is_left_as_it_is() {
    let shell = Shell::new();
    shell.out(0, "cp fixtures/format-3.checkpoint c.ckpt; cp fixtures/format-3.part p; cp fixtures/garden.in g.in");
    for command in ["solve @ --json", "solve --json < @", "search @ --json", "batch @ | cut -d, -f2-7,9-"] {
        let of = |file| shell.out(0, &format!("gridwave {}", command.replace('@', file)));
        assert_eq!([of("c.ckpt"), of("p")], [of("g.in"), of("g.in")], "{command}");
    }
    shell.says(0, "gridwave search c.ckpt", "resuming from c.ckpt at");
    shell.says(0, "gridwave judge c.ckpt --run 'echo 15' --time-limit 20s", "1 AC");
    shell.says(1, "gridwave solve c.ckpt --problem lake", "garden");
    shell.says(2, "gridwave search c.ckpt --shard 1/2 -o c.ckpt --force", "one of this run's inputs");
    shell.says(2, "sed s/count/court/ c.ckpt > bad; gridwave solve bad", "bad: it is damaged: line 2");
    shell.says(1, "gridwave batch bad", "INVALID");
    assert_eq!(shell.read("c.ckpt"), shell.read("fixtures/format-3.checkpoint"));

    shell.out(0, "gridwave search c.ckpt --checkpoint c.ckpt");
    shell.says(0, "gridwave solve c.ckpt --engine naive --time-limit 1ms", "already proved: taking its 15 flowers");
    assert_eq!(shell.stored(), [""; 0], "what a checkpoint claims is not copied to the state folder");
}

#[test]
fn the_shards_of_a_checkpoint_divide_what_it_has_left() {
    let shell = Shell::new();
    let whole = shell.out(0, "cp fixtures/format-1.checkpoint c; gridwave solve fixtures/garden.in --json");
    let decided = |(index, engine): (usize, &str)| {
        let said = shell.run(&format!("gridwave search c --shard {index}/3 -o {index} --engine {engine}")).err;
        let count = said.lines().find_map(|line| line.split_once(" placements decided")).unwrap().0;
        count.replace(',', "").parse::<f64>().unwrap()
    };
    let share = (1..).zip(["bits", "queue", "naive"]).map(decided).sum::<f64>() / 60_060.0;
    assert!((share + shell.saved("c")[0]["share_decided"].as_f64().unwrap() - 1.0).abs() < 1e-9);
    assert_eq!(shell.read("c"), shell.read("fixtures/format-1.checkpoint"));
    assert_eq!(shell.out(0, "gridwave merge 3 1 2 --json"), whole);
    assert_eq!(shell.out(0, "gridwave merge 1 3 -o rest > /dev/null; gridwave search rest --json"), whole);

    shell.says(0, "gridwave search fixtures/garden.in --shard 1/3 -o 1", "resuming from 1 at 100%");
    shell.says(2, "gridwave search rest --shard 1/3 -o 1", "cut otherwise");
    shell.says(
        2,
        "gridwave search fixtures/garden.in --shard 3/3 -o other; gridwave merge 1 2 other",
        "other is foreign",
    );
    shell.out(0, "gridwave search c --checkpoint c && for i in 1 2; do gridwave search c --shard $i/2 -o done$i; done");
    assert_eq!(shell.out(0, "gridwave merge done1 done2 --json"), whole);
}

#[test]
fn no_engine_or_flag_makes_a_checkpoint_worse() {
    let (shell, search) = (Shell::new(), "gridwave search g.in --checkpoint c --time-limit");
    shell.endless_garden("g.in");
    shell.out(3, &format!("{search} 300ms"));
    for flags in ["--engine queue", "--fresh --engine queue", "--fresh --force", "--optima 3", "--target 1200"] {
        let before = shell.saved("c").remove(0);
        shell.out(3, &format!("{search} 50ms {flags}"));
        assert_no_worse(&shell.saved("c")[0], &before);
    }
}

#[test]
fn a_resumed_search_keeps_its_trace() {
    let (shell, search) = (Shell::new(), "gridwave search g.in --checkpoint c --time-limit 200ms --trace t.csv");
    shell.endless_garden("g.in");
    shell.out(3, search);
    let first = shell.text("t.csv");
    shell.out(3, &format!("rm t.csv; {search}"));
    let both = shell.text("t.csv");
    let seconds: Vec<f64> = both.lines().skip(1).map(|row| row.split(',').next().unwrap().parse().unwrap()).collect();
    assert!(both.starts_with(&first) && both != first && seconds.is_sorted(), "{first}{both}");
    assert_eq!(shell.saved("c")[0]["seconds"], *seconds.last().unwrap());
}

#[test]
fn two_searches_that_no_lock_keeps_apart_both_add_to_their_checkpoint() {
    let (shell, search) = (Shell::new(), "gridwave search g.in --checkpoint c --checkpoint-every 5ms --json -j 1");
    shell.endless_garden("g.in");
    let slow = shell.start(&format!("exec {search} --engine naive"));
    wait_until(|| !shell.read("c").is_empty());
    let quick: serde_json::Value =
        serde_json::from_str(&shell.out(3, &format!("rm .c.lock; {search} --time-limit 300ms"))).unwrap();
    assert_eq!(interrupt(slow).code, 130);
    assert!(shell.saved("c")[0]["best"].as_u64() >= quick["answer"].as_u64());
}

#[test]
fn an_edited_bound_that_a_placement_beats_is_dropped() {
    let shell = Shell::new();
    shell.endless_garden("g.in");
    shell.out(3, "gridwave search g.in --checkpoint c --engine naive --time-limit 1ns -j 1");
    let lower = |stored: &mut serde_json::Value| {
        stored["upper_bound"] = (stored["best"]["flowers"].as_u64().unwrap() + 1).into()
    };
    shell.write("c", edited(&shell.text("c"), lower));
    shell.out(0, "gridwave search g.in --checkpoint c --time-limit 1s; test $? = 3");
    assert_eq!(shell.saved("c")[0]["complete"], false);
}

#[test]
fn a_shard_or_a_target_is_complete_only_beside_the_first_best_placement() {
    let (shell, mut unsure) = (Shell::new(), 0);
    let json = |script: &str| serde_json::from_str::<serde_json::Value>(&shell.run(script).out).unwrap();
    for seed in 1..=6 {
        shell.out(0, &format!("gridwave gen garden --shape maze --sites 24 --green 2 --red 2 --seed {seed} > g.in"));
        let whole = json("gridwave search g.in --json");
        for flags in [
            &format!("--target {}", whole["answer"]),
            "--shard 2/3 -o p",
            "--shard 3/3 -o p",
            "--heuristic --time-limit 100ms",
        ] {
            let part = json(&format!("rm -f p; gridwave search g.in --json --fresh {flags}"));
            let is_first = [&part["green"], &part["red"]] == [&whole["green"], &whole["red"]];
            let is_flagged = part["first"] == false && flags.contains("heuristic");
            assert!(part["complete"] == false || is_first || is_flagged, "{flags}: {part}");
            unsure += usize::from(part["first"] == false && !is_first);
        }
    }
    assert!(unsure > 0, "no run proved the maximum before it had the first placement");
}
