//! Making folders, and running them.

use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::Path;

use gridwave_batch::{Batch, Suite};
use tempfile::TempDir;

/// The lake whose answer is `number`.
pub(crate) fn lake(number: usize) -> String {
    format!("1 {}\nL{}L\n", 2 * number + 2, "X".repeat(2 * number))
}

/// Its name has only digits. Random letters may spell a word of a layout, as the `A` of `.tmpA7x` does.
fn scratch() -> TempDir {
    let number = RandomState::new().hash_one(());
    tempfile::Builder::new().prefix(&number.to_string()).rand_bytes(0).tempdir().unwrap()
}

pub(crate) fn folder(files: impl IntoIterator<Item = (impl AsRef<Path>, impl AsRef<[u8]>)>) -> TempDir {
    let folder = scratch();
    for (name, content) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    folder
}

pub(crate) fn verdicts(root: &TempDir, paths: &[&str]) -> Vec<String> {
    let records = Batch::default().run(&Suite::find(paths.iter().map(|path| root.path().join(path)))).unwrap();
    let start = root.path().as_os_str().len() + 1;
    records.iter().map(|record| format!("{} {}", &record.case[start..], record.verdict)).collect()
}
