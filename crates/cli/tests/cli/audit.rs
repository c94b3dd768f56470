//! Auditing a test set, adding to it, and exporting it.

use serde_json::{Value, json};

use crate::support::{Shell, lacks};

fn audit(shell: &Shell, code: i32, arguments: &str) -> Value {
    serde_json::from_str(&shell.out(code, &format!("gridwave audit {arguments} --json"))).unwrap()
}

#[test]
fn the_datasets_pass_and_each_mistake_is_caught_by_its_own_input() {
    let shell = Shell::new();
    let found = audit(&shell, 0, "datasets");
    for row in found["grid"].as_array().unwrap() {
        let own =
            format!("datasets/{}/mistakes/{}.in", row["problem"].as_str().unwrap(), row["name"].as_str().unwrap());
        assert!(row["caught_by"].as_array().unwrap().contains(&own.as_str().into()), "{own}");
    }
    assert!(
        found["grid"].as_array().unwrap().len() > 30 && found["duplicates"] == json!([]),
        "{}",
        found["duplicates"]
    );
}

#[test]
fn it_reports_survivors_extremes_and_faulty_files() {
    let shell = Shell::new();
    let files = [("1.in", "1 2\nLL\n"), ("2.in", "1 4\nLXXL\n"), ("2.out", "9\n"), ("<b>.in", "1 4\r\nLXXL\r\n")];
    files.iter().for_each(|(name, text)| shell.write(&format!("t/{name}"), text));
    let found = audit(&shell, 1, "t --run 'echo 1' --run 'gridwave solve' --time-limit 20s --html audit.html");
    let has = |field: &str, words: &str| found[field].to_string().contains(words);
    assert!(
        has("survivors", "moves-diagonally") && has("survivors", "gridwave solve") && !has("survivors", "melts-before"),
        "{found:#}"
    );
    assert!(has("caught_once", "melts-before-looking") && has("caught_once", "echo 1"), "{found:#}");
    assert!(has("missed", "largest-size") && !has("missed", "answer-0") && !has("missed", "one-row"), "{found:#}");
    assert!(has("wrong_answers", "it has 9, but the answer is 1") && has("invalid", "carriage return"), "{found:#}");
    assert_eq!([&found["duplicates"][0], &found["redundant"]], [&json!(["t/2.in", "t/<b>.in"]), &json!(["t/<b>.in"])]);
    assert!(shell.text("audit.html").contains("t/&#60;b&#62;.in") && !shell.text("audit.html").contains("<b>"));
}

#[test]
fn fix_makes_one_trivial_test_a_set_that_passes() {
    let table = [
        ("input/input09.txt", "output/output09.txt", "1 2\nLL\n", "0\n"),
        ("g-1-tiny.in", "g-1-tiny.ans", "2 2 1 1\n2 1\n1 2\n", "2\n"),
    ];
    for ((input, output, case, answer), next) in table.into_iter().zip(["output/output10.txt", "g-2.ans"]) {
        let shell = Shell::new();
        shell.write(&format!("t/{input}"), case);
        shell.write(&format!("t/{output}"), answer);
        let found = audit(&shell, 0, "t --fix");
        assert!(
            found["tests"].as_array().unwrap().len() <= 40 && !shell.read(&format!("t/{next}")).is_empty(),
            "{found:#}"
        );
        assert_eq!([shell.text(&format!("t/{input}")), shell.text(&format!("t/{output}"))], [case, answer]);
        shell.out(0, "gridwave verify t && gridwave validate t");
    }
}

#[test]
fn fix_adds_a_counterexample_for_a_solution_that_survives() {
    let shell = Shell::new();
    shell.write("odd.sh", "case=$(cat); test \"$case\" != \"${case#2 2}\" && exit 1; echo \"$case\" | gridwave solve");
    shell.out(0, "cp -rL datasets/lake t; rm $(grep -rlx '2 2' t)");
    let found = audit(&shell, 0, "t --fix --run 'sh odd.sh' --time-limit 20s");
    assert!(
        found["added"].as_array().unwrap().iter().any(|name| shell.text(name.as_str().unwrap()).starts_with("2 2\n")),
        "{}",
        found["added"]
    );
}

