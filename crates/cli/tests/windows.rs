//! What is particular to Windows. `scripts/check-platforms.sh` runs these under Wine.
#![cfg(windows)]

use std::os::windows::process::CommandExt;
use std::process::Command;

use tempfile::TempDir;

const GRIDWAVE: &str = env!("CARGO_BIN_EXE_gridwave");

/// A command that runs gridwave from any drive.
fn gridwave(arguments: &str) -> String {
    format!("\"{}\" {arguments}", std::path::absolute(GRIDWAVE).unwrap().display())
}

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a b.in", "백조.in"] {
        std::fs::write(folder.path().join(name), "1 6\r\nLXXXXL\r\n2\r\n").unwrap();
    }
    folder
}

/// Checks that `gridwave typed more…` exits with `code` and says `words`. The first part is as a user types it.
#[track_caller]
fn says(folder: &TempDir, code: i32, typed: &str, more: &[&str], words: &str) {
    let ran = Command::new(GRIDWAVE).current_dir(folder).raw_arg(typed).args(more).output().unwrap();
    let said = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
    assert!(
        ran.status.code() == Some(code) && said.contains(words),
        "{typed} {more:?} exited with {}: {said}",
        ran.status
    );
}

#[test]
fn wildcards_are_expanded_and_results_go_to_files_and_devices() {
    let folder = folder();
    says(&folder, 0, "verify *.in -o NUL", &[], "2 AC");
    says(&folder, 0, "verify . -o out.csv --html out.html --checkpoint kept", &[], "2 AC");
    says(&folder, 0, "verify . -o out.csv --checkpoint kept", &[], "2 from the journal");
    says(&folder, 0, "verify . -o out.csv", &[], "2 AC");
    assert!(
        std::fs::read_to_string(folder.path().join("out.csv")).unwrap().contains("./백조.in,lake")
            && !folder.path().join("out.csv.journal").exists()
    );
    says(&folder, 0, "verify", &[concat!(env!("CARGO_MANIFEST_DIR"), "/../../datasets")], " AC");
}

#[test]
fn a_quoted_argument_arrives_whole() {
    let solve = gridwave("solve \"a b.in\"");
    for command in [solve.clone(), format!("{solve} 2> NUL"), "echo 2".into()] {
        says(&folder(), 0, "judge . --time-limit 60s --run", &[&command], "2 AC");
    }
}

#[test]
fn a_missing_program_is_no_verdict() {
    for typed in ["judge . --run", "stress lake --run"] {
        says(&folder(), 2, typed, &["no-such-program 1"], "cannot start");
    }
}

#[test]
fn a_program_that_is_out_of_time_ends_with_all_that_it_started() {
    let folder = folder();
    let garden =
        Command::new(GRIDWAVE).args(["gen", "garden", "--sites", "60", "--green", "5", "--red", "5"]).output().unwrap();
    std::fs::write(folder.path().join("large"), garden.stdout).unwrap();
    // A search holds the lock on its checkpoint for as long as it lives.
    let endless = gridwave("search large --engine naive -j 1 --checkpoint saved --checkpoint-every 1ms 2> NUL");
    says(&folder, 1, "judge \"a b.in\" --time-limit 5s --run", &[&endless], "1 TLE");
    says(&folder, 3, "search large --engine naive --checkpoint saved --time-limit 1ms", &[], "resuming from saved");
}

#[test]
fn memory_is_measured() {
    says(
        &folder(),
        1,
        "judge . --fail-fast --time-limit 60s --memory-limit 1 --run",
        &[&gridwave("gen lake --rows 3000 --cols 2000")],
        "MLE",
    );
}
