//! A run against a table of answers, such as yesterday's.

use crate::support::Shell;

/// Lakes whose answers are their numbers, with no answer files, and their table `y.csv`.
fn shell() -> Shell {
    let shell = Shell::new();
    for (name, number) in [("t/1.in", 1), ("t/2.in", 2), ("t/3.in", 3), ("t/more/4.in", 4), ("t/more/5.in", 5)] {
        shell.write(name, format!("1 {}\nL{}L\n", 2 * number + 2, "XX".repeat(number)));
    }
    shell.out(0, "gridwave batch t -o y.csv");
    shell
}

/// Each row that is not plainly AC, as its name, its verdict and the first word of its note.
fn remarkable(csv: &str) -> String {
    let rows = csv::Reader::from_reader(csv.as_bytes()).into_records().map(Result::unwrap);
    let rows = rows.filter(|row| &row[6] != "AC" || !row[11].is_empty());
    rows.map(|row| format!("{} {} {}", &row[0], &row[6], row[11].split(':').next().unwrap()))
        .collect::<Vec<_>>()
        .join(", ")
}

#[test]
fn it_says_what_was_added_removed_renamed_or_changed() {
    let (other, moved) = (r"printf '1 2\nLL\n' >", "u/more/4.in AC renamed, u/more/5.in AC renamed");
    let table: [(&str, &str, i32, &str); 22] = [
        ("", "t", 0, ""),
        (r"sed -i 's/$/\r/;s/X/x /g' t/1.in", "t", 0, ""),
        ("mv t/1.in t/one.in", "t", 0, "t/one.in AC renamed"),
        ("mv t/1.in x; mv t/2.in t/1.in; mv x t/2.in", "t", 0, "t/1.in AC renamed, t/2.in AC renamed"),
        ("rm t/2.in", "t", 1, "t/2.in MISSING removed"),
        ("rm -r t/more", "t", 1, "t/more/4.in MISSING removed, t/more/5.in MISSING removed"),
        ("mv t/3.in t/2.in", "t", 1, "t/2.in AC renamed, t/2.in MISSING removed"),
        ("cp t/1.in t/0.in", "t", 1, "t/0.in UNCHECKED added"),
        (&format!("{other} t/2.in"), "t", 1, "t/2.in UNCHECKED changed"),
        (&format!("{other} t/2.in; echo 0 > t/2.out"), "t", 0, "t/2.in AC changed"),
        (&format!("mv t/3.in t/4.in; {other} t/3.in"), "t", 1, "t/3.in UNCHECKED added, t/4.in AC renamed"),
        ("mv t u", "u", 0, &format!("u/1.in AC renamed, u/2.in AC renamed, u/3.in AC renamed, {moved}")),
        (
            &format!("cp -r t u; rm u/1.in; {other} u/2.in"),
            "u",
            1,
            &format!("u/2.in UNCHECKED changed, u/3.in AC renamed, {moved}, t/1.in MISSING removed"),
        ),
        // Only a part of the table's folder is named.
        ("rm t/3.in", "t/1.in", 0, ""),
        ("rm t/3.in", "t/more", 0, ""),
        ("rm t/3.in t/more/4.in", "t/more", 1, "t/more/4.in MISSING removed"),
        ("mv t u", "u/more", 0, moved),
        ("mv t/1.in t/more", "t/more", 0, "t/more/1.in AC renamed"),
        ("mkdir t/new; mv t/[12].in t/new", "t/new", 0, "t/new/1.in AC renamed, t/new/2.in AC renamed"),
        ("mkdir u; cp t/1.in u", "u", 0, "u/1.in AC renamed"),
        ("cp t/1.in t/2.in", "t/2.in", 1, "t/2.in UNCHECKED changed"),
        ("rm t/3.in", "t/*", 1, "t/3.in MISSING removed"),
    ];
    for (change, paths, code, rows) in table {
        let csv = shell().out(
            code,
            &format!("{change}\ngridwave verify {paths} --expected y.csv -o r.csv > log; c=$?; cat r.csv; exit $c"),
        );
        assert_eq!(remarkable(&csv), rows, "{change}; {paths}");
    }
}

#[test]
fn equal_grids_are_counted_and_a_gap_of_yesterday_is_no_case() {
    let shell = shell();
    shell.out(0, "for n in a b c; do cp t/1.in t/$n.in; done; gridwave batch t -o y.csv; mv t u; rm u/b.in");
    shell.says(1, "gridwave verify u --expected y.csv -o z.csv", "8 cases in");
    shell.says(0, "grep MISSING z.csv", "t/b.in,");
    shell.says(0, "gridwave verify u --expected z.csv", "7 AC");
    shell.says(0, "tar czf u.tgz u; gridwave verify u.tgz --expected z.csv", "7 AC; 7 renamed");
}

#[test]
fn a_table_inside_the_folder_and_what_an_unread_archive_held_give_no_false_gaps() {
    let shell = shell();
    shell.says(0, "cp y.csv t/more; gridwave verify t/more --expected t/more/y.csv", "2 AC");
    shell.out(0, "tar cf t/a.tar t/1.in t/2.in; gridwave batch t -o y.csv; echo > t/a.tar");
    shell.says(2, "gridwave verify t --expected y.csv", ": 5 AC, 1 UNREAD;");
}

