//! What is said of a fault: the mistakes that combine, what the failures have in common, and the line.

use serde_json::{Value, json};

use crate::support::{Shell, lacks};

/// What `stress --json` says of a right solver in `scripts/solvers`, after the `sed` script `edit`.
pub(crate) fn report(solver: &str, edit: &str) -> Value {
    let (shell, problem) = (Shell::new(), if solver.to_lowercase().starts_with("lake") { "lake" } else { "garden" });
    let name = format!("mine.{}", solver.rsplit('.').next().unwrap());
    shell.write("edit", edit);
    let script = format!(
        "sed -f edit scripts/solvers/{solver} > {name}; gridwave stress {problem} --run {name} --json --budget 5m"
    );
    serde_json::from_str(&shell.out(1, &script)).unwrap()
}

#[track_caller]
pub(crate) fn assert_trait(report: &Value, words: &[&str]) {
    let has_words = |statement: &Value| words.iter().all(|words| statement.as_str().unwrap().contains(words));
    assert!(report["traits"].as_array().unwrap().iter().any(has_words), "{words:?}: {report:#}");
}

#[test]
fn mistakes_that_combine_are_each_named_and_shown_once() {
    if lacks("g++") {
        return;
    }
    let lake = report("lake_two_queues.cpp", "s/!= 'X') water/== '.') water/; s/int day = 0;/int day = 1; melt();/");
    assert_eq!(lake["mistakes"], json!(["melts-before-looking", "swan-cell-is-not-water"]), "{lake:#}");
    assert_eq!(lake["faults"].as_array().unwrap().len(), 2, "{lake:#}");
}

#[test]
fn an_overrun_array_gets_its_line_and_its_threshold() {
    if lacks("g++") {
        return;
    }
    // What an overrun does is defined only under the sanitizer. Elsewhere this program crashes just before it.
    let crash = "1i #include <cstdlib>
        s/soil\\[50\\]/soil[12]/
        /&green, &red/a #ifndef __SANITIZE_ADDRESS__\\nif (rows > 12) abort();\\n#endif";
    let garden = report("garden_one_queue.cpp", crash);
    assert!(garden["location"] == "mine.cpp:39" && garden["mistakes"] == json!([]), "{garden:#}");
    assert_trait(&garden, &["under the sanitizers, mine.cpp:39 fails on all", "at least 13 rows", "none of"]);
}

#[test]
fn debug_prints_do_not_hide_the_fault_behind_them() {
    if lacks("g++") {
        return;
    }
    let lake = report("lake_two_queues.cpp", "s/int day = 0;/int day = 1; melt(); cout << \"day \";/");
    assert_eq!(lake["mistakes"], json!(["melts-before-looking"]), "{lake:#}");
    assert_trait(&lake, &["debug prints"]);
}

#[test]
fn a_slip_outside_the_catalogue_gets_a_hint_that_is_the_same_on_any_threads() {
    if lacks("g++") {
        return;
    }
    let shell = Shell::new();
    shell.out(0, "sed 's/seen\\[r\\]\\[c\\] = true/&, seen[r][r] = true/' scripts/solvers/lake_two_queues.cpp | sed 's/while (!meet())/while (day < 3000 \\&\\& !meet())/' > a.cpp");
    let [one, three] = [1, 3].map(|jobs| {
        shell.out(1, &format!("gridwave stress lake --run a.cpp --json --time-limit 30s --budget 5m -j {jobs}"))
    });
    assert!(one == three && one.contains("that it failed once"), "{one}{three}");
}

#[test]
fn a_sanitizers_line_that_is_not_the_cause_stands_apart() {
    if lacks("g++") {
        return;
    }
    let lake = report(
        "lake_two_queues.cpp",
        "s/int day = 0;/int day = 1; melt(); volatile int large = 2147483647; large = large + rows;/",
    );
    assert!(lake["location"].is_null() && lake["mistakes"] == json!(["melts-before-looking"]), "{lake:#}");
}

