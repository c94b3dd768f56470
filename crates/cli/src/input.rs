//! Finding what a command is to work on, and saying what is wrong with it.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anyhow::{Result, bail, ensure};
use gridwave_base::{path_name, plural, printable};
use gridwave_batch::{Batch, Suite, Verdict};
use gridwave_cases::{Case, Input, LoadError};
use gridwave_core::{Problem, Question, ReadError};
use gridwave_search::Saved;

use crate::console;
use crate::exit::Exit;
use crate::question::ask;
use crate::session::Session;

/// A valid case.
pub(crate) struct Given {
    pub(crate) name: String,
    pub(crate) problem: Problem,
    /// The search of its garden, if its file is a checkpoint or a part.
    pub(crate) checkpoint: Option<Arc<Saved>>,
}

/// The cases under `paths`, for a command that writes no rows, and what the paths that cannot be read make of its exit code.
pub(crate) fn suite(session: &Session, paths: &[PathBuf]) -> (Suite, Exit) {
    let suite = suite_for_rows(session, paths);
    let orphans = suite.gaps().filter(|gap| gap.verdict == Verdict::Missing);
    orphans.for_each(|orphan| session.warn(format_args!("{}: {}", orphan.case, orphan.note())));
    let exit = Exit::CouldNotRun.when(suite.is_empty() || !suite.unread().is_empty());
    (suite, exit)
}

/// The cases under `paths`. A path that cannot be read is named at once, since its row comes last.
pub(crate) fn suite_for_rows(session: &Session, paths: &[PathBuf]) -> Suite {
    let suite = Suite::find(paths);
    suite.warnings().iter().for_each(|warning| session.warn(warning));
    for unread in suite.unread() {
        let advice = if Path::new(&unread.path).symlink_metadata().is_err()
            && paths.iter().any(|path| path_name(path) == unread.path)
        {
            "; check the path"
        } else {
            ""
        };
        console::error(format_args!("{unread}{advice}"));
    }
    if suite.is_empty() && suite.unread().is_empty() {
        let passed_over = plural(suite.passed_over(), "file");
        console::error(format_args!(
            "no cases found ({passed_over} passed over): name inputs like 1.in, or make some with `gridwave gen`"
        ));
    }
    suite
}

/// The cases in one file, or on standard input.
pub(crate) fn cases(
    session: &Session,
    input: &Input,
    path: &Path,
    batch: &Batch,
    question: &Question,
) -> Result<impl Iterator<Item = Case>> {
    if path == Path::new("-") && io::stdin().is_terminal() {
        session.say("Reading standard input: paste a case, then press Ctrl-D.");
    }
    let mut cases = input.cases(&batch.reader().any_fluids(question.has_fluids())).peekable();
    if let Some(Err(fault @ (LoadError::Unreadable(_) | LoadError::NotText { .. } | LoadError::TooLarge(_)))) =
        cases.peek().map(|case| &case.problem)
    {
        let holds_many = path.is_dir() || gridwave_cases::is_archive(path);
        ensure!(!holds_many, "{} is not one input: name a file that holds one, or use `gridwave batch`", input.name);
        ensure!(!matches!(fault, LoadError::Unreadable(_)), "{}: {fault}; check the path", input.name);
    }
    if let Some(Err(fault @ LoadError::Checkpoint(_))) = cases.peek().map(|case| &case.problem) {
        bail!("{}: {fault}", input.name);
    }
    Ok(cases)
}

/// The file of `FILE` or `FILE#N`, and the number.
pub(crate) fn file_of(path: &Path) -> (&Path, Option<usize>) {
    let numbered = path.to_str().and_then(|name| name.rsplit_once('#')).filter(|_| !path.exists());
    numbered.and_then(|(file, number)| Some((Path::new(file), Some(number.parse().ok()?)))).unwrap_or((path, None))
}

/// The one case in `path`, or the one that `FILE#N` picks, with `question`. If it is invalid, that is said, and there is none.
pub(crate) fn one_case(session: &Session, path: &Path, batch: &Batch, question: &Question) -> Result<Option<Given>> {
    let (path, number) = file_of(path);
    let (input, mut count) = (Input::at(path), 0);
    let picked = cases(session, &input, path, batch, question)?.inspect(|_| count += 1).find(|case| match number {
        Some(number) => case.number + 1 == number,
        None => case.number == 0 && case.is_last,
    });
    match picked {
        Some(case) => Ok(valid(session, ask(case, question)?)),
        None => bail!("{0} holds {1}: pick one, as in '{0}#1'", path_name(path), plural(count, "case")),
    }
}

/// `case`, after its warnings. If it is invalid, that is said instead.
pub(crate) fn valid(session: &Session, case: Case) -> Option<Given> {
    case.warnings.iter().for_each(|warning| session.warn(format_args!("{}: {warning}", case.name)));
    let explain = |fault: LoadError| match fault {
        LoadError::Malformed(error) => console::to_stderr(marked(&case.name, &error)),
        other => console::error(format_args!("{}: {other}", case.name)),
    };
    Some(Given { problem: case.problem.map_err(explain).ok()?, name: case.name, checkpoint: case.checkpoint })
}

/// The faulty line with the place marked, and what to change.
fn marked(name: &str, error: &ReadError) -> String {
    let (line, mark) = error.excerpt();
    let [before, after] = [&line[..mark], &line[mark..]].map(|part| printable(&part.replace('\t', " ")).into_owned());
    let span = before.len()..before.len() + after.chars().next().map_or(0, char::len_utf8);
    let snippet = Snippet::source(before + &after)
        .line_start(error.line())
        .annotation(AnnotationKind::Primary.span(span).label(error.advice()));
    let title = Level::ERROR.primary_title(printable(&format!("{name}: {error}")).into_owned());
    Renderer::styled().render(&[Group::with_title(title).element(snippet)])
}
