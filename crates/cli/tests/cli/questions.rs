//! Questions for a garden: fixed sites, barred sites, and other numbers of fluids.

use serde_json::{Value, json};

use crate::support::{Shell, edited, interrupt, wait_until};

const GARDEN: &str = "datasets/examples/garden.in";
const BEST: &str = "--green r2c5,r10c9 --red r10c21,r11c2";

fn object(shell: &Shell, script: &str) -> Value {
    serde_json::from_str(&shell.out(0, script)).unwrap()
}

/// Writes the garden with other `fluids` in its size line.
fn copy(shell: &Shell, name: &str, fluids: &str) {
    shell.write(name, shell.text(GARDEN).replacen("11 22 2 2", &format!("11 22 {fluids}"), 1));
}

#[test]
fn every_way_to_search_gives_the_same_answer_to_a_question() {
    let (shell, asked) = (Shell::new(), format!("{GARDEN} --fluids 3+3 --green r2c5 --without r10c9 --json"));
    let expected = object(&shell, &format!("gridwave solve {asked} --engine naive"));
    assert_eq!(expected["placements"], "560");
    assert_eq!(expected["question"], json!({ "green": [[2, 5]], "red": [], "without": [[10, 9]] }));
    shell.write("bin/srun", "#!/bin/sh\nexec gridwave worker\n");
    for script in [
        format!("gridwave search {asked}"),
        format!("chmod +x bin/srun; PATH=$PWD/bin:$PATH gridwave search {asked} --slurm 2"),
        format!(
            "for i in 1 2; do gridwave search {asked} --shard $i/2 -o $i.part >&2; done; gridwave merge ?.part --json"
        ),
    ] {
        assert_eq!(object(&shell, &script), expected, "{script}");
    }
    shell.out(0, &format!("gridwave search {GARDEN} --fluids 3+3 --shard 2/2 -o other"));
    shell.says(2, "gridwave merge 1.part other", "is foreign");
}

#[test]
fn a_placement_of_ones_own_is_scored_and_called_so() {
    let shell = Shell::new();
    for command in ["solve", "search", "search --heuristic"] {
        let own = object(&shell, &format!("gridwave {command} {GARDEN} {BEST} --json"));
        assert_eq!([&own["answer"], &own["placements"], &own["complete"]], [&json!(9), &json!("1"), &json!(true)]);
    }
    shell.says(0, &format!("gridwave search {GARDEN} {BEST} --html page.html"), "question your own placement");
    assert!(shell.text("page.html").contains("Your placement grows 9 flowers"));
    shell.write("wide.in", format!("2 100000 1 1\n{}", format!("{}\n", "2".repeat(100_000)).repeat(2)));
    assert_eq!(shell.out(0, "gridwave solve wide.in --green r1c1 --red r1c99999"), "2\n");
}

#[test]
fn a_picture_marks_the_fixed_and_the_barred_sites() {
    let shell = Shell::new();
    shell.write("g.in", "2 4 1 1\n2 2 2 2\n0 0 0 2\n");
    assert_eq!(
        shell
            .out(0, "gridwave show g.in --green r1c1 --without r1c2,r1c4")
            .lines()
            .map(str::trim_end)
            .collect::<Vec<_>>(),
        [
            "1 flower after 2 seconds",
            "g % R x",
            "# # # +",
            "* flower   G green fluid   - green   R red fluid   + red   o unused site   . dry land   # lake",
            "g fixed green   x barred site   % barred, with a flower",
            "Best placement with --green r1c1 --without r1c2,r1c4: green r1c1, red r1c3",
        ]
    );
}

#[test]
fn a_question_that_cannot_be_asked_is_refused_with_its_cause() {
    let shell = Shell::new();
    for (question, cause) in [
        ("--green r1c1", "r1c1 is not a site; the sites are r2c5 r4c10"),
        ("--without r99c1", "r99c1 is not a site"),
        ("--red r2c5 --without r2c5", "r2c5 is used twice"),
        ("--red r2c5,r4c10 --red r6c5", "the garden has 2 red fluids, not 3"),
        ("--fluids 6+5", "11 fluids but 10 sites"),
        ("--fluids 5+5 --without r2c5", "10 fluids but 9 sites; --without bars 1 of its 10 sites"),
        ("--fluids 0+1", "at least one green and one red"),
        ("--fluids 3", "such as 3+2"),
    ] {
        for command in ["solve", "search", "show"] {
            shell.says(2, &format!("gridwave {command} {GARDEN} {question}"), cause);
        }
    }
    let ran = shell.run(&format!("cat datasets/examples/lake.in {GARDEN} | gridwave solve {BEST}"));
    assert!((ran.code, &*ran.out) == (2, "9\n") && ran.err.contains("stdin#1 is a lake"), "{ran:?}");
}