#[test]
fn mistakes_that_give_the_same_answers_are_both_offered() {
    if lacks("g++") {
        return;
    }
    let shell = Shell::new();
    shell.out(0, "sed 's/max(best, flowers(fluids))/flowers(fluids)/' scripts/solvers/garden_one_queue.cpp > a.cpp");
    let said = shell.out(1, "gridwave stress garden --run a.cpp --budget 5m");
    assert!(said.contains("; or one that prints the flowers of its last placement"), "{said}");
}

#[test]
fn melting_from_one_swan_is_named() {
    if !lacks("g++") {
        let stress = "gridwave stress lake --run fixtures/programs/lake-one-swan-melts.cpp --budget 5m";
        Shell::new().says(1, stress, "melts ice only from the water that one swan has reached");
    }
}

#[test]
fn a_program_that_is_stuck_before_it_reads_is_told_so() {
    let judge = |command| {
        Shell::new().out(1, &format!("gridwave judge datasets/examples/lake.in --time-limit 0.2 --run '{command}'"))
    };
    assert!(judge("sleep 99").contains("it had not read its standard input"));
    assert!(!judge("cat /dev/stdin > /dev/null; sleep 99").contains("standard input"));
}

#[test]
fn a_traceback_gives_its_line() {
    let table = [
        (
            "python3",
            "a.py",
            "rows = input()\ndef f():\n    return rows[99]\nf()",
            "a.py:3: an index is outside its array",
        ),
        (
            "javac",
            "b.java",
            "public class Swan {\npublic static void main(String[] a) {\nInteger.parseInt(\"L\"); } }",
            "b.java:3: it reads a number",
        ),
        ("node", "c.js", "const lake = [];\nlake[1][0];", "c.js:2: a value is undefined"),
    ];
    for (_, name, source, line) in table.into_iter().filter(|(tool, ..)| !lacks(tool)) {
        let shell = Shell::new();
        shell.write(name, source);
        shell.says(1, &format!("gridwave judge datasets/examples/lake.in --fail-fast --run {name}"), line);
    }
}

#[test]
fn endless_recursion_is_shrunk_and_called_so() {
    if lacks("gcc") {
        return;
    }
    let shell = Shell::new();
    shell.write("a.c", "int deep(int n) {\n volatile char pad[256]; pad[0] = n; return deep(n + 1) + pad[0]; }\nint main() { return deep(0); }");
    let said = shell.out(1, "gridwave stress lake --run a.c --memory-limit 16");
    assert!(
        said.contains("Input:\n1 2\nLL\n") && said.contains("endless recursion") && said.contains("Line: a.c:"),
        "{said}"
    );
}

#[test]
fn judge_says_what_the_failures_have_in_common_and_nothing_false() {
    let judge = |command: &str| {
        Shell::new().out(
            1,
            &format!("gridwave judge datasets/lake/edges datasets/lake/mistakes --time-limit 20s --run '{command}'"),
        )
    };
    let table = [
        ("echo $(($(gridwave solve) + 1))", "one more than the right ones", "Diagnosis"),
        ("echo $(($(gridwave solve) - 1))", "one less than the right ones", "Diagnosis"),
        ("gridwave solve | grep -vx 0; true", "whose answer is 0, and on none of", "never read"),
        ("gridwave solve; echo done", "is just a whole number", "Diagnosis"),
        ("echo 1", "never read its standard input", "Diagnosis"),
        ("cat /dev/stdin > /dev/null; echo 1", "are the same, 1", "never read"),
        ("cat > /dev/null; echo $$", "different from run to run", "Diagnosis"),
        (r#"printf "1\342\200\213""#, r"expected 1, got 1\u{200b}", "Diagnosis"),
    ];
    for (command, said, unsaid) in table {
        let report = judge(command);
        assert!(report.contains(said) && !report.contains(unsaid), "{command}: {report}");
    }
}
