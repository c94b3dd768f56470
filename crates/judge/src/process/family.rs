//! What Linux's `/proc` says of a process and its descendants. Elsewhere it says nothing.

use std::collections::HashMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};

use super::disk::{self, MOST_BYTES, MOST_FILES};
use super::{RunEnd, Usage};

/// The processes and threads that a confined program may have at once.
const MOST_TASKS: usize = 256;
const SMALL: u64 = 4 << 20;

/// The words of a file in `/proc` as numbers, with 0 for any other. In `stat`, they start after the program's name.
fn numbers(path: String) -> Vec<u64> {
    let bytes = fs::read(path).unwrap_or_default();
    let after_name = bytes.rsplit(|&byte| byte == b')').next().unwrap_or_default();
    String::from_utf8_lossy(after_name).split_whitespace().map(|word| word.parse().unwrap_or(0)).collect()
}

/// A running program, and all that it has started.
#[derive(Default)]
pub(super) struct Family {
    /// The most that it has been seen to use.
    pub(super) usage: Usage,
    /// The time of each process that has been seen. The kernel forgets that of a child which nobody waits for.
    own_ticks: HashMap<u64, u64>,
}

impl Family {
    /// Looks at the program `head` again. One that is confined to a `folder` may have gone past a limit of the sandbox.
    pub(super) fn look(&mut self, head: u32, folder: Option<&Path>) -> Result<(), RunEnd> {
        let (mut sizes, mut ahead, mut tasks, mut ticks) = (Vec::new(), vec![u64::from(head)], 0, 0);
        while let Some(pid) = ahead.pop() {
            // A process whose first thread has ended shows its memory and its files only through another.
            let mut thread = pid;
            for task in fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten() {
                thread = task.file_name().to_string_lossy().parse().unwrap_or(pid);
                ahead.extend(numbers(format!("/proc/{pid}/task/{thread}/children")));
                tasks += 1;
                if folder.is_some() && tasks + ahead.len() > MOST_TASKS {
                    return Err(RunEnd::OverSandboxLimit(format!(" at {MOST_TASKS} processes and threads")));
                }
                let waited = numbers(format!("/proc/{pid}/task/{thread}/schedstat")).get(1).copied().unwrap_or(0);
                self.usage.held_up = self.usage.held_up.max(Duration::from_nanos(waited));
            }
            // Fields 14 to 17 of proc_pid_stat(5) are its own and its ended children's times, and 24 is its pages.
            if let Some(stat) = numbers(format!("/proc/{thread}/stat")).first_chunk::<22>() {
                ticks += stat[11..15].iter().sum::<u64>();
                self.own_ticks.insert(pid, stat[11] + stat[12]);
                sizes.push((thread, stat[21] * page_size() as u64));
            }
        }
        let threads: Vec<u64> = sizes.iter().map(|&(thread, _)| thread).collect();
        if folder.is_some_and(|folder| disk::bytes_held(folder, &threads).is_none_or(|bytes| bytes >= MOST_BYTES)) {
            let words = format!(": its files may take {} MB, and number {MOST_FILES}", MOST_BYTES >> 20);
            return Err(RunEnd::OverSandboxLimit(words));
        }
        // Forked processes share their pages, so each counts its share. That is slow to read, and a small one shares few.
        let resident_kb: u64 = match sizes.iter().filter(|&&(_, bytes)| bytes > SMALL).count() {
            0 | 1 => sizes.iter().map(|(_, bytes)| bytes >> 10).sum(),
            _ => threads.into_iter().filter_map(proportional_kb).sum(),
        };
        let millis = ticks.max(self.own_ticks.values().sum()) * 1000 / clock_ticks_per_second();
        self.usage.cpu = self.usage.cpu.max(Duration::from_millis(millis));
        self.usage.resident_kb = self.usage.resident_kb.max(resident_kb);
        Ok(())
    }
}

fn proportional_kb(pid: u64) -> Option<u64> {
    let totals = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
    totals.split_once("\nPss:")?.1.split_whitespace().next()?.parse().ok()
}

pub(super) fn own_resident_kb() -> u64 {
    numbers("/proc/self/statm".into()).get(1).map_or(0, |pages| (pages * page_size() as u64) >> 10)
}

/// The children of the main thread, to which orphans pass.
pub(super) fn adopted() -> Vec<u32> {
    numbers(format!("/proc/self/task/{}/children", std::process::id())).into_iter().map(|pid| pid as u32).collect()
}
