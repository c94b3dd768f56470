//! Whose each file of a download is.
//!
//! Below the folders that wrap the whole download, each folder, archive or file is one student's. Where a learning platform
//! has put a student's name and number before each file's name, that counts instead.

use std::collections::{HashMap, HashSet};

use gridwave_cases::{TreeFile, folder_of, last_part, naturally};

use super::code;
use super::identity::{on_a_platform, on_canvas, owner_of};
use super::programs::{is_tool, programs};
use super::work::{WorkFile, is_among, is_folder_of_tests, last_parts};
use crate::language::{Language, stem_and_extension};

/// What an editor or a package manager made.
const GENERATED: [&str; 5] = ["node_modules", "__pycache__", "venv", "CMakeFiles", "site-packages"];
/// The folders of a project, as against those of students. Letter case counts, since a student may be called Bin.
const PROJECT_FOLDERS: [&str; 11] =
    ["src", "source", "include", "inc", "lib", "bin", "build", "out", "target", "docs", "data"];
/// The stems and the extensions of files that come with a download or a project, and are no one's solution.
const NOTES: &str = "readme license makefile cmakelists index manifest notes requirements input output thumbs";
const DATA: &str = "in out ans csv tsv xlsx json toml lock xml yaml yml ini";

/// One student's files.
pub(super) struct Student<'f> {
    /// That of the upload, if there is only one.
    pub(super) name: String,
    /// The same without what belongs to the upload, such as its number or its extension.
    pub(super) owner: String,
    pub(super) files: Vec<WorkFile<'f>>,
}

/// A download, sorted out.
pub(super) struct Download<'f> {
    /// The folder around all of it, with its final slash.
    pub(super) top: &'f str,
    pub(super) students: Vec<Student<'f>>,
    /// The tools and the folders of tests that lie among the students.
    pub(super) tools: Vec<&'f str>,
}

/// The files in natural order, with only those folders that are empty.
pub(super) fn tidied(mut files: Vec<TreeFile>) -> Vec<TreeFile> {
    files.retain(|file| !file.name.split('/').any(|part| GENERATED.contains(&part)));
    let parents = files
        .iter()
        .flat_map(|file| file.name.trim_end_matches('/').match_indices('/').map(|(slash, _)| &file.name[..=slash]));
    let mut listed: HashSet<String> = parents.map(Into::into).collect();
    files.retain(|file| !file.name.ends_with('/') || listed.insert(file.name.clone()));
    files.sort_by(|one, other| naturally(&one.name, &other.name));
    files
}

fn first_part(path: &str) -> &str {
    path.split('/').next().unwrap_or(path)
}

/// Whether `path`, from the top, is no student's: a note, data, or a folder of tests.
fn is_common(path: &str) -> bool {
    let (stem, extension) = stem_and_extension(path);
    match path.split_once('/') {
        Some((folder, _)) => is_folder_of_tests(folder),
        None => Language::of(path).is_none() && (is_among(NOTES, stem) || is_among(DATA, &extension)),
    }
}

fn top_of(files: &[TreeFile]) -> &str {
    let mut top = "";
    loop {
        let below = || files.iter().filter_map(|file| Some((&*file.name, file.name.strip_prefix(top)?)));
        let has_work = below().any(|(_, path)| !is_common(path));
        let mut own = below().filter(|(_, path)| !has_work || !is_common(path));
        let folder = own
            .next()
            .and_then(|(name, path)| Some(&name[..=top.len() + path.find('/')?]).filter(|folder| *folder != name));
        match folder.filter(|folder| own.all(|(name, _)| name.starts_with(folder))) {
            Some(folder) => top = folder,
            None => return top,
        }
    }
}

/// The folders of tests that lie in `top`, or beside the way to it.
fn folders_of_tests<'f>(files: &'f [TreeFile], top: &str) -> Vec<&'f str> {
    let outermost = |name: &'f str| {
        name.match_indices('/').map(|(slash, _)| &name[..=slash]).find(|folder| !top.starts_with(folder))
    };
    let folders = files.iter().filter_map(|file| outermost(&file.name));
    let mut folders: Vec<&str> = folders.filter(|folder| is_folder_of_tests(last_parts(folder, 1))).collect();
    folders.dedup();
    folders
}

