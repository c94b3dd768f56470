//! What `judge` and `stress` share: the flags for running other programs.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Mutex;

use anyhow::Result;
use clap::Args;
use gridwave_base::plural;
use gridwave_judge::{Class, Entrant, RunLimits, Unfit, Workshop};

use crate::console;
use crate::exit::Exit;
use crate::flags::{TimeLimit, limit, memory};
use crate::progress::Bar;
use crate::session::Session;

#[derive(Debug, Args)]
pub(crate) struct ProgramFlags {
    /// A source file, a folder or archive of them, or a command. It may be repeated
    #[arg(long, value_name = "PROGRAM", value_parser = program)]
    run: Vec<String>,
    /// Run Python sources with PyPy
    #[arg(long)]
    pypy: bool,
    /// Run sources with all your rights. Use it only for code that you trust
    #[arg(long)]
    no_sandbox: bool,
    /// Time for each run of the program; 0 is none [default: 1s for a lake, 2s for a garden, and more for a slow language's source]
    #[arg(long, value_name = "DURATION", value_parser = limit)]
    time_limit: Option<TimeLimit>,
    /// Memory for each run, such as 64MB; 0 is none [default: 256MB for a lake, 512MB for a garden, and more likewise]
    #[arg(long, value_name = "SIZE", value_parser = memory)]
    memory_limit: Option<u64>,
}

impl ProgramFlags {
    /// The programs. The command's own `outputs` may lie among them.
    pub(crate) fn class<'o>(&self, session: &Session, outputs: impl IntoIterator<Item = &'o Path>) -> Class {
        let class = Class::find(&self.run, self.pypy, &Vec::from_iter(outputs));
        class.warnings.iter().for_each(|warning| session.warn(warning));
        class
    }

    /// Builds the sources, which are to be kept from the `tests`. From now on, Ctrl-C lets the command clean up.
    pub(crate) fn prepare<'t>(
        &self,
        session: &Session,
        class: Class,
        tests: impl IntoIterator<Item = &'t Path>,
        jobs: Option<NonZeroUsize>,
    ) -> Result<(Workshop, Vec<Entrant>)> {
        session.defer_interrupts();
        let workshop = Workshop::new(&class, tests, !self.no_sandbox, session.settings.stop.clone())?;
        workshop.warnings.iter().for_each(|warning| session.warn(warning));
        let (count, progress) = (class.submissions.len(), Mutex::new((Bar::new(session), 0)));
        let entrants = workshop.prepare(class.submissions, jobs, || {
            if let Ok((bar, built)) = progress.lock().as_deref_mut() {
                *built += 1;
                bar.set(*built as f64 / count as f64, || format!("{built} of {} built", plural(count, "program")));
            }
        })?;
        Ok((workshop, entrants))
    }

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
        let memory = self.memory_limit.map(|kb| format!(" --memory-limit {}", kb as f64 / 1024.0));
        let switches = [self.pypy.then(|| " --pypy".into()), self.no_sandbox.then(|| " --no-sandbox".into())];
        [time, memory].into_iter().chain(switches).flatten().collect()
    }
}

fn program(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() {
        Err("give a source such as mine.cpp, or a command such as ./mine")
    } else {
        Ok(text.into())
    }
}

/// Says why programs could not be run here, each cause once, and what that makes of the exit code.
pub(crate) fn report_unavailable<'a>(programs: impl IntoIterator<Item = (&'a str, Option<&'a Unfit>)>) -> Exit {
    let mut causes = std::collections::BTreeMap::<&str, Vec<&str>>::new();
    for (name, unfit) in programs {
        if let Some(Unfit::Unavailable(cause)) = unfit {
            causes.entry(cause).or_default().push(name);
        }
    }
    for (cause, names) in &causes {
        let others = if names.len() > 1 { format!(" and {}", plural(names.len() - 1, "other")) } else { String::new() };
        console::error(format_args!("{}{others} could not be judged: {}", names[0], cause.replace('\n', " ")));
    }
    Exit::CouldNotRun.when(!causes.is_empty())
}
