//! Writing a journal's file. It is only added to, until old states of its searches are most of it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use gridwave_host::Output;
use same_file::Handle;

use super::error::{Damage, JournalError};
use super::line::{self, Life};
use super::scan::scan;
use super::searches::Searches;
use crate::attempt::Attempt;

const FLUSH_EVERY: Duration = Duration::from_millis(100);
const SYNC_EVERY: Duration = Duration::from_secs(1);
/// Bytes of outdated lines that are never worth a rewrite.
const SLACK: usize = 4 << 20;

#[derive(Debug)]
pub(super) struct Log {
    output: Output,
    pub(super) life: Life,
    /// The file that it adds to. Another run may have removed or replaced that.
    file: Handle,
    /// After a failure nothing more is added, so only the last line can be torn.
    writer: Option<BufWriter<File>>,
    failure: Option<io::Error>,
    pub(super) searches: Searches,
    /// Those of its attempts.
    bytes: usize,
    flushed: Instant,
    /// When the first line was added that may not be on the disk.
    unsynced: Option<Instant>,
    /// What it had when it was opened, and the copy that was made of it.
    pub(super) damage: Option<(Damage, PathBuf)>,
}

impl Log {
    /// Gives `recall` each line of the `output` at `path`. A journal that was ever opened to be kept stays so.
    pub(super) fn open(
        path: &Path,
        output: Output,
        wanted: Life,
        mut recall: impl FnMut(u128, Attempt),
    ) -> Result<Self, JournalError> {
        let (file, mut searches, mut bytes) = (open_or_start(output.path(), wanted)?, Searches::default(), 0);
        let found = scan(&file, |case, attempt, line| {
            searches.add(case, line, attempt.answer.is_some());
            bytes += line.len();
            recall(case, attempt);
            Ok(())
        })?;
        let life = found.life.filter(|_| wanted == Life::Temporary).unwrap_or(wanted);
        let damage = found.damage.map(|damage| keep_a_copy(path).map(|copy| (damage, copy))).transpose()?;
        let (writer, file, flushed) = (Some(writer_of(&file)?), Handle::from_file(file)?, Instant::now());
        let mut log =
            Self { output, life, file, writer, failure: None, searches, bytes, flushed, unsynced: None, damage };
        if !found.can_grow || log.damage.is_some() || found.life != Some(life) {
            log.rewrite()?;
        }
        Ok(log)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.bytes == 0
    }

    pub(super) fn append(&mut self, case: u128, line: &str, is_solved: bool) {
        let now = Instant::now();
        let is_due = !is_solved || now - self.flushed > FLUSH_EVERY;
        self.unsynced.get_or_insert(now);
        self.apply(|file| file.write_all(line.as_bytes()).and_then(|()| if is_due { file.flush() } else { Ok(()) }));
        self.searches.add(case, line.trim_end(), is_solved);
        self.bytes += line.len();
        if self.searches.outdated_bytes > SLACK.max(self.bytes / 2) {
            self.restore_if_lost();
            if self.writer.is_some() {
                self.failure = self.rewrite().err();
            } else {
                self.searches = std::mem::take(&mut self.searches).compacted();
            }
        }
    }

    fn apply(&mut self, step: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>) {
        if let Some(Err(error)) = self.writer.as_mut().map(step) {
            // Taken apart, since dropping it would write again.
            self.writer.take().map(BufWriter::into_parts);
            self.failure = Some(error);
        }
    }

    /// Gives its file too, if that is due to be put on the disk.
    pub(super) fn flush(&mut self) -> io::Result<Option<File>> {
        self.restore_if_lost();
        self.flushed = Instant::now();
        self.failure.take().map_or(Ok(()), Err)?;
        let is_due = self.unsynced.take_if(|since| since.elapsed() > SYNC_EVERY).is_some();
        self.writer.as_ref().filter(|_| is_due).map(|file| file.get_ref().try_clone()).transpose()
    }

