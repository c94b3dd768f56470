//! Which of a download's files make each program, and what it is called.

use std::collections::BTreeMap;
use std::path::Path;

use gridwave_cases::TreeFile;

use super::{Form, Submission, code};
use crate::language::{CPP, Language, Style};

const MOST_BYTES: u64 = 4 << 20;
/// Endings of what may be a submission that cannot be judged.
const NEAR_MISSES: [&str; 16] =
    ["kt", "go", "cs", "rb", "swift", "ts", "pas", "php", "ipynb", "zip", "7z", "rar", "egg", "alz", "gz", "tar"];

/// A program's files.
#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) language: &'static Language,
    /// The main one first, or why that cannot be had.
    pub(crate) files: Result<Vec<SourceFile>, String>,
}

#[derive(Clone, Debug)]
pub(crate) struct SourceFile {
    /// Its path in the submissions, and the name that it is built under.
    pub(crate) own_name: String,
    pub(crate) name: String,
    pub(crate) text: String,
}

/// A source, read.
struct Found<'f> {
    file: &'f TreeFile,
    language: &'static Language,
    text: Result<String, String>,
}

fn last_part(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

fn folder_of(name: &str) -> &str {
    &name[..name.len() - last_part(name).len()]
}

impl<'f> Found<'f> {
    fn read(file: &'f TreeFile, language: &'static Language) -> Self {
        let text = file.text(MOST_BYTES).map_err(|error| format!("{}: {error}", file.name));
        // To GCC, `.C` is C++. From Windows, it may as well be C in capitals.
        let is_cpp =
            |text: &String| file.name.ends_with(".C") && ["std::", "namespace"].iter().any(|sign| text.contains(sign));
        let language = if text.as_ref().is_ok_and(is_cpp) { &CPP } else { language };
        Self { file, language, text: text.map(|text| text.trim_start_matches('\u{feff}').to_owned()) }
    }

    /// Whether it is only there for `other` to use.
    fn serves(&self, other: &Self) -> bool {
        let (Ok(own), Ok(text)) = (&self.text, &other.text) else { return false };
        let stem = last_part(&self.file.name).split('.').next().unwrap_or_default();
        let is_kin = self.file.name != other.file.name && self.language.name == other.language.name;
        is_kin
            && (self.language.style == Style::Script || !code::has_main(own))
            && code::uses(self.language.style, text, stem)
    }

    /// A student's own name for it may mean something to the tool, as `heapq.py` or `-o.c` does.
    fn saved(&self, is_main: bool) -> Result<SourceFile, String> {
        let (mut text, own) = (self.text.clone()?, last_part(&self.file.name));
        let (stem, extension) = own.rsplit_once('.').unwrap_or_default();
        let extension = if extension == "mjs" { extension } else { self.language.extensions[0] };
        let public_class = code::public_class(&text).filter(|_| self.language.style == Style::Classes);
        let name = format!("{}.{extension}", public_class.unwrap_or(if is_main { "main" } else { stem }));
        // It is saved as UTF-8, whatever its first two lines declare.
        let top = text
            .split_inclusive('\n')
            .take(2)
            .take_while(|line| line.trim().is_empty() || line.starts_with('#'))
            .map(str::len)
            .sum();
        if self.language.is_python() {
            text.replace_range(..top, &text[..top].replace("coding", "codec"));
        }
        Ok(SourceFile { own_name: self.file.name.clone(), name, text })
    }
}

impl Source {
    /// The source in `file`, with the headers of its `folder` that it includes.
    pub(super) fn alone(language: &'static Language, file: &TreeFile, folder: Option<&Path>) -> Self {
        let beside =
            folder.and_then(|folder| Path::new(".").join(folder).read_dir().ok()).into_iter().flatten().flatten();
        let headers: Vec<TreeFile> =
            beside.map(|entry| entry.path()).filter(|path| path.is_file()).map(|path| TreeFile::at(&path)).collect();
        Self::of(&Found::read(file, language), &[], &headers)
    }

    fn of(main: &Found, helpers: &[&Found], all: &[TreeFile]) -> Self {
        let files: Result<Vec<_>, _> =
            [main.saved(true)].into_iter().chain(helpers.iter().map(|helper| helper.saved(false))).collect();
        let is_header = |file: &&TreeFile| [".h", ".hpp", ".hh"].iter().any(|end| file.name.ends_with(end));
        let mut headers: Vec<_> =
            all.iter().filter(is_header).filter(|file| folder_of(&file.name) == folder_of(&main.file.name)).collect();
        let add_headers = |mut files: Vec<SourceFile>| {
            while let Some(at) =
                headers.iter().position(|header| files.iter().any(|file| file.text.contains(last_part(&header.name))))
            {
                let header = headers.swap_remove(at);
                let saved =
                    |text| SourceFile { own_name: header.name.clone(), name: last_part(&header.name).into(), text };
                files.extend(header.text(MOST_BYTES).ok().map(saved));
            }
            files
        };
        Self { language: main.language, files: files.map(add_headers) }
    }
}

/// The programs among `files`. What looks like one and is none gets a warning.
pub(super) fn submissions(mut files: Vec<TreeFile>, warnings: &mut Vec<String>) -> Vec<Submission> {
    // What an editor or a package manager made is not the student's.
    let is_generated =
        |part: &str| matches!(part, "node_modules" | "__pycache__" | "venv" | "CMakeFiles" | "site-packages");
    files.retain(|file| !file.name.split('/').any(is_generated));
    files.sort_by(|one, other| alphanumeric_sort::compare_str(&one.name, &other.name));
    let found: Vec<Found> =
        files.iter().filter_map(|file| Some(Found::read(file, Language::of(&file.name)?))).collect();
    let top = common_folder(&files);
    let owner = |name: &'_ str| name.strip_prefix(top).unwrap_or(name).split('/').next().unwrap_or_default().to_owned();

    let mut folders = BTreeMap::<&str, Vec<&Found>>::new();
    found.iter().for_each(|one| folders.entry(folder_of(&one.file.name)).or_default().push(one));
    let mut programs: Vec<(&Found, Vec<&Found>)> = Vec::new();
    for (folder, sources) in folders {
        let (helpers, mains): (Vec<&Found>, Vec<&Found>) =
            sources.iter().partition(|one| sources.iter().any(|other| one.serves(other)));
        // At the top, files are of different students, unless all but one serve that one.
        if mains.is_empty() || folder == top && mains.len() > 1 {
            programs.extend(sources.into_iter().map(|main| (main, Vec::new())));
        } else {
            let own = |main: &Found| {
                helpers.iter().copied().filter(|helper| helper.language.name == main.language.name).collect()
            };
            programs.extend(mains.iter().map(|main| (*main, own(main))));
        }
    }
    programs.sort_by(|one, other| alphanumeric_sort::compare_str(&one.0.file.name, &other.0.file.name));

    let mut counts = BTreeMap::<String, usize>::new();
    programs.iter().for_each(|(main, _)| *counts.entry(owner(&main.file.name)).or_default() += 1);
    for name in files.iter().map(|file| &file.name) {
        let is_in_a_folder = name.starts_with(top) && folder_of(name) != top;
        let is_near_miss = name
            .rsplit('.')
            .take(2)
            .any(|end| NEAR_MISSES.contains(&&*end.to_ascii_lowercase()) || Language::of(&format!(".{end}")).is_some());
        if (is_in_a_folder || is_near_miss && name.contains('.'))
            && !counts.contains_key(&owner(name))
            && !found.iter().any(|one| one.file.name == *name)
        {
            warnings.push(format!(
                "{} is not judged: it has no source that can be read, in {}",
                owner(name),
                Language::names()
            ));
            counts.insert(owner(name), 0);
        }
    }
    let submission = |(main, helpers): (&Found, Vec<&Found>)| {
        let (owner, path) = (
            owner(&main.file.name),
            main.file.path().filter(|path| path.ends_with(&main.file.name) && helpers.is_empty()),
        );
        Submission {
            name: if counts[&owner] == 1 { owner } else { main.file.name[top.len()..].into() },
            argument: path.and_then(Path::to_str).map(Into::into),
            form: Form::Source(Source::of(main, &helpers, &files)),
        }
    };
    programs.into_iter().map(submission).collect()
}

/// The folder that a download wraps around all its sources, with its final slash. One student's is none.
fn common_folder(files: &[TreeFile]) -> &str {
    let sources: Vec<&str> = files.iter().map(|file| &*file.name).filter(|name| Language::of(name).is_some()).collect();
    let [first, _, ..] = sources[..] else { return "" };
    let mut folders = first.rmatch_indices('/').map(|(slash, _)| &first[..=slash]);
    folders.find(|folder| sources.iter().all(|name| name.starts_with(folder))).unwrap_or_default()
}
