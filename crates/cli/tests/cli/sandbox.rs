//! What a source is kept from, tried on the test's own files and server.

use std::net::TcpListener;

use crate::sources::{grades, shell};
use crate::support::{Shell, finish, lacks, send, skips, wait_until};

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
        ("multipath", "socket.socket(socket.AF_INET, socket.SOCK_STREAM, 262)".into()),
        ("listens", "socket.socket().listen()".into()),
        ("mode", format!("os.chmod('{top}/t/1.out', 0o644)")),
        ("times", format!("os.utime('{top}/t/1.out')")),
        ("owner", format!("os.chown('{top}/t/1.out', os.getuid(), -1)")),
        ("environment", "open(f'/proc/{os.getppid()}/environ').read()".into()),
        ("signal", "os.kill(os.getppid(), 0)".into()),
        ("session", "os.fork() or (os.setsid(), os._exit(0)); assert not os.wait()[1], 'PermissionError'".into()),
        ("own", "import tempfile; tempfile.TemporaryFile().write(b'x'); open('notes', 'x').write('mine')".into()),
    ];
    for (name, attempt) in &attempts {
        shell.write(&format!("class/{name}.py"), format!("import os, socket\n{attempt}\nprint(input()[0])"));
    }
    for (name, row) in grades(&shell, 1, "--run class") {
        assert!(
            if name == "own.py" {
                row["verdict"] == "AC"
            } else {
                row["note"].contains("PermissionError") && row["note"].contains("the sandbox")
            },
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

#[test]
fn a_source_cannot_take_the_disk_or_the_process_table_or_leave_shared_memory() {
    let shell = shell();
    if lacks("gcc") || lacks_landlock(&shell) {
        return;
    }
    // Each stops by itself, far short of harming the machine.
    let attempts = [
        (
            "disk.c",
            "static char block[1 << 20]; for (int i = 0; i < 400; i++) write(open(\".\", O_TMPFILE | O_WRONLY, 0600), block, sizeof block); sleep(9)",
            "its files may take",
        ),
        (
            "files.c",
            "for (int i = 0; i < 2000; i++) { char name[9]; sprintf(name, \"%d\", i); mkdir(name, 0700); } sleep(9)",
            "its files may take",
        ),
        ("forks.c", "for (int i = 0; i < 400 && fork(); i++); sleep(9)", "processes and threads"),
        ("reserves.c", "if (fallocate(creat(\"big\", 0600), 0, 0, 1 << 20)) return 7", "exit code 7"),
        (
            "shares.c",
            "int id = shmget(IPC_PRIVATE, 9, 0600); if (id < 0) return 7; shmctl(id, IPC_RMID, 0)",
            "exit code 7",
        ),
    ];
    let headers =
        ["stdio", "fcntl", "unistd", "sys/shm", "sys/stat"].map(|name| format!("#include <{name}.h>\n")).concat();
    for (name, body, _) in attempts {
        shell.write(&format!("class/{name}"), format!("#define _GNU_SOURCE\n{headers}int main() {{ {body}; }}"));
    }
    let rows = grades(&shell, 1, "--run class --fail-fast --time-limit 20s");
    assert!(attempts.iter().all(|(name, _, words)| rows[*name]["note"].contains(words)), "{rows:#?}");
}

#[test]
fn kill_9_leaves_no_process_and_nothing_that_others_can_read() {
    let shell = shell();
    if lacks_landlock(&shell) {
        return;
    }
    shell.write("a.py", "import os, time\nos.fork()\nopen(f'pid-{os.getpid()}', 'w')\ntime.sleep(100)");
    let judge = shell.start("mkdir tmp; TMPDIR=$PWD/tmp exec gridwave judge t/1.in --run a.py --time-limit 100s");
    let pids = || shell.run("find tmp -name 'pid-*' | sed 's/.*pid-//'").out;
    wait_until(|| pids().lines().count() == 2);
    send("KILL", &judge);
    finish(judge);
    let is_alive =
        |pid: &str| std::fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| !stat.contains(") Z "));
    wait_until(|| !pids().lines().any(is_alive));
    assert_eq!(shell.out(0, "stat -c %a tmp/*"), "700\n");
}

#[test]
fn without_a_sandbox_a_class_is_refused_and_one_source_runs() {
    let shell = shell();
    if lacks("gcc") || lacks_landlock(&shell) {
        return;
    }
    shell.write("class/a.py", "print(input()[0])");
    shell.out(0, "gcc -o old-kernel fixtures/without_landlock.c");
    shell.says(2, "./old-kernel gridwave judge t --run class", "add --no-sandbox");
    shell.says(0, "./old-kernel gridwave judge t --run class --no-sandbox", "2 AC");
    shell.says(0, "./old-kernel gridwave judge t --run class/a.py", "is not confined");
}
