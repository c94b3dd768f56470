//! Ending the processes that a program leaves behind, even those that left its group.
//!
//! A running program adopts its own orphans, and they pass to gridwave only when it ends. So any
//! child that gridwave did not start is left over from a run that is over.

use std::io;
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, RwLock};

use gridwave_base::locked;
use rustix::process::{Pid, Signal, WaitOptions, kill_process, waitpid};

use super::family;

/// Starts programs, and ends what they leave. There must be only one at a time.
#[derive(Debug)]
pub(crate) struct Reaper {
    /// The running programs, and the children from before, such as a shell's `>(command)`.
    spared: Mutex<Vec<u32>>,
    /// Shared by those who start a program, until it is among the spared.
    starting: RwLock<()>,
}

impl Reaper {
    pub(crate) fn start() -> Self {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(rustix::process::getpid()));
        Self { spared: Mutex::new(family::adopted()), starting: RwLock::new(()) }
    }

    fn spared(&self) -> MutexGuard<'_, Vec<u32>> {
        locked(&self.spared)
    }

    pub(super) fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        let _starting = self.starting.read();
        command.spawn().inspect(|child| self.spared().push(child.id()))
    }

    /// Ends what is left of the program `pid`, which has been waited for.
    pub(super) fn sweep(&self, pid: u32) {
        self.spared().retain(|&spared| spared != pid);
        let strays =
            || family::adopted().into_iter().filter(|child| !self.spared().contains(child)).collect::<Vec<_>>();
        // Each one's own children pass to this process when it dies.
        while !strays().is_empty() {
            let _none_starting = self.starting.write();
            for (number, stray) in strays().into_iter().filter_map(|stray| Some((stray, Pid::from_raw(stray as i32)?)))
            {
                if kill_process(stray, Signal::KILL).and_then(|()| waitpid(Some(stray), WaitOptions::empty())).is_err()
                {
                    self.spared().push(number);
                }
            }
        }
    }
}
