//! `--slurm`, with a stand-in for `srun` that misbehaves, and on the real thing where there is one.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::support::{Shell, finish, interrupt, skips, wait_until};

const SEARCH: &str = "gridwave search fixtures/garden.in --json";

/// `script` runs in place of `srun`, with `$n` counting its calls from 1.
fn with_srun(script: &str) -> (Shell, String) {
    let shell = Shell::new();
    shell.write("bin/srun", format!("#!/bin/sh\necho \"$*\" >> calls\nn=$(wc -l < calls)\n{script}\n"));
    (shell, format!("chmod +x bin/srun; PATH=$PWD/bin:$PATH {SEARCH}"))
}

#[test]
fn lost_and_garbled_work_is_done_again() {
    let (shell, search) = with_srun(
        r#"case $((n)) in
        1) echo 'gridwave worker, protocol 5'; read -r garden; read -r piece ;;
        2) gridwave worker | while read -r line; do echo "$line" | sed 's/"count":/"count":1/'; done ;;
        *) echo 'Welcome to the cluster'; exec gridwave worker ;;
        esac"#,
    );
    let ran = shell.run(&format!("{search} --slurm 1 -- --partition=long"));
    assert!(ran.err.contains("ended without its result") && ran.err.contains("garbled"), "{ran:?}");
    assert_eq!(ran.out, shell.out(0, SEARCH));
    shell.says(0, "cat calls", "--partition=long");
}

#[test]
fn lasting_failures_end_with_slurms_message() {
    let (shell, search) = with_srun("echo 'srun: error: invalid partition' >&2; exit 1");
    shell.says(2, &format!("{search} --slurm 2"), "srun: error: invalid partition");
    assert_eq!(shell.out(0, "wc -l < calls").trim(), "6");

    let (shell, search) = with_srun("echo 'gridwave worker, protocol 0'; exec cat");
    shell.says(2, &format!("{search} --slurm 1"), "incompatible");
    shell.says(
        2,
        &format!("PATH=$(dirname \"$(command -v gridwave)\") {SEARCH} --slurm 1"),
        "`srun` is not on the PATH",
    );
}

#[test]
fn an_outage_is_ridden_out() {
    let (shell, search) = with_srun(
        "test $n -gt 4 && exec gridwave worker; echo 'srun: error: Required partition not available (inactive or drain)' >&2; exit 1",
    );
    assert_eq!(shell.out(0, &format!("{search} --slurm 1")), shell.out(0, SEARCH));
}

#[test]
fn an_argument_that_would_hide_the_workers_is_refused() {
    let (shell, search) = with_srun("exec gridwave worker");
    shell.says(2, &format!("{search} --slurm 1 -- --output=log"), "leave out srun's `--output=log`");
}

#[test]
fn a_batch_on_workers_that_fail_has_the_rows_of_one_run() {
    let (shell, _) = with_srun(
        r#"case $((n)) in
        1) gridwave worker | sed -u 's/"answer":/"answer":1/' ;;
        *) exec gridwave worker ;;
        esac"#,
    );
    shell.write("t/many.txt", "1 4\nLXXL\n\n1 2\nL\n\n".repeat(100));
    let on_slurm = "chmod +x bin/srun; PATH=$PWD/bin:$PATH gridwave batch t datasets --checkpoint j --slurm 2";
    assert_eq!(shell.rows(on_slurm), shell.rows("gridwave batch t datasets"));
    shell.says(1, &format!("rm calls; {on_slurm} && cat calls"), "from the journal");
    assert_eq!(shell.text("calls"), "", "a suite that is all solved needs no worker");

    shell.garden("t/slow.in", 22);
    shell.says(1, &format!("{on_slurm} --engine queue --time-limit 2s"), "out of time: at least");
    assert_eq!(shell.rows(on_slurm), shell.rows("gridwave batch t datasets"));
}

/// The folder of the cluster that `scripts/slurm/with-test-cluster.sh` started, for one test at a time.
fn cluster() -> Option<(String, Shell, MutexGuard<'static, ()>)> {
    static TURN: Mutex<()> = Mutex::new(());
    let folder = std::env::var("GRIDWAVE_TEST_CLUSTER").unwrap_or_default();
    if skips("slurm", !folder.is_empty()) {
        return None;
    }
    let (shell, turn) = (Shell::new(), TURN.lock().unwrap_or_else(PoisonError::into_inner));
    wait_until(|| shell.out(0, "timeout 20 sinfo -h -t idle -o %D").trim() == "2");
    // With the slow engine, this garden lasts long enough to be disturbed, even on a fast machine.
    shell.out(0, "gridwave gen garden --sites 20 --green 3 --red 3 > g.in");
    Some((folder, shell, turn))
}

const SLOW_SEARCH: &str = "exec gridwave search g.in --engine queue --json --checkpoint c --checkpoint-every 100ms";

