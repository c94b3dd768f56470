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
fn a_source_gets_no_descriptor_of_gridwaves() {
    let shell = shell();
    if lacks_landlock(&shell) {
        return;
    }
    shell.write("a.py", "import os\nos.write(7, b'leak')\nprint(input()[0])");
    shell.says(1, "gridwave judge t --run a.py --fail-fast 7>>log", "Bad file descriptor");
    assert_eq!(shell.text("log"), "");
}

#[test]
fn as_root_a_source_reads_of_the_system_only_what_any_user_may() {
    let shell = shell();
    let is_private = shell.run("test -r /etc/shadow && find /etc/shadow ! -perm -o=r | grep -q .").code == 0;
    if lacks_landlock(&shell) || skips("root", is_private) {
        return;
    }
    for name in ["shadow", "passwd"] {
        shell.write(&format!("class/{name}.py"), format!("open('/etc/{name}')\nprint(input()[0])"));
    }
    let rows = grades(&shell, 1, "--run class --fail-fast");
    assert!(rows["shadow.py"]["note"].contains("PermissionError") && rows["passwd.py"]["verdict"] == "AC", "{rows:?}");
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

/// Judges a C program for each of the `attempts`, which are a name, the body of `main`, and words of its note.
#[track_caller]
fn check_attempts(flags: &str, attempts: &[(&str, &str, &str)]) {
    let shell = shell();
    if lacks("gcc") || lacks_landlock(&shell) {
        return;
    }
    for (name, body, _) in attempts {
        shell.write(
            &format!("class/{name}.c"),
            format!("{}int main() {{ {body}; }}", shell.text("fixtures/attempts.h")),
        );
    }
    let rows = grades(&shell, 1, &format!("--run class --fail-fast {flags}"));
    for (name, _, words) in attempts {
        let row = &rows[&format!("{name}.c")];
        assert!(format!("{}: {}", row["verdict"], row["note"]).contains(words), "{words}: {row:#?}");
    }
}

/// Each attempt here and below stops by itself, far short of harming the machine.
#[test]
fn a_source_cannot_take_the_disk_or_leave_shared_memory() {
    let full = "its files may take";
    check_attempts(
        "--time-limit 20s",
        &[
            ("nameless", "for (int i = 0; i < 400; i++) megabyte(); sleep(9)", full),
            (
                "files",
                "for (int i = 0; i < 2000; i++) { char name[9]; sprintf(name, \"%d\", i); mkdir(name, 0700); } sleep(9)",
                full,
            ),
            ("mapped", "for (int i = 0; i < 400; i++) map_and_close(megabyte()); sleep(9)", full),
            ("one-mapped", "map_and_close(megabyte()); usleep(200000); putchar(getchar())", "AC"),
            (
                "sent",
                "int ends[2]; struct msghdr empty = {0}; socketpair(AF_UNIX, SOCK_STREAM, 0, ends); if (sendmsg(ends[0], &empty, 0) < 0) return 7",
                "exit code 7",
            ),
            ("own-table", "if (start(CLONE_VM | CLONE_SIGHAND | CLONE_THREAD) < 0) return 7", "exit code 7"),
            ("after-main", "pthread_t id; pthread_create(&id, 0, fill_the_disk, 0); pthread_exit(0)", full),
            ("reserves", "if (fallocate(creat(\"big\", 0600), 0, 0, 1 << 20)) return 7", "exit code 7"),
            (
                "shares",
                "int id = shmget(IPC_PRIVATE, 9, 0600); if (id < 0) return 7; shmctl(id, IPC_RMID, 0)",
                "exit code 7",
            ),
        ],
    );
}

#[test]
fn no_child_of_a_source_escapes_the_count() {
    check_attempts(
        "--time-limit 1s",
        &[
            ("forks", "for (int i = 0; i < 400 && fork(); i++); sleep(9)", "processes and threads"),
            ("sibling", "if (start(CLONE_PARENT | SIGCHLD) < 0) return 7", "exit code 7"),
            ("orphans", "if (prctl(PR_SET_CHILD_SUBREAPER, 0)) return 7", "exit code 7"),
            ("namespace", "if (start(CLONE_NEWUSER | SIGCHLD) < 0) return 7", "exit code 7"),
            (
                "unwaited",
                "signal(SIGCHLD, SIG_IGN); for (int i = 0; i < 4; i++) spin_in_a_child(0.4); putchar(getchar())",
                "TLE",
            ),
            ("waited", "for (int i = 0; i < 2; i++) spin_in_a_child(0.3); putchar(getchar())", "AC"),
        ],
    );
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
