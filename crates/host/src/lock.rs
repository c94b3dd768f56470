//! Keeping a file to one run at a time.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::PathBuf;

use same_file::Handle;

use crate::output::Output;

/// Held until it is dropped or the process ends. It is on a hidden file beside the one that it guards,
/// since a lock on that would be lost when it is replaced.
#[derive(Debug)]
pub struct Lock {
    path: PathBuf,
    _file: Handle,
    is_held: bool,
}

impl Lock {
    /// Fails at once if another run holds it.
    pub fn on(output: &Output) -> io::Result<Self> {
        let name = output.path().file_name().unwrap_or_default();
        let path = output.path().with_file_name(OsString::from_iter([".".as_ref(), name, ".lock".as_ref()]));
        loop {
            let file = File::options().create(true).append(true).read(true).open(&path)?;
            // Some cluster file systems have no locks, and working without one beats not working.
            let locked = file.try_lock();
            if let Err(TryLockError::WouldBlock) = locked {
                return Err(io::Error::new(io::ErrorKind::ResourceBusy, "another gridwave is using it"));
            }
            // The last holder may have removed this file just after it was opened.
            let file = Handle::from_file(file)?;
            if Handle::from_path(&path).is_ok_and(|there| there == file) {
                return Ok(Self { path, _file: file, is_held: locked.is_ok() });
            }
        }
    }

    /// Whether it keeps other runs out, which it cannot where the file system has no locks.
    pub fn is_held(&self) -> bool {
        self.is_held
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}
