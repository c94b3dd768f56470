//! What each student is called, in the sheet and on a page. It stays the same when the student hands in other files.

use std::collections::{HashMap, HashSet};

use gridwave_cases::folder_of;

use super::work::last_parts;
use crate::language::stem_and_extension;

/// Well within what file systems allow.
const MOST_NAME_BYTES: usize = 200;

/// The student and the file's own path, if `path` is named as Moodle, Blackboard or Canvas names it.
pub(super) fn on_a_platform(path: &str) -> Option<(&str, String)> {
    if let Some((student, rest)) = path.split_once("_assignsubmission_") {
        return Some((student, rest.split_once(['/', '_']).map_or(rest, |(_, own)| own).into()));
    }
    if let Some((student, rest)) =
        path.split_once("_attempt_").filter(|(_, rest)| rest.starts_with(|char: char| char.is_ascii_digit()))
    {
        return Some((student, rest.split_once('_').map_or(rest, |(_, own)| own).into()));
    }
    on_canvas(path)
}

pub(super) fn on_canvas(path: &str) -> Option<(&str, String)> {
    let is_number = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit());
    let (student, rest) = path.split_once('_').filter(|(student, _)| !student.contains('/'))?;
    let (number, rest) = rest.trim_start_matches("LATE_").trim_start_matches("late_").split_once('_')?;
    let (upload, own) = rest.split_once('_').filter(|(upload, _)| is_number(number) && is_number(upload))?;
    let student = &path[..(path.len() - own.len() - upload.len() - 2).max(student.len())];
    // A file that is handed in again gets a number.
    let renumbered = own
        .rsplit_once('.')
        .and_then(|(stem, end)| Some((stem.rsplit_once('-').filter(|(_, again)| is_number(again))?.0, end)));
    Some((student, renumbered.map_or(own.into(), |(stem, end)| format!("{stem}.{end}"))))
}

/// Whose the file or archive called `name` is. Canvas's mark of late work is no part of that.
pub(super) fn owner_of(name: &str) -> String {
    let on_time = |(student, _): (&str, _)| student.replace("_LATE_", "_").replace("_late_", "_");
    on_a_platform(name).map_or_else(|| stem_and_extension(name).0.into(), on_time)
}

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

/// One for each student, who is given as a name and the path of the upload. They differ even as the names of files.
///
/// Where several share a name, none of them keeps it, so that it cannot pass from one to another. The folders that their
/// work is in tell them apart, or else their uploads do.
pub(super) fn identities(students: &[(&str, &str)]) -> Vec<String> {
    let mut sharers = HashMap::<String, Vec<(&str, &str)>>::new();
    students.iter().for_each(|&student| sharers.entry(key(student.0)).or_default().push(student));
    let mut taken: HashSet<String> = sharers.keys().cloned().collect();
    let identity = |&student: &(&str, &str)| {
        let all @ [_, _, ..] = &sharers[&key(student.0)][..] else { return student.0.into() };
        let in_folders =
            |(name, upload): (&str, &str), count| last_parts(&[folder_of(upload), name].concat(), count).to_owned();
        let is_own = |&count: &usize| {
            all.iter().filter(|&&other| key(&in_folders(other, count)) == key(&in_folders(student, count))).count() == 1
        };
        let own = (2..5).find(is_own).map_or(last_parts(student.1, 2).into(), |count| in_folders(student, count));
        free_name(&own, &mut taken)
    };
    students.iter().map(identity).collect()
}
