//! What an audit finds, for a program and for a person.

use gridwave_base::plural;
use gridwave_core::Kind;
use serde_json::{Value, json};

/// What one test does to one mistake or solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Catch {
    /// It fails the test.
    Caught,
    /// It passes the test.
    Passed,
    /// The test is of the other problem or beyond the contest's limits, or it is large and smaller ones have caught it twice.
    NotRun,
}

/// A mistake or a solution, against every test.
#[derive(Debug)]
pub struct Suspect {
    /// The mistake's id, or the solution's name.
    pub name: String,
    /// A mistake's problem, and the words that follow "a solver that".
    pub mistake: Option<(Kind, &'static str)>,
    /// One for each test.
    pub catches: Vec<Catch>,
}

/// What an audit finds.
#[derive(Debug, Default)]
pub struct AuditReport {
    /// The names of the tests that could be solved.
    pub tests: Vec<String>,
    /// The mistakes, and then the solutions.
    pub rows: Vec<Suspect>,
    /// The extremes that no test reaches: each one's problem, id and words.
    pub(super) missed: Vec<(Kind, &'static str, &'static str)>,
    /// Tests that are the same case.
    pub(super) duplicates: Vec<Vec<String>>,
    /// Tests that can all be deleted with nothing lost.
    pub(super) redundant: Vec<String>,
    /// Each with what is wrong.
    pub(super) wrong_answers: Vec<(String, String)>,
    pub(super) invalid: Vec<(String, String)>,
}

/// One sort of finding, in words.
#[derive(Debug)]
pub struct Section {
    /// What they are.
    pub heading: &'static str,
    /// Whether they fail the audit.
    pub is_grave: bool,
    /// At least one.
    pub lines: Vec<String>,
}

impl Suspect {
    /// The indices of the tests that catch it.
    pub(super) fn catchers(&self) -> impl Iterator<Item = usize> {
        self.catches.iter().enumerate().filter(|&(_, &catch)| catch == Catch::Caught).map(|(index, _)| index)
    }

    /// Its name, and a mistake's problem.
    pub fn label(&self) -> String {
        self.mistake.map_or(self.name.clone(), |(kind, _)| format!("{kind}: {}", self.name))
    }
}

impl AuditReport {
    pub(super) fn caught(&self, times: usize) -> impl Iterator<Item = &Suspect> {
        self.rows.iter().filter(move |row| row.catchers().count() == times)
    }

    /// Whether adding tests could mend something.
    pub fn has_gaps(&self) -> bool {
        self.caught(0).next().is_some() || !self.missed.is_empty()
    }

    /// Whether nothing survives, nothing is missed, and every file is right.
    pub fn passes(&self) -> bool {
        !self.has_gaps() && self.wrong_answers.is_empty() && self.invalid.is_empty()
    }

    /// Each mistake's id, with what it stands for.
    pub fn meanings(&self) -> Vec<String> {
        self.rows.iter().filter_map(|row| Some(format!("{}: it {}", row.label(), row.mistake?.1))).collect()
    }

    /// Those that it has, the gravest first.
    pub fn sections(&self) -> Vec<Section> {
        let survivor =
            |row: &Suspect| row.mistake.map_or(row.label(), |(_, sentence)| format!("{}: it {sentence}", row.label()));
        let caught_once =
            |row: &Suspect| row.catchers().map(|test| format!("{}, by {}", row.label(), self.tests[test])).collect();
        let with_causes =
            |pairs: &[(String, String)]| pairs.iter().map(|(test, cause)| format!("{test}: {cause}")).collect();
        let all: [(_, _, Vec<String>); 7] = [
            ("Faults that no test catches", true, self.caught(0).map(survivor).collect()),
            (
                "Extremes that no test reaches",
                true,
                self.missed.iter().map(|(kind, id, words)| format!("{id}: no {kind} {words}")).collect(),
            ),
            ("Wrong answer files", true, with_causes(&self.wrong_answers)),
            ("Inputs that break the contest's format", true, with_causes(&self.invalid)),
            ("Caught by only one test", false, self.caught(1).map(caught_once).collect()),
            ("Duplicates", false, self.duplicates.iter().map(|names| names.join(" = ")).collect()),
            ("Tests that can all go, with no known mistake or extreme lost", false, self.redundant.clone()),
        ];
        all.into_iter()
            .filter(|(.., lines)| !lines.is_empty())
            .map(|(heading, is_grave, lines)| Section { heading, is_grave, lines })
            .collect()
    }

    /// All of it in a line.
    pub fn headline(&self) -> String {
        let files = [(self.wrong_answers.len(), "wrong answer"), (self.invalid.len(), "format error")]
            .into_iter()
            .filter(|&(count, _)| count > 0);
        let files: String = files.map(|(count, noun)| format!(", {}", plural(count, noun))).collect();
        let (caught, missed) = (self.rows.len() - self.caught(0).count(), plural(self.missed.len(), "extreme"));
        let what =
            if self.rows.iter().all(|row| row.mistake.is_some()) { "mistakes" } else { "mistakes and solutions" };
        format!(
            "{}: {caught} of {} {what} caught, {missed} missed{files}",
            plural(self.tests.len(), "test"),
            self.rows.len()
        )
    }

    /// One line of JSON, with the inputs that were `added`. Fields are only ever added.
    pub fn to_json(&self, added: &[String]) -> String {
        let row = |row: &Suspect| {
            let tests = |wanted| {
                self.tests
                    .iter()
                    .zip(&row.catches)
                    .filter(|&(_, &catch)| catch == wanted)
                    .map(|(test, _)| test)
                    .collect::<Vec<_>>()
            };
            let (kind, problem) = (
                if row.mistake.is_some() { "mistake" } else { "solution" },
                row.mistake.map(|(kind, _)| kind.to_string()),
            );
            json!({ "name": row.name, "kind": kind, "problem": problem, "caught_by": tests(Catch::Caught), "passes": tests(Catch::Passed) })
        };
        let names = |times| self.caught(times).map(|row| &row.name).collect::<Vec<_>>();
        let with_causes = |pairs: &[(String, String)]| {
            pairs.iter().map(|(test, cause)| json!({ "test": test, "cause": cause })).collect::<Value>()
        };
        let missed = self.missed.iter().map(
            |(kind, id, words)| json!({ "problem": kind.to_string(), "id": id, "note": format!("no {kind} {words}") }),
        );
        let line = json!({
            "passed": self.passes(),
            "tests": self.tests,
            "survivors": names(0),
            "caught_once": names(1),
            "missed": missed.collect::<Value>(),
            "duplicates": self.duplicates,
            "redundant": self.redundant,
            "wrong_answers": with_causes(&self.wrong_answers),
            "invalid": with_causes(&self.invalid),
            "grid": self.rows.iter().map(row).collect::<Value>(),
            "added": added,
        });
        format!("{line}\n")
    }
}
