//! From an input to its cases, one at a time: `bytes -> text -> Problem`.

use std::sync::Arc;
use std::time::{Duration, Instant};

use gridwave_core::internal::Entries;
use gridwave_core::{Problem, Reader};
use gridwave_search::Saved;

use crate::answers;
use crate::error::LoadError;
use crate::input::Input;
use crate::source::Loaded;

/// One case, valid or not.
#[derive(Clone, Debug)]
pub struct Case {
    /// Its input's name, with `#N` where that holds several.
    pub name: String,
    /// The case itself.
    pub problem: Result<Problem, LoadError>,
    /// The search of its garden, if its file is a checkpoint or a part.
    pub checkpoint: Option<Arc<Saved>>,
    /// Its answer, if it comes with one.
    pub expected: Result<Option<u64>, LoadError>,
    /// Whether it is the case that its file has, with the same fluids and no other question.
    pub is_as_written: bool,
    /// The green and red fluids that a [`Sweep`](crate::Sweep) has given it.
    pub swept: Option<[usize; 2]>,
    /// What the reader had to guess at.
    pub warnings: Vec<String>,
    /// The time that reading it took.
    pub reading_time: Duration,
    /// Its number among its input's cases, from 0.
    pub number: usize,
    /// Whether its input has no more.
    pub is_last: bool,
    /// How much of its input it is, from 0 to 1.
    pub share: f64,
}

impl Case {
    fn new(problem: Result<Problem, LoadError>, expected: Option<u64>) -> Self {
        let (name, checkpoint, swept, warnings, reading_time, number) = Default::default();
        let (expected, is_as_written, is_last, share) = (Ok(expected), true, true, 1.0);
        Self {
            name,
            problem,
            checkpoint,
            expected,
            is_as_written,
            swept,
            warnings,
            reading_time,
            number,
            is_last,
            share,
        }
    }

    /// A checkpoint stands for its garden, which the `reader` may yet refuse.
    fn of_checkpoint(text: &str, reader: &Reader) -> Self {
        match text.parse::<Saved>() {
            Ok(saved) => {
                let mut entries = reader.entries(saved.garden().unasked().to_string());
                let case = Self::next_in(&mut entries).expect("a garden is a case");
                let problem = case.problem.map(|_| Problem::Garden(saved.garden().clone()));
                let question = Some(saved.garden().question()).filter(|question| !question.is_empty());
                let warnings = Vec::from_iter(question.map(|question| LoadError::holds(question).to_string()));
                Self { checkpoint: problem.is_ok().then(|| saved.into()), problem, warnings, ..case }
            }
            Err(cause) => Self::new(Err(LoadError::Checkpoint(cause.to_string())), None),
        }
    }

    fn next_in(entries: &mut Entries<String>) -> Option<Self> {
        let (started, before) = (Instant::now(), entries.share_read());
        let entry = entries.next()?;
        let case = Self::new(entry.problem.map_err(LoadError::from), entry.expected);
        Some(Self {
            is_as_written: !entry.has_other_fluids || case.problem.is_err(),
            warnings: entry.warnings,
            reading_time: started.elapsed(),
            share: entries.share_read() - before,
            ..case
        })
    }
}

/// The cases of an input. There is at least one, if only to hold an error.
#[derive(Debug)]
pub struct Cases<'i> {
    name: &'i str,
    /// The next two: a case's name depends on whether another follows.
    ahead: [Option<Case>; 2],
    rest: Option<Entries<String>>,
    /// The cases that it has given, and the share of its input that they have left.
    given: usize,
    share_left: f64,
    /// Those of its answer file, which win over any in the input itself.
    answers: Option<Result<Vec<u64>, LoadError>>,
}

impl Input {
    /// Opens it. Its text is kept, and each case is read when it is asked for.
    pub fn cases(&self, reader: &Reader) -> Cases<'_> {
        let started = Instant::now();
        let (mut first, mut rest) = match self.source().read(reader) {
            Ok(Loaded::Whole(problem, expected)) => (Some(Case::new(Ok(problem), expected)), None),
            Ok(Loaded::Text(text)) if Saved::is_start_of(&text) => (Some(Case::of_checkpoint(&text, reader)), None),
            Ok(Loaded::Text(text)) => {
                let mut entries = reader.entries(text);
                (Case::next_in(&mut entries), Some(entries))
            }
            Err(error) => (Some(Case::new(Err(error), None)), None),
        };
        first.iter_mut().for_each(|first| first.reading_time = started.elapsed());
        let second = rest.as_mut().and_then(Case::next_in);
        rest = rest.filter(|_| second.is_some());
        let count = || rest.clone().map_or(1, |rest| 2 + rest.count());
        let answers = self.answer.as_ref().and_then(|file| {
            // A compiler's `a.out` is named like the answer to `a.in`.
            Some(answers::read(file, count())).filter(|answers| answers.is_ok() || !file.source().is_executable())
        });
        Cases { name: &self.name, ahead: [first, second], rest, given: 0, share_left: 1.0, answers }
    }

    /// What stands for its cases when a run is interrupted before its turn.
    pub fn unread(&self) -> Cases<'_> {
        let ahead = [Some(Case::new(Err(LoadError::Interrupted), None)), None];
        Cases { name: &self.name, ahead, rest: None, given: 0, share_left: 1.0, answers: None }
    }
}

impl Iterator for Cases<'_> {
    type Item = Case;

    fn next(&mut self) -> Option<Case> {
        let mut case = self.ahead[0].take()?;
        self.ahead = [self.ahead[1].take(), self.rest.as_mut().and_then(Case::next_in)];
        (case.number, case.is_last) = (self.given, self.ahead[0].is_none());
        self.given += 1;
        case.share = if case.is_last { self.share_left } else { case.share };
        self.share_left = (self.share_left - case.share).max(0.0);
        let is_alone = case.number == 0 && case.is_last;
        case.name = if is_alone { self.name.into() } else { format!("{}#{}", self.name, self.given) };
        if let Some(answers) = &self.answers {
            case.expected = answers.as_ref().map(|answers| Some(answers[case.number])).map_err(LoadError::clone);
        }
        Some(case)
    }
}
