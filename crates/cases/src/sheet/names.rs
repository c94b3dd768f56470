//! Which file a name in a table means.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use gridwave_base::{as_cell, is_invisible, locked, path_name};
use unicode_normalization::UnicodeNormalization;

use crate::find::absolute;

/// Gives each name its *identity*: what all the names of one case have in common. That is its path from the root, with
/// `/` between the parts. It need not exist, and may lie in an archive.
#[derive(Debug, Default)]
pub(super) struct Names {
    /// A million cases may share one.
    real_folders: Mutex<HashMap<PathBuf, PathBuf>>,
}

impl Names {
    /// That of the case which a run calls `name`.
    pub(super) fn of_case(&self, name: &str) -> String {
        self.of_path(Path::new(&plain(&as_cell(name))))
    }

    /// That of a file or a folder that was named for a run.
    pub(super) fn of_argument(&self, path: &Path) -> String {
        if !path.is_dir() {
            return self.of_case(&path_name(path));
        }
        let inside = self.of_case(&path_name(path.join("_")));
        inside[..inside.len() - "/_".len()].into()
    }

    pub(super) fn of_path(&self, path: &Path) -> String {
        let mut known = locked(&self.real_folders);
        let folder = known.entry(path.parent().unwrap_or(path).into()).or_insert_with_key(|folder| {
            let folder = Path::new(".").join(folder);
            let real = |top: &Path| Some(top.canonicalize().ok()?.join(folder.strip_prefix(top).ok()?));
            absolute(&folder.ancestors().find_map(real).unwrap_or_else(|| folder.clone()))
        });
        plain(&path_name(folder.join(path.file_name().unwrap_or_default())))
    }
}

/// A cell, without what a spreadsheet or another way of typing a path adds.
pub(super) fn plain(cell: &str) -> String {
    let cell = match cell.trim() {
        cell if cell.bytes().all(|byte| matches!(byte, b' '..=b'~')) => Cow::Borrowed(cell),
        cell => cell.nfc().filter(|&char| !is_invisible(char)).collect(),
    };
    cell.replace('\\', "/").trim_start_matches('\'').trim_start_matches("./").to_owned()
}

/// `identity`, and then each file, archive and folder that holds it, from the inside out.
pub(super) fn holders(identity: &str) -> impl Iterator<Item = &str> {
    [identity].into_iter().chain(identity.rmatch_indices(['/', '#']).map(|(end, _)| &identity[..end]))
}

/// Whether the file or the archive that would hold this case is there.
pub(super) fn is_on_disk(identity: &str) -> bool {
    holders(identity).find_map(|holder| Path::new(holder).metadata().ok()).is_some_and(|found| !found.is_dir())
}
