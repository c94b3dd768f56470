//! What a report is made from.

use std::time::Duration;

/// The results of one run.
#[derive(Debug)]
pub struct Report {
    /// What was run.
    pub title: String,
    /// When the page was made.
    pub made: String,
    /// Whether the run was stopped before its end.
    pub is_interrupted: bool,
    /// The verdicts that occur, the gravest first.
    pub verdicts: Vec<VerdictLabel>,
    /// In the order of the table.
    pub cases: Vec<CaseRow>,
    /// One for each program.
    pub columns: Vec<Column>,
}

/// A verdict.
#[derive(Clone, Debug)]
pub struct VerdictLabel {
    /// As in the CSV.
    pub name: String,
    /// Whether it is something wrong.
    pub is_failure: bool,
    /// What it stands for.
    pub meaning: &'static str,
}

/// One case.
#[derive(Debug)]
pub struct CaseRow {
    /// Its path.
    pub name: String,
    /// Its problem, unless it is invalid.
    pub problem: Option<String>,
    /// Rows and columns.
    pub size: Option<(usize, usize)>,
    /// What its time follows: the cells of a lake, or the placements of a garden.
    pub work: Option<f64>,
    /// The answer expected.
    pub expected: Option<u64>,
    /// The most flowers found in its garden, and what no placement exceeds.
    pub bounds: Option<[u32; 2]>,
    /// The green and the red sites of its best placement.
    pub sites: Option<[String; 2]>,
}

/// One program's results, or gridwave's own.
#[derive(Debug)]
pub struct Column {
    /// The name of another program.
    pub program: Option<String>,
    /// What is known of its mistakes.
    pub mistakes: Vec<String>,
    /// Absent for gridwave's own results.
    pub grade: Option<GradeRow>,
    /// One for each case.
    pub runs: Vec<RunRow>,
}

/// One program on one case.
#[derive(Debug)]
pub struct RunRow {
    /// An index into the report's verdicts.
    pub verdict: usize,
    /// How long it took.
    pub time: Option<Duration>,
    /// What it gave.
    pub answer: String,
    /// Why the verdict is what it is.
    pub note: String,
    /// The end of its standard error.
    pub stderr: String,
}

/// How one program did, as it is to be shown.
#[derive(Clone, Debug)]
pub struct GradeRow {
    /// Whose it is, if it is from a class.
    pub student: Option<String>,
    /// That of its first failure.
    pub verdict: VerdictLabel,
    /// Its language, the cases that it passed, its longest time, its most memory, and its first failure.
    pub cells: [String; 5],
}
