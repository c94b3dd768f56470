//! A folder that a program may write in, and that only its user can read.

use std::path::Path;
use std::{fs, io};

use tempfile::TempDir;

/// It is removed when it is dropped, whatever a program made in it.
#[derive(Debug)]
pub(crate) struct Scratch(TempDir);

impl Scratch {
    pub(crate) fn new_in(parent: &Path) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        builder.prefix("gridwave-").tempdir_in(parent).map(Self)
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }
}

/// Lets the owner read, write and run the file or folder at `path`.
pub(crate) fn open_to_owner(path: &Path) -> io::Result<()> {
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    path.metadata().map(drop)
}

impl Drop for Scratch {
    /// A program may have made a folder that cannot be listed. It has ended, so it cannot swap one for a link.
    fn drop(&mut self) {
        let mut ahead = vec![self.path().to_owned()];
        while let Some(folder) = ahead.pop() {
            let inside = fs::read_dir(folder).into_iter().flatten().flatten();
            let folders = inside.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
            ahead.extend(folders.map(|entry| entry.path()).filter(|path| open_to_owner(path).is_ok()));
        }
    }
}
