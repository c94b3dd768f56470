//! The signals that ask a program to save its work and stop. All of this crate's `unsafe` is here.
#![allow(unsafe_code)]

use std::ffi::c_int;

use signal_hook::consts::{SIGINT, SIGTERM};

/// Ctrl-C, a scheduler's request and its warning, and a closed terminal, unless `nohup` has that ignored.
pub fn stop_signals() -> Vec<c_int> {
    #[cfg(unix)]
    let more = [libc::SIGUSR1, libc::SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
    #[cfg(not(unix))]
    let more = [signal_hook::consts::SIGBREAK];
    [SIGINT, SIGTERM].into_iter().chain(more).collect()
}

#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only writes to it.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}
