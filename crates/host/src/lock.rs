//! Keeping a file to one run at a time.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::PathBuf;

use same_file::Handle;

use crate::output::Output;

/// Held until it is dropped or the process ends. It is on a hidden file beside the one that it guards,
/// since a lock on that would be lost when it is replaced.
#[derive(Debug)]
pub struct Lock {
    path: PathBuf,
    file: Handle,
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
            let locked = try_lock(&file);
            if let Err(TryLockError::WouldBlock) = locked {
                return Err(io::Error::new(io::ErrorKind::ResourceBusy, "another gridwave is using it"));
            }
            // The last holder may have removed this file just after it was opened.
            let lock = Handle::from_file(file)?;
            if Handle::from_path(&path).is_ok_and(|there| there == lock) {
                // Each holder adds a byte. If that fails, it only seems not to be alone.
                let _ = lock.as_file().write_all(b"\n");
                return Ok(Self { path, file: lock, is_held: locked.is_ok() });
            }
        }
    }

    /// Whether the file system granted it. Even then, it may exclude only the runs on this machine.
    pub fn is_held(&self) -> bool {
        self.is_held
    }

    /// Whether no other run has had it too. One that has was killed, or the lock did not keep it out.
    pub fn is_alone(&self) -> bool {
        [self.file.as_file().metadata(), self.path.metadata()].iter().flatten().filter(|file| file.len() == 1).count()
            == 2
    }
}

/// The locks of `fcntl` reach other nodes where those of `flock` do not: on GPFS, and on NFS with `local_lock=flock`.
/// This kind belongs to the open file, so it also keeps out a second run in the same process.
#[cfg(target_os = "linux")]
fn try_lock(file: &File) -> Result<(), TryLockError> {
    use nix::errno::Errno;
    use nix::fcntl::{FcntlArg, fcntl};

    let whole =
        libc::flock { l_type: libc::F_WRLCK as _, l_whence: libc::SEEK_SET as _, l_start: 0, l_len: 0, l_pid: 0 };
    match fcntl(file, FcntlArg::F_OFD_SETLK(&whole)) {
        Ok(_) => Ok(()),
        Err(Errno::EAGAIN | Errno::EACCES) => Err(TryLockError::WouldBlock),
        // Linux before 3.15 lacks this kind.
        Err(_) => file.try_lock(),
    }
}

#[cfg(not(target_os = "linux"))]
fn try_lock(file: &File) -> Result<(), TryLockError> {
    file.try_lock()
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lock_keeps_out_its_own_process_and_knows_of_a_holder_that_never_left() {
        let folder = tempfile::tempdir().unwrap();
        let output = Output::check(&folder.path().join("work")).unwrap();
        let lock = Lock::on(&output).unwrap();
        assert_eq!(Lock::on(&output).unwrap_err().kind(), io::ErrorKind::ResourceBusy);
        assert!(lock.is_held() && lock.is_alone());
        drop(lock);
        fs::write(folder.path().join(".work.lock"), "\n").unwrap();
        assert!(!Lock::on(&output).unwrap().is_alone());
    }
}
