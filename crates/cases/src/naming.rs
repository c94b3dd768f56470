//! What an input's answer file would be called in its folder's layout.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::input::Input;
use crate::paths::compressed_name;
use crate::words::{Role, Word, without_neutral_extension, words_of};

/// Names answers after the pairs that a suite already has, or else by the usual swaps.
#[derive(Debug)]
pub struct AnswerNamer<'s> {
    /// For each folder and form of name, a pair in or below that folder.
    examples: HashMap<(&'s Path, String), (&'s Path, &'s Path)>,
}

impl<'s> AnswerNamer<'s> {
    /// Learns from those of `inputs` that have an answer file.
    pub fn learn_from(inputs: &'s [Input]) -> Self {
        let mut examples = HashMap::new();
        let paths = |input: &'s Input| input.own_path().zip(input.answer.as_ref()?.own_path());
        for (path, answer) in inputs.iter().filter_map(paths) {
            for folder in path.ancestors().skip(1) {
                examples.entry((folder, form(path))).or_insert((path, answer));
            }
        }
        Self { examples }
    }

    /// The path for the answer of `input`, if that is a file in a folder.
    pub fn name_for(&self, input: &Input) -> Option<PathBuf> {
        input.own_path().map(|path| self.name_at(path, input.depth))
    }

    /// The same for an input at `path`, which is `depth` folders below the argument.
    pub(crate) fn name_at(&self, path: &Path, depth: usize) -> PathBuf {
        let example = path.ancestors().skip(1).find_map(|folder| self.examples.get(&(folder, form(path))));
        let learnt = example.and_then(|&(other, answer)| like_example(path, other, answer));
        learnt.or_else(|| by_usual_swaps(path, depth)).unwrap_or_else(|| with_extension(path, "ans"))
    }
}

fn text(part: Option<&OsStr>) -> &str {
    part.and_then(OsStr::to_str).unwrap_or_default()
}

/// The words and the extension of a file's name.
fn form(path: &Path) -> String {
    let name = text(path.file_name());
    words_of(name).into_iter().map(|word| &name[word.span]).chain([extension(name)]).collect()
}

/// What the answer file at this `path` has in common with its neighbours: `*.out`, `output*.txt` or `output/*.txt`.
pub(crate) fn answer_form(path: &str) -> String {
    let path = Path::new(compressed_name(path).unwrap_or(path));
    let (name, words) = (text(path.file_name()), words_of(text(path.file_name())));
    let rest = swapped(without_neutral_extension(name), &words, words.iter().map(|_| String::new()));
    let in_folder = path.parent().filter(|_| words.is_empty()).map(form).unwrap_or_default();
    format!("{in_folder}/{}{}", if rest.contains(char::is_alphanumeric) { "*" } else { "" }, form(path)).to_lowercase()
}

/// The same for the answer that the input at this `path` would usually have.
pub(crate) fn usual_answer_form(path: &str) -> Option<String> {
    Some(answer_form(by_usual_swaps(Path::new(path), 1)?.to_str()?))
}

fn extension(name: &str) -> &str {
    &name[without_neutral_extension(name).len()..]
}

/// Changes `path` as `other` was changed to give its `answer`, part by part from the end.
fn like_example(path: &Path, other: &Path, answer: &Path) -> Option<PathBuf> {
    if path.parent() == other.parent() {
        return Some(answer.with_file_name(like_part(
            text(path.file_name()),
            text(other.file_name()),
            text(answer.file_name()),
        )?));
    }
    let mut parts: Vec<_> = path.iter().map(OsStr::to_owned).collect();
    (other.iter().count() == answer.iter().count()).then_some(())?;
    for (part, (from, to)) in parts.iter_mut().rev().zip(other.iter().rev().zip(answer.iter().rev())) {
        if from != to {
            *part = like_part(part.to_str()?, from.to_str()?, to.to_str()?)?.into();
        }
    }
    Some(parts.into_iter().collect())
}

fn like_part(name: &str, from: &str, to: &str) -> Option<String> {
    let (words, new_words) = (words_of(name), words_of(to));
    let (stem, old_stem) = (without_neutral_extension(name), without_neutral_extension(from));
    if let Some(ending) = to.strip_prefix(old_stem) {
        // As `01` becomes `01.a`.
        return Some(format!("{stem}{ending}"));
    }
    (words.len() == new_words.len() && words.len() == words_of(from).len())
        .then(|| swapped(stem, &words, new_words.into_iter().map(|word| to[word.span].to_owned())) + extension(to))
}

/// `in` becomes `out`. So does a folder of that name, if it is below the argument or the twin exists.
fn by_usual_swaps(path: &Path, depth: usize) -> Option<PathBuf> {
    let (folder, name) = (path.parent()?, path.file_name()?.to_str()?);
    let twin = usual_swap(text(folder.file_name())).map(|twin| folder.with_file_name(twin));
    let is_only_a_word =
        || words_of(text(folder.file_name())).iter().any(|word| word.span.len() == text(folder.file_name()).len());
    match twin.filter(|twin| twin.is_dir() || depth > 0 && is_only_a_word()) {
        Some(twin) => Some(twin.join(usual_swap(name).as_deref().unwrap_or(name))),
        None => Some(folder.join(usual_swap(name)?)),
    }
}

/// `name` with its last word swapped, if that is an input's.
fn usual_swap(name: &str) -> Option<String> {
    let word = words_of(name).pop().filter(|word| word.role == Role::Input)?;
    let old = &name[word.span.clone()];
    let mut new = match old.to_ascii_lowercase().as_str() {
        "i" => "o",
        "input" => "output",
        "inputs" => "outputs",
        "입력" => "출력",
        _ => "out",
    }
    .to_owned();
    if !old.contains(char::is_lowercase) {
        new.make_ascii_uppercase();
    } else if old.starts_with(char::is_uppercase) {
        new[..1].make_ascii_uppercase();
    }
    Some(swapped(name, &[word], [new]))
}

fn swapped(name: &str, words: &[Word], new: impl IntoIterator<Item = String, IntoIter: DoubleEndedIterator>) -> String {
    let mut name = name.to_owned();
    words.iter().rev().zip(new.into_iter().rev()).for_each(|(word, new)| name.replace_range(word.span.clone(), &new));
    name
}

/// `mine.txt` becomes `mine.ans`, and `case.1` becomes `case.1.ans`.
fn with_extension(path: &Path, new: &str) -> PathBuf {
    let is_neutral = !extension(&path.file_name().unwrap_or_default().to_string_lossy()).is_empty();
    if is_neutral { path.with_extension(new) } else { path.with_added_extension(new) }
}
