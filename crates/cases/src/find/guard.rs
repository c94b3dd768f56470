//! Which files no output may replace, whether or not the run reads them. A forgotten name, as in
//! `-o tests/*.in`, makes an output of the first input.

use std::path::Path;

use gridwave_core::Reader;
use gridwave_host::Heading;

use super::walk::spelling_of;
use crate::source::Source;
use crate::words::Role;
use crate::{COLUMNS, answers, archive};

const TEST_EXTENSIONS: [&str; 3] = ["in", "inp", "ans"];
const SOURCE_EXTENSIONS: [&str; 15] =
    ["c", "cc", "cpp", "cxx", "c++", "h", "hh", "hpp", "py", "java", "js", "cjs", "mjs", "rs", "kt"];

/// Whether the file at `path` is a CSV or a stored file that gridwave wrote.
pub fn is_gridwaves(path: &Path) -> bool {
    let text = path.is_file().then(|| Source::Disk(path.into()).opening().ok()).flatten().unwrap_or_default();
    Heading::of(&text).is_some() || is_table(&text)
}

pub(super) fn is_table(text: &str) -> bool {
    text.trim_start_matches('\u{feff}').starts_with(COLUMNS)
}

/// Says why the file at `path` must not be replaced by results, or by a stored file of this `kind`.
pub fn check_replaceable(path: &Path, kind: Option<&str>) -> Result<(), String> {
    if !path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0) {
        return Ok(());
    }
    let text = Source::Disk(path.into()).opening().unwrap_or_default();
    let ends_in = |extensions: &[&str]| {
        path.extension().is_some_and(|own| extensions.iter().any(|other| own.eq_ignore_ascii_case(other)))
    };
    let is_named_like_an_answer = spelling_of(path).role().is_some_and(|word| word.role != Role::Input);
    let what = match Heading::of(&text) {
        Some(heading) if Some(heading.kind) == kind => return Ok(()),
        Some(heading) => return Err(format!("it holds a gridwave {}", heading.kind)),
        None if is_table(&text) => return Ok(()),
        None if Reader::default().finds_a_case(&text) => "holds a case",
        None if is_named_like_an_answer && answers::parse(&text).is_ok_and(|numbers| !numbers.is_empty()) => {
            "holds an answer"
        }
        None if ends_in(&TEST_EXTENSIONS) => "is named like a test",
        None if ends_in(&SOURCE_EXTENSIONS) => "is a program's source",
        None if archive::starts_like_one(path) => "is an archive",
        None => return Ok(()),
    };
    Err(format!("it {what}"))
}
