//! Counting how often each line of a source runs. Unlike a time, that does not depend on the machine or its load.
//!
//! Python reports each line to a tracer. The other languages are built again [with counters](super::counters). Either way,
//! the program stops itself after a fixed number of steps, and writes the file `counts`. Each of its lines has the
//! fields of a [`LineCount`], with the sum of the moves, and then a counter's number or a place.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;

use gridwave_core::Problem;

use super::Workshop;
use super::counters::with_counters;
use super::program::{Built, Program};
use crate::language::{Language, Style};
use crate::process::{Quota, RunEnd, Scratch};
use crate::submission::SourceFile;

/// The steps after which a run stops: a few seconds of traced Python, and a second of the others.
const MOST_TRACED: u64 = 12_000_000;
const MOST_COUNTED: u64 = 300_000_000;
const MOST_SECONDS: u64 = 20;

/// How often the lines of a program ran on one case.
#[derive(Clone, Debug)]
pub struct Counts {
    /// By `file:line`.
    pub lines: BTreeMap<String, LineCount>,
    /// The share that it used of the steps that a run may take. From 1 on, it was stopped.
    pub effort: f64,
    /// The bytes that it printed, on both streams.
    pub printed: u64,
    /// The number that ends its output.
    pub answer: Option<u64>,
}

/// What one line did. A step is a run of any line.
#[derive(Clone, Copy, Debug, Default)]
pub struct LineCount {
    /// How often it ran. A line with a loop of its own counts each turn.
    pub times: u64,
    /// When it first ran.
    pub first_step: u64,
    /// When it last ran.
    pub last_step: u64,
    /// If it takes from the front of a list, in Python or JavaScript, the items that this moves on average.
    pub moved: u64,
}

fn most_steps(language: &Language) -> u64 {
    if language.is_python() { MOST_TRACED } else { MOST_COUNTED }
}

impl Workshop {
    fn build_counted(&self, built: &Built) -> Option<Built> {
        let (mut blueprint, mut locations, language) = (built.blueprint.clone(), Vec::new(), built.blueprint.language);
        let in_c = format!("gridwave-counts.{}", language.extensions[0]);
        let (name, support, call, and) = match language.style {
            _ if language.is_python() => ("sitecustomize.py", include_str!("supplied/counts.py"), "", ""),
            _ if language.has_headers() => (&*in_c, include_str!("supplied/counts.c"), "gridwave_hit", ","),
            Style::Classes => ("Counts.java", include_str!("supplied/Counts.java"), "gridwave.Counts.hit", "&"),
            Style::Script => ("gridwave-counts.cjs", include_str!("supplied/counts.cjs"), "gridwaveHit", ","),
            Style::Compiled => return None,
        };
        for file in blueprint.files.iter_mut().filter(|file| !file.own_name.is_empty() && !call.is_empty()) {
            let text = with_counters(&file.text, and, |line| {
                locations.push(format!("{}:{line}", file.own_name));
                format!("{call}({})", locations.len() - 1)
            });
            file.text = if language.has_headers() { format!("void {call}(int);\n{text}") } else { text };
        }
        let support = support
            .replace("1111", &(locations.len() + 1).to_string())
            .replace("999999999999", &most_steps(language).to_string());
        blueprint.files.push(SourceFile::supplied(name, support, language.style != Style::Script));
        let mut built = self.try_to_build(blueprint, language.build).ok()?;
        built.variables.push(("NODE_OPTIONS", format!("--require {:?}", built.folder.path().join(name))));
        Some(Built { counters: locations, ..built })
    }

    /// The counts of `program` on `problem`, if it is a source that can be counted, and neither crashes nor runs out of time.
    pub fn count(&self, program: &Program, problem: &Problem) -> io::Result<Option<Counts>> {
        let counted = program
            .built()
            .and_then(|built| built.counted.get_or_init(|| self.build_counted(built).map(Box::new)).as_deref());
        let Some(built) = counted else { return Ok(None) };
        let (exercise, own) = (self.exercise(problem, 0)?, Scratch::new_in(self.scratch.path())?);
        let (command, path) = (built.command(built.blueprint.language.run, None), own.path().join("counts"));
        let (input, quota) = (File::open(exercise.path())?, Quota::of_a_tool(MOST_SECONDS));
        let run = self.run_confined(built, command, own.path(), Some(&exercise), input, &quota)?;
        // The program itself could have put a link there.
        if run.ending != RunEnd::Exited(0) || !path.symlink_metadata().is_ok_and(|file| file.is_file()) {
            return Ok(None);
        }
        let (mut lines, mut steps) = (BTreeMap::<String, LineCount>::new(), 0u64);
        for line in fs::read_to_string(path).unwrap_or_default().lines() {
            let mut fields = line.splitn(5, ' ');
            // The program could also have written numbers that overflow a sum.
            let [times, first_step, last_step, moved] =
                [(); 4].map(|()| fields.next().and_then(|field| field.parse().ok()).unwrap_or(0).min(u64::MAX >> 8));
            let place = fields.next().unwrap_or_default();
            let numbered = place.parse().ok().and_then(|index: usize| built.counters.get(index).cloned());
            let location = numbered.unwrap_or_else(|| built.in_own_terms(place));
            steps = steps.saturating_add(times);
            if program.line(&location).is_some() {
                let known = lines.entry(location).or_default();
                let busiest =
                    if times > known.times { LineCount { times, first_step, last_step, moved } } else { *known };
                *known = LineCount { moved: known.moved.max(moved / times.max(1)), ..busiest };
            }
        }
        let answer = String::from_utf8_lossy(&run.stdout).split_whitespace().last().and_then(|word| word.parse().ok());
        let effort = steps as f64 / most_steps(built.blueprint.language) as f64;
        Ok((!lines.is_empty()).then_some(Counts { lines, effort, printed: run.printed, answer }))
    }
}
