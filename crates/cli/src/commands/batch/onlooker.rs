//! What is done with each event of a run, as it comes.

use std::io;
use std::time::Duration;

use anyhow::Result;
use gridwave_base::plural;
use gridwave_batch::internal::{AnswerWriter, Tally};
use gridwave_batch::{Batch, Event, Record, Suite, Verdict};

use crate::exit::Exit;
use crate::progress::Bar;
use crate::report::{Showing, Subject};
use crate::results::Results;
use crate::session::Session;
use crate::words::Summary;
use crate::{console, words};

pub(super) struct Onlooker<'a> {
    session: &'a Session,
    bar: Bar,
    results: Results,
    summary: Summary,
    /// Kept only for a report.
    records: Vec<Record>,
    answers: Option<AnswerWriter<'a>>,
    answers_written: usize,
    /// For a person, the lines of the cases that are not AC, until they are printed.
    findings: Option<String>,
    has_news: bool,
    /// What failures to write make of the exit code.
    exit: Exit,
}

impl<'a> Onlooker<'a> {
    pub(super) fn new(
        session: &'a Session,
        results: Results,
        answers: Option<AnswerWriter<'a>>,
        is_for_person: bool,
        budget: Option<Duration>,
    ) -> Self {
        let (summary, records, answers_written) = Default::default();
        let (bar, findings) = (Bar::or_lines(session).within(budget), is_for_person.then(String::new));
        Self {
            session,
            bar,
            results,
            summary,
            records,
            answers,
            answers_written,
            findings,
            has_news: true,
            exit: Exit::Success,
        }
    }

    pub(super) fn see(&mut self, event: Event<Record>) -> io::Result<()> {
        match event {
            Event::Finished(record) => self.add(record),
            Event::Progress(progress) => {
                if std::mem::take(&mut self.has_news) {
                    self.pass_on();
                }
                self.session.tell_of_saved_work(|say| self.bar.aside(say));
                self.bar.files(progress);
            }
            Event::InHand(gardens) => self.bar.hold(gardens),
            Event::Ready(threads) => self.bar.aside(|| self.session.say(words::ready(threads))),
            Event::Trouble(words) => self.bar.aside(|| self.session.warn(words)),
            _ => {}
        }
        Ok(())
    }

    fn add(&mut self, record: Record) {
        self.summary.add(&record);
        self.results.add(&record);
        self.has_news = true;
        if !record.warnings.is_empty() {
            self.bar.aside(|| self.session.warn_of(&record));
        }
        if let Some(findings) =
            self.findings.as_mut().filter(|_| !matches!(record.verdict, Verdict::Accepted | Verdict::Skipped))
        {
            *findings += &words::finding(&record);
        }
        if let Some(written) = self.answers.as_mut().and_then(|answers| answers.add(&record)) {
            self.answers_written += usize::from(written.is_ok());
            self.note(written.map(drop).map_err(Into::into));
        }
        self.records.extend(self.results.has_report().then_some(record));
    }

    fn pass_on(&mut self) {
        if self.results.may_print() {
            return self.bar.aside(|| self.results.flush());
        }
        if let Some(findings) = self.findings.as_mut().filter(|findings| !findings.is_empty()).map(std::mem::take) {
            let printed = console::unless_unread(self.bar.aside(|| console::print(findings)));
            self.findings.take_if(|_| printed.is_err());
            self.note(printed);
        }
    }

    fn note(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.bar.aside(|| console::error(format_args!("{error:#}")));
            self.exit = Exit::CouldNotRun;
        }
    }

    /// Puts the results in place and sums up. The exit code is only that of writing them.
    pub(super) fn finish(self, batch: &Batch, suite: &Suite, took: Duration) -> (Tally, Exit) {
        let Self { session, bar, results, summary, records, .. } = self;
        drop(bar);
        session.tell_of_saved_work(|say| say());
        let own = Showing {
            program: None,
            mistakes: Vec::new(),
            grade: None,
            cases: records.iter().map(|record| (record, "")).collect(),
        };
        let mut exit = self.exit.max(results.finish(session, &Subject { batch, suite, unread: &[], showings: &[own] }));
        if self.answers.is_some() {
            session.say(format_args!("{} written", plural(self.answers_written, "answer file")));
        }
        let served = batch.journal.as_ref().map(|journal| journal.served()).filter(|&served| served > 0);
        let line = summary.line(suite, took)
            + &served.map(|served| format!("; {served} from the journal")).unwrap_or_default();
        match self.findings {
            _ if suite.is_empty() => {}
            Some(findings) => {
                if let Err(error) = console::unless_unread(console::print(format_args!("{findings}{line}\n"))) {
                    console::error(format_args!("{error:#}"));
                    exit = Exit::CouldNotRun;
                }
            }
            None => session.say(line),
        }
        (summary.tally, exit)
    }
}
