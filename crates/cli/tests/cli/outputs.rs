//! An output replaces only an empty file, or an earlier output of its own kind.

use crate::support::{Shell, finish, interrupt, wait_until};

const LAKE: &str = "1 6\nLXXXXL\n";
/// A command for each kind of output, which goes to the file `@`.
const KINDS: [&str; 9] = [
    "batch t -o @",
    "batch t --json -o @",
    "verify t --html @",
    "verify t --junit @",
    "judge t --run 'echo 2' --time-limit 20s -o @",
    "judge t --run 'echo 2' --time-limit 20s --grades @",
    "show t/1.in -o @",
    "batch t --shard 1/2 -o @",
    "search fixtures/garden.in --shard 1/2 -o @",
];

fn shell() -> Shell {
    let shell = Shell::new();
    shell.write("t/1.in", LAKE);
    shell.write("t/1.out", "2\n");
    shell
}

#[test]
fn each_kind_replaces_its_own_and_no_other_unless_forced() {
    let shell = shell();
    let command = |kind: &str| format!("gridwave {}", kind.replace('@', "out.png"));
    let make = |kind| {
        shell.out(0, &format!(": > out.png; {0} && {0}", command(kind)));
        shell.read("out.png")
    };
    let mut files = KINDS.map(make).to_vec();
    files.extend([&b"%PDF-1.7\n"[..], b"name,mark\nkim,9\n", b"\x89PNG\r\n", b"<!doctype html>"].map(Vec::from));
    for (own, kind) in KINDS.into_iter().enumerate() {
        for (_, other) in files.iter().enumerate().filter(|&(index, _)| index != own) {
            shell.write("out.png", other);
            shell.says(2, &command(kind), "--force");
            assert_eq!(shell.read("out.png"), *other, "{kind}");
        }
        shell.out(0, &format!("{} --force", command(kind)));
        assert_eq!(shell.read("out.png")[..8], files[own][..8], "{kind}");
    }
    shell.out(
        0,
        "for _ in 1 2; do gridwave show t/1.in -o a.gif && gridwave audit datasets --html a.html || exit; done",
    );
    shell.says(2, "gridwave audit t --html out.png", "--force");
}

