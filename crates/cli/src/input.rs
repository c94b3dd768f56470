//! Finding what a command is to work on, and saying what is wrong with it.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anyhow::{Result, bail, ensure};
use gridwave_batch::internal::{Case, Fault, Input, Source, path_name, printable};
use gridwave_batch::{Batch, Suite};
use gridwave_core::{Problem, ReadError};

use crate::console;
use crate::exit::Exit;
use crate::session::Session;

/// The cases under `paths`, and what the paths that cannot be read make of the exit code.
pub(crate) fn suite(session: &Session, paths: &[PathBuf]) -> (Suite, Exit) {
    let suite = Suite::find(paths);
    suite.warnings().iter().for_each(|warning| session.warn(warning));
    suite.errors().iter().for_each(|error| console::error(format_args!("{error}; check the path")));
    if suite.inputs().is_empty() && suite.errors().is_empty() {
        let passed_over = gridwave_core::internal::plural(suite.passed_over(), "file");
        console::error(format_args!(
            "no cases found ({passed_over} passed over): name inputs like 1.in, or make some with `gridwave gen`"
        ));
    }
    let exit = Exit::CouldNotRun.when(suite.inputs().is_empty() || !suite.errors().is_empty());
    (suite, exit)
}

/// The cases in one file, or on standard input.
pub(crate) fn cases(session: &Session, path: &Path, batch: &Batch) -> Result<Vec<Case>> {
    let input = if path == Path::new("-") {
        if io::stdin().is_terminal() {
            session.say("Reading standard input: paste a case, then press Ctrl-D.");
        }
        Input::new("stdin".into(), Source::Stdin)
    } else {
        Input::new(path_name(path), Source::Disk(path.into()))
    };
    let cases = input.load(&batch.reader());
    if let Err(fault @ (Fault::Unreadable(_) | Fault::Unusable(_))) = &cases[0].problem {
        let holds_many =
            path.is_dir() || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
        ensure!(!holds_many, "{} is not one input: name a file that holds one, or use `gridwave batch`", input.name);
        ensure!(matches!(fault, Fault::Unusable(_)), "{}: {fault}; check the path", input.name);
    }
    Ok(cases)
}

/// The one case in `path`, or the one that `FILE#N` picks. If it is invalid, that is said, and there is none.
pub(crate) fn one_case(session: &Session, path: &Path, batch: &Batch) -> Result<Option<Problem>> {
    let numbered = path.to_str().and_then(|name| name.rsplit_once('#')).filter(|_| !path.exists());
    let (path, number) =
        match numbered.and_then(|(file, number)| Some((Path::new(file), number.parse::<usize>().ok()?))) {
            Some((file, number)) => (file, Some(number)),
            None => (path, None),
        };
    let cases = cases(session, path, batch)?;
    let count = cases.len();
    match cases.into_iter().nth(number.unwrap_or(1).wrapping_sub(1)).filter(|_| number.is_some() || count == 1) {
        Some(case) => Ok(problem(session, case)),
        None => bail!(
            "{0} holds {1}: pick one, as in '{0}#1'",
            path_name(path),
            gridwave_core::internal::plural(count, "case")
        ),
    }
}

/// The problem of `case`, after its warnings. If it is invalid, that is said instead.
pub(crate) fn problem(session: &Session, case: Case) -> Option<Problem> {
    case.warnings.iter().for_each(|warning| session.warn(format_args!("{}: {warning}", case.name)));
    let explain = |fault: Fault| match fault {
        Fault::Malformed(error) => console::to_stderr(marked(&case.name, &error)),
        other => console::error(format_args!("{}: {other}", case.name)),
    };
    case.problem.map_err(explain).ok()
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
