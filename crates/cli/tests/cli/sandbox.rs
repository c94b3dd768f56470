//! What a source is kept from, tried on the test's own files and server.

use std::net::TcpListener;

use crate::sources::{grades, shell};
use crate::support::{Shell, lacks, skips};

fn lacks_landlock(shell: &Shell) -> bool {
    shell.write("empty.py", "");
    lacks("python3") || skips("landlock", !shell.run("gridwave judge t --run empty.py").err.contains("Landlock"))
}

#[test]
fn a_source_reaches_only_its_own_folder() {
    let (shell, server) = (shell(), TcpListener::bind("127.0.0.1:0").unwrap());
    if lacks_landlock(&shell) {
        return;
    }
    shell.write("t/1.out", "1");
    let (top, port) = (shell.out(0, "pwd").trim().to_owned(), server.local_addr().unwrap().port());
    let attempts = [
        ("answers", format!("open('{top}/t/1.out')")),
        ("classmate", format!("open('{top}/class/own.py')")),
        ("writes", format!("open('{top}/written', 'w')")),
        ("builds", "os.listdir('..')".into()),
        ("network", format!("socket.create_connection(('127.0.0.1', {port}))")),
        ("own", "open('notes', 'x').write('mine')".into()),
    ];
    for (name, attempt) in &attempts {
        shell.write(&format!("class/{name}.py"), format!("import os, socket\n{attempt}\nprint(input()[0])"));
    }
    for (name, row) in grades(&shell, 1, "--run class") {
        assert!(
            if name == "own.py" { row["verdict"] == "AC" } else { row["note"].contains("PermissionError") },
            "{row:?}"
        );
    }
    shell.out(1, "test -e written");
    assert!(grades(&shell, 0, "--run class --no-sandbox").values().all(|row| row["verdict"] == "AC"));
}

#[test]
fn a_build_is_confined_too() {
    let shell = shell();
    if lacks("gcc") || lacks_landlock(&shell) {
        return;
    }
    shell.write("t/1.out", "1\n");
    shell.write(
        "a.c",
        format!("int main() {{ printf(\"%d\",\n#include \"{}/t/1.out\"\n); }}", shell.out(0, "pwd").trim()),
    );
    shell.says(1, "gridwave judge t/1.in --run a.c", "Permission denied");
    shell.says(0, "gridwave judge t/1.in --run a.c --no-sandbox", "1 AC");
}
