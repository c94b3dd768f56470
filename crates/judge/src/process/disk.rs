//! The files that a confined program holds. The kernel limits the size of each, and only their sum is watched here.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::ErrorKind;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use walkdir::WalkDir;

pub(super) const MOST_FILES: usize = 1000;
pub(super) const MOST_BYTES: u64 = 256 << 20;

/// The bytes of the files in `folder`, and of those without a name that the `processes` hold, unless there are too many to
/// count or some are hidden.
pub(super) fn bytes_held(folder: &Path, processes: &[u64]) -> Option<u64> {
    let (mapped, mut sizes) = (nameless_mapped(folder, processes), HashMap::new());
    let named = WalkDir::new(folder).min_depth(1).into_iter().map(|entry| entry?.metadata());
    let named = named.filter(|file| !matches!(file, Err(error) if is_gone(error))).map(Result::ok);
    let open = processes.iter().flat_map(|pid| fs::read_dir(format!("/proc/{pid}/fd"))).flatten().flatten();
    let nameless = open.flat_map(|entry| entry.path().metadata()).filter(|file| file.nlink() == 0);
    for file in named.chain(nameless.map(Some)) {
        let file = file.filter(|_| sizes.len() < MOST_FILES)?;
        sizes.insert(file.ino(), file.blocks() * 512);
    }
    // A file that only a mapping holds does not show its size, so it counts as nearly the largest that the kernel allows.
    // It must be mapped before and after the look at the open files, or it may only have been closed in between.
    if mapped.iter().any(|inode| !sizes.contains_key(inode)) {
        for &inode in mapped.intersection(&nameless_mapped(folder, processes)) {
            sizes.entry(inode).or_insert(MOST_BYTES - 1);
        }
    }
    Some(sizes.values().sum())
}

fn is_gone(error: &walkdir::Error) -> bool {
    error.io_error().is_some_and(|error| error.kind() == ErrorKind::NotFound)
}

/// The inodes of the mapped files that were in `folder`, or that were made in memory.
fn nameless_mapped(folder: &Path, processes: &[u64]) -> HashSet<u64> {
    let maps: Vec<u8> = processes.iter().flat_map(|pid| fs::read(format!("/proc/{pid}/maps"))).flatten().collect();
    let is_own = |line: &str| line.contains(&*folder.to_string_lossy()) || line.contains("/memfd:");
    let maps = String::from_utf8_lossy(&maps);
    let nameless = maps.lines().filter(|line| line.ends_with(" (deleted)") && is_own(line));
    nameless.filter_map(|line| line.split_whitespace().nth(4)?.parse().ok()).collect()
}
