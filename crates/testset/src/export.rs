//! Writing a test set as a judge wants it.

use std::collections::HashSet;
use std::io::{self, Cursor, Write};
use std::path::Path;

use gridwave_base::path_name;
use gridwave_batch::{Batch, Event, Progress, Record, Suite};
use gridwave_core::Problem;
use gridwave_diagnose::work;
use gridwave_host::write_new;

use crate::package;

/// How a judge names its files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// `1.in` and `1.out`.
    Numbered,
    /// A problem package, with the cases under their own names in `data/sample` and `data/secret`.
    Kattis,
}

/// The cases of a suite, with their proved answers.
#[derive(Debug, Default)]
pub struct Export {
    cases: Vec<(String, Problem, u32)>,
    /// The cases that cannot be exported, each with the cause.
    pub left_out: Vec<String>,
    /// What a judge may not expect of the others.
    pub warnings: Vec<String>,
}

impl Export {
    /// Solves `suite`, which is to be written in this `layout`.
    pub fn of(batch: &Batch, suite: &Suite, layout: Layout, mut watch: impl FnMut(Progress)) -> io::Result<Self> {
        let solve = |record: Record, problem: Option<Problem>| {
            let problem = problem
                .filter(|_| !record.verdict.blames_the_tests())
                .ok_or_else(|| format!("{}: {}", record.case, record.note()))?;
            if let Some(excess) = problem.beyond_contest().first().filter(|_| layout == Layout::Kattis) {
                return Err(format!("{}: {excess}, so the package's validator would refuse it", record.case));
            }
            let answer = batch.solver_of(&record).solve(&problem).answer();
            match (answer, record.expected) {
                (None, _) => Err(format!("{}: out of time; raise --time-limit", record.case)),
                (Some(answer), Some(expected)) if expected != u64::from(answer) => {
                    Err(format!("{}: its answer is {answer}, not {expected}", record.case))
                }
                (Some(answer), _) => Ok((record, problem, answer)),
            }
        };
        let mut export = Self::default();
        batch.map_each(suite, solve, |event| {
            match event {
                Event::Finished(Ok((record, problem, answer))) => {
                    let doubts = record.warnings.into_iter().chain(problem.beyond_contest());
                    export.warnings.extend(doubts.map(|doubt| format!("{}: {doubt}", record.case)));
                    export.cases.push((record.case, problem, answer));
                }
                Event::Finished(Err(cause)) => export.left_out.push(cause),
                Event::Progress(progress) => watch(progress),
                _ => {}
            }
            Ok(())
        })?;
        if export.cases.windows(2).any(|pair| pair[0].1.kind() != pair[1].1.kind()) {
            let cause = "there are both lakes and gardens, and a judge's problem has only one of them";
            if layout == Layout::Kattis {
                return Err(io::Error::other(format!("{cause}; export them apart")));
            }
            export.warnings.push(cause.into());
        }
        Ok(export)
    }

    /// The number of its cases.
    pub fn count(&self) -> usize {
        self.cases.len()
    }

    /// Each case's index, and the names of its two files.
    fn names(&self, layout: Layout) -> Vec<(usize, [String; 2])> {
        let all = || 0..self.cases.len();
        if layout == Layout::Numbered {
            return all().map(|index| (index, ["in", "out"].map(|end| format!("{}.{end}", index + 1)))).collect();
        }
        let is_sample = |index: &usize| {
            ["sample", "example", "예제"].iter().any(|word| self.cases[*index].0.to_lowercase().contains(word))
        };
        let (mut samples, mut secrets): (Vec<usize>, Vec<usize>) = all().partition(is_sample);
        // A package needs both kinds.
        if samples.is_empty() || secrets.is_empty() {
            samples = all().min_by_key(|&index| work(&self.cases[index].1)).into_iter().collect();
            secrets = all().filter(|index| !samples.contains(index) || self.cases.len() == 1).collect();
        }
        let mut taken = HashSet::new();
        let mut named = Vec::new();
        for (folder, indices) in [("sample", samples), ("secret", secrets)] {
            for index in indices {
                let stem = package::stem(&self.cases[index].0, &mut taken);
                named.push((index, ["in", "ans"].map(|end| format!("data/{folder}/{stem}.{end}"))));
            }
        }
        named
    }

    /// Writes the folder `target`, or a zip if its name says so. If any file is there already, nothing is written.
    pub fn write(&self, layout: Layout, target: &Path) -> io::Result<()> {
        let names = self.names(layout);
        let texts = |index: usize| [self.cases[index].1.to_string(), format!("{}\n", self.cases[index].2)];
        let kind = self.cases.first().map(|(_, problem, _)| problem.kind()).filter(|_| layout == Layout::Kattis);
        let others = Vec::from_iter(kind.into_iter().flat_map(package::files));
        let cases = names.iter().flat_map(|(index, names)| names.iter().map(String::as_str).zip(texts(*index)));
        let mut files = others.iter().cloned().chain(cases);
        if !Self::is_zip(target) {
            let mut all = others
                .iter()
                .map(|(name, _)| *name)
                .chain(names.iter().flat_map(|(_, names)| names).map(String::as_str));
            all.try_for_each(|name| Self::check_free(&target.join(name)))?;
            return files.try_for_each(|(name, text)| write_new(&target.join(name), text));
        }
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, text) in files {
            zip.start_file(name, zip::write::SimpleFileOptions::default())?;
            zip.write_all(text.as_bytes())?;
        }
        write_new(target, zip.finish()?.into_inner())
    }

    /// Refuses, before the work, a `target` that cannot be written.
    pub fn check(target: &Path) -> io::Result<()> {
        if Self::is_zip(target) || !target.is_dir() {
            Self::check_free(target)?;
        }
        let folder = target.ancestors().map(|folder| Path::new(".").join(folder)).find(|folder| folder.exists());
        folder.map_or(Ok(()), |folder| tempfile::tempfile_in(folder).map(drop))
    }

    /// Whether `target` is written as one archive, and not as a folder.
    pub fn is_zip(target: &Path) -> bool {
        target.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip")) && !target.is_dir()
    }

    fn check_free(path: &Path) -> io::Result<()> {
        path.symlink_metadata()
            .map_or(Ok(()), |_| Err(io::Error::other(format!("{} exists, so nothing was written", path_name(path)))))
    }
}
