use super::*;

const JOB: &str = "SLURM_JOB_ID=7 SLURM_JOB_CPUS_PER_NODE=32(x2)";
const STEP: &str = "SLURM_JOB_ID=7 SLURM_JOB_CPUS_PER_NODE=32(x2) SLURM_STEP_ID=0";

fn cluster(workers: usize, arguments: &str) -> Cluster {
    let arguments = arguments.split_whitespace().map(OsString::from).collect();
    Cluster::new(workers.try_into().unwrap(), Vec::new()).srun_args(arguments)
}

/// The command for the last of four workers.
fn srun(variables: &str, arguments: &str) -> Command {
    let variables = variables.split_whitespace().map(|variable| variable.split_once('=').unwrap());
    cluster(4, arguments).srun_in(&variables.map(|(name, value)| (name.into(), value.into())).collect(), 3)
}

/// Its options, but for those that every worker has, and the threads that it is told to run.
fn asks(variables: &str, arguments: &str) -> String {
    let srun = srun(variables, arguments);
    let options = srun.get_args().skip(3).map(|option| option.display().to_string());
    let threads = srun.get_envs().filter(|(name, _)| *name == SHARE_OF_CPUS).filter_map(|(_, threads)| threads);
    options.chain(threads.map(|threads| format!("on {}", threads.display()))).collect::<Vec<_>>().join(" ")
}

#[test]
fn options_are_found_as_srun_reads_them() {
    let is_refused = |argument| cluster(1, argument).check().is_err();
    assert_eq!(["-l", "-ul", "-vvofile", "--lab", "--out=x", "--pty"].map(is_refused), [true; 6]);
    assert_eq!(["-plong", "-uJlabel", "--licenses=x", "--overlap", "long", "-"].map(is_refused), [false; 6]);
    let is_exclusive = |argument| cluster(1, argument).has(EXCLUSIVE);
    assert_eq!(
        ["--exclusive", "--exclus", "--exclusive=user", "--exclude=n2"].map(is_exclusive),
        [true, true, true, false]
    );
    let cpus = |arguments| cluster(1, arguments).split_off_cpus().0;
    assert_eq!(["-c8 -t5", "-uc 8", "--cpus-per-task=8", "--cpus-per-t 8", "-c2 -c8"].map(cpus), [Some(8); 5]);
    assert_eq!(["--cpus-per-gpu=8", "-c"].map(cpus), [None; 2]);
}

#[test]
fn workers_share_all_the_cpus_of_their_nodes() {
    let shares = |list, workers| -> Vec<_> {
        deal(&cpus_of_nodes(list).unwrap(), workers).iter().map(|share| (share.node, share.threads)).collect()
    };
    assert_eq!(shares("32", 3), [(0, 10), (0, 11), (0, 11)]);
    assert_eq!(shares("4(x2)", 3), [(0, 2), (0, 2), (1, 4)]);
    assert_eq!(shares("72(x2),36", 5), [(0, 36), (0, 36), (1, 36), (1, 36), (2, 36)]);
    assert_eq!(shares("2,8", 1), [(1, 8)]);
    assert_eq!(shares("1(x2)", 4), [(0, 1), (0, 1), (1, 1), (1, 1)]);
}

#[test]
fn in_a_job_a_worker_runs_its_share_on_all_of_a_node() {
    for variables in [JOB, STEP, &format!("{JOB} SLURM_CPUS_PER_TASK=32")] {
        assert_eq!(asks(variables, "-t5"), "--ntasks=1 --overlap --cpu-bind=none --relative=1 -t5 on 16");
    }
    assert_eq!(asks("SLURM_JOB_ID=7 SLURM_JOB_CPUS_PER_NODE=many", ""), "--ntasks=1 --exact");
}

#[test]
fn a_worker_does_not_ask_again_for_what_its_job_holds() {
    let requests = "SLURM_CPUS_PER_TASK=32 SLURM_GPUS=2 SLURM_MEM_PER_CPU=9 SLURM_TRES_PER_TASK=cpu=32";
    let srun = srun(&format!("{JOB} {requests} SLURM_THREADS_PER_CORE=1"), "--exclusive");
    let changes =
        srun.get_envs().map(|(name, value)| format!("{}={}", name.display(), value.unwrap_or_default().display()));
    assert_eq!(
        changes.collect::<Vec<_>>().join(" "),
        "SLURM_CPUS_PER_TASK= SLURM_GPUS= SLURM_GRES=none SLURM_MEM_PER_CPU= SLURM_MEM_PER_NODE=0 SLURM_TRES_PER_TASK="
    );
}

#[test]
fn the_users_choice_of_cpus_or_nodes_is_left_to_slurm() {
    let shell_of_salloc = format!("{JOB} SLURM_STEP_ID=4294967290");
    for (variables, choice) in [(JOB, "-c8"), (JOB, "-wn2"), (&shell_of_salloc, "-c8"), (STEP, "--exclusive")] {
        assert_eq!(asks(variables, choice), format!("--ntasks=1 --exact --cpus-per-task=16 {choice}"));
    }
    let uneven = "SLURM_JOB_ID=7 SLURM_JOB_CPUS_PER_NODE=64,4";
    assert_eq!(asks(uneven, "--exact"), "--ntasks=1 --exact --cpus-per-task=4 --exact");
    assert_eq!(asks(JOB, "--whole -c8"), "--ntasks=1 --cpus-per-task=16 --whole -c8");
}

#[test]
fn workers_that_must_overlap_keep_the_users_choice() {
    let overlap = "--ntasks=1 --overlap --cpu-bind=none";
    assert_eq!(asks(STEP, "--exact -c 4 -t 5"), format!("{overlap} --relative=1 -t 5 on 4"));
    assert_eq!(asks(JOB, "--overlap -c4"), format!("{overlap} --relative=1 --overlap on 4"));
    assert_eq!(asks(STEP, "-wn2"), format!("{overlap} -wn2 on 8"));
}

#[test]
fn a_job_of_its_own_is_one_task_and_may_be_a_whole_node() {
    assert_eq!(asks("", "-c8"), "--ntasks=1 -c8");
    assert_eq!(asks("", "--exclusive"), "--exclusive");
    assert_eq!(asks("", "--exclusive -c8"), "--ntasks=1 --exclusive -c8");
    assert_eq!(asks("SRUN_CPUS_PER_TASK=8", "--exclusive"), "--ntasks=1 --exclusive");
}

#[test]
fn the_folder_for_a_copy_is_absolute() {
    let srun = cluster(1, "").broadcast_to(PathBuf::from("copies")).srun_in(&Environment::new(), 0);
    let expected = format!("--bcast={}", std::env::current_dir().unwrap().join("copies").join("").display());
    assert!(srun.get_args().any(|option| *option == *expected), "{srun:?}");
}