    /// Hands on its lines. Where the lock keeps no one out, another run may have removed or replaced the file. Then it
    /// adds to what is there now all that this lacks.
    fn restore_if_lost(&mut self) {
        self.apply(Write::flush);
        let is_lost = match Handle::from_path(self.output.path()) {
            Ok(there) => there != self.file,
            Err(error) => error.kind() == io::ErrorKind::NotFound,
        };
        if is_lost {
            let had_failed = self.writer.take().is_none() && self.failure.is_none();
            self.failure = self.restore().err().filter(|_| !had_failed);
        }
    }

    fn restore(&mut self) -> io::Result<()> {
        let (file, mut solved) = (open_or_start(self.output.path(), self.life)?, HashSet::new());
        let mut writer = writer_of(&file)?;
        let mut old = std::mem::replace(&mut self.file, Handle::from_file(file)?);
        let note = |case, attempt: Attempt, _: &str| {
            solved.extend(attempt.answer.map(|_| case));
            Ok(())
        };
        scan(self.file.as_file(), note).map_err(io::Error::other)?;
        // In one write each, so that the other run's lines cannot split it.
        let mut add = |line: &str| writer.write_all(format!("{line}\n").as_bytes());
        for case in self.searches.cases().filter(|case| !solved.contains(case)) {
            self.searches.lines_of(case).iter().try_for_each(|line| add(line))?;
        }
        // On NFS, a file that another machine has removed can no longer be read.
        let _ = old.as_file_mut().rewind().map_err(JournalError::from).and_then(|()| {
            scan(old.as_file(), |case, attempt, line| match attempt.answer {
                Some(_) if solved.insert(case) => add(line),
                _ => Ok(()),
            })
        });
        writer.flush()?;
        self.writer = Some(writer);
        Ok(())
    }

    /// Replaces the file with its sound lines, in today's format, and with one line for each unfinished search.
    fn rewrite(&mut self) -> io::Result<()> {
        self.writer = None;
        let (mut searches, mut bytes) = (Searches::default(), 0);
        self.output.write(|new| {
            new.write_all(line::opening(self.life).as_bytes())?;
            let mut keep = |line: &str| writeln!(new, "{line}").map(|()| bytes += line.len());
            let sort = |case, attempt: Attempt, line: &str| {
                searches.add(case, line, attempt.answer.is_some());
                attempt.answer.map_or(Ok(()), |_| keep(line))
            };
            scan(File::open(self.output.path())?, sort).map_err(io::Error::other)?;
            searches = std::mem::take(&mut searches).compacted();
            searches.cases().flat_map(|case| searches.lines_of(case)).try_for_each(|line| keep(line))
        })?;
        let file = open_or_start(self.output.path(), self.life)?;
        (self.searches, self.bytes) = (searches, bytes);
        (self.writer, self.file) = (Some(writer_of(&file)?), Handle::from_file(file)?);
        Ok(())
    }

    pub(super) fn remove(self) -> io::Result<()> {
        let Self { output, file, writer, .. } = self;
        drop((writer, file));
        fs::remove_file(output.path()).or_else(|error| if output.path().exists() { Err(error) } else { Ok(()) })
    }
}

/// The file at `path`, to be read from its start and added to. One that is new or empty gets its first lines.
fn open_or_start(path: &Path, life: Life) -> io::Result<File> {
    let mut file = File::options().create(true).append(true).read(true).open(path)?;
    if file.metadata()?.len() == 0 {
        file.write_all(line::opening(life).as_bytes()).inspect_err(|_| _ = fs::remove_file(path))?;
    }
    file.rewind().map(|()| file)
}

fn writer_of(file: &File) -> io::Result<BufWriter<File>> {
    Ok(BufWriter::with_capacity(1 << 16, file.try_clone()?))
}

/// Its ending keeps it from being taken for a case.
fn keep_a_copy(path: &Path) -> io::Result<PathBuf> {
    let mut names = (1..).map(|number| path.with_added_extension(format!("damaged-{number}.bak")));
    let copy = names.find(|copy| copy.symlink_metadata().is_err()).expect("the numbers never end");
    fs::copy(path, &copy).map(|_| copy)
}
