//! Judging other programs, and each fault that other test runners have had.

use std::collections::HashMap;

use crate::support::Shell;

pub(crate) fn shell() -> Shell {
    let shell = Shell::new();
    shell.write("1.in", "\u{feff}1 6\r\nLXXXXL\r\n");
    shell
}

/// The CSV's row for `script` on `1.in`, whose answer is 2.
pub(crate) fn judged(shell: &Shell, script: &str, flags: &str) -> HashMap<String, String> {
    shell.write("program.sh", script);
    let ran = shell.run(&format!("gridwave judge 1.in --run 'sh program.sh' -o out.csv {flags}"));
    let row: HashMap<String, String> =
        csv::Reader::from_reader(&shell.read("out.csv")[..]).deserialize().next().unwrap().unwrap();
    assert!(
        ran.out.contains(&format!("1 {}", row["verdict"])) && ran.code == i32::from(row["verdict"] != "AC"),
        "{ran:?}"
    );
    row
}

#[test]
fn verdicts_follow_what_the_program_did() {
    let table = [
        (r"printf '\357\273\277 2\r\n\r\n'", "AC", ""),
        ("read -r size; test \"$size\" = '1 6' && echo 2", "AC", ""),
        ("echo thinking >&2; echo 2", "AC", "standard error: thinking"),
        ("echo 3", "WA", ""),
        (r"printf '2\000'", "WA", ""),
        ("true", "WA", "printed nothing"),
        ("echo day 1; echo 2", "WA", "debug prints"),
        ("echo 2; exit 3", "RE", "exit code 3"),
        ("kill -SEGV $$", "RE", "SIGSEGV"),
        ("yes", "OLE", "printed over 8 MB"),
    ];
    for (script, verdict, note) in table {
        let row = judged(&shell(), script, "--time-limit 20s");
        assert!(row["verdict"] == verdict && row["note"].contains(note) && row["expected"] == "2", "{script}: {row:?}");
    }
}

#[test]
fn a_command_that_cannot_start_is_not_a_verdict() {
    for command in ["./missing", "no-such-program", "./1.in", "cd . && ./missing"] {
        shell().says(2, &format!("gridwave judge 1.in --run '{command}'"), "cannot start");
    }
}

#[test]
fn no_character_in_a_programs_path_is_special() {
    let shell = shell();
    shell.write("C++ [3197]/a $b", "#!/bin/sh\necho 2");
    shell.says(0, "chmod +x C*/*; gridwave judge 1.in --run 'C++ [3197]/a $b' --time-limit 20s", "1 AC");
}

#[test]
fn heavy_traffic_on_every_stream_does_not_stall() {
    let shell = shell();
    shell.out(0, "gridwave gen lake --shape zero > 1.in");
    let script = "yes '' | head -c 1000000; yes | head -c 1000000 >&2; test $(wc -c) -gt 2000000 && echo 0";
    assert_eq!(judged(&shell, script, "--time-limit 20s")["verdict"], "AC");
}

#[test]
fn a_class_gets_a_table_and_a_row_per_program_and_case() {
    let shell = shell();
    shell.write("2.in", "1 2\nLL\n");
    let table =
        shell.out(1, "gridwave judge 1.in 2.in --run 'gridwave solve' --run 'echo 2' --time-limit 20s -o out.csv");
    assert!(table.ends_with("AC  WA  program\n2   0   gridwave solve\n1   1   echo 2\n"), "{table}");
    assert_eq!(
        shell.out(0, "tail -n +2 out.csv | cut -d, -f1,7,13"),
        "1.in,AC,gridwave solve\n1.in,AC,echo 2\n2.in,AC,gridwave solve\n2.in,WA,echo 2\n"
    );
}
