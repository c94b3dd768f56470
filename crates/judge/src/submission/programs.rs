//! The programs in one student's work.
//!
//! A program starts in a source that no other draws on. Tests and checkers are none. Neither is a source that reads no
//! input, if another does.

use std::path::Path;

use gridwave_cases::{TreeFile, folder_of};

use super::code;
use super::work::{SourceFile, WorkFile};
use crate::language::{Language, Style, in_another_language};

/// A program's files.
#[derive(Debug)]
pub(crate) struct Sources {
    pub(crate) language: &'static Language,
    /// The main one first, or why that cannot be had.
    pub(crate) files: Result<Vec<SourceFile>, String>,
}

/// A program, as indices into its student's files.
#[derive(Debug)]
pub(super) struct Composition {
    language: &'static Language,
    /// The files that are compiled, the main one first.
    units: Vec<usize>,
    /// Those and all that they draw on.
    pub(super) parts: Vec<usize>,
}

/// `starts`, and all that they draw on.
fn reach(language: &Language, starts: &[usize], files: &[WorkFile]) -> Vec<usize> {
    let (mut reached, mut done) = (starts.to_vec(), 0);
    while let Some(&index) = reached.get(done) {
        let is_new = |other: &usize| !reached.iter().any(|&known| files[known].path == files[*other].path);
        let new: Vec<usize> = files[index].draws_on(language, files).into_iter().filter(is_new).collect();
        reached.extend(new);
        done += 1;
    }
    reached
}

impl Composition {
    /// The program that starts in `main`. C, C++ and Java may need sources that they do not name, which are among `others`.
    fn new(language: &'static Language, main: usize, others: &[usize], files: &[WorkFile]) -> Self {
        let named = reach(language, &[main], files);
        let is_kin = |index: &usize| {
            files[*index]
                .language()
                .is_some_and(|own| own.name == language.name || language.has_headers() && own.has_headers())
        };
        let others: Vec<usize> = others.iter().copied().filter(is_kin).collect();
        let units = match language.style {
            Style::Classes => reach(language, &[&[main], &others[..]].concat(), files),
            _ if language.has_headers() => {
                let included: Vec<usize> =
                    named.iter().chain(&others).flat_map(|&index| files[index].draws_on(language, files)).collect();
                [main].into_iter().chain(others.into_iter().filter(|index| !included.contains(index))).collect()
            }
            _ => vec![main],
        };
        Self { language, parts: reach(language, &units, files), units }
    }

    pub(super) fn main(&self) -> usize {
        self.units[0]
    }

    fn reads_input(&self, files: &[WorkFile]) -> bool {
        self.parts.iter().any(|&index| code::reads_input(files[index].text()))
    }

    pub(super) fn source(&self, files: &[WorkFile]) -> Sources {
        let saved =
            |&index: &usize| files[index].saved(self.language, index == self.main(), self.units.contains(&index));
        let with_the_rest = |main| [main].into_iter().chain(self.parts[1..].iter().flat_map(saved)).collect();
        Sources { language: self.language, files: saved(&self.main()).map(with_the_rest) }
    }
}

impl Sources {
    /// The source at `path`, if it is one, with the files beside it that it names.
    pub(super) fn alone(path: &Path) -> Option<Self> {
        let beside = Path::new(".").join(path.parent()?).read_dir().into_iter().flatten().flatten();
        let beside =
            beside.map(|entry| entry.path()).filter(|other| other.file_name() != path.file_name() && other.is_file());
        let found: Vec<TreeFile> =
            [path.to_owned()].into_iter().chain(beside).map(|path| TreeFile::at(&path)).collect();
        let files: Vec<WorkFile> = found.iter().map(|file| WorkFile::new(file, &file.name, 0)).collect();
        Some(Composition::new(files[0].language()?, 0, &[], &files).source(&files))
    }
}

/// Whether the source `index` is a test or another tool. A solution may well be called `test.py`, if all the other code serves it.
pub(super) fn is_tool(index: usize, files: &[WorkFile]) -> bool {
    let (own, Some(language)) = (&files[index], files[index].language()) else { return false };
    let (is_named_so, used) = (own.is_named_as_a_tool(), reach(language, &[index], files));
    let serves_it = |(other, file): (usize, &WorkFile)| match file.can_start()
        || in_another_language(&file.path).is_some()
    {
        true => other == index || file.is_named_as_a_tool() || used.contains(&other) && !code::reads_input(file.text()),
        false => true,
    };
    match code::is_for_testing(own.text()) {
        _ if own.is_among_tests => true,
        true => {
            is_named_so
                || !code::reads_input(own.text())
                || used[1..].iter().any(|&other| code::reads_input(files[other].text()))
                || own.text().contains("subprocess")
        }
        false => {
            is_named_so
                && own.can_start()
                && !(code::reads_input(own.text()) && files.iter().enumerate().all(serves_it))
        }
    }
}

/// The programs among `files`, or why there is none.
pub(super) fn programs(files: &[WorkFile]) -> Result<Vec<Composition>, String> {
    let all = || (0..files.len()).filter(|&index| files[index].language().is_some());
    let (mut starts, others): (Vec<usize>, Vec<usize>) =
        all().filter(|&index| !is_tool(index, files)).partition(|&index| files[index].can_start());
    let foreign =
        files.iter().filter(|work| !work.is_among_tests).find_map(|work| in_another_language(&work.file.name));
    // Without a `main`, the compiler says what is wrong.
    starts.extend(others.first().filter(|_| starts.is_empty()));
    let shared_folders = |one: usize, other: usize| {
        let [one, other] = [one, other].map(|index| folder_of(&files[index].path).split('/'));
        one.zip(other).take_while(|(one, other)| one == other).count()
    };
    let composition = |&main: &usize| {
        let is_nearest = |&other: &usize| {
            other != main && starts.iter().all(|&start| shared_folders(start, other) <= shared_folders(main, other))
        };
        let nearest: Vec<usize> = others.iter().copied().filter(is_nearest).collect();
        Some(Composition::new(files[main].language()?, main, &nearest, files))
    };
    let compositions: Vec<Composition> = starts.iter().filter_map(composition).collect();
    // Of two that draw on each other, the one that reads the input comes first.
    let reads = |composition: &Composition| code::reads_input(files[composition.main()].text());
    let serves = |one: &Composition, other: &Composition| {
        other.parts[1..].contains(&one.main()) && (!one.parts.contains(&other.main()) || reads(other) && !reads(one))
    };
    let is_helper: Vec<bool> =
        compositions.iter().map(|one| compositions.iter().any(|other| serves(one, other))).collect();
    let mut programs: Vec<Composition> = compositions
        .into_iter()
        .zip(is_helper)
        .filter(|(_, is_helper)| !is_helper)
        .map(|(composition, _)| composition)
        .collect();
    if foreign.is_some() || programs.iter().any(|program| program.reads_input(files)) {
        programs.retain(|program| program.reads_input(files));
    }
    if !programs.is_empty() {
        return Ok(programs);
    }
    let unread = files.iter().find_map(|work| Some(format!("{}: {}", work.file.name, work.file.error()?)));
    let tool = || {
        all()
            .next()
            .map(|index| format!("{} is a test or a tool, and there is no solution beside it", files[index].file.name))
    };
    Err(foreign.or(unread).or_else(tool).unwrap_or_else(|| {
        match files.iter().find(|work| !work.file.name.ends_with('/')) {
            Some(work) => format!("it has no source in {}; it has {}", Language::names(), work.file.name),
            None => "it holds no file".into(),
        }
    }))
}