#[test]
fn a_table_that_was_added_to_is_the_users_own() {
    let shell = shell();
    let edits = ["1s/$/,mark/;2s/$/,9/", "2s/$/,9/", "$a see me"];
    for (kind, edit) in [KINDS[0], KINDS[5]].into_iter().flat_map(|kind| edits.map(|edit| (kind, edit))) {
        let command = format!("gridwave {} --excel", kind.replace('@', "a.csv"));
        shell.out(0, &format!("rm -f a.csv; {command} && {command} && sed '{edit}' a.csv > b && mv b a.csv"));
        shell.says(2, &command, "as gridwave wrote it");
    }
    shell.says(2, r#"gridwave batch t --json | sed 's/^{/{"mark":9,/' > j; gridwave batch t --json -o j"#, "--force");
}

#[test]
fn saved_work_of_another_garden_or_suite_is_not_its_kind() {
    let shell = shell();
    shell.out(
        0,
        "gridwave search fixtures/garden.in --checkpoint c && gridwave batch t --shard 1/2 -o p; cat c p > before",
    );
    shell.says(2, "gridwave search datasets/examples/garden.in --shard 1/2 -o c", "it is of another garden");
    shell.says(2, "gridwave search datasets/examples/garden.in --checkpoint c --fresh", "it is of another garden");
    shell.says(2, "gridwave batch datasets/examples --shard 1/2 -o p", "it is not shard 1/2 of these cases");
    shell.says(2, "gridwave batch t --shard 2/2 -o p", "it is not shard 2/2 of these cases");
    shell.out(0, "cat c p | cmp - before");
}

#[test]
fn not_even_force_replaces_what_the_run_reads_or_writes() {
    let shell = shell();
    shell.write("class/kim.py", "print(2)");
    shell.write("w/1.in", LAKE);
    let commands = [
        "batch t -o t/1.out",
        "batch t --checkpoint t/1.in",
        "judge t --run class --grades class/kim.py",
        "search t/../fixtures/garden.in --checkpoint fixtures/garden.in",
        "batch w --write-answers -o w/1.out",
        "batch w --write-answers --junit ./w/../w/1.out",
    ];
    commands.iter().for_each(|command| shell.says(2, &format!("gridwave {command} --force"), "cannot write to"));
    assert_eq!(
        ["t/1.in", "t/1.out", "class/kim.py", "w/1.out"].map(|name| shell.text(name)),
        [LAKE, "2\n", "print(2)", ""]
    );
}

#[test]
fn a_file_that_appears_during_the_run_is_not_replaced() {
    let shell = shell();
    shell.says(
        2,
        "gridwave judge t --run 'echo mine > g.csv; echo 2' --time-limit 20s --grades g.csv",
        "changed during the run",
    );
    assert_eq!(shell.text("g.csv"), "mine\n");
}

#[test]
fn a_run_that_does_not_finish_leaves_earlier_outputs_and_names_them() {
    let (shell, outputs) = (shell(), "-q -o r.csv --html r.html --grades g.csv");
    shell.out(0, &format!("gridwave judge t --run 'echo 2' --time-limit 20s {outputs}; cat r.* g.csv > before"));
    let named = "r.csv, r.html and g.csv are left as they were";

    let judge = shell.start(&format!("exec gridwave judge t --run 'echo > ready; sleep 100' --time-limit 0 {outputs}"));
    wait_until(|| !shell.read("ready").is_empty());
    let ran = interrupt(judge);
    assert!(ran.code == 130 && ran.err.contains(named), "{ran:?}");
    shell.says(2, &format!("gridwave judge typo --run 'echo 2' {outputs}"), named);
    shell.says(2, &format!("gridwave judge t --run ./missing {outputs}"), named);

    // This one is still reading its input, and so ends in the signal's handler.
    shell.out(0, "mkfifo pipe");
    let judge = shell.start(&format!("exec gridwave judge - --run 'echo 2' {outputs} < pipe"));
    let mut writer =
        shell.start("exec > pipe; head -c 200000 /dev/zero | tr '\\0' '\\n'; echo > written; exec sleep 100");
    wait_until(|| !shell.read("written").is_empty());
    assert!(interrupt(judge).err.contains(named));
    writer.kill().unwrap();
    finish(writer);
    shell.out(0, "cat r.* g.csv | cmp - before");
}

#[test]
fn a_name_that_promises_another_format_is_refused() {
    let shell = shell();
    let table = [
        ("batch t -o r.json", "add --json"),
        ("verify t -o R.XLSX", "end its name in .csv"),
        ("batch t --json -o r.xml", "end its name in .json"),
        ("batch t --html r.pdf", "end its name in .html"),
        ("judge t --run true --grades r.xlsx", "end its name in .csv"),
        ("gen lake --count 2 -o r.in", "named like a file"),
        ("gen lake -o r.zip", "named like a file"),
        ("export t -o r.tar.gz", "named like a file"),
    ];
    table.iter().for_each(|(command, words)| shell.says(2, &format!("gridwave {command}"), words));
    assert_eq!(shell.out(0, "ls"), "datasets\nfixtures\nscripts\nt\n");
    shell.says(0, "gridwave verify t --json -o r.json && cat r.json", r#""verdict":"AC""#);
    shell.says(0, "gridwave batch t -o r.tsv --force && cat r.tsv", "case,problem");
}

#[test]
fn gen_writes_one_case_to_a_name_like_an_inputs() {
    let shell = shell();
    shell.out(0, "gridwave gen garden -o g.in && gridwave gen garden -o g.in && gridwave gen garden | cmp - g.in");
    shell.says(0, "gridwave search g.in", "proved   yes");
    shell.says(2, "gridwave gen garden -o t/1.in", "it exists");
    assert_eq!(shell.text("t/1.in"), LAKE);
    shell.out(0, "gridwave gen garden -o d.in/ && test -d d.in");
}

#[cfg(target_os = "linux")]
#[test]
fn a_standard_stream_by_its_name_shares_its_place_in_a_log() {
    let shell = shell();
    for name in ["/dev/stdout", "/dev/stderr", "/dev/fd/3"] {
        let log = shell.out(
            0,
            &format!("{{ echo start; gridwave batch t -o {name} 3>&1; echo end; }} > log 2>&1; cut -c 1-6 log"),
        );
        assert_eq!(log, "start\ncase,p\nt/1.in\n1 case\nend\n", "{name}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_is_mounted_by_itself_is_written() {
    let shell = shell();
    if crate::support::skips("mounts", shell.run("unshare -rm mount --bind t t").code == 0) {
        return;
    }
    for folder in ["", "mount --bind d d; mount -o remount,ro,bind d;"] {
        let script =
            format!("set -e; {folder} mount --bind host d/r.csv; for _ in 1 2; do gridwave batch t -o d/r.csv; done");
        shell.out(0, &format!("mkdir -p d; : > d/r.csv; : > host; unshare -rm sh -c '{script}'"));
        assert_eq!(shell.out(0, "cut -c 1-6 host; ls -A d"), "case,p\nt/1.in\nr.csv\n");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_of_a_virtual_machine_is_written_to() {
    let shell = shell();
    if crate::support::lacks("gcc") {
        return;
    }
    shell.out(0, "gcc -shared -fPIC fixtures/shared_folder.c -o share.so -ldl; mkdir d");
    let commands = "gridwave batch t -o d/r.csv --html d/r.html; gridwave search fixtures/garden.in --checkpoint d/c";
    shell.out(0, &format!("set -e; export LD_PRELOAD=$PWD/share.so; for _ in 1 2; do {commands}; done"));
    assert_eq!(shell.out(0, "cut -c 1-6 d/r.csv; ls -A d"), "case,p\nt/1.in\nc\nr.csv\nr.html\n");
}
