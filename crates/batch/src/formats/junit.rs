//! JUnit's XML, for CI systems. It starts with its totals, so it is written at the end.

use std::io::{self, Write};

use gridwave_base::printable;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::account::Bearing;
use crate::record::{Record, Verdict};

/// A test suite for each program.
#[derive(Debug, Default)]
pub(super) struct Junit(Vec<TestSuite>);

impl Junit {
    /// The file is green only if the run passes.
    pub(super) fn add(&mut self, row: &Record, bearing: Bearing) {
        let mut status = match (row.verdict, bearing) {
            (Verdict::Accepted, _) => TestCaseStatus::success(),
            // A case is spared only after a failure.
            (_, Bearing::Fine) | (Verdict::Skipped, Bearing::Wrong) => TestCaseStatus::skipped(),
            (verdict, Bearing::Wrong) if verdict != Verdict::Unchecked && !verdict.blames_the_tests() => {
                TestCaseStatus::non_success(NonSuccessKind::Failure)
            }
            _ => TestCaseStatus::non_success(NonSuccessKind::Error),
        };
        let parts = [row.verdict.to_string(), row.expected_and_given(), row.note()];
        let message = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ");
        // GitLab shows only the description.
        status.set_type(row.verdict.to_string()).set_message(legal(&message)).set_description(legal(&message));

        let mut case = TestCase::new(legal(&row.title()), status);
        case.time = row.time;
        self.push(row.program.as_deref(), case);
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

    pub(super) fn write<W: Write>(mut self, mut out: W) -> io::Result<W> {
        if self.0.is_empty() {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
            status.set_message("nothing was run").set_description("nothing was run");
            self.push(None, TestCase::new("gridwave", status));
        }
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
