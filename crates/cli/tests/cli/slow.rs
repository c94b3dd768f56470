//! What is said of a program that is right, but slow.

use crate::explain::report;
use crate::support::{Shell, lacks};

/// Checks that the solver, after the `sed` script `edit`, is told this `cause` at one of these `lines`.
#[track_caller]
fn check(solver: &str, edit: &str, lines: std::ops::RangeInclusive<u32>, cause: &str) {
    let report = report(solver, edit);
    let line = report["location"].as_str().and_then(|location| location.rsplit(':').next()?.parse().ok());
    let is_said = report["faults"]
        .as_array()
        .unwrap()
        .iter()
        .any(|fault| fault["cause"].as_str().is_some_and(|own| own.contains(cause)));
    assert!(line.is_some_and(|line| lines.contains(&line)) && is_said, "{report:#}");
}

#[test]
fn a_search_afresh_each_day_is_named() {
    if !lacks("javac") {
        check("LakeMeltTimes.java", "s/(low + high) . 2/low/", 10..=23, "search starts afresh each day");
    }
}

#[test]
fn a_scan_each_day_is_named() {
    if !lacks("node") {
        let scan = "s/const melted = ..;/& for (let at = 0; at < rows * cols; at++) if (!ice[at]) find(at);/";
        check("lake_union_find.js", scan, 11..=22, "over the whole lake");
    }
}

#[test]
fn marking_a_cell_late_is_named() {
    if !lacks("python3") {
        let late = "s/seen.add((y, x))/pass/; s/^    for r, c in ahead:/&\\n        seen.add((r, c))/";
        check("lake_rescan.py", late, 10..=19, "when it leaves the queue");
    }
}

#[test]
fn every_ordering_and_a_scan_each_second_are_named() {
    if lacks("g++") {
        return;
    }
    let orderings = "s/sort(fluids.begin.*/vector<int> order(sites.size()), own = fluids; for (size_t i = 0; i < order.size(); ++i) order[i] = i;/
        s/do best = .*/do { for (size_t i = 0; i < order.size(); ++i) fluids[i] = own[order[i]]; best = max(best, flowers(fluids)); }/
        s/next_permutation(fluids.begin(), fluids.end())/next_permutation(order.begin(), order.end())/";
    check("garden_one_queue.cpp", orderings, 19..=27, "every ordering of the sites");
    let scans = "s/int count = 0;/int count = 0, now = -1; volatile int wet = 0;/
        s/auto .r, c. = ahead.front();/& if (second[r][c] > now) for (int at = (++now, 0); at < rows * cols; ++at) wet = wet + soil[at % rows][at % cols];/";
    check("garden_one_queue.cpp", scans, 20..=20, "scanning the grid each second");
}

#[test]
fn a_hunt_goes_on_past_its_budget_to_the_full_size() {
    let said = Shell::new().out(0, "gridwave stress lake --run 'gridwave solve' --budget 1ms --time-limit 60s");
    assert!(said.contains("2 of them at the contest's full size"), "{said}");
}

#[test]
fn a_recursion_that_overflows_on_a_thin_lake_is_found() {
    if !lacks("python3") {
        let deep = "s/^day = 0/def walk(n): return n and walk(n - 1)\\nday = walk(cols) if rows == 1 else 0/";
        check("lake_rescan.py", deep, 31..=31, "the recursion goes too deep");
    }
}
