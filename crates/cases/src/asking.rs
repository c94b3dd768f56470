//! Asking the gardens of an input a question, or several numbers of fluids in turn.

use gridwave_core::{Garden, Problem, Question, Reader};

use crate::error::LoadError;
use crate::input::Input;
use crate::load::{Case, Cases};

impl Case {
    /// Its garden, if it is a valid one.
    pub fn garden(&self) -> Option<&Garden> {
        if let Ok(Problem::Garden(garden)) = &self.problem { Some(garden) } else { None }
    }

    /// The same case with `question`. If that changes its garden, its answer and its checkpoint no longer count. A
    /// checkpoint that holds a question goes on with that, and takes no other. A lake stays as it is.
    #[must_use]
    pub fn ask(mut self, question: &Question) -> Self {
        let Some(garden) = self.garden().filter(|_| !question.is_empty()).cloned() else { return self };
        let asked = garden.ask(question);
        let is_changed = asked.as_ref() != Ok(&garden);
        if is_changed && !garden.question().is_empty() {
            return self.refusing_a_question();
        }
        if is_changed || !self.is_as_written {
            (self.expected, self.checkpoint, self.is_as_written) = (Ok(None), None, false);
        }
        self.problem = asked.map(Problem::Garden).map_err(|cause| LoadError::Unanswerable(Box::new((garden, cause))));
        self
    }

    /// The same, but invalid if its garden has a question, which the contest's format cannot hold.
    #[must_use]
    pub fn refusing_a_question(mut self) -> Self {
        if let Some(question) = self.garden().map(Garden::question).filter(|question| !question.is_empty()) {
            self.problem = Err(LoadError::holds(question));
            (self.checkpoint, self.warnings) = Default::default();
        }
        self
    }
}

/// The cases of an input, with each garden once for each pair of numbers of fluids. With no pairs, it has its own.
#[derive(Debug)]
pub struct Sweep<'i> {
    cases: Cases<'i>,
    pairs: &'i [[usize; 2]],
    /// The garden at hand, and the pairs that it is still to have.
    garden: Option<(Case, &'i [[usize; 2]])>,
    given: usize,
}

impl Input {
    /// Opens it, to give each garden these `pairs` of green and red fluids.
    pub fn sweep<'i>(&'i self, reader: &Reader, pairs: &'i [[usize; 2]]) -> Sweep<'i> {
        Sweep { pairs, ..self.cases(&reader.any_fluids(!pairs.is_empty())).into() }
    }
}

impl<'i> From<Cases<'i>> for Sweep<'i> {
    fn from(cases: Cases<'i>) -> Self {
        Self { cases, pairs: &[], garden: None, given: 0 }
    }
}

impl Iterator for Sweep<'_> {
    type Item = Case;

    fn next(&mut self) -> Option<Case> {
        let (mut case, pairs) = self.garden.take().or_else(|| Some((self.cases.next()?, self.pairs)))?;
        let mut question = Question::default();
        if let (&[pair, ref later @ ..], Some(_)) = (pairs, case.garden()) {
            // What was said of the file, and the time that reading it took, go with its first row.
            let again = || Case { warnings: Vec::new(), reading_time: Default::default(), ..case.clone() };
            self.garden = (!later.is_empty()).then(|| (again(), later));
            (case.swept, case.is_last) = (Some(pair), case.is_last && later.is_empty());
            case.share /= self.pairs.len() as f64;
            question = question.fluids(pair[0], pair[1]);
        }
        case.number = self.given;
        self.given += 1;
        Some(case.ask(&question))
    }
}