#[test]
fn other_fluids_replace_even_those_that_do_not_fit() {
    let shell = Shell::new();
    copy(&shell, "three.in", "3 1");
    copy(&shell, "t/1.in", "9 9");
    shell.write("t/1.out", "999");
    assert_eq!(
        shell.out(0, "gridwave solve t/1.in --fluids 3+1 --json"),
        shell.out(0, "gridwave solve three.in --json")
    );
    shell.says(0, "gridwave batch t --fluids 1+1", "1 UNCHECKED");
    shell.says(1, "gridwave solve t/1.in", "18 fluids but 10 sites");
}

#[test]
fn a_checkpoint_holds_its_question_and_serves_no_other() {
    let (shell, asked) = (Shell::new(), format!("{GARDEN} --green r4c10"));
    let expected = shell.out(0, &format!("gridwave search {asked} --checkpoint q --json"));
    assert_eq!(shell.out(0, "gridwave solve q --json"), expected);
    shell.says(0, "gridwave solve q --green r4c10", "already proved");
    shell.says(0, "gridwave batch q", "it holds the question --green r4c10");
    shell.says(1, "gridwave judge q --run 'echo 6'", "INVALID");
    shell.says(2, "gridwave solve q --red r2c5", "it holds the question --green r4c10");
    for other in [GARDEN.to_owned(), format!("{GARDEN} --red r4c10"), format!("{asked} --without r2c5")] {
        shell.says(2, &format!("gridwave search {other} --checkpoint q"), "another garden or question");
    }
    shell.out(0, &format!("gridwave search {GARDEN} --checkpoint plain"));
    assert_eq!(shell.out(0, "gridwave search plain --green r4c10 --json"), expected);

    let disobeying = |stored: &mut Value| stored["best"]["firsts"] = json!([{ "green": [0, 6], "red": [8, 9] }]);
    shell.write("edited", edited(&shell.text("q"), disobeying));
    shell.says(2, "gridwave solve edited", "contradicts itself");
}

#[test]
fn each_question_has_its_own_saved_work_which_goes_with_its_garden() {
    let shell = Shell::new();
    shell.endless_garden("g.in");
    let site = object(&shell, "gridwave search g.in --json --time-limit 1ms || true")["red"][0].clone();
    let without = format!("--without r{}c{}", site[0], site[1]);
    let searches =
        ["", &without, "--fluids 13+13"].map(|flags| shell.start(&format!("exec gridwave search g.in -j1 -q {flags}")));
    wait_until(|| shell.saved("").len() == 3);
    assert_eq!(searches.map(|search| interrupt(search).code), [130; 3]);
    let saved = shell.saved("");
    let asked: Vec<_> = saved.iter().filter(|garden| !garden["question"].is_null()).collect();
    assert_eq!((saved.len(), asked.len(), &asked[0]["question"]["without"]), (3, 1, &json!([site])));
    shell.says(0, "gridwave saved", &format!("g.in {without}  "));

    shell.out(0, &format!("gridwave saved --remove {}", asked[0]["id"].as_str().unwrap()));
    assert_eq!(shell.saved("").len(), 2);
    shell.says(0, "cp g.in copy.in; gridwave saved --remove copy.in", "saved with other fluids under another name");
    assert_eq!(shell.saved("").len(), 1);
    shell.out(0, "gridwave saved --remove ./g.in");
    assert_eq!(shell.saved("").len(), 0);
}

const SWEEP: &str = "--fluids 1+2 --fluids 2+2 --fluids 6+5 --fluids 1+2";

#[test]
fn a_sweep_has_a_row_for_each_pair_and_one_for_each_lake() {
    let shell = Shell::new();
    copy(&shell, "one.in", "1 2");
    let answer = shell.out(0, "gridwave solve one.in");
    let rows =
        shell.out(0, &format!("gridwave batch datasets/examples {SWEEP} | cut -d, -f1,5-7,9,12,15-17 | tail -n +2"));
    let expected = [
        format!("{GARDEN},{},,UNCHECKED,360,,10,1,2", answer.trim()),
        format!("{GARDEN},9,9,AC,1260,,10,2,2"),
        format!("{GARDEN},,,IMPOSSIBLE,0,11 fluids but 10 sites,10,6,5"),
        "datasets/examples/lake.in,3,3,AC,,,,,".into(),
    ];
    assert_eq!(rows.lines().collect::<Vec<_>>(), expected);
    shell.says(2, "gridwave batch one.in --fluids 1+1 --write-answers", "cannot be used with");

    let shards = format!("for i in 1 2; do gridwave batch datasets/examples {SWEEP} --shard $i/2 -o $i.part; done");
    let merged = shell.rows(&format!("{shards}; gridwave merge ?.part --junit j.xml"));
    assert_eq!(merged, shell.rows(&format!("gridwave batch datasets/examples {SWEEP}")));
    assert!(shell.text("j.xml").contains("garden.in (1 + 2)"));
}

