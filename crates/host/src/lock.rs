//! Keeping a file to one run at a time.
//!
//! On some cluster file systems, a lock is granted but keeps out only the runs of one machine. So a holder also gives
//! *signs of life*: it adds a byte to the lock's file now and then, where another holder can see that.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use gridwave_base::locked;
use same_file::Handle;

use crate::output::Output;

const SIGN_EVERY: Duration = Duration::from_millis(100);
/// Long enough for a busy machine to give a sign.
const WATCH_FOR: Duration = Duration::from_millis(600);

/// Held until it is dropped or the process ends. It is on a hidden file beside the one that it guards,
/// since a lock on that would be lost when it is replaced.
#[derive(Debug)]
pub struct Lock {
    path: PathBuf,
    _file: Handle,
    is_held: bool,
    /// How many it has given, and when the last.
    signs: Mutex<(u64, Instant)>,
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
            let file = Handle::from_file(file)?;
            if Handle::from_path(&path).is_ok_and(|there| there == file) {
                let signs = (file.as_file().write(b"\n").unwrap_or(0) as u64, Instant::now()).into();
                return Ok(Self { path, _file: file, is_held: locked.is_ok(), signs });
            }
        }
    }

    /// Whether the file system granted it. Even then, it may exclude only the runs on this machine.
    pub fn is_held(&self) -> bool {
        self.is_held
    }

    fn signs(&self) -> MutexGuard<'_, (u64, Instant)> {
        locked(&self.signs)
    }

    /// Shows any other holder that this one is alive, if that is due.
    pub fn give_a_sign(&self) {
        let (count, last) = &mut *self.signs();
        if last.elapsed() >= SIGN_EVERY {
            // The other holder may have removed the file.
            let written =
                File::options().create(true).append(true).open(&self.path).and_then(|mut file| file.write(b"\n"));
            (*count, *last) = (*count + written.unwrap_or(0) as u64, Instant::now());
        }
    }

    /// Whether another holder is alive. If there has been one, this waits a moment to see whether that was killed.
    pub fn has_company(&self) -> bool {
        // NFS gives the present length only on opening.
        let all_signs = || File::open(&self.path).and_then(|file| file.metadata()).map_or(0, |found| found.len());
        let (before, started) = (all_signs(), Instant::now());
        while before != self.signs().0 && all_signs() <= before && started.elapsed() < WATCH_FOR {
            std::thread::sleep(SIGN_EVERY / 4);
        }
        all_signs() > before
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
    fn a_lock_keeps_out_its_own_process_and_tells_a_killed_holder_from_a_live_one() {
        let folder = tempfile::tempdir().unwrap();
        let (output, path) = (Output::check(&folder.path().join("work")).unwrap(), folder.path().join(".work.lock"));
        fs::write(&path, "\n").unwrap();
        let lock = Lock::on(&output).unwrap();
        assert_eq!(Lock::on(&output).unwrap_err().kind(), io::ErrorKind::ResourceBusy);
        assert!(lock.is_held() && !lock.has_company());

        let unexcluded =
            Lock { _file: Handle::from_path(&path).unwrap(), path, is_held: true, signs: (0, Instant::now()).into() };
        std::thread::scope(|scope| {
            let watching = scope.spawn(|| (0..20).any(|_| lock.has_company()));
            while !watching.is_finished() {
                unexcluded.give_a_sign();
                std::thread::sleep(SIGN_EVERY / 4);
            }
            assert!(watching.join().unwrap());
        });
    }
}
