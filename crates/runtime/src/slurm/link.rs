//! One `srun` process and its pipes. Each pipe has a thread, so that none can stall the driver.

use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use gridwave_base::locked;
use gridwave_host::lines_of;

const LINES_OF_COMPLAINT: usize = 4;
/// How long `srun` gets to withdraw its job before it is killed.
const PATIENCE: Duration = Duration::from_secs(5);

/// A line from the link with this number, or `None` when it has no more.
pub(crate) type Heard = (u64, Option<String>);

pub(crate) struct Link {
    pub(crate) number: u64,
    srun: Child,
    to_worker: Option<Sender<Arc<str>>>,
    /// The last lines of its standard error, which the thread that reads them shares.
    complaints: Arc<Mutex<Vec<String>>>,
}

impl Link {
    pub(crate) fn start(mut srun: Command, number: u64, heard: Sender<Heard>) -> io::Result<Self> {
        #[cfg(unix)]
        tie_to_this_process(&mut srun);
        let mut srun = srun.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let pipes = (srun.stdin.take(), srun.stdout.take(), srun.stderr.take());
        let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else { unreachable!("all three are piped") };
        let (to_worker, messages) = mpsc::channel::<Arc<str>>();
        let link = Self { number, srun, to_worker: Some(to_worker), complaints: Arc::default() };

        thread::Builder::new().spawn(move || messages.iter().try_for_each(|line| stdin.write_all(line.as_bytes())))?;
        thread::Builder::new()
            .spawn(move || lines(stdout).map(Some).chain([None]).try_for_each(|line| heard.send((number, line))))?;
        let complaints = link.complaints.clone();
        thread::Builder::new().spawn(move || {
            for line in lines(stderr) {
                let mut last = locked(&complaints);
                // What it said while it waited explains no later failure.
                if line.contains("has been allocated resources") || line.contains("Step created") {
                    last.clear();
                    continue;
                }
                last.push(line.trim().to_owned());
                if last.len() > LINES_OF_COMPLAINT {
                    last.remove(0);
                }
            }
        })?;
        Ok(link)
    }

    /// A failure shows on the other pipe, which then ends.
    pub(crate) fn send(&self, line: Arc<str>) {
        let _ = self.to_worker.as_ref().map(|to_worker| to_worker.send(line));
    }

    /// Lets a worker that is waiting for work end by itself.
    pub(crate) fn hang_up(&mut self) {
        self.to_worker = None;
    }

    pub(crate) fn has_ended(&mut self) -> bool {
        !matches!(self.srun.try_wait(), Ok(None))
    }

    /// Asks `srun` to withdraw its job, running or queued.
    pub(crate) fn cancel(&mut self) {
        self.hang_up();
        if !self.has_ended() {
            #[cfg(unix)]
            let _ = rustix::process::kill_process(
                rustix::process::Pid::from_child(&self.srun),
                rustix::process::Signal::TERM,
            );
            #[cfg(not(unix))]
            let _ = self.srun.kill();
        }
    }

    /// What `srun` said last.
    pub(crate) fn complaints(&self) -> Vec<String> {
        locked(&self.complaints).clone()
    }

    /// The same, and how it ended, if it does so in a moment.
    pub(crate) fn last_words(&mut self) -> String {
        wait_until(Duration::from_millis(300), || Arc::strong_count(&self.complaints) == 1 && self.has_ended());
        let mut words = self.complaints();
        words.extend(self.srun.try_wait().ok().flatten().map(|status| format!("srun ended with {status}")));
        words.join("; ")
    }
}

/// Ctrl-C means something else to `srun`, so only the driver should see it. But if the driver is
/// killed outright, `srun` must withdraw its job.
#[cfg(unix)]
#[allow(unsafe_code)]
fn tie_to_this_process(srun: &mut Command) {
    use std::os::unix::process::CommandExt;
    let in_child = || {
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::TERM));
        Ok(())
    };
    // SAFETY: between fork and exec, the closure only makes a system call: it neither allocates nor locks.
    unsafe { srun.process_group(0).pre_exec(in_child) };
}

/// Ends `links`, together, and waits until they are gone.
pub(crate) fn end_all(mut links: Vec<Link>, grace: Duration) {
    wait_until(grace, || links.iter_mut().all(|link| link.to_worker.is_some() || link.has_ended()));
    links.iter_mut().for_each(Link::cancel);
    wait_until(PATIENCE, || links.iter_mut().all(Link::has_ended));
}

impl Drop for Link {
    fn drop(&mut self) {
        let _ = self.srun.kill();
        let _ = self.srun.wait();
    }
}

fn wait_until(limit: Duration, mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() && started.elapsed() < limit {
        thread::sleep(Duration::from_millis(5));
    }
}

fn lines(pipe: impl Read) -> impl Iterator<Item = String> {
    lines_of(pipe).map_while(Result::ok).map(|line| String::from_utf8_lossy(&line).into_owned())
}
