//! One line for each program.

use std::io::{self, Write};
use std::time::Duration;

use gridwave_base::{as_cell, as_name_cell, plural};
use gridwave_batch::Verdict;

use crate::judge::Scorecard;
use crate::workshop::{Entrant, Unfit};

/// Columns are only ever added at the end.
const COLUMNS: &str =
    "program,language,verdict,passed,cases,max_time_ms,max_memory_kb,first_failure,note,diagnosis,student";

/// How one program did, in short.
#[derive(Clone, Debug)]
pub struct Grade<'s> {
    /// The program.
    pub entrant: &'s Entrant,
    /// That of its first failure. With none, it is `AC` only if it passed every case.
    pub verdict: Verdict,
    /// The cases that it passed.
    pub passed: usize,
    /// The valid cases: one that is not is no fault of a program's.
    pub cases: usize,
    /// That of its slowest run.
    pub max_time: Option<Duration>,
    /// That of its largest run.
    pub max_memory_kb: Option<u64>,
    /// The name of the first case that it was run on and failed.
    pub first_failure: Option<&'s str>,
    /// What went wrong there, or why it was not run.
    pub note: String,
    /// Why the grade is not final, if some cases were run and others were not.
    pub unfinished: Option<String>,
    /// What is known of its faults.
    pub diagnosis: String,
}

impl Scorecard<'_> {
    /// Sums it up, with the `diagnosis` of its failures.
    pub fn grade(&self, diagnosis: String) -> Grade<'_> {
        let records = || self.records().filter(|record| !record.verdict.blames_the_tests());
        let (passed, cases) =
            (records().filter(|record| record.verdict == Verdict::Accepted).count(), records().count());
        let failure = records().find(|record| record.verdict.is_failure() && record.verdict != Verdict::CompileError);
        let unfailing = if passed == cases && cases > 0 { Verdict::Accepted } else { Verdict::Skipped };
        let skipped = || records().filter(|record| record.verdict == Verdict::Skipped && self.unfit.is_none());
        let unfinished = skipped().next().map(|first| {
            let why = if first.cause.is_some() { "was interrupted" } else { "stopped at the first failure" };
            format!("{} of {} not run, because judging {why}", skipped().count(), plural(cases, "case"))
        });
        let remarks = || self.unfit.iter().map(Unfit::headline).chain(self.entrant.remarks.iter().cloned()).collect();
        let notes: Vec<String> = failure.map_or_else(remarks, |record| vec![record.details()]);
        Grade {
            entrant: self.entrant,
            verdict: failure.map_or(self.unfit.as_ref().map_or(unfailing, Unfit::verdict), |record| record.verdict),
            passed,
            cases,
            max_time: records().filter_map(|record| record.time).max(),
            max_memory_kb: records().filter_map(|record| record.memory_kb).max(),
            first_failure: failure.map(|record| &*record.case),
            note: Vec::from_iter(notes.into_iter().chain(unfinished.clone())).join("; "),
            unfinished,
            diagnosis,
        }
    }
}

/// Writes `grades` as CSV.
pub fn write_grades(out: impl Write, grades: &[&Grade]) -> io::Result<()> {
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(COLUMNS.split(','))?;
    for grade in grades {
        let cells = [
            as_name_cell(&grade.entrant.name).into(),
            grade.entrant.language.unwrap_or_default().into(),
            grade.verdict.to_string(),
            grade.passed.to_string(),
            grade.cases.to_string(),
            grade.max_time.map(|time| format!("{:.3}", time.as_secs_f64() * 1e3)).unwrap_or_default(),
            grade.max_memory_kb.map(|kb| kb.to_string()).unwrap_or_default(),
            as_name_cell(grade.first_failure.unwrap_or_default()).into(),
            grade.note.clone(),
            grade.diagnosis.clone(),
            as_name_cell(&grade.entrant.student).into(),
        ];
        writer.write_record(cells.iter().map(|cell: &String| as_cell(cell).into_owned()))?;
    }
    writer.flush()
}

/// Whether `file` is a sheet of grades that gridwave wrote, with nothing added to it.
pub fn is_sheet_of_grades(file: impl io::Read) -> bool {
    let earlier = COLUMNS.trim_end_matches(",student");
    gridwave_cases::is_table_of(&[COLUMNS, earlier, earlier.trim_end_matches(",diagnosis")], file)
}
