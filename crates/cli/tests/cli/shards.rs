//! A batch in shards.

use crate::support::Shell;

#[test]
fn the_parts_of_a_batch_make_the_csv_of_one_run() {
    let shell = Shell::new();
    shell.write("t/=many.txt", "1 4\nLXXL\n1\n\n1 2\nL\n\n".repeat(5));
    for shards in [1, 3, 70] {
        let script = format!(
            "rm -f *.part; for i in $(seq {shards}); do gridwave batch t datasets --shard $i/{shards} -qo $i.part; done"
        );
        shell.run(&script);
        shell.says(1, "gridwave merge *.part -o all.csv", "5 INVALID");
        assert_eq!(shell.rows("cat all.csv"), shell.rows("gridwave batch t datasets"));
    }
    shell.says(0, "gridwave batch datasets/examples --shard 5/5 -o empty", "0 cases");
    assert_eq!(shell.out(0, "gridwave merge *.part --json | wc -l"), shell.out(0, "tail -n +2 all.csv | wc -l"));
}

#[test]
fn merge_names_what_is_missing_foreign_or_damaged() {
    let shell = Shell::new();
    shell.write("t/1.in", "1 2\nLL\n".repeat(9));
    shell.out(
        0,
        "set -e; for i in 1 2 3; do gridwave batch t --shard $i/3 -o $i; done; gridwave batch t --shard 3/4 -o fourth",
    );
    shell.out(0, "head -n -1 3 > cut; sed 2s/lake/lane/ 3 > damaged; sed -i '2s/^/ /;$s/LL/LL\\n0/' t/1.in; gridwave batch t --shard 3/3 -o other");
    shell.out(0, "cp fixtures/results.csv old.csv");
    let table = [
        ("1", "missing from the 3 shards: 2-3"),
        ("1 2 3 3", "repeats shard 3/3"),
        ("other 1 2", "other is foreign"),
        ("1 2 fourth", "fourth is foreign"),
        ("1 2 cut", "cut: it is unfinished"),
        ("1 2 damaged", "damaged: it is damaged: line 2"),
        ("1 2 3 fixtures/format-2.part", "not a part of a batch"),
    ];
    table.iter().for_each(|(parts, words)| shell.says(2, &format!("gridwave merge {parts} -o old.csv"), words));
    assert_eq!(shell.text("old.csv"), shell.text("fixtures/results.csv"));
    shell.says(2, "gridwave merge typo", "typo: there is no such file");

    shell.says(2, "gridwave batch t -o r --html r.journal", "r.journal is the journal of -o");
    shell.says(2, "gridwave merge -o 1 2 3", "it is not a table of results");
}

#[test]
fn a_part_of_format_1_merges_with_a_new_one() {
    let shell = Shell::new();
    // The columns that came later are empty in its rows.
    let rows = |script: &str| shell.rows(&format!("{script} | cut -d, -f1-12"));
    let merged =
        rows("gridwave batch datasets/examples --shard 2/2 -o 2 && gridwave merge fixtures/format-1.batch-part 2");
    assert_eq!(merged, rows("gridwave batch datasets/examples"));
}

#[test]
fn a_part_of_format_2_keeps_its_gap() {
    let merged = Shell::new().out(0, "gridwave merge fixtures/format-2.batch-part | cut -d, -f1,5,7,18");
    assert_eq!(
        merged,
        "case,answer,verdict,fingerprint\nt/1.in,2,AC,e1c48fcfe884ea6f7048bb25e287a51b\nt/2.out,,MISSING,\n"
    );
}
