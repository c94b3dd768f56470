//! What Linux's `/proc` says of running processes. Elsewhere it finds none.

use std::fs;
use std::time::Duration;

use super::system::{self, Pid};

#[derive(Clone, Copy, Debug)]
pub(super) struct Process {
    pub(super) pid: Pid,
    pub(super) parent: Pid,
    pub(super) group: Pid,
    pub(super) cpu: Duration,
    pub(super) resident_kb: u64,
}

/// The processes numbered `from` or higher, which nearly all those started after it are.
pub(super) fn processes(from: Pid) -> impl Iterator<Item = Process> {
    let pids =
        fs::read_dir("/proc").into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok());
    pids.filter(move |&pid| pid >= from).filter_map(process)
}

pub(super) fn process(pid: Pid) -> Option<Process> {
    let stat = fs::read(format!("/proc/{pid}/stat")).ok()?;
    let stat = String::from_utf8_lossy(&stat);
    // Fields are numbered as in proc(5). The second is the name, which may hold anything.
    let fields: Vec<&str> = stat.rsplit_once(')')?.1.split_whitespace().collect();
    let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
    let (page_kb, ticks_per_second) = system::units();
    Some(Process {
        pid,
        parent: field(4)? as Pid,
        group: field(5)? as Pid,
        cpu: Duration::from_millis((field(14)? + field(15)?) * 1000 / ticks_per_second.max(1)),
        resident_kb: field(24)? * page_kb,
    })
}
