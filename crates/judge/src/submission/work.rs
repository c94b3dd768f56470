//! One file of a student's work.

use std::cell::OnceCell;

use gridwave_cases::{TreeFile, folder_of, last_part};

use super::code;
use crate::language::{CPP, Language, Style, stem_and_extension};

const MOST_BYTES: u64 = 4 << 20;
const HEADERS: &str = "h hpp hh hxx inc inl ipp tpp";
const FOLDERS_OF_TESTS: &str = "test tests __tests__ spec testing autograder grader";
/// Words in the names of tests, checkers and other tools.
const TOOLS: &str =
    "test tests tester spec check checker grader autograder gen generator validator stress conftest setup";

#[derive(Clone, Debug)]
pub(super) struct WorkFile<'f> {
    pub(super) file: &'f TreeFile,
    /// Where it lies in its author's own layout, without what a platform added to its name.
    pub(super) path: String,
    pub(super) is_among_tests: bool,
    text: OnceCell<Result<String, String>>,
}

/// A file as it is saved for a build.
#[derive(Clone, Debug)]
pub(crate) struct SourceFile {
    /// Its path in the submissions, and the path that it is built under.
    pub(crate) own_name: String,
    pub(crate) name: String,
    pub(crate) text: String,
    /// Whether the compiler is given it, and does not find it by itself.
    pub(crate) is_unit: bool,
}

/// The last `count` parts of `path`, without a final slash.
pub fn last_parts(path: &str, count: usize) -> &str {
    let path = path.trim_end_matches('/');
    path.rmatch_indices('/').nth(count - 1).map_or(path, |(slash, _)| &path[slash + 1..])
}

/// Whether `word` is in the `list`, in any letter case.
pub(super) fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|own| own.eq_ignore_ascii_case(word))
}

pub(super) fn is_code(name: &str) -> bool {
    Language::of(name).is_some() || is_among(HEADERS, &stem_and_extension(name).1)
}

pub(super) fn is_folder_of_tests(name: &str) -> bool {
    is_among(FOLDERS_OF_TESTS, name)
}

impl<'f> WorkFile<'f> {
    /// The first `wrapping` bytes of `path` are folders that say nothing of the file.
    pub(super) fn new(file: &'f TreeFile, path: &str, wrapping: usize) -> Self {
        let is_among_tests = folder_of(path.get(wrapping..).unwrap_or_default()).split('/').any(is_folder_of_tests);
        // An archive may hold any path, and the build must stay in its folder.
        let parts: Vec<&str> =
            path.split('/').filter(|part| !matches!(*part, "" | "." | "..") && !part.ends_with(':')).collect();
        Self { file, path: parts.join("/"), is_among_tests, text: OnceCell::new() }
    }

    pub(super) fn read(&self) -> Result<&str, String> {
        let read = || {
            let text = self.file.text(MOST_BYTES).map_err(|error| format!("{}: {error}", self.file.name))?;
            Ok(text.trim_start_matches('\u{feff}').to_owned())
        };
        self.text.get_or_init(read).as_deref().map_err(Clone::clone)
    }

    pub(super) fn text(&self) -> &str {
        self.read().unwrap_or_default()
    }

    pub(super) fn stem(&self) -> &str {
        stem_and_extension(last_part(&self.path)).0
    }

    pub(super) fn is_header(&self) -> bool {
        is_among(HEADERS, &stem_and_extension(&self.path).1)
    }

    pub(super) fn language(&self) -> Option<&'static Language> {
        // To GCC, `.C` is C++. From Windows, it may as well be C in capitals.
        let is_cpp = self.path.ends_with(".C") && ["std::", "namespace"].iter().any(|sign| self.text().contains(sign));
        if is_cpp { Some(&CPP) } else { Language::of(&self.path).filter(|_| !self.file.name.ends_with('/')) }
    }

    /// Whether a program could start in it.
    pub(super) fn can_start(&self) -> bool {
        match self.language().map(|language| language.style) {
            Some(Style::Script) => self.stem() != "__init__",
            Some(_) => code::has_main(self.text()),
            None => false,
        }
    }

    /// Whether it is plainly a solution, wherever it lies.
    pub(super) fn is_solution(&self) -> bool {
        self.can_start()
            && !self.is_named_as_a_tool()
            && code::reads_input(self.text())
            && !code::is_for_testing(self.text())
    }

    pub(super) fn is_named_as_a_tool(&self) -> bool {
        let stem = self.stem();
        stem.split(|char: char| !char.is_alphabetic()).any(|word| is_among(TOOLS, word))
            || stem.starts_with("Test")
            || ["Test", "Tests", "Checker"].iter().any(|end| stem.ends_with(end))
    }

    /// The indices of those of `files` that it names, as part of a program in `language`.
    pub(super) fn draws_on(&self, language: &Language, files: &[Self]) -> Vec<usize> {
        let names = if language.has_headers() {
            code::included(self.text()).collect()
        } else {
            code::names_used(language, self.text())
        };
        let is_named = |other: &Self| match other.stem() {
            _ if language.has_headers() => names.contains(&last_part(&other.path)),
            _ if Language::of(&other.path).is_none_or(|own| own.name != language.name) => false,
            "__init__" | "index" | "mod"
                if names.contains(&last_part(folder_of(&other.path).trim_end_matches('/'))) =>
            {
                true
            }
            stem => names.contains(&stem),
        };
        (0..files.len()).filter(|&index| is_named(&files[index])).collect()
    }

    /// It as a file of a program in `language`.
    pub(super) fn saved(&self, language: &Language, is_main: bool, is_unit: bool) -> Result<SourceFile, String> {
        let (mut text, (stem, own_extension)) = (self.read()?.to_owned(), stem_and_extension(last_part(&self.path)));
        let extension = if matches!(&*own_extension, "mjs" | "cjs") { &own_extension } else { language.extensions[0] };
        let stem = match language.style {
            Style::Classes => {
                code::public_class(&text).unwrap_or(if code::has_bare_main(&text) { "Main" } else { stem })
            }
            // Its own name may be that of a module which it imports, such as `heapq.py`.
            _ if is_main && language.is_python() => "__main__",
            _ => stem,
        };
        let name = if language.has_headers() && !is_unit {
            self.path.clone()
        } else {
            format!("{}{stem}.{extension}", folder_of(&self.path))
        };
        if language.is_python() {
            // It is saved as UTF-8, whatever its first two lines declare.
            let top =
                text.split_inclusive('\n').take(2).take_while(|line| line.trim().is_empty() || line.starts_with('#'));
            let top = top.map(str::len).sum();
            text.replace_range(..top, &text[..top].replace("coding", "codec"));
        }
        Ok(SourceFile { own_name: self.file.name.clone(), name, text, is_unit })
    }
}
