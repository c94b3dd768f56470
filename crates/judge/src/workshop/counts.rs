//! Counting how often each line of a source runs. Unlike a time, that does not depend on the machine or its load.
//!
//! Python reports each line to a tracer. The other languages are built again [with counters](super::counters). Either way,
//! the program stops itself after a fixed number of steps, and writes the file `counts`.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::time::Duration;

use gridwave_core::Problem;

use super::built::Built;
use super::counters::with_counters;
use super::{Program, Workshop};
use crate::language::Style;
use crate::limits::OUTPUT_LIMIT;
use crate::process::{Cutoffs, Ending, Scratch};
use crate::submission::SourceFile;

/// The steps after which a run stops: about three seconds of traced Python, and a second of the others.
const MOST_TRACED: u64 = 12_000_000;
const MOST_COUNTED: u64 = 300_000_000;
const MOST_SECONDS: u64 = 20;

/// How often the lines of a program ran on one case.
#[derive(Clone, Debug)]
pub struct Counts {
    /// By `file:line`. A line with a loop of its own counts each turn.
    pub lines: BTreeMap<String, u64>,
    /// The share that it used of the steps that a run may take. At 1, it was stopped.
    pub effort: f64,
}

/// A program that counts.
#[derive(Debug)]
pub(super) struct Counted {
    built: Built,
    /// The line of each counter.
    locations: Vec<String>,
    most_steps: u64,
}

impl Workshop {
    fn build_counted(&self, built: &Built) -> Option<Counted> {
        let (mut plan, mut locations, language) = (built.plan.clone(), Vec::new(), built.plan.language);
        let in_c = format!("gridwave-counts.{}", language.extensions[0]);
        let (name, support, call, and) = match language.style {
            _ if language.is_python() => ("sitecustomize.py", include_str!("supplied/counts.py"), "", ""),
            _ if language.has_headers() => (&*in_c, include_str!("supplied/counts.c"), "gridwave_hit", ","),
            Style::Classes => ("Counts.java", include_str!("supplied/Counts.java"), "gridwave.Counts.hit", "&"),
            Style::Script => ("gridwave-counts.cjs", include_str!("supplied/counts.cjs"), "gridwaveHit", ","),
            Style::Compiled => return None,
        };
        for file in plan.files.iter_mut().filter(|file| !file.own_name.is_empty() && !call.is_empty()) {
            let text = with_counters(&file.text, and, |line| {
                locations.push(format!("{}:{line}", file.own_name));
                format!("{call}({})", locations.len() - 1)
            });
            file.text = if language.has_headers() { format!("void {call}(int);\n{text}") } else { text };
        }
        let most_steps = if language.is_python() { MOST_TRACED } else { MOST_COUNTED };
        let support = support
            .replace("1111", &(locations.len() + 1).to_string())
            .replace("999999999999", &most_steps.to_string());
        plan.files.push(SourceFile::supplied(name, support, language.style != Style::Script));
        let mut built = self.build_again(plan, language.build)?;
        built.variables.push(("NODE_OPTIONS", format!("--require {:?}", built.folder.path().join(name))));
        Some(Counted { built, locations, most_steps })
    }

    /// The counts of `program` on `problem`, if it is a source that can be counted, and neither crashes nor runs out of time.
    pub fn count(&self, program: &Program, problem: &Problem) -> io::Result<Option<Counts>> {
        let counted = program
            .built()
            .and_then(|built| built.counted.get_or_init(|| self.build_counted(built).map(Box::new)).as_deref());
        let Some(Counted { built, locations, most_steps }) = counted else { return Ok(None) };
        let (question, own, cpu) =
            (self.question(problem, 0)?, Scratch::new_in(self.scratch.path())?, Duration::from_secs(MOST_SECONDS));
        let cutoffs = Cutoffs {
            time: Some(2 * cpu),
            cpu: Some(cpu),
            memory_kb: Some(2 << 20),
            stack_kb: None,
            output: OUTPUT_LIMIT,
        };
        let (command, path) = (built.command(built.plan.language.run, None), own.path().join("counts"));
        let run = self.run_confined(
            built,
            command,
            own.path(),
            Some(question.path()),
            File::open(question.path())?,
            &cutoffs,
        )?;
        // The program itself could have put a link there.
        if run.ending != Ending::Exited(0) || !path.symlink_metadata().is_ok_and(|file| file.is_file()) {
            return Ok(None);
        }
        let (mut lines, mut steps) = (BTreeMap::<String, u64>::new(), 0u64);
        for (count, place) in
            fs::read_to_string(path).unwrap_or_default().lines().filter_map(|line| line.split_once(' '))
        {
            let count = count.parse().unwrap_or(0);
            let location = place
                .parse()
                .ok()
                .and_then(|index: usize| locations.get(index).cloned())
                .unwrap_or_else(|| built.in_own_terms(place));
            steps = steps.saturating_add(count);
            if program.line(&location).is_some() {
                lines.entry(location).and_modify(|most| *most = count.max(*most)).or_insert(count);
            }
        }
        Ok((!lines.is_empty()).then(|| Counts { lines, effort: (steps as f64 / *most_steps as f64).min(1.0) }))
    }
}
