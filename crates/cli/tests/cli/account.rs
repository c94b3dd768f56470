//! Whatever was not checked is a row, and every report of a run says what its rows say.

use std::collections::BTreeMap;

use gridwave_base::Random;
use serde_json::Value;

use crate::support::Shell;

const POINTER: &str = r"printf 'version https://git-lfs.github.com/spec/v1\noid sha256:07\nsize 9\n'";

fn shell() -> Shell {
    let shell = Shell::new();
    shell.write("t/1.in", "1 6\nLXXXXL\n");
    shell.write("t/1.out", "2\n");
    shell
}

#[test]
fn what_may_hold_cases_and_is_not_read_is_named_and_counted_everywhere() {
    // No user can list a folder with so long a path, and root can list one that is only forbidden.
    let deep = "d=$(printf %0200d 0); mkdir x; for _ in $(seq 22); do mkdir y; mv x y/$d; mv y x; done; mv x t/deep";
    let table = [
        (deep, "t/deep/"),
        ("echo > t/more.tar.xz", "t/more.tar.xz: cannot be read: tar.xz archives are not read"),
        ("printf '7z\\274\\257' > t/more", "t/more: cannot be read: 7z"),
        ("echo PK > t/cut.zip", "t/cut.zip: cannot be read"),
        (&format!("{POINTER} > t/all.zip"), "t/all.zip: it is a Git LFS pointer"),
        ("ln -s gone t/secret", "t/secret: cannot be read"),
        (
            "tar cf a.tar t; tar cf b.tar a.tar; tar cf t/c.tar b.tar",
            "t/c.tar/b.tar/a.tar: cannot be read: it lies inside two",
        ),
    ];
    for (making, words) in table {
        let shell = shell();
        shell.out(0, making);
        for command in ["verify t", "batch t", "judge t --run 'echo 2' --time-limit 20s"] {
            let ran = shell.run(&format!("gridwave {command} -q --html r.html --junit r.xml"));
            assert!(ran.code == 2 && ran.err.contains(words), "{making}: {ran:?}");
            assert!(ran.out.contains(if command == "batch t" { ",AC," } else { "1 AC, 1 UNREAD" }), "{ran:?}");
            let cause = words.split_once(": ").map_or("deep/", |(_, cause)| cause);
            assert!(shell.text("r.html").contains(cause) && shell.text("r.xml").contains(r#"tests="2""#), "{making}");
        }
        shell.out(0, "rm -rf t");
    }
}

#[test]
fn a_wrong_answer_file_counts_for_nobody() {
    let shell = shell();
    shell.write("t/2.in", "1 4\nLXXL\n");
    shell.write("t/2.out", "2\n");
    let said = shell.out(1, "gridwave judge t --run 'gridwave solve' --run 'echo 2' --time-limit 20s --grades g.csv");
    assert!(said.contains("t/2.in: its expected answer is 2, but the right answer is 1"), "{said}");
    assert_eq!(shell.out(0, "tail -n +2 g.csv | cut -d, -f3-5"), "AC,1,1\nAC,1,1\n");
}

/// What adds one row to the suite `t` or to its table, and the verdict of that row. `@` is the name of a new case.
const FLAWS: [(&str, &str); 14] = [
    ("cp t/1.in t/@.in; echo 2.0 > t/@.out; echo t/@.in,2 >> e.csv", "AC"),
    ("cp t/1.in t/@.in; echo 2 > t/@.out; echo no > t/@.in:Zone.Identifier; echo notes > t/output.txt", "AC"),
    ("cp t/1.in t/@.in; echo t/@.in,NA >> e.csv", "UNCHECKED"),
    ("cp t/1.in t/@.in; echo 3 > t/@.out", "WA"),
    ("cp t/1.in t/@.in; echo 3 > t/@.out; echo t/@.in,2 >> e.csv", "WA"),
    ("cp t/1.in t/@.in; echo t/@.in,2,r1c1,r1c6 >> e.csv", "WA"),
    ("echo 1 2 > t/@.in", "INVALID"),
    ("echo 2 > t/@.out", "MISSING"),
    ("echo t/@.in,2 >> e.csv", "MISSING"),
    ("echo ,2 >> e.csv", "MISSING"),
    (r#"printf 't/1.in,2,"\nt/1.in,2,,,"\n' >> e.csv"#, "UNREAD"),
    ("POINTER > t/@.txt", "UNREAD"),
    ("POINTER > t/@.in", "UNREAD"),
    ("echo PK > t/@.zip", "UNREAD"),
];

fn counted(verdicts: impl IntoIterator<Item = impl Into<String>>) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    verdicts.into_iter().for_each(|verdict| *counts.entry(verdict.into()).or_default() += 1);
    counts
}

/// Runs `command`, checks that all it gives agrees with its CSV, and returns the verdicts there.
fn agreed_verdicts(shell: &Shell, command: &str, needs_answers: bool) -> BTreeMap<String, usize> {
    let ran = shell.run(&format!("rm -f r.*; {command} -o r.csv --junit r.xml --html r.html"));
    let rows = csv::Reader::from_reader(&*shell.read("r.csv")).records().map(Result::unwrap).collect::<Vec<_>>();
    let verdicts = counted(rows.iter().map(|row| &row[6]));
    let failing = rows.iter().filter(|row| &row[6] != "AC" && (needs_answers || &row[6] != "UNCHECKED")).count();
    assert_eq!(ran.code, if verdicts.contains_key("UNREAD") { 2 } else { failing.min(1) as i32 }, "{command}: {ran:?}");
    assert!(rows.iter().all(|row| !matches!(&row[6], "UNREAD" | "MISSING") || !row[11].is_empty()), "{rows:?}");

    let said = ran.out + &ran.err;
    let summary = said.lines().rfind(|line| line.starts_with(&format!("{} case", rows.len()))).expect(&said);
    let counts = summary.split([':', ';']).nth(1).unwrap().split(',').flat_map(|count| count.trim().split_once(' '));
    assert_eq!(counted(counts.flat_map(|(count, verdict)| vec![verdict; count.parse().unwrap()])), verdicts);

    let junit = shell.text("r.xml");
    let tags = |name: &str| junit.matches(&format!("<{name} ")).count();
    assert_eq!([tags("testcase"), tags("failure") + tags("error")], [rows.len(), failing], "{command}: {junit}");

    let page = shell.text("r.html");
    let data = page.split_once(r#"application/json">"#).unwrap().1.split_once("</script>").unwrap().0;
    let data: Value = serde_json::from_str(data).unwrap();
    let verdict = |run: &Value| data["verdicts"][run[0].as_u64().unwrap() as usize][0].as_str().unwrap();
    assert_eq!(counted(data["programs"][0]["runs"].as_array().unwrap().iter().map(verdict)), verdicts, "{command}");
    verdicts
}

#[test]
fn the_exit_code_the_summary_junit_and_the_page_agree_with_the_rows() {
    let mut random = Random::new(31);
    // Each flaw alone, and then mixtures.
    let mixtures = (0..10).map(|_| FLAWS.into_iter().filter(|_| random.chance(1, 3)).collect::<Vec<_>>());
    for flaws in FLAWS.into_iter().map(|flaw| vec![flaw]).chain(mixtures) {
        let shell = shell();
        shell.write("e.csv", "case,answer,green,red\nt/1.in,2\n");
        for (number, (making, _)) in (2..).zip(&flaws) {
            shell.out(0, &making.replace('@', &number.to_string()).replace("POINTER", POINTER));
        }
        let expected = counted(flaws.iter().map(|&(_, verdict)| verdict).chain(["AC"]));
        let shards = "for i in 1 2 3; do gridwave batch t --expected e.csv --shard $i/3 -qo $i.part; done";
        for (command, needs_answers) in [
            ("gridwave batch t --expected e.csv", false),
            ("gridwave verify t --expected e.csv", true),
            ("gridwave verify t --expected e.csv --json", true),
            (&format!("{shards}; gridwave merge *.part"), false),
        ] {
            assert_eq!(agreed_verdicts(&shell, command, needs_answers), expected, "{command} with {flaws:?}");
        }
        let judged = agreed_verdicts(&shell, "gridwave judge t --run 'echo 2' --time-limit 20s", true);
        let in_files = flaws.iter().filter(|(making, _)| making.contains("> t/@") || making.contains("cp "));
        assert_eq!(judged.values().sum::<usize>(), 1 + in_files.count(), "{flaws:?}");
    }
}

#[test]
fn junit_is_red_where_nothing_failed_and_the_run_did_not_pass() {
    let shell = shell();
    for command in ["verify empty", "judge t --run ./missing", "judge t --run empty", "judge typo --run true"] {
        shell.out(2, &format!("mkdir -p empty; rm -f r.xml; gridwave {command} --junit r.xml"));
        assert!(shell.text("r.xml").contains("<error "), "{command}");
    }
}
