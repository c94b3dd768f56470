//! What Linux's `/proc` says of a process and its descendants. Elsewhere it says nothing.

#[cfg(not(target_os = "linux"))]
use super::{Ending, Usage};
#[cfg(target_os = "linux")]
pub(super) use linux::{adopted, own_resident_kb, usage};

#[cfg(target_os = "linux")]
mod linux {
    use std::fs;
    use std::os::unix::fs::MetadataExt;
    use std::path::Path;
    use std::time::Duration;

    use rustix::param::{clock_ticks_per_second, page_size};

    use crate::process::{Ending, MOST_DISK, MOST_FILES, MOST_TASKS, Usage};

    const SMALL: u64 = 4 << 20;

    /// The words of a file in `/proc` as numbers, with 0 for any other. In `stat`, they start after the program's name.
    fn numbers(path: String) -> Vec<u64> {
        let bytes = fs::read(path).unwrap_or_default();
        let after_name = bytes.rsplit(|&byte| byte == b')').next().unwrap_or_default();
        String::from_utf8_lossy(after_name).split_whitespace().map(|word| word.parse().unwrap_or(0)).collect()
    }

    /// What the program `head` uses. One that is confined to a `folder` may have gone past a limit of the sandbox.
    pub(in crate::process) fn usage(head: u32, folder: Option<&Path>) -> Result<Usage, Ending> {
        let mut tasks = 0;
        let (mut sizes, mut ahead, mut ticks, mut held_up) = (Vec::new(), vec![u64::from(head)], 0, 0);
        while let Some(pid) = ahead.pop() {
            for task in fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten() {
                ahead.extend(numbers(format!("{}/children", task.path().display())));
                tasks += 1;
                if folder.is_some() && tasks + ahead.len() > MOST_TASKS {
                    return Err(Ending::TooManyTasks);
                }
                held_up =
                    numbers(format!("{}/schedstat", task.path().display())).get(1).map_or(0, |&wait| wait).max(held_up);
            }
            // Fields 14 to 17 of proc_pid_stat(5) are its own and its ended children's times, and 24 is its pages.
            if let Some(stat) = numbers(format!("/proc/{pid}/stat")).first_chunk::<22>() {
                ticks += stat[11..15].iter().sum::<u64>();
                sizes.push((pid, stat[21] * page_size() as u64));
            }
        }
        if folder.is_some_and(|folder| {
            disk_use(folder, sizes.iter().map(|&(pid, _)| pid)).is_none_or(|bytes| bytes >= MOST_DISK)
        }) {
            return Err(Ending::TooMuchDisk);
        }
        // Forked processes share their pages, so each counts its share. That is slow to read, and a small one shares few.
        let resident_kb = match sizes.iter().filter(|&&(_, bytes)| bytes > SMALL).count() {
            0 | 1 => sizes.iter().map(|(_, bytes)| bytes >> 10).sum(),
            _ => sizes.iter().filter_map(|&(pid, _)| proportional_kb(pid)).sum(),
        };
        let cpu = Duration::from_millis(ticks * 1000 / clock_ticks_per_second());
        Ok(Usage { cpu, held_up: Duration::from_nanos(held_up), resident_kb })
    }

    /// The bytes of the files in `folder`, and of those without a name that the processes hold open, unless there are
    /// too many to count or some are hidden.
    fn disk_use(folder: &Path, processes: impl Iterator<Item = u64>) -> Option<u64> {
        let (mut files, mut ahead) = (std::collections::HashMap::new(), vec![folder.to_owned()]);
        let mut count = |file: fs::Metadata| {
            files.insert((file.dev(), file.ino()), file.blocks() * 512);
            (files.len() <= MOST_FILES).then_some(())
        };
        while let Some(folder) = ahead.pop() {
            let listed = match fs::read_dir(folder) {
                Err(error) if error.kind() == std::io::ErrorKind::NotFound => continue,
                listed => listed.ok()?,
            };
            for entry in listed.flatten() {
                match entry.metadata() {
                    Err(error) if error.kind() == std::io::ErrorKind::NotFound => {}
                    file => {
                        ahead.extend(file.as_ref().ok()?.is_dir().then(|| entry.path()));
                        count(file.ok()?)?;
                    }
                }
            }
        }
        let open = processes.flat_map(|pid| fs::read_dir(format!("/proc/{pid}/fd"))).flatten().flatten();
        open.flat_map(|entry| entry.path().metadata()).filter(|file| file.nlink() == 0).try_for_each(&mut count)?;
        Some(files.values().sum())
    }

    fn proportional_kb(pid: u64) -> Option<u64> {
        let totals = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
        totals.split_once("\nPss:")?.1.split_whitespace().next()?.parse().ok()
    }

    pub(crate) fn own_resident_kb() -> u64 {
        numbers("/proc/self/statm".into()).get(1).map_or(0, |pages| (pages * page_size() as u64) >> 10)
    }

    /// The children of the main thread, to which orphans pass.
    pub(crate) fn adopted() -> Vec<u32> {
        numbers(format!("/proc/self/task/{}/children", std::process::id())).into_iter().map(|pid| pid as u32).collect()
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) fn usage(_: u32, _: Option<&std::path::Path>) -> Result<Usage, Ending> {
    Ok(Usage::default())
}

#[cfg(not(target_os = "linux"))]
pub(super) fn own_resident_kb() -> u64 {
    0
}

#[cfg(not(target_os = "linux"))]
pub(super) fn adopted() -> Vec<u32> {
    Vec::new()
}