#[test]
fn export_writes_the_exact_format_and_never_overwrites() {
    let shell = Shell::new();
    shell.write("t/pasted.txt", "Input\r\n1 4\r\nl x x l\r\n\r\n1 2\r\nLL");
    shell.write("t/sample.in", "1 6\nLXXXXL\n");
    shell.out(0, "gridwave export t --layout numbered -o n && gridwave export t --layout kattis -o k.zip && gridwave validate n k.zip");
    assert_eq!(shell.out(0, "cd n; cat 1.in 1.out 2.out 3.out"), "1 4\nLXXL\n1\n0\n2\n");
    assert_eq!(
        shell.out(0, "gridwave batch k.zip | tail -n +2 | cut -d, -f1,6"),
        "k.zip/data/sample/sample.in,2\nk.zip/data/secret/pasted-1.in,1\nk.zip/data/secret/pasted-2.in,0\n"
    );
    shell.says(2, "gridwave export t -o k.zip", "exists");
    shell.says(2, "rm n/1.*; gridwave export t -o n", "exists");
    assert_eq!(shell.read("n/1.in"), b"");
    shell.says(1, "echo 5 > t/sample.out; gridwave export t -o other", "its answer is 2, not 5; it is left out");
}

#[test]
fn gen_adds_fresh_cases_and_refuses_what_it_cannot_do() {
    let shell = Shell::new();
    shell.out(0, "for _ in 1 2; do gridwave gen garden --count 9 -o t; done; ls t/garden-18-*.out");
    assert_eq!(shell.out(0, "cksum t/*.in | cut -d ' ' -f 1 | sort -u | wc -l").trim(), "18");
    shell.says(1, "for _ in 1 2; do gridwave gen lake --rows 1 --cols 2 -o two; done", "found only 0 of 1");
    shell.says(2, "gridwave gen lake --shape row --rows 5", "leave out --rows");
    shell.says(2, "gridwave gen lake --count 100001 -o many", "limit of 100000");
    shell.says(2, "gridwave gen lake --count 9 -o t/garden-1-lakes.in/below", "cannot write in");
}

#[test]
fn a_kattis_package_has_a_right_solution_and_a_strict_validator() {
    if lacks("g++") || lacks("python3") {
        return;
    }
    let shell = Shell::new();
    for problem in ["lake", "garden"] {
        shell.out(
            0,
            &format!("gridwave export datasets/{problem} --layout kattis -o {problem}; test -s {problem}/problem.yaml"),
        );
        shell.out(0, &format!("gridwave judge {problem}/data --run {problem}/submissions/accepted --time-limit 30s"));
        let validate = format!("python3 {problem}/input_validators/validate.py");
        shell.out(42, &format!("cat {problem}/data/sample/*.in | {validate}"));
        shell.out(43, &format!("sed 's/$/ /' {problem}/data/sample/*.in | {validate}"));
    }
    shell.says(2, "gridwave export datasets/examples --layout kattis -o both", "export them apart");
}

#[test]
fn the_redundant_tests_can_all_go_together() {
    let shell = Shell::new();
    shell.out(0, "gridwave gen garden --count 30 --rows 6 --cols 7 -o t");
    let before = audit(&shell, 1, "t");
    let redundant = before["redundant"].as_array().unwrap();
    assert!(redundant.len() > 10);
    redundant.iter().for_each(|name| _ = shell.out(0, &format!("rm {name}")));
    let after = audit(&shell, 1, "t");
    assert_eq!([&after["survivors"], &after["missed"]], [&before["survivors"], &before["missed"]]);
}

#[test]
fn a_solver_that_skips_its_first_or_last_placement_fails_the_fixed_tests() {
    if lacks("python3") {
        return;
    }
    let shell = Shell::new();
    shell.out(
        0,
        "mkdir t; cp datasets/examples/garden.* t; gridwave audit t --fix; rm $(find t -size +1k -name '*.in')",
    );
    let edits = [("first", "[1:]"), ("last", "[:-1]")];
    for (name, slice) in edits {
        let all =
            "[(some, chosen) for chosen in combinations(sites, green + red) for some in combinations(chosen, green)]";
        let edit = format!(
            "s/^for chosen in.*/for some, chosen in {all}{slice}:/; s/^    for some in.*/    if green != red and len(sites) > green + red:/"
        );
        // It is right by other means where skipping would show at once.
        let right = "if green == red or len(sites) == green + red:\n    best = max(flowers(sum(s), sum(c) - sum(s)) for c in combinations(sites, green + red) for s in combinations(c, green))\nprint(best)\n";
        let source = shell.out(0, &format!("sed '{edit}; /^print/d' scripts/solvers/garden_queue_each.py"));
        shell.write(&format!("{name}.py"), source + right);
        shell.says(1, &format!("gridwave judge t --run {name}.py --fail-fast --time-limit 60s"), " 1 WA");
    }
}