#[test]
fn the_table_of_a_sweep_checks_each_pair() {
    let shell = Shell::new();
    copy(&shell, "t/1.in", "2 2");
    shell.out(0, &format!("gridwave batch t {SWEEP} -o all.csv && cut -d, -f1,5,16,17 all.csv > short.csv"));
    for table in ["all.csv", "short.csv"] {
        shell.says(0, &format!("gridwave verify t {SWEEP} --expected {table}"), ": 2 AC, 1 IMPOSSIBLE\n");
        shell.says(1, &format!("gridwave verify t --expected {table}"), "with 1 + 2 fluids, but not in this run");
    }
    shell.write("wrong.csv", "case,answer,green_fluids,red_fluids\nt/1.in,99,1,2\nt/1.in,9,2,2\nt/1.in,9,6,5\n");
    let printed = shell.out(1, &format!("gridwave verify t {SWEEP} --expected wrong.csv"));
    assert!(printed.contains("t/1.in (1 + 2): expected 99") && printed.contains("1 AC, 2 WA"), "{printed}");
    shell.write("own.csv", "case,answer\nt/1.in,9\n");
    shell.says(1, &format!("gridwave verify t {SWEEP} --expected own.csv"), "1 AC, 1 IMPOSSIBLE, 1 UNCHECKED");
    shell.says(
        0,
        "gridwave batch t --fluids 1+2 -o one.csv && mv t u && gridwave verify u --fluids 1+2 --expected one.csv",
        "1 renamed",
    );
}

#[test]
fn a_row_for_other_fluids_does_not_count_and_says_why() {
    let shell = Shell::new();
    copy(&shell, "g.in", "2 2");
    shell.write("own.csv", "case,answer\ng.in,9\n");
    shell.says(1, "gridwave verify g.in --fluids 1+2 --expected own.csv", "without green_fluids and red_fluids");
    shell.write("other.csv", "Case,Answer,Green Fluids,Red Fluids\ng.in,9,1,2\n");
    shell.says(1, "gridwave verify g.in --expected other.csv", "add --fluids 1+2");
    shell.out(0, "gridwave batch g.in --fluids 5+5 -o five.csv; gridwave batch g.in --fluids 9+9 -o nine.csv");
    shell.says(1, "gridwave verify g.in --expected five.csv", "its fluids are not the 5 + 5 in five.csv");
    shell.says(0, "gridwave verify g.in --fluids 9+9 --expected nine.csv", ": 1 IMPOSSIBLE\n");
    shell.write("g.in", "1 2 1 1\n2 2\n");
    shell.says(0, "gridwave verify g.in --fluids 5+5 --expected five.csv", "1 IMPOSSIBLE; 1 changed");
}

#[test]
fn a_sweep_that_is_out_of_time_still_has_a_row_for_each_pair() {
    let shell = Shell::new();
    (1..=3).for_each(|number| copy(&shell, &format!("t/{number}.in"), "2 2"));
    shell.says(1, "gridwave batch t --fluids 1+1 --fluids 1+2 --budget 1ns -o late.csv", ": 6 TLE");
    shell.write("stopped.csv", "case,answer,verdict\nt/1.in,,SKIPPED\nt/2.in,,SKIPPED\nt/3.in,,SKIPPED\n");
    for table in ["late.csv", "stopped.csv"] {
        shell.says(
            0,
            &format!("gridwave batch t --fluids 1+1 --fluids 1+2 --expected {table}"),
            ": 6 UNCHECKED; 6 with",
        );
    }
}

#[test]
fn one_budget_covers_a_sweep_and_each_pair_goes_on_from_its_own_work() {
    let shell = Shell::new();
    shell.endless_garden("g.in");
    let sweep = "gridwave batch g.in --fluids 12+12 --fluids 1+1 --fluids 13+13 --budget 1s -o s.csv";
    shell.says(1, sweep, "1 UNCHECKED, 2 TLE");
    shell.says(1, sweep, "1 solved grid and 2 in mid-search");
}