fn jobs(shell: &Shell, flags: &str) -> Vec<String> {
    shell.out(0, &format!("timeout 20 squeue -h -o %i {flags}")).lines().map(str::to_owned).collect()
}

fn wait_for_two_workers(shell: &Shell) {
    // Only a worker's reply cuts the work that is left into more than one task.
    wait_until(|| jobs(shell, "-t running").len() == 2 && shell.text("c").matches('+').count() > 1);
}

#[test]
fn on_slurm_the_result_is_the_same_outside_an_allocation_inside_one_and_in_an_array() {
    let Some((folder, shell, _turn)) = cluster() else { return };
    let expected = shell.out(0, SEARCH);
    assert_eq!(shell.out(0, &format!("timeout 80 {SEARCH} --slurm 3 --bcast={folder}/scratch")), expected);
    assert_eq!(shell.out(0, &format!("timeout 80 salloc -Q -n 2 {SEARCH} --slurm 2")), expected);
    assert_eq!(shell.out(0, &format!("SLURM_LABELIO=1 timeout 80 srun -Q -n 1 -o out {SEARCH} --slurm 1 2> /dev/null; sed -n 's/^0: {{/{{/p' out")), expected);
    let array =
        "sbatch --export=NONE --array=0-1 scripts/slurm/array.sbatch fixtures/garden.in 2 1 $(command -v gridwave)";
    shell.out(0, array);
    wait_until(|| jobs(&shell, "").is_empty());
    assert_eq!(shell.out(0, "gridwave merge parts/*.part --json"), expected);
    shell.says(2, &format!("timeout 80 {SEARCH} --slurm 1 -- --partition=nonesuch"), "partition");
    wait_until(|| jobs(&shell, "").is_empty());
}

#[test]
fn on_slurm_a_cancelled_job_and_ctrl_c_lose_nothing_and_leave_no_job() {
    let Some((_, shell, _turn)) = cluster() else { return };
    let search = shell.start(&format!("{SLOW_SEARCH} --slurm 3"));
    wait_for_two_workers(&shell);
    assert_eq!(interrupt(search).code, 130);
    assert_eq!(jobs(&shell, "-t running,pending"), [""; 0]);

    let search = shell.start(&format!("{SLOW_SEARCH} --slurm 2"));
    wait_for_two_workers(&shell);
    shell.out(0, &format!("timeout 20 scancel {}", jobs(&shell, "-t running")[0]));
    let ran = finish(search);
    assert!(ran.err.contains("will be done again"), "{ran:?}");
    assert_eq!(ran.out, shell.out(0, "gridwave solve g.in --json"));
}

#[test]
fn on_slurm_a_batch_outlives_a_cancelled_worker_and_a_killed_driver() {
    let Some((_, shell, _turn)) = cluster() else { return };
    let batch = "exec gridwave batch g.in datasets --engine queue -o out.csv --slurm 3";
    let mut driver = shell.start(batch);
    wait_until(|| jobs(&shell, "-t running").len() == 2 && shell.text("out.csv.journal").contains("gridwave search"));
    driver.kill().unwrap();
    driver.wait().unwrap();
    wait_until(|| jobs(&shell, "").is_empty());

    let driver = shell.start(batch);
    wait_until(|| jobs(&shell, "-t running").len() == 2);
    shell.out(0, &format!("timeout 20 scancel {}", jobs(&shell, "-t running")[0]));
    let ran = finish(driver);
    assert!(ran.code == 0 && ran.err.contains("1 in mid-search") && ran.err.contains("will be done again"), "{ran:?}");
    assert_eq!(shell.rows("cat out.csv"), shell.rows("gridwave batch g.in datasets"));
}

#[test]
fn on_slurm_a_node_killed_mid_search_loses_nothing() {
    let Some((folder, shell, _turn)) = cluster() else { return };
    let search = shell.start(&format!("{SLOW_SEARCH} --slurm 2"));
    wait_for_two_workers(&shell);
    // A node's processes are those that share its daemon's mounts.
    shell.out(0, &format!(
        r#"node=$(readlink /proc/$(cat {folder}/n2.pid)/ns/mnt) && [ "$node" != "$(readlink /proc/self/ns/mnt)" ] || exit 1
        pids=$(for p in /proc/[0-9]*; do [ "$(readlink $p/ns/mnt)" = "$node" ] && echo ${{p#/proc/}}; done)
        kill -STOP $pids; kill -KILL $pids"#
    ));
    let ran = finish(search);
    shell.out(
        0,
        &format!("unshare --mount sh -c 'mount -t tmpfs none {folder}/scratch && slurmd -N n2' > /dev/null 2>&1"),
    );
    assert_eq!(ran.out, shell.out(0, "gridwave solve g.in --json"), "{ran:?}");
    wait_until(|| jobs(&shell, "").is_empty());
}
