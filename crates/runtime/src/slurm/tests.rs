//! The driver, by a clock that the test sets. Its workers are shell scripts, which a test lets speak by making a file.

use std::cell::Cell;
use std::ops::Range;
use std::process::Command;
use std::time::Duration;

use super::driver::{News, drive_with};
use super::wire::{GREETING, PROTOCOL};
use crate::briefing::Briefing;
use crate::job::{Job, Piece, Portable, Role, Worker};

/// Adds up the replies to so many pieces.
struct Sum {
    waiting: usize,
    out: usize,
    sum: u32,
}

impl Piece for Option<u32> {
    fn run(&mut self) {
        *self = Some(0);
    }
}

impl Job for Sum {
    type Piece = Option<u32>;
    /// The pieces that are out.
    type Report = usize;

    const REPORT_EVERY: Duration = Duration::ZERO;

    fn next(&mut self, worker: Worker) -> Option<Option<u32>> {
        (self.waiting, self.out) = (self.waiting.checked_sub(1).filter(|_| worker.role != Role::Driver)?, self.out + 1);
        Some(None)
    }

    fn finish(&mut self, reply: Option<u32>, _: Range<Duration>) {
        (self.out, self.waiting) = (self.out - 1, self.waiting + usize::from(reply.is_none()));
        self.sum += reply.unwrap_or(0);
    }

    fn report(&mut self) -> usize {
        self.out
    }

    fn is_over(&self) -> bool {
        self.waiting + self.out == 0
    }
}

impl Portable for Sum {
    fn request(&mut self, _: &Option<u32>) -> (Briefing, String) {
        (Briefing::new(&()), "piece\n".into())
    }

    fn accept(piece: &mut Option<u32>, reply: &str) -> bool {
        *piece = reply.trim().parse().ok();
        piece.is_some()
    }
}

#[test]
fn a_slow_start_is_explained_and_a_late_reply_is_not_counted() {
    let (folder, now) = (tempfile::tempdir().unwrap(), Cell::new(Duration::ZERO));
    let late = format!(
        "echo '{GREETING}{PROTOCOL}'; read -r briefing; read -r piece; until [ -e overdue ]; do sleep 0.01; done
        echo 100; while read -r piece; do echo 1; done"
    );
    let srun = |worker| {
        let mut shell = Command::new("sh");
        let script = if worker == 0 { &late } else { "echo 'srun: job 7 queued' >&2; exec cat" };
        shell.args(["-c", script]).current_dir(folder.path());
        shell
    };
    let (mut job, mut said) = (Sum { waiting: 3, out: 0, sum: 0 }, Vec::<String>::new());
    let mut watch = |news: News<usize>| {
        match news {
            News::Report(1, _) if said.is_empty() => now.set(Duration::from_secs(6)),
            News::Report(1, _) if said.iter().any(|words| words.contains("job 7")) => {
                now.set(Duration::from_secs(11));
            }
            News::Trouble(words) => said.push(words.into()),
            _ => {}
        }
        said.iter()
            .filter(|words| words.contains("silent"))
            .try_for_each(|_| std::fs::write(folder.path().join("overdue"), ""))
    };
    drive_with(2, &srun, &|| now.get(), &mut job, &mut watch).unwrap();
    assert_eq!(job.sum, 3);
    let expected = [
        "still waiting for 1 of 2 workers to start: srun: job 7 queued",
        "a worker has been silent for 10 s; its work will be done again",
    ];
    assert_eq!(said[said.len() - 2..], expected);
}
