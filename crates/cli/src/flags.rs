//! Flags that several commands share, so that each means the same everywhere.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use gridwave_batch::Batch;
use gridwave_core::{Engine, Kind, Settings};
use gridwave_search::Goal;

use crate::session::Session;

const MOST_JOBS: usize = 4096;

/// A problem, by its name or its number on Baekjoon.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ProblemName(pub(crate) Kind);

impl ValueEnum for ProblemName {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self(Kind::Lake), Self(Kind::Garden)]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.0.to_string()).alias(if self.0 == Kind::Lake { "3197" } else { "18809" }))
    }
}

/// A length of time, where 0 is no limit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeLimit(pub(crate) Option<Duration>);

pub(crate) fn limit(text: &str) -> Result<TimeLimit, String> {
    duration(text).map(|duration| TimeLimit((!duration.is_zero()).then_some(duration)))
}

pub(crate) fn duration(text: &str) -> Result<Duration, String> {
    let parsed = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    parsed.ok_or_else(|| "write a time such as 500ms, 2s or 10m".into())
}

pub(crate) fn jobs(text: &str) -> Result<NonZeroUsize, String> {
    text.parse()
        .ok()
        .filter(|jobs: &NonZeroUsize| jobs.get() <= MOST_JOBS)
        .ok_or_else(|| format!("give a number from 1 to {MOST_JOBS}"))
}

/// Kilobytes, from `256`, `64MB` or `1G`.
pub(crate) fn memory(text: &str) -> Result<u64, String> {
    let sizes = parse_size::Config::new().with_binary().with_default_factor(1 << 20);
    let bytes = sizes.parse_size(text).ok().filter(|&bytes| bytes == 0 || bytes >= 100);
    bytes.map(|bytes| bytes.div_ceil(1024)).ok_or_else(|| "write an amount such as 256MB or 1GB".into())
}

#[derive(Debug, Args)]
pub(crate) struct Reading {
    /// Accept this problem only, by name or as 3197 or 18809 [default: the size line decides]
    #[arg(long, display_order = 50)]
    problem: Option<ProblemName>,
}

#[derive(Debug, Args)]
pub(crate) struct Threads {
    /// How many threads to use [default: one a core]
    #[arg(short, long, value_name = "N", value_parser = jobs, display_order = 51)]
    pub(crate) jobs: Option<NonZeroUsize>,
}

#[derive(Debug, Args)]
pub(crate) struct Solving {
    #[command(flatten)]
    pub(crate) threads: Threads,
    /// gridwave's method. All give the same results; bits is the fastest. A named one takes only its own saved proofs [default: bits]
    #[arg(long, display_order = 52,
          value_parser = PossibleValuesParser::new(Engine::ALL.iter().map(|engine| engine.name())).map(|name| Engine::named(&name).unwrap_or_default()))]
    engine: Option<Engine>,
    /// Start again, as for timing: take nothing from saved work, and spoil none of it
    #[arg(long, display_order = 53)]
    pub(crate) fresh: bool,
}

impl Solving {
    pub(crate) fn settings(&self, session: &Session) -> Settings {
        session.settings.clone().with_engine(self.engine.unwrap_or_default())
    }
}

impl Reading {
    /// A batch that reads as these flags say, and solves as `solving` does.
    pub(crate) fn batch(&self, session: &Session, solving: Option<&Solving>) -> Batch {
        Batch::default()
            .settings(solving.map_or_else(|| session.settings.clone(), |solving| solving.settings(session)))
            .problem(self.problem.map(|name| name.0))
            .jobs(solving.and_then(|solving| solving.threads.jobs))
            .store(session.store.clone())
    }
}

#[derive(Debug, Args)]
pub(crate) struct Paths {
    /// Files, folders and archives. Folders are searched recursively
    #[arg(required = true, value_name = "PATH")]
    pub(crate) paths: Vec<PathBuf>,
}

// How a search's result is printed. A doc comment here would head the command's help.
#[derive(Debug, clap::Args)]
pub(crate) struct Listing {
    /// Print the result as JSON
    #[arg(long)]
    pub(crate) json: bool,
    /// List the first N best placements, up to 10000
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=10_000))]
    pub(crate) optima: Option<usize>,
}

impl Listing {
    pub(crate) fn goal(&self) -> Goal {
        self.optima.and_then(NonZeroUsize::new).map_or(Goal::default(), Goal::Optima)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_and_sizes_are_read_as_documented() {
        let millis = |text| limit(text).ok().map(|limit| limit.0.map(|limit| limit.as_millis()));
        assert_eq!(
            ["500ms", "2s", "10m", "1.5", "0.25s"].map(millis),
            [500, 2000, 600_000, 1500, 250].map(|ms| Some(Some(ms)))
        );
        assert_eq!(
            ["0", "0s", "-1", "nan", "1e99", "soon"].map(millis),
            [Some(None), Some(None), None, None, None, None]
        );
        assert_eq!(
            ["256", "64MB", "1g", "512KiB", "0"].map(|text| memory(text).ok()),
            [256 << 10, 64 << 10, 1 << 20, 512, 0].map(Some)
        );
        assert!(["", "-1", "5b", "lots"].iter().all(|text| memory(text).is_err()));
    }
}
