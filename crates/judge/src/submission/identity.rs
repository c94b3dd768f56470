//! What each student is called, in the sheet and on a page. It stays the same when the student hands in other files.

use std::collections::{HashMap, HashSet};

use super::students::owner_of;
use super::work::last_parts;

/// Well within what file systems allow.
const MOST_NAME_BYTES: usize = 200;

/// `name` as that of a file or a folder. A long one keeps its end, where platforms put the student.
pub fn file_name(name: &str) -> String {
    let plain: String =
        name.chars().map(|char| if char.is_alphanumeric() || ".-+ ".contains(char) { char } else { '_' }).collect();
    let plain = plain[plain.ceil_char_boundary(plain.len().saturating_sub(MOST_NAME_BYTES))..]
        .trim_matches(['.', '_', ' ', '-']);
    if plain.is_empty() { "program" } else { plain }.into()
}

/// What two names must differ in, to be two files on any file system.
fn key(name: &str) -> String {
    file_name(name).to_lowercase()
}

/// `name`, with a number if its file is `taken`.
pub fn free_name(name: &str, taken: &mut HashSet<String>) -> String {
    let mut names = [name.to_owned()].into_iter().chain((2..).map(|count| format!("{name}-{count}")));
    names.find(|name| taken.insert(key(name))).expect("some number is free")
}

/// One for each student, who is given as a name and the path of the work. They differ even as the names of files.
///
/// Where several share a name, none of them keeps it, so that it cannot pass from one to another. Their paths tell them apart.
pub(super) fn identities(students: &[(&str, &str)]) -> Vec<String> {
    // Nobody is called `main`, but the folder around that may be named for its author.
    let names = students.iter().map(|&(name, path)| match last_parts(path, 2).split_once('/') {
        Some((folder, _)) if key(name) == "main" && !folder.ends_with('.') => owner_of(folder),
        _ => name.to_owned(),
    });
    let (names, mut sharers) = (Vec::from_iter(names), HashMap::<String, Vec<&str>>::new());
    names.iter().zip(students).for_each(|(name, (_, path))| sharers.entry(key(name)).or_default().push(path));
    let mut taken: HashSet<String> = sharers.keys().cloned().collect();
    let identity = |(name, (_, path)): (String, &(&str, &str))| {
        let paths @ [_, _, ..] = &sharers[&key(&name)][..] else { return name };
        let differ = |&count: &usize| {
            HashSet::<String>::from_iter(paths.iter().map(|path| key(last_parts(path, count)))).len() == paths.len()
        };
        free_name(last_parts(path, (2..5).find(differ).unwrap_or(2)), &mut taken)
    };
    names.into_iter().zip(students).map(identity).collect()
}
