//! What other tools read and write: expected answers in a CSV, JSON and JUnit.

use crate::support::{Shell, lacks};

fn shell() -> Shell {
    let shell = Shell::new();
    shell.write("t/1.in", "1 6\nLXXXXL\n");
    shell.write("t/가,<b>.in", "2 2 1 1\n2 1\n1 2\n");
    shell
}

#[test]
fn expected_answers_come_from_a_csv_however_it_was_saved() {
    let shell = shell();
    shell.write("=1.in", "1 2\nLL\n");
    shell.says(0, "gridwave batch t =1.in --excel -o e.csv; gridwave verify ./t =1.in --expected e.csv", "3 AC");
    let tabbed = "\u{feff}Answer\tCase\r\n2\tt\\1.in\r\n2\tt/가,<b>.in\r\n\t\r\n";
    let sheets: [Vec<u8>; 3] = [
        tabbed.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        b"sep=;\ncase; answer ;who\nt/1.in;2,00;me\nt/\xb0\xa1,<b>.in;2\n".into(),
        "My tests,\r\"case\",\"answer\"\rt/1.in,2.0\r\"t/가,<b>.in\",\"2\"".into(),
    ];
    for sheet in sheets {
        shell.write("e.csv", sheet);
        shell.says(0, "gridwave verify t --expected e.csv", "2 AC");
    }
}

#[test]
fn what_is_amiss_in_such_a_csv_is_named() {
    let shell = shell();
    let table = [
        (1, "case,answer\nt/1.in,3\n", "expected 3, got 2"),
        (1, "case,answer\nt/1.in,2\n", "t/가,<b>.in: it is not in e.csv"),
        (
            1,
            "case,answer\nt/1.in,2\n\"t/가,<b>.in\",2\nt/9.in,1\n",
            "t/9.in: it is in e.csv, but is not among the cases",
        ),
        (1, "case,answer\nt/1.in,two\n", "e.csv: line 2 has `two`, not a count"),
        (1, "case,answer\nt/1.in,2\nt/1.in,3\n", "lines 2 and 3 give it different answers"),
        (2, "name,value\n", "names the columns `case` and `answer`"),
    ];
    for (code, sheet, words) in table {
        shell.write("e.csv", sheet);
        shell.says(code, "gridwave verify t --expected e.csv", words);
    }
    shell.says(2, "gridwave batch t -o r.csv; gridwave batch t --expected r.csv -o r.csv", "one of this run's inputs");
}

#[test]
fn json_has_the_columns_of_the_csv() {
    let shell = shell();
    let lines = shell.out(0, r#"gridwave batch t --json -o r.csv | sed 's/"time_ms":[0-9.]*/T/'"#);
    assert_eq!(
        lines,
        r#"{"case":"t/1.in","problem":"lake","rows":1,"cols":6,"answer":2,"expected":null,"verdict":"UNCHECKED",T,"placements":null,"green":null,"red":null,"note":"","best":null,"upper_bound":null,"sites":null,"green_fluids":null,"red_fluids":null,"fingerprint":"2ea226061eda6d2e5d6a0d38898e5bf3"}
{"case":"t/가,<b>.in","problem":"garden","rows":2,"cols":2,"answer":2,"expected":null,"verdict":"UNCHECKED",T,"placements":"2","green":[[1,1]],"red":[[2,2]],"note":"","best":2,"upper_bound":2,"sites":2,"green_fluids":1,"red_fluids":1,"fingerprint":"e1c48fcfe884ea6f7048bb25e287a51b"}
"#
    );
    assert!(shell.text("r.csv").starts_with("case,"));
    assert_eq!(
        shell.out(0, "gridwave batch --json -o r.jsonl -- t; cut -c 1-16 r.jsonl | head -n 1"),
        "{\"case\":\"t/1.in\"\n"
    );
}

#[test]
fn junit_is_xml_with_a_suite_for_each_program() {
    if lacks("python3") {
        return;
    }
    let shell = shell();
    shell.write("t/1.out", "3");
    shell.write("t/\x1b.in", "1 2\nL");
    shell.write("read.py", "import xml.etree.ElementTree as E\nfor s in E.parse('j.xml').getroot(): print(s.get('name'), *[c[0].tag if len(c) else 'ok' for c in s])");
    for (command, unchecked) in [("batch", "skipped"), ("verify", "error")] {
        let read = shell.out(0, &format!("gridwave {command} t --junit j.xml > /dev/null; python3 read.py"));
        assert_eq!(read, format!("gridwave error failure {unchecked}\n"));
    }
    let with_a_typo = "gridwave verify datasets/examples typo.zip --junit j.xml > /dev/null; python3 read.py";
    assert!(shell.out(0, with_a_typo).ends_with("ok error\n"));
    shell.write("t/2.in", "1 2\nLL\n");
    let judge = "gridwave judge t --run 'echo 2' --run 'echo \"<\"' --time-limit 20s --junit j.xml > /dev/null; python3 read.py";
    assert_eq!(shell.out(0, judge), "echo 2 error error failure ok\necho \"<\" error error failure failure\n");
}
