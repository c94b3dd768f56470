//! What Linux's `/proc` says of a process and its descendants. Elsewhere it says nothing.

#[cfg(not(target_os = "linux"))]
use super::Usage;
#[cfg(target_os = "linux")]
pub(super) use linux::{adopted, own_resident_kb, usage};

#[cfg(target_os = "linux")]
mod linux {
    use std::time::Duration;

    use procfs::process::Process;

    use crate::process::Usage;

    const SMALL: u64 = 4 << 20;

    pub(in crate::process) fn usage(head: u32) -> Usage {
        let (mut family, mut ahead, mut held_up) = (Vec::new(), vec![head], 0);
        while let Some(pid) = ahead.pop() {
            let Ok(process) = Process::new(pid as i32) else { continue };
            for task in process.tasks().into_iter().flatten().flatten() {
                ahead.extend(task.children().unwrap_or_default());
                held_up = task.schedstat().map_or(0, |times| times.run_delay).max(held_up);
            }
            family.extend(process.stat().ok().map(|stat| (process, stat)));
        }
        let ticks: u64 =
            family.iter().map(|(_, stat)| stat.utime + stat.stime + (stat.cutime + stat.cstime) as u64).sum();
        // Forked processes share their pages, so each counts its share. That is slow to read, and a small one shares few.
        let sizes = || family.iter().map(|(_, stat)| stat.rss * procfs::page_size());
        let resident: u64 = match sizes().filter(|&bytes| bytes > SMALL).count() {
            0 | 1 => sizes().sum(),
            _ => family.iter().filter_map(|(process, _)| proportional_bytes(process)).sum(),
        };
        Usage {
            cpu: Duration::from_millis(ticks * 1000 / procfs::ticks_per_second()),
            held_up: Duration::from_nanos(held_up),
            resident_kb: resident >> 10,
        }
    }

    fn proportional_bytes(process: &Process) -> Option<u64> {
        process.smaps_rollup().ok()?.memory_map_rollup.0.first()?.extension.map.get("Pss").copied()
    }

    pub(crate) fn own_resident_kb() -> u64 {
        Process::myself().and_then(|own| own.statm()).map_or(0, |pages| (pages.resident * procfs::page_size()) >> 10)
    }

    /// The children of the main thread, to which orphans pass.
    pub(crate) fn adopted() -> Vec<u32> {
        Process::myself().and_then(|own| own.task_main_thread()?.children()).unwrap_or_default()
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) fn usage(_: u32) -> Usage {
    Usage::default()
}

#[cfg(not(target_os = "linux"))]
pub(super) fn own_resident_kb() -> u64 {
    0
}

#[cfg(not(target_os = "linux"))]
pub(super) fn adopted() -> Vec<u32> {
    Vec::new()
}
