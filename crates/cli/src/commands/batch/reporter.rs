//! What is done with each event of a run, as it comes.

use std::io;
use std::time::Duration;

use anyhow::Result;
use gridwave_base::plural;
use gridwave_batch::{AnswerWriter, Batch, Change, Event, Record, Suite, Verdict};

use crate::progress::Bar;
use crate::report::{Showing, Subject};
use crate::results::{Ending, Results};
use crate::session::Session;
use crate::{console, words};

/// A folder that was moved has every case renamed, and that must not hide the other changes.
const MOST_RENAMED_SHOWN: usize = 20;

pub(super) struct Reporter<'a> {
    session: &'a Session,
    bar: Bar,
    results: Results,
    renamed: usize,
    /// Kept only for a report.
    records: Vec<Record>,
    answers: Option<AnswerWriter<'a>>,
    answers_written: usize,
    /// For a person, the lines of the cases that are not AC, until they are printed.
    findings: Option<String>,
    has_news: bool,
    has_failed_to_write: bool,
}

impl<'a> Reporter<'a> {
    pub(super) fn new(
        session: &'a Session,
        results: Results,
        answers: Option<AnswerWriter<'a>>,
        is_for_person: bool,
        budget: Option<Duration>,
    ) -> Self {
        let (renamed, records, answers_written) = Default::default();
        let (bar, findings) =
            (Bar::or_lines(session).until(&session.settings.stop.within(budget)), is_for_person.then(String::new));
        Self {
            session,
            bar,
            results,
            renamed,
            records,
            answers,
            answers_written,
            findings,
            has_news: true,
            has_failed_to_write: false,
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
        self.results.add(&record);
        self.has_news = true;
        for warning in &record.warnings {
            let is_renamed = Change::in_note(warning) == Some(Change::Renamed);
            self.renamed += usize::from(is_renamed);
            if !is_renamed || self.renamed <= MOST_RENAMED_SHOWN {
                self.bar.aside(|| self.session.warn(format_args!("{}: {warning}", record.title())));
            }
        }
        if record.verdict == Verdict::Missing && self.findings.is_none() {
            self.bar.aside(|| console::gap(&record));
        }
        if let Some(findings) = self
            .findings
            .as_mut()
            .filter(|_| !matches!(record.verdict, Verdict::Accepted | Verdict::Skipped | Verdict::Impossible))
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
            self.has_failed_to_write = true;
        }
    }

    /// Puts the results in place and sums up.
    pub(super) fn finish(self, batch: &Batch, suite: &Suite, took: Duration) -> Ending {
        let Self { session, bar, results, records, .. } = self;
        drop(bar);
        session.tell_of_saved_work(|say| say());
        let mut ending =
            results.finish(session, &Subject { showings: &[Showing::own(&records)], grids: Some((batch, suite)) });
        ending.is_saved &= !self.has_failed_to_write;
        if let more @ 1.. = self.renamed.saturating_sub(MOST_RENAMED_SHOWN) {
            session.warn(format_args!("{more} more are renamed: -o FILE and --html FILE list them all"));
        }
        if self.answers.is_some() {
            session.say(format_args!("{} written", plural(self.answers_written, "answer file")));
        }
        let served = batch.journal.as_ref().map(|journal| journal.served()).filter(|&served| served > 0);
        let line = words::summary(&ending.account, suite, took)
            + &served.map(|served| format!("; {served} from the journal")).unwrap_or_default();
        match self.findings {
            _ if suite.is_empty() && ending.account.tally.total() == 0 => {}
            Some(findings) => {
                if let Err(error) = console::unless_unread(console::print(format_args!("{findings}{line}\n"))) {
                    console::error(format_args!("{error:#}"));
                    ending.is_saved = false;
                }
            }
            None => session.say(line),
        }
        ending
    }
}
