//! What workers get on a real Slurm: the two nodes of two cores that `scripts/slurm/with-test-cluster.sh` calls `wide`.

use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::support::{Shell, finish, skips, wait_until};

/// The partition, for one test at a time.
fn partition() -> Option<MutexGuard<'static, ()>> {
    static TURN: Mutex<()> = Mutex::new(());
    let is_skipped = skips("slurm", std::env::var_os("GRIDWAVE_TEST_CLUSTER").is_some());
    (!is_skipped).then(|| TURN.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Runs a search with `flags` under `launcher`, until its workers have started. Checks that it reports so many `threads`,
/// and that the workers are as `expected`: each one's node, and whether it may run on `all` the cores there or on a `part`.
#[track_caller]
fn assert_gets(launcher: &str, flags: &str, threads: usize, expected: &[&str]) {
    let shell = Shell::new();
    let all = shell.out(0, "timeout 80 srun -Q -p wide -n1 -c2 nproc");
    shell.endless_garden("g.in");
    let note = r#"[ "$(nproc)" -ge "$(cat all)" ] && cores=all || cores=part; echo $SLURMD_NODENAME $cores >> workers"#;
    shell.write("all", all);
    shell.write("note", format!("#!/bin/sh\ncd \"${{0%/*}}\"\n{note}\n"));
    let search = format!("gridwave search g.in --time-limit 30s {flags} --task-prolog=\"$PWD/note\"");
    shell.write("search", format!("#!/bin/sh\necho $$ > pid\nexec {search} > said 2>&1\n"));

    let launched = shell.start(&format!("chmod +x note search; {launcher} ./search"));
    wait_until(|| ["every worker", "proved"].iter().any(|words| shell.text("said").contains(words)));
    let said = shell.text("said");
    shell.run("kill -INT $(cat pid)");
    finish(launched);
    wait_until(|| shell.out(0, "timeout 20 squeue -h -p wide").is_empty());

    assert!(said.contains(&format!("every worker has started: {threads} thread")), "{launcher}: {said}");
    assert_eq!(shell.out(0, "sort workers").lines().collect::<Vec<_>>(), expected, "{launcher}");
}

#[test]
fn on_slurm_workers_inside_a_step_reach_every_core_of_every_node() {
    let Some(_turn) = partition() else { return };
    let step = "salloc -p wide -N2 -n2 -c2 srun -N1 -n1";
    assert_gets(step, "--slurm 4 --", 4, &["w1 all", "w1 all", "w2 all", "w2 all"]);
    assert_gets("srun -p wide -w w1 -n1 -c2", "--slurm 2 -- -c1 --export=NONE", 2, &["w1 all", "w1 all"]);
}

#[test]
fn on_slurm_a_worker_gets_all_of_a_node_that_is_larger_than_the_others() {
    let Some(_turn) = partition() else { return };
    assert_gets("salloc -p wide -n3", "--slurm 2 --", 3, &["w1 all", "w2 part"]);
}

#[test]
fn on_slurm_no_worker_takes_all_the_cpus_memory_or_gpus_of_its_job() {
    let Some(_turn) = partition() else { return };
    for request in ["-c2 --mem=500 --gres=gpu:2", "-c2 --gpus=2 --mem-per-gpu=200"] {
        let job = format!("sbatch -p wide -w w1 -n1 {request}");
        assert_gets(&job, "--slurm 2 --", 2, &["w1 all", "w1 all"]);
        assert_gets(&job, "--slurm 2 -- --exclusive", 2, &["w1 part", "w1 part"]);
    }
}

#[test]
fn on_slurm_a_worker_uses_every_cpu_of_a_node_of_its_own() {
    let Some(_turn) = partition() else { return };
    assert_gets("", "--slurm 2 -- -p wide --exclusive", 4, &["w1 all", "w2 all"]);
    assert_gets("", "--slurm 2 -- -p wide --exclusive -c1", 2, &["w1 part", "w2 part"]);
}

#[test]
fn on_slurm_the_program_is_copied_to_a_relative_folder() {
    let Some(_turn) = partition() else { return };
    let shell = Shell::new();
    // A worker removes its copy, so only the folder's time shows that it was there.
    shell.out(0, "mkdir copies; touch -t 200001010000 copies before");
    shell.out(0, "timeout 80 gridwave search fixtures/garden.in --slurm 1 --bcast=copies -- -p wide");
    assert_eq!(shell.out(0, "find copies -newer before"), "copies\n");
}