/// All of `files` as one student's, if they are plainly one program: everything at the top belongs to that.
fn one_project<'f>(files: &'f [TreeFile], top: &str) -> Option<Student<'f>> {
    let below = files.iter().filter(|file| file.name.starts_with(top));
    let works: Vec<WorkFile> = below.map(|file| WorkFile::new(file, &file.name, top.len())).collect();
    // A class has a program for each student, and comparing them all would be slow.
    let few = works.iter().filter(|work| work.can_start() && !work.is_among_tests).nth(40).is_none();
    let [program] = &few.then(|| programs(&works))?.ok()?[..] else { return None };
    let (main, path) = (&works[program.main()], |work: &WorkFile<'f>| &work.file.name[top.len()..]);
    let language = main.language()?;
    let named: Vec<&str> =
        program.parts.iter().flat_map(|&part| code::names_used(language, works[part].text())).collect();
    let belongs = |(index, work): (usize, &WorkFile<'f>)| match path(work).split_once('/') {
        _ if is_common(path(work)) || first_part(path(work)) == first_part(path(main)) && path(work).contains('/') => {
            true
        }
        Some((folder, _)) => PROJECT_FOLDERS.contains(&folder) || named.contains(&folder),
        None if program.parts.contains(&index) => {
            index == program.main() || named.contains(&work.stem()) || !work.draws_on(language, &works).is_empty()
        }
        None => work.is_header() || is_tool(index, &works),
    };
    works.iter().enumerate().all(belongs).then_some(())?;
    let folder = top.rsplit('/').find(|folder| !folder.is_empty() && !PROJECT_FOLDERS.contains(folder));
    let on_platform = main.file.name.split('/').find(|part| on_a_platform(part).is_some()).map(owner_of);
    let owner = on_platform.or(folder.map(Into::into)).unwrap_or_else(|| owner_of(last_part(&main.file.name)));
    Some(Student { name: folder.unwrap_or(last_part(&main.file.name)).into(), owner, files: works })
}

impl<'f> Download<'f> {
    pub(super) fn new(files: &'f [TreeFile]) -> Self {
        let top = top_of(files);
        let mut tools = folders_of_tests(files, top);
        if let Some(student) = one_project(files, top) {
            return Self { top, students: vec![student], tools };
        }
        let below = || files.iter().filter_map(|file| Some((file, file.name.strip_prefix(top)?)));
        // A student may be called `test`.
        let has_solution = |folder: &str| {
            below().any(|(file, path)| file.name.starts_with(folder) && WorkFile::new(file, path, 0).is_solution())
        };
        let named_like_tests: Vec<&str> = tools.extract_if(.., |folder| has_solution(folder)).collect();
        let is_work = |(file, path): &(&TreeFile, &str)| {
            !is_common(path)
                || on_a_platform(path).is_some()
                || named_like_tests.iter().any(|folder| file.name.starts_with(folder))
        };
        // In `boj_3197_20231234_kim.py`, what looks like Canvas's prefix is the problem's. It starts everyone's solutions.
        let prefixed = || {
            below().filter_map(|(file, path)| Some((on_canvas(path)?.0.split('_').next()?.to_lowercase(), file, path)))
        };
        let solutions = prefixed().filter(|&(_, file, path)| WorkFile::new(file, path, 0).is_solution());
        let is_shared = HashSet::<String>::from_iter(prefixed().map(|(word, ..)| word)).len() == 1
            && HashSet::<&str>::from_iter(solutions.map(|(.., path)| first_part(path))).len() > 1;
        let on_a_platform =
            |path| on_a_platform(path).filter(|own| !is_shared || on_canvas(path).as_ref() != Some(own));
        let is_loose = |path: &'f str| !path.contains('/') && on_a_platform(path).is_none();
        let (mut students, mut headers) = (Vec::<Student>::new(), Vec::new());
        // Sources come first, so that a report called `ann.pdf` can join `ann.py`.
        let (sources, others): (Vec<_>, Vec<_>) =
            below().filter(is_work).partition(|(_, path)| !is_loose(path) || Language::of(path).is_some());
        let mut places = HashMap::<(bool, String), usize>::new();
        for (file, path) in sources.into_iter().chain(others) {
            let own = |key: &'f str, wrapping| (key, key.to_owned(), WorkFile::new(file, path, wrapping));
            let (key, owner, work) = match on_a_platform(path) {
                Some((student, own_path)) => (student, owner_of(path), WorkFile::new(file, &own_path, 0)),
                None if is_loose(path) => own(stem_and_extension(path).0, 0),
                None => own(first_part(path), first_part(path).len()),
            };
            // Each loose source is a student, whom only a loose report can join.
            let is_own_program = is_loose(path) && work.language().is_some();
            let place = |of_source| places.get(&(of_source, owner.clone())).filter(|_| !is_own_program);
            match place(false).or(place(is_loose(path))) {
                _ if is_loose(path) && work.is_header() => headers.push(work),
                _ if is_own_program && work.is_named_as_a_tool() && code::is_for_testing(work.text()) => {
                    tools.push(&*file.name)
                }
                Some(&place) => {
                    if !is_loose(path) && students[place].name != first_part(path) {
                        students[place].name = key.into();
                    }
                    students[place].files.push(work);
                }
                None => {
                    places.entry((is_own_program, owner.clone())).or_insert(students.len());
                    let name = if key.contains('/') { key } else { first_part(path) };
                    students.push(Student { name: name.into(), owner, files: vec![work] });
                }
            }
        }
        let is_loose_source = |student: &&mut Student| {
            folder_of(&student.files[0].file.name) == top && student.files[0].language().is_some()
        };
        students.iter_mut().filter(is_loose_source).for_each(|student| student.files.extend(headers.iter().cloned()));
        students.sort_by(|one, other| naturally(&one.name, &other.name));
        Self { top, students, tools }
    }
}
