//! A folder with hard gardens, and a search that is not proved.

use serde_json::Value;

use crate::support::{Shell, interrupt, wait_until};

/// Two gardens that are never proved sort before the easy cases.
fn shell() -> Shell {
    let shell = Shell::new();
    shell.out(0, "mkdir t; gridwave gen lake --count 8 --rows 9 --cols 9 -o t/easy");
    shell.endless_garden("t/a.in");
    shell.out(0, "gridwave gen garden --sites 210 --green 12 --red 12 > t/b.in");
    shell
}

fn records(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn easy_cases_do_not_wait_and_an_interrupted_garden_has_its_row() {
    let shell = shell();
    let run = shell.start("rm t/easy/*.out; exec gridwave batch t -j 1 --time-limit 0 --json -o r.jsonl");
    // Each garden is saved after its first turn.
    wait_until(|| shell.text("r.jsonl.journal").matches("gridwave search").count() >= 2);
    assert_eq!(interrupt(run).code, 130);
    let rows = records(&shell.text("r.jsonl"));
    assert!(
        rows[0]["case"] == "t/a.in" && rows[0]["best"].as_u64() > Some(0) && rows[0]["answer"].is_null(),
        "{rows:?}"
    );
    assert!(rows[2..].iter().all(|row| row["verdict"] == "UNCHECKED"), "{rows:?}");
}

#[test]
fn a_budget_writes_every_row_and_the_same_command_carries_on() {
    let shell = shell();
    // However little a busy machine does in one run, none is lost.
    wait_until(|| {
        shell.out(1, "gridwave batch t --budget 100ms --json -o r.jsonl");
        let rows = records(&shell.text("r.jsonl"));
        assert_eq!(rows.len(), 10);
        rows[2..].iter().all(|row| row["verdict"] == "AC") && rows[..2].iter().all(|row| row["best"].as_u64() > Some(0))
    });
    for row in &records(&shell.text("r.jsonl"))[..2] {
        assert!(
            row["verdict"] == "TLE" && row["answer"].is_null() && row["best"].as_u64() < row["upper_bound"].as_u64()
        );
        assert!(row["green"].as_array().unwrap().len() == 12 && row["green_fluids"] == 12, "{row}");
    }
}

#[test]
fn an_answer_outside_the_bounds_is_wrong_without_a_proof() {
    let shell = shell();
    shell.says(1, "echo 1 > t/a.out; echo 99999 > t/b.out; gridwave verify t --time-limit 0", "8 AC, 2 WA");
}

#[test]
fn a_target_ends_a_search_either_way() {
    let shell = shell();
    shell.out(0, "gridwave search t/a.in --target 100");
    shell.out(1, "gridwave search t/a.in --target 99999");
    shell.out(0, "gridwave search datasets/examples/garden.in --target 9");
    shell.out(1, "gridwave search datasets/examples/garden.in --target 10");
}

#[test]
fn a_trace_closes_in_and_a_checkpoint_is_drawn() {
    let shell = shell();
    shell.out(3, "gridwave search t/a.in --time-limit 1s --trace t.csv --html t.html --checkpoint saved");
    let trace = shell.text("t.csv");
    let moments: Vec<Vec<f64>> =
        trace.lines().skip(1).map(|line| line.split(',').map(|cell| cell.parse().unwrap()).collect()).collect();
    assert!(trace.starts_with("seconds,best,upper_bound,share_decided\n") && !moments.is_empty(), "{trace}");
    assert!(
        moments.windows(2).all(|two| two[0][1] <= two[1][1] && two[1][1] <= two[1][2] && two[1][2] <= two[0][2]),
        "{trace}"
    );
    assert!(shell.text("t.html").contains("<svg") && shell.text("t.html").contains("data:image/png"));
    let drawn = shell.out(0, "gridwave show saved");
    assert!(drawn.contains(&format!("not proved: {} flowers", moments[moments.len() - 1][1])), "{drawn}");
}
