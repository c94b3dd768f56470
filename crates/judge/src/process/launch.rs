//! What a child does to itself before it starts its program. All of this crate's `unsafe` is here.
#![allow(unsafe_code)]

use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::Confinement;

const LARGEST_STACK: u64 = 1 << 30;
/// For a confined program, which could otherwise fill the disk at a stroke.
const LARGEST_FILE: u64 = 256 << 20;

/// Makes `command` start in a group of its own, with no core dumps, and with a large stack, as judges give.
pub(super) fn prepare(command: &mut Command, stack_kb: Option<u64>, mut confinement: Option<Confinement>) {
    let stack = getrlimit(Resource::Stack);
    let wanted = stack_kb.map_or(LARGEST_STACK, |kb| kb.saturating_mul(1024).min(LARGEST_STACK));
    let current = stack.current.map(|current| wanted.max(current).min(stack.maximum.unwrap_or(u64::MAX)));
    let in_child = move || {
        // A limit that cannot be set is left as it was.
        let _ = setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
        let _ = setrlimit(Resource::Stack, Rlimit { current, ..stack });
        #[cfg(target_os = "linux")]
        {
            // It ends if gridwave is killed outright, and its orphans stay its own while it lives.
            let _ = rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL));
            let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        }
        confinement.take().map_or(Ok(()), |confinement| {
            let _ = setrlimit(Resource::Fsize, Rlimit { current: Some(LARGEST_FILE), maximum: Some(LARGEST_FILE) });
            confinement.enter()
        })
    };
    // SAFETY: between fork and exec, the closure only makes system calls: it neither allocates nor locks.
    unsafe { command.process_group(0).pre_exec(in_child) };
}
