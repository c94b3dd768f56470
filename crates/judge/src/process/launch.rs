//! What a child does to itself before it starts its program. All of this crate's `unsafe` is here.
#![allow(unsafe_code)]

use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::{Confinement, Quota, disk};

const LARGEST_STACK: u64 = 1 << 30;

/// Makes `command` start in a group of its own, with no core dumps, and with a large stack, as judges give.
pub(super) fn prepare(command: &mut Command, quota: &Quota, mut confinement: Option<Confinement>) {
    let (stack, stack_kb) =
        (getrlimit(Resource::Stack), quota.stack_kb.or(quota.memory_kb.map(|kb| kb.saturating_mul(2))));
    // The kernel ends a process that spins on while gridwave is suspended, or too busy to look.
    let seconds = quota.time.filter(|_| quota.counts_cpu).map(|cpu| cpu.as_secs().saturating_add(2));
    let wanted = stack_kb.map_or(LARGEST_STACK, |kb| kb.saturating_mul(1024).min(LARGEST_STACK));
    let current = stack.current.map(|current| wanted.max(current).min(stack.maximum.unwrap_or(u64::MAX)));
    let in_child = move || {
        // A limit that cannot be set is left as it was.
        let limit = |resource, most| _ = setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) });
        limit(Resource::Core, 0);
        seconds.into_iter().for_each(|seconds| limit(Resource::Cpu, seconds));
        let _ = setrlimit(Resource::Stack, Rlimit { current, ..stack });
        #[cfg(target_os = "linux")]
        {
            // It ends if gridwave is killed outright, and its orphans stay its own while it lives.
            let _ = rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL));
            let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        }
        confinement.take().map_or(Ok(()), |confinement| {
            limit(Resource::Fsize, disk::MOST_BYTES);
            // Landlock does not guard what is open already, so only the three streams are passed on.
            // SAFETY: the call takes integers, and closes nothing before the program starts.
            #[cfg(target_os = "linux")]
            if unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) } != 0 {
                return Err(std::io::Error::last_os_error());
            }
            confinement.enter()
        })
    };
    // SAFETY: between fork and exec, the closure only makes system calls: it neither allocates nor locks.
    unsafe { command.process_group(0).pre_exec(in_child) };
}

/// Ends a group of processes when it is dropped, and also if gridwave is killed outright.
///
/// It is both ends of a pipe. Whichever the kernel closes first, the other sends its owner, the group, a signal for that.
#[cfg(target_os = "linux")]
pub(super) fn end_with_this_process(group: u32) -> Option<impl Sized> {
    use std::os::fd::AsRawFd;
    const SET_SIGNAL: i32 = 10;
    let (reader, writer) = std::io::pipe().ok()?;
    for end in [reader.as_raw_fd(), writer.as_raw_fd()] {
        for (request, value) in
            [(libc::F_SETOWN, -(group as i32)), (SET_SIGNAL, libc::SIGKILL), (libc::F_SETFL, libc::O_ASYNC)]
        {
            // SAFETY: the descriptor is open, and these requests take an integer and touch no memory.
            unsafe { libc::fcntl(end, request, value) };
        }
    }
    Some((reader, writer))
}
