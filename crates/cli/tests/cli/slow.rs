//! What is said of a slow program: a cause that its counts show, and no other.

use serde_json::Value;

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
        check("lake_rescan.py", late, 10..=19, "marks a cell as soon as it first reaches it");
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
fn a_long_list_that_is_taken_from_the_front_is_named() {
    if !lacks("node") {
        let shifts = "s/for (const at of water) around(at, to => { if (ice/while (water.length) around(water.shift(), to => { if (ice/";
        check("lake_union_find.js", shifts, 23..=23, "moves all the others");
    }
    if !lacks("python3") {
        let all_water = "s/^front = .*/&\\nwet = [(r, c) for r in range(h) for c in range(w) if g[r][c] != chr(88)] * 4\\nwhile wet:\\n    wet.pop(0)/";
        let found = faults("pop0-short-queue.py", all_water);
        assert!(
            found.iter().any(|(_, said)| said.contains(".py:9") && said.contains("moves all the others")),
            "{found:?}"
        );
    }
}

/// The faults of a program in `fixtures/programs`, after the `sed` script `edit`: each one's verdict, and all that is said of it.
fn faults(name: &str, edit: &str) -> Vec<(String, String)> {
    let script = format!(
        "sed '{edit}' fixtures/programs/lake-{name} > {name}; gridwave stress lake --run {name} --json --time-limit 1s --budget 5m"
    );
    let report: Value = serde_json::from_str(&Shell::new().out(1, &script)).unwrap();
    let fault = |fault: &Value| {
        let said = ["location", "cause", "note"].map(|field| fault[field].as_str().unwrap_or_default()).join(" ");
        (fault["verdict"].as_str().unwrap().into(), said)
    };
    report["faults"].as_array().unwrap().iter().map(fault).collect()
}

#[test]
fn a_cause_that_the_counts_do_not_show_is_not_named() {
    if lacks("g++") || lacks("python3") {
        return;
    }
    // Nor does a loop over the days explain the work that is done after it.
    let with_a_loop =
        "s/^  vector<int> todo/  for (volatile int day = 0; day < thaw[n \\/ 2]; day++) {\\n best[0] = 1e9;\\n }\\n&/";
    // Nor are sweeps that go on until nothing changes a loop over the days.
    let sweeps = "s/^  for (int s = 0; s < n; s++) if.*/  for (bool more = true; more;) {\\n more = false;\\n for (int p = n - 1; p >= 0; p--) \
        for (int k = 0; k < 4; k++) if (near(p, k) >= 0 \\&\\& thaw[p] > thaw[near(p, k)] + 1) thaw[p] = thaw[near(p, k)] + 1, more = true;\\n }\\n if (int s = 0) {/";
    for edit in ["", with_a_loop, sweeps] {
        let [(_, said)] = &faults("no-day-loop.cpp", edit)[..] else { panic!("it has one fault") };
        assert!(
            said.starts_with("no-day-loop.cpp:") && said.contains("for each cell") && !said.contains("each day"),
            "{said}"
        );
    }
    let found = faults("pop0-short-queue.py", "");
    assert!(found.iter().any(|(verdict, _)| verdict == "TLE") && !format!("{found:?}").contains("pop(0)"), "{found:?}");
    // It tries each placement once, and works the longer the more sites there are.
    let by_sites = "s/int count = 0;/&\\nfor (volatile long at = 0; at < rows * cols << sites.size(); ++at);/";
    let said = report("garden_one_queue.cpp", by_sites).to_string();
    assert!(said.contains("for each cell of each placement") && !said.contains("ordering"), "{said}");
}

#[test]
fn a_hang_is_not_called_slow_as_well() {
    if !lacks("python3") {
        let late: Vec<_> =
            faults("hang-called-slow.py", "").into_iter().filter(|(verdict, _)| verdict == "TLE").collect();
        assert!(matches!(&late[..], [(_, said)] if said.contains("It hangs") && said.contains(".py:2")), "{late:?}");
    }
}

#[test]
fn neither_a_wrong_answer_nor_debug_prints_hide_slowness() {
    if lacks("g++") {
        return;
    }
    let right_but_for_prints = "s/int day = 1;/int day = 0;/; s/if (old.p. == .X.)/if (day) &/; s/== .\\..) g/== 46 || old[p + s] == 76) g/; s/cout << day/cout << \"day \" << day/";
    for edit in ["", right_but_for_prints] {
        let found = faults("wrong-hides-slow.cpp", edit);
        let is_slow = |(verdict, said): &(String, String)| verdict == "TLE" && said.contains("starts afresh each day");
        assert!(found[0].0 == "WA" && found.iter().any(is_slow) && (edit.is_empty() || found.len() == 2), "{found:?}");
    }
}

#[test]
fn a_loop_that_prints_the_lake_is_not_taken_for_a_scan() {
    if lacks("g++") {
        return;
    }
    let prints =
        "string all;\\n for (int at = 0; at < rows * cols; at++) {\\n all += char(88);\\n }\\n cout << all << endl;";
    let said = report("lake_two_queues.cpp", &format!("s/void melt() {{/&\\n{prints}\\n/")).to_string();
    assert!(said.contains("OLE") && !said.contains("each day"), "{said}");
    let found = faults("wrong-hides-slow.cpp", "s/string old = g;/& cout << g << \" \";/");
    assert!(
        found.iter().any(|(verdict, said)| verdict == "OLE" && said.contains("afresh") && said.contains("slow too")),
        "{found:?}"
    );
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
