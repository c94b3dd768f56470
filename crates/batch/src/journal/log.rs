//! A journal's file. It is only added to, until old states of its searches are most of it.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::time::{Duration, Instant};

use gridwave_host::{Heading, Output, lines_of, seal};

use super::JournalError;
use super::line::{self, Life};
use crate::attempt::Attempt;

const HEADING: Heading = Heading { kind: "journal", version: 2 };
const FLUSH_EVERY: Duration = Duration::from_millis(100);
const SYNC_EVERY: Duration = Duration::from_secs(1);
/// Bytes of outdated lines that are never worth a rewrite.
const SLACK: usize = 4 << 20;

#[derive(Debug)]
pub(super) struct Log {
    output: Output,
    pub(super) life: Life,
    /// After a failure nothing more is added, so only the last line can be torn.
    file: Option<BufWriter<File>>,
    failure: Option<io::Error>,
    /// The last line of each unfinished search.
    searches: HashMap<u128, String>,
    /// Those of its attempts.
    bytes: usize,
    outdated_bytes: usize,
    flushed: Instant,
    /// When the first line was added that may not be on the disk.
    unsynced: Option<Instant>,
}

impl Log {
    /// Gives `recall` each line that is there. A journal that was ever opened to be kept stays so.
    pub(super) fn open(
        output: Output,
        wanted: Life,
        mut recall: impl FnMut(u128, Attempt),
    ) -> Result<Self, JournalError> {
        let file = File::options().create(true).append(true).read(true).open(output.path())?;
        let (searches, flushed, life) = (HashMap::new(), Instant::now(), Life::Kept);
        let mut log = Self {
            output,
            life,
            file: None,
            failure: None,
            searches,
            bytes: 0,
            outdated_bytes: 0,
            flushed,
            unsynced: None,
        };
        let (heading, mut other_bytes) = (format!("{HEADING}\n"), 0);
        for (number, text) in (1..).zip(lines_of(&file)) {
            let text = text?;
            let is_torn = !text.ends_with(b"\n");
            if number == 1 && !(is_torn && heading.as_bytes().starts_with(&text)) {
                let first = if is_torn { "".into() } else { String::from_utf8_lossy(&text) };
                HEADING.check(&first, "a journal").map_err(JournalError::Foreign)?;
                other_bytes = text.len();
            } else if let Some(life) = line::read_life(&text) {
                (log.life, other_bytes) = (life, other_bytes + text.len());
            } else if !is_torn {
                let (case, attempt) = line::read(&text).ok_or(JournalError::Damaged { line: number })?;
                log.count(case, String::from_utf8_lossy(&text).into_owned(), attempt.answer.is_some());
                recall(case, attempt);
            }
        }
        // A file that is open for appending cannot be cut on Windows.
        File::options().write(true).open(log.output.path())?.set_len((other_bytes + log.bytes) as u64)?;
        if other_bytes == 0 {
            log.life = wanted;
            let started = (&file).write_all((heading + &seal(&wanted)).as_bytes());
            started.inspect_err(|_| _ = fs::remove_file(log.output.path()))?;
        } else if (log.life, wanted) == (Life::Temporary, Life::Kept) {
            log.life = wanted;
            (&file).write_all(seal(&wanted).as_bytes())?;
        }
        Ok(Self { file: Some(BufWriter::with_capacity(1 << 16, file)), ..log })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.bytes == 0
    }

    pub(super) fn searches(&self) -> usize {
        self.searches.len()
    }

    pub(super) fn search(&self, case: u128) -> Option<Attempt> {
        line::read(self.searches.get(&case)?.as_bytes()).map(|(_, attempt)| attempt)
    }

    pub(super) fn append(&mut self, case: u128, line: String, is_solved: bool) {
        let now = Instant::now();
        let is_due = !is_solved || now - self.flushed > FLUSH_EVERY;
        self.unsynced.get_or_insert(now);
        self.apply(|file| file.write_all(line.as_bytes()).and_then(|()| if is_due { file.flush() } else { Ok(()) }));
        self.count(case, line, is_solved);
        if self.outdated_bytes > SLACK.max(self.bytes / 2) && self.file.is_some() {
            self.failure = self.rewrite().err();
        }
    }

    fn count(&mut self, case: u128, line: String, is_solved: bool) {
        self.bytes += line.len();
        let outdated = if is_solved { self.searches.remove(&case) } else { self.searches.insert(case, line) };
        self.outdated_bytes += outdated.map_or(0, |line| line.len());
    }

    fn apply(&mut self, step: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) {
        if let Some(Err(error)) = self.file.as_mut().map(step) {
            // Taken apart, since dropping it would write again.
            self.file.take().map(BufWriter::into_parts);
            self.failure = Some(error);
        }
    }

    /// Gives its file too, if that is due to be put on the disk.
    pub(super) fn flush(&mut self) -> io::Result<Option<File>> {
        self.apply(Write::flush);
        self.flushed = Instant::now();
        self.failure.take().map_or(Ok(()), Err)?;
        let is_due = self.unsynced.take_if(|since| since.elapsed() > SYNC_EVERY).is_some();
        self.file.as_ref().filter(|_| is_due).map(|file| file.get_ref().try_clone()).transpose()
    }

    fn rewrite(&mut self) -> io::Result<()> {
        self.file.take().map_or(Ok(()), |mut file| file.flush())?;
        self.output.write(|new| {
            for text in lines_of(File::open(self.output.path())?) {
                let text = text?;
                if line::read(&text).is_none_or(|(_, attempt)| attempt.answer.is_some()) {
                    new.write_all(&text)?;
                }
            }
            self.searches.values().try_for_each(|line| new.write_all(line.as_bytes()))
        })?;
        self.bytes -= std::mem::take(&mut self.outdated_bytes);
        self.file = Some(BufWriter::with_capacity(1 << 16, File::options().append(true).open(self.output.path())?));
        Ok(())
    }

    pub(super) fn remove(mut self) -> io::Result<()> {
        self.file = None;
        fs::remove_file(self.output.path())
    }
}
