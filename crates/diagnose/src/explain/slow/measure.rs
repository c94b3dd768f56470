//! How often a program's lines ran on one case.

use std::io;

use gridwave_base::grouped;
use gridwave_core::{Kind, Problem};
use gridwave_judge::{Counts, LineCount};

use crate::explain::examiner::Examiner;
use crate::explain::line::FaultyLine;
use crate::samples::work;

/// No line of a right solution runs more often than this for each cell.
pub(super) const A_FEW: f64 = 24.0;
/// No larger case is counted after one that took this share of the steps that a run may.
const ENOUGH_EFFORT: f64 = 0.15;

/// The counts of a run that ended. Those of any other may come from an endless loop.
pub(super) struct Measure {
    pub(super) counts: Counts,
    pub(super) problem: Problem,
}

impl Measure {
    pub(super) fn take(examiner: &Examiner, problem: Problem) -> io::Result<Option<Self>> {
        let counts = examiner.workshop.count(examiner.program, &problem)?;
        Ok(counts.filter(|counts| counts.effort < 1.0).map(|counts| Self { counts, problem }))
    }

    /// Those of ever larger `problems`, until one takes long.
    pub(super) fn series(examiner: &Examiner, problems: impl Iterator<Item = Problem>) -> io::Result<Vec<Self>> {
        let mut series: Vec<Self> = Vec::new();
        for problem in problems {
            let Some(next) = Self::take(examiner, problem)? else { break };
            series.push(next);
            // Setting up arrays of the contest's size costs the same on every case.
            if series[series.len() - 1].counts.effort > series[0].counts.effort + ENOUGH_EFFORT {
                break;
            }
        }
        Ok(series)
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &str> + Clone {
        self.counts.lines.keys().map(String::as_str)
    }

    pub(super) fn of(&self, line: &str) -> LineCount {
        self.counts.lines.get(line).copied().unwrap_or_default()
    }

    /// Its count for each cell, and in a garden for each cell of each placement.
    pub(super) fn each(&self, line: &str) -> f64 {
        self.of(line).times as f64 / work(&self.problem) as f64
    }

    /// Whether it may only serve debug prints: it ran about once for each byte printed, or less.
    pub(super) fn may_print(&self, line: &str) -> bool {
        2 * self.of(line).times < 3 * self.counts.printed
    }

    /// Of the lines that are `wanted`, the one whose count has grown most since `before`.
    pub(super) fn busiest(&self, before: &Self, is_wanted: impl Fn(&str) -> bool) -> Option<&str> {
        let growth = |line: &str| self.of(line).times.saturating_sub(before.of(line).times);
        let wanted = self.lines().filter(|line| is_wanted(line));
        let most = wanted.clone().map(growth).max().filter(|&most| most > 0)?;
        // A loop's head runs once more than its body, and says less.
        let near = wanted.filter(|line| growth(line) >= most - most / 50);
        near.min_by_key(|line| line.rsplit(':').next().and_then(|number| number.parse::<u32>().ok()))
    }

    /// A `wanted` line between whose first and last runs `line` did most of its work, as in a loop.
    pub(super) fn loop_around(&self, line: &str, is_wanted: impl Fn(&str) -> bool) -> Option<&str> {
        let LineCount { first_step, last_step, .. } = self.of(line);
        let shared = |head: LineCount| head.last_step.min(last_step).saturating_sub(head.first_step.max(first_step));
        self.lines().find(|head| is_wanted(head) && 2 * shared(self.of(head)) > last_step.saturating_sub(first_step))
    }

    /// `1,400 times for each cell`.
    pub(super) fn times(&self, line: &str) -> String {
        let each = self.each(line);
        let each = if each < 10.0 { format!("{each:.1}") } else { grouped(each as u128) };
        format!(
            "{each} times for each cell{}",
            if self.problem.kind() == Kind::Garden { " of each placement" } else { "" }
        )
    }

    /// `1,400 times for each cell of a lake of 30 x 30`.
    pub(super) fn times_on_its_case(&self, line: &str) -> String {
        format!("{} of {}", self.times(line), in_words(&self.problem))
    }
}

/// A line that runs too often, with its counts, and the cause if they show one.
pub(super) struct Lead {
    pub(super) line: FaultyLine,
    pub(super) has_cause: bool,
}

impl Lead {
    pub(super) fn new(location: &str, counts: String, cause: Option<impl AsRef<str>>) -> Self {
        let cause = cause.map(|cause| format!(". {}", cause.as_ref()));
        Self { has_cause: cause.is_some(), line: FaultyLine::saying(location, counts + &cause.unwrap_or_default()) }
    }
}

/// `a lake of 30 x 30`.
pub(super) fn in_words(problem: &Problem) -> String {
    let size = format!("a {} of {} x {}", problem.kind(), problem.size().0, problem.size().1);
    let Problem::Garden(garden) = problem else { return size };
    format!("{size} with {} sites and {} fluids", garden.sites().len(), garden.green() + garden.red())
}
