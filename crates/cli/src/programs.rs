//! What `judge` and `stress` share: the flags for running other programs.

use std::io;

use anyhow::anyhow;
use clap::Args;
use gridwave_judge::{Program, RunLimits};

use crate::flags::{TimeLimit, limit, memory};

#[derive(Debug, Args)]
pub(crate) struct LimitFlags {
    /// Time for each run of the program; 0 is none [default: 1s for a lake, 2s for a garden]
    #[arg(long, value_name = "DURATION", value_parser = limit)]
    time_limit: Option<TimeLimit>,
    /// Memory for each run, such as 64MB; 0 is none [default: 256MB for a lake, 512MB for a garden]
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    memory_limit: Option<u64>,
}

impl LimitFlags {
    pub(crate) fn limits(&self) -> RunLimits {
        RunLimits {
            time: self.time_limit.map(|limit| limit.0),
            memory_kb: self.memory_limit.map(|kb| (kb > 0).then_some(kb)),
            ..RunLimits::default()
        }
    }

    /// These flags as they could be typed again.
    pub(crate) fn retyped(&self) -> String {
        let time = self.time_limit.map(|limit| format!(" --time-limit {}", limit.0.unwrap_or_default().as_secs_f64()));
        time.into_iter().chain(self.memory_limit.map(|kb| format!(" --memory-limit {}", kb as f64 / 1024.0))).collect()
    }
}

pub(crate) fn program(text: &str) -> Result<Program, &'static str> {
    if text.trim().is_empty() {
        Err("give a command, such as ./mine or 'python3 mine.py'")
    } else {
        Ok(Program::new(text))
    }
}

pub(crate) fn cannot_start(error: io::Error) -> anyhow::Error {
    anyhow!("{error}; --run takes a command as you would type it, such as ./mine or 'python3 mine.py'")
}
