//! The signals that ask a program to save its work and stop.
#![allow(unsafe_code)]

use std::ffi::c_int;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use signal_hook::consts::{SIGINT, SIGTERM};

/// Ctrl-C, a scheduler's request and its warnings, and a closed terminal, unless `nohup` has that ignored.
pub fn stop_signals() -> Vec<c_int> {
    #[cfg(unix)]
    let more =
        [libc::SIGUSR1, libc::SIGUSR2, libc::SIGXCPU, libc::SIGHUP].into_iter().filter(|&signal| !is_ignored(signal));
    #[cfg(not(unix))]
    let more = [signal_hook::consts::SIGBREAK];
    [SIGINT, SIGTERM].into_iter().chain(more).collect()
}

/// Writes `words` to standard error on a stop signal, if all the `conditions` hold then. A handler that ends the program
/// must be registered after this.
pub fn say_on_stop_signals(words: String, conditions: [Arc<AtomicBool>; 2]) -> io::Result<()> {
    let say = move || {
        if conditions.iter().all(|condition| condition.load(SeqCst)) {
            // SAFETY: the pointer and the length are those of a string that this closure owns.
            #[cfg(unix)]
            let _ = unsafe { libc::write(libc::STDERR_FILENO, words.as_ptr().cast(), words.len()) };
            // There a handler has a thread of its own.
            #[cfg(windows)]
            let _ = io::Write::write_all(&mut io::stderr(), words.as_bytes());
        }
    };
    // SAFETY: a signal handler may load atomics and call `write`.
    stop_signals()
        .into_iter()
        .try_for_each(|signal| unsafe { signal_hook::low_level::register(signal, say.clone()) }.map(drop))
}

#[cfg(unix)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only writes to it.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}
