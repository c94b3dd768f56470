//! A run that did not check everything never passes.

use crate::support::Shell;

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
            assert!(ran.out.contains(if command == "batch t" { ",AC," } else { "1 AC; 1 path not read" }), "{ran:?}");
            assert!(shell.text("r.html").contains(words) && shell.text("r.xml").contains(r#"tests="2""#), "{making}");
        }
        shell.out(0, "rm -rf t");
    }
}

#[test]
fn a_table_is_matched_by_the_files_that_its_names_mean() {
    let shell = shell();
    shell.write("t/many.txt", "1 2\nLL\n1 4\nLXXL\n");
    shell.out(0, "tar cf t/a.tar t/1.in; ln -s t link; gridwave batch t | sed '/#2/s/,1,,UN/,7,,UN/' > e.csv");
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

#[test]
fn a_wrong_answer_file_counts_for_nobody() {
    let shell = shell();
    shell.write("t/2.in", "1 4\nLXXL\n");
    shell.write("t/2.out", "2\n");
    let said = shell.out(1, "gridwave judge t --run 'gridwave solve' --run 'echo 2' --time-limit 20s --grades g.csv");
    assert!(said.contains("t/2.in: its expected answer is 2, but the right answer is 1"), "{said}");
    assert_eq!(shell.out(0, "tail -n +2 g.csv | cut -d, -f3-5"), "AC,1,1\nAC,1,1\n");
}
