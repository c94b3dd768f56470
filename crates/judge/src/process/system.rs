//! The system calls that the standard library lacks. All of the workspace's `unsafe` is here.
#![allow(unsafe_code)]

use std::io;
use std::mem;
use std::os::fd::RawFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::Duration;

pub(super) type Pid = libc::pid_t;

/// Makes `command` start in a group of its own, with no core dumps, and with a stack as large as its
/// memory, as judges give.
pub(super) fn confine(command: &mut Command, stack_kb: Option<u64>) {
    let in_child = move || {
        let mut stack = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: each pointer is to a live `rlimit`. A limit that cannot be set is left as it was.
        unsafe {
            libc::setrlimit(libc::RLIMIT_CORE, &stack);
            if let (0, Some(kb)) = (libc::getrlimit(libc::RLIMIT_STACK, &mut stack), stack_kb) {
                // Twice the memory, so that endless recursion meets the memory limit first.
                stack.rlim_cur =
                    (kb.saturating_mul(2048) as libc::rlim_t).min(1 << 30).max(stack.rlim_cur).min(stack.rlim_max);
                libc::setrlimit(libc::RLIMIT_STACK, &stack);
            }
        }
        // SAFETY: this option takes one integer. It ends the child if gridwave is killed outright.
        #[cfg(target_os = "linux")]
        unsafe {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
        }
        Ok(())
    };
    // SAFETY: between fork and exec, the closure only makes system calls: it neither allocates nor locks.
    unsafe { command.process_group(0).pre_exec(in_child) };
}

/// Makes this process the parent of its orphaned descendants, so that it can find and end them.
pub(super) fn adopt_orphans() {
    // SAFETY: this option takes one integer.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong);
    }
}

/// Waits up to `time` for any of `pipes` to have data or to end, and says which do. Negative ones are ignored.
pub(super) fn ready(pipes: [RawFd; 2], time: Duration) -> [bool; 2] {
    let mut polled = pipes.map(|fd| libc::pollfd { fd, events: libc::POLLIN, revents: 0 });
    // SAFETY: the pointer and the length are those of `polled`. On failure no flag is set.
    unsafe { libc::poll(polled.as_mut_ptr(), 2, time.as_millis() as libc::c_int) };
    polled.map(|pipe| pipe.revents != 0)
}

/// Whether the child has ended. It is not reaped, so its number cannot yet pass to another process.
pub(super) fn has_ended(child: Pid) -> bool {
    // SAFETY: all zeros is a valid `siginfo_t`, and `waitid` writes only to it.
    unsafe {
        let mut info: libc::siginfo_t = mem::zeroed();
        libc::waitid(libc::P_PID, child as libc::id_t, &mut info, libc::WEXITED | libc::WNOHANG | libc::WNOWAIT) != 0
            || info.si_signo != 0
    }
}

/// Kills a child that is not yet reaped, or with a negative number the group that it leads.
pub(super) fn kill(target: Pid) {
    // SAFETY: `kill` takes no pointer.
    unsafe { libc::kill(target, libc::SIGKILL) };
}

/// What a child and the descendants that it waited for used.
pub(super) struct Usage {
    pub(super) status: ExitStatus,
    pub(super) cpu: Duration,
    pub(super) peak_kb: u64,
}

/// Waits for a child, or with a negative number for any child in that group.
pub(super) fn reap(target: Pid) -> io::Result<Usage> {
    // SAFETY: all zeros is a valid `rusage`.
    let (mut status, mut usage) = (0, unsafe { mem::zeroed::<libc::rusage>() });
    // SAFETY: both pointers are to live values of the types that `wait4` writes.
    while unsafe { libc::wait4(target, &mut status, 0, &mut usage) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    let duration =
        |time: libc::timeval| Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64);
    let peak_kb = usage.ru_maxrss as u64 / if cfg!(target_vendor = "apple") { 1024 } else { 1 };
    Ok(Usage {
        status: ExitStatus::from_raw(status),
        cpu: duration(usage.ru_utime) + duration(usage.ru_stime),
        peak_kb,
    })
}

/// Kilobytes in a page, and clock ticks in a second: the units of `/proc`.
pub(super) fn units() -> (u64, u64) {
    // SAFETY: `sysconf` takes no pointer.
    unsafe { (libc::sysconf(libc::_SC_PAGESIZE) as u64 / 1024, libc::sysconf(libc::_SC_CLK_TCK) as u64) }
}
