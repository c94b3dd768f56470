//! The folder of `judge --feedback`. It is one output: it has the pages of one run, and whatever gridwave did not write.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use gridwave_base::{path_name, plural};
use gridwave_judge::{Class, file_name};
use gridwave_render::Medium;

use crate::destination::{Content, Destination, Force, check_folder_name};
use crate::endings::ending_among;
use crate::session::Session;

const PAGE: Content = Content::Rendered(Medium::Feedback);

pub(super) struct Pages {
    folder: PathBuf,
    by_student: BTreeMap<String, Destination>,
}

/// The pages that gridwave has written in `folder`.
pub(super) fn pages_in(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    paths
        .filter(|path| ending_among("html", path).is_some() && path.is_file() && !path.is_symlink() && PAGE.is_in(path))
        .collect()
}

impl Pages {
    /// Fails if any page in `folder` cannot be written, or would replace something else.
    pub(super) fn check(folder: &Path, class: &Class, force: &Force, read: &[&Path]) -> Result<Self> {
        check_folder_name(folder)?;
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", path_name(folder)))?;
        let page = |student: &String| {
            let path = folder.join(file_name(student) + ".html");
            Ok((student.clone(), force.check(PAGE, &path, read.iter().copied())?))
        };
        let by_student = class.submissions.iter().map(|one| page(&one.student)).collect::<Result<_>>()?;
        Ok(Self { folder: folder.into(), by_student })
    }

    /// Has `fill` write each student's page, and removes the other pages. A run that was interrupted, or has no results,
    /// leaves an earlier run's pages as they are.
    pub(super) fn write(
        &self,
        session: &Session,
        has_results: bool,
        fill: impl Fn(&str, &mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let (mut earlier, folder) = (pages_in(&self.folder), path_name(&self.folder));
        if !earlier.is_empty() && (session.is_interrupted() || !has_results) {
            crate::console::warning(format_args!(
                "the pages in {folder} are left as they were: they are not from this run"
            ));
            return Ok(());
        }
        earlier.retain(|path| !self.by_student.values().any(|page| page.is_at(path)));
        let remove =
            |path: &PathBuf| fs::remove_file(path).with_context(|| format!("cannot remove {}", path_name(path)));
        let mut outcomes: Vec<Result<()>> = earlier.iter().map(remove).collect();
        if let removed @ 1.. = outcomes.iter().flatten().count() {
            session.say(format_args!("removed {} of an earlier run from {folder}", plural(removed, "page")));
        }
        // A page that cannot be written costs the others nothing, and an interruption from now on must not mix two runs.
        let write = |(student, page): (&String, &Destination)| {
            page.even_if_interrupted().write(session, |out| fill(student, out))
        };
        outcomes.extend(self.by_student.iter().map(write));
        outcomes.into_iter().collect()
    }
}