#[test]
fn a_case_must_meet_both_its_own_answer_and_the_tables() {
    let shell = shell();
    shell.says(1, "echo 7 > t/2.out; gridwave batch t --expected y.csv", "t/2.out has 7, but y.csv has 2");
    shell.says(1, "echo seven > t/2.out; gridwave verify t --expected y.csv", "4 AC, 1 INVALID");
    shell.says(1, "echo 2 > t/2.out; sed -i s/,6,2,/,6,9,/ y.csv; gridwave verify t --expected y.csv", "4 AC, 1 WA");
}

#[test]
fn a_tables_placement_is_grown_and_any_best_one_is_right() {
    let shell = Shell::new();
    shell.write("g.in", "2 3 1 1\n2 1 2\n1 2 2\n");
    let table = [
        (0, "2,r1c1,r2c2,", "AC"),
        (0, "2,\"[[2,2]]\",r1c3,2", "AC"),
        (0, "2,NA,NA,NA", "AC"),
        (0, ",r1c1,r2c3,0", "UNCHECKED"),
        (1, ",r1c1,r2c3,2", "the placement on line 2 grows 0 flowers, not 2"),
        (1, "2,r1c1,r2c3,0", "grows 0 flowers, not 2"),
        (1, "2,r1c1,r1c1,", "is not legal"),
        (1, "2,r1c1,r1c2,", "is not legal"),
        (1, "2,r1c1,r99c99,", "is not legal"),
        (1, "2,r1c1,,", "is not legal"),
        (1, "2,r1c1,r2c2,\ng.in,2,r1c1,r2c3,", "on line 3 grows"),
        (1, "2,here,there,", "line 2 has `here`, not sites"),
    ];
    for (code, cells, words) in table {
        shell.write("e.csv", format!("case,answer,green,red,best\ng.in,{cells}\n"));
        shell.says(code, "gridwave batch g.in --expected e.csv", words);
    }
}

#[test]
fn every_line_of_a_table_is_accounted_for() {
    let shell = shell();
    let table = [
        (2, "t/1.in,1,\"oops\nt/2.in,9,\nt/3.in,3,\n", "e.csv:2 UNREAD line 2 opens a quote and does not close it"),
        (2, "t/1.in,1,\"\nt/2.in,9,\"\nt/3.in,3,\n", "t/2.in WA"),
        (2, "\nt/3.in,3,\nt/1.in,1,\"a\nt/2.in,2,\"b, c\"\n", "e.csv:4 UNREAD"),
        (2, "t/1.in,1,\"a\nt/2.in,seven,\"b\n", "t/2.in INVALID"),
        (0, "t/1.in,1,\"sizes:\n10, 20, 30\nThanks,\nme\"\nNA,NA,NA\n", "t/2.in UNCHECKED"),
        (1, "t/1.in,1,\n,2,\n", "e.csv:3 MISSING line 3 has an answer, but no name"),
        (1, "t/1.in,1,\nt/typo.in,2,\n", "t/typo.in MISSING it is in e.csv"),
        (1, "t/1.in,1,\nu/2.in,2,\n", "u/2.in MISSING"),
        (1, "t/1.in,1.000,\n", "t/1.in INVALID"),
        (
            0,
            "t/1.in,1,\"two\nlines, or so\"\n,,total\ncase,answer,note\nt/2.in,2e+00,\nt/3.in,NA\n",
            "t/3.in UNCHECKED",
        ),
    ];
    for (code, lines, row) in table {
        shell.write("e.csv", format!("case,answer,note\n{lines}"));
        let rows = remarkable(&shell.out(code, "gridwave batch t --expected e.csv"));
        assert!(rows.contains(row), "{lines}: {rows}");
    }
    shell.write("e.csv", "case,answer,\"note\nt/1.in,5,\"x\"\nt/2.in,2,\n");
    shell.says(2, "gridwave batch t --expected e.csv", "1 AC, 3 UNCHECKED, 1 UNREAD, 1 WA");
    shell.says(0, "gridwave verify t/more --expected y.csv", "y.csv has 3 rows outside the paths that were named");
}

#[test]
fn a_table_is_matched_by_the_files_that_its_names_mean() {
    let shell = Shell::new();
    shell.write("t/1.in", "1 6\nLXXXXL\n");
    shell.write("t/many.txt", "1 2\nLL\n1 4\nLXXL\n");
    shell.out(
        0,
        "tar cf t/a.tar t/1.in; ln -s t link; gridwave batch t | cut -d, -f1-12 | sed '/#2/s/,1,,UN/,7,,UN/' > e.csv",
    );
    for command in
        ["verify $PWD/t --expected e.csv", "verify link/../t/ --expected e.csv", "verify link --expected e.csv"]
    {
        shell.says(1, &format!("gridwave {command}"), "3 AC, 1 WA");
    }
    shell.says(1, "cd t; gridwave verify . --expected ../e.csv", "3 AC, 1 WA");
    shell.says(0, "gridwave batch $PWD/t -o f.csv; gridwave verify t --expected f.csv", "4 AC");
    for (command, table) in [("verify", "u/1.in,2"), ("batch", "u/1.in,2"), ("batch", "t/1.in#9,2"), ("batch", "")] {
        shell.write("e.csv", format!("case,answer\n{table}\n"));
        shell.says(2, &format!("gridwave {command} t -q --expected e.csv"), "e.csv lists none of these cases");
    }
}
