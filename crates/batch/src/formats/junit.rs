//! JUnit's XML, for CI systems. It starts with its totals, so it is written at the end.

use std::io::{self, Write};
use std::time::Duration;

use gridwave_base::printable;
use gridwave_cases::Unread;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::row::Row;
use crate::record::Verdict;

/// A test suite for each program.
#[derive(Debug, Default)]
pub(super) struct Junit(Vec<TestSuite>);

impl Junit {
    pub(super) fn add(&mut self, row: &Row) {
        let mut status = match row.verdict {
            Verdict::Accepted => TestCaseStatus::success(),
            Verdict::Unchecked | Verdict::Skipped => TestCaseStatus::skipped(),
            Verdict::Invalid => TestCaseStatus::non_success(NonSuccessKind::Error),
            _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
        };
        let expected = row.expected.map(|expected| format!("expected {expected}"));
        let details: Vec<String> =
            expected.into_iter().chain(row.answer.as_ref().map(|answer| format!("got {answer}"))).collect();
        let parts = [row.verdict.to_string(), details.join(", "), row.note.clone()];
        let message = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ");
        // GitLab shows only the description.
        status.set_type(row.verdict.to_string()).set_message(legal(&message)).set_description(legal(&message));

        let mut case = TestCase::new(legal(&row.case), status);
        case.time = row.time_ms.and_then(|millis| Duration::try_from_secs_f64(millis / 1e3).ok());
        self.push(row.program.as_deref(), case);
    }

    pub(super) fn add_unread(&mut self, unread: &Unread) {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
        status.set_message(legal(&unread.to_string())).set_description(legal(&unread.to_string()));
        self.push(None, TestCase::new(legal(&unread.path), status));
    }

    fn push(&mut self, program: Option<&str>, mut case: TestCase) {
        let name = legal(program.unwrap_or("gridwave"));
        // Jenkins takes all before the last dot for a package.
        case.set_classname(name.replace('.', "_"));
        let at = self.0.iter().position(|suite| suite.name.as_str() == name).unwrap_or_else(|| {
            self.0.push(TestSuite::new(name));
            self.0.len() - 1
        });
        self.0[at].add_test_case(case);
    }

    pub(super) fn write<W: Write>(self, mut out: W) -> io::Result<W> {
        let mut report = Report::new("gridwave");
        // Through a string, since the library's errors hide a closed pipe.
        let xml = report.add_test_suites(self.0).to_string().map_err(io::Error::other)?;
        out.write_all(xml.as_bytes()).map(|()| out)
    }
}

/// Whether a file with this `start` is one of these.
pub(super) fn is_own(start: &str) -> bool {
    start.starts_with("<?xml") && start.contains(r#"<testsuites name="gridwave""#)
}

/// XML cannot hold a control character, or these two.
fn legal(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}
