//! The job itself: it hands out the pieces of the first pass, of bundles and of turns.

use std::io;
use std::ops::Range;
use std::time::Duration;

use gridwave_host::{seal, unseal};
use gridwave_runtime::{Briefing, InOrder, Items, Job, Piece, Portable, Role, Worker};
use gridwave_search::{Brief, SearchJob};

use super::bundles::{Bundle, Bundles};
use super::first_pass::{FirstPass, Passed};
use super::rows::Place;
use super::turns::{TurnPiece, Turns};
use super::waiting::Fate;
use crate::batch::Batch;
use crate::done::Done;
use crate::event::{Progress, Standing};
use crate::intake::Opened;

pub(super) type Reading<'j> = InOrder<'j, Opened<'j>, io::Result<Passed<'j>>>;

pub(super) struct SuiteJob<'j> {
    batch: &'j Batch,
    first_pass: &'j FirstPass<'j>,
    /// Until every case has been through the first pass.
    reading: Option<Reading<'j>>,
    bundles: Bundles<'j>,
    for_bundles: Option<Briefing>,
    turns: Turns<'j>,
    /// These are what it has to report.
    late: Vec<Done>,
    progress: Progress,
    failure: Option<io::Error>,
}

#[allow(clippy::large_enum_variant, reason = "there is one piece for each worker")]
pub(super) enum SuitePiece<'j> {
    Cases(Items<'j, Opened<'j>, io::Result<Passed<'j>>>),
    Bundle(Bundle<'j>),
    Turn(TurnPiece<'j>),
}

pub(super) struct Report {
    pub(super) places: Vec<Place<Done>>,
    pub(super) late: Vec<Done>,
    pub(super) in_hand: Vec<Standing>,
    pub(super) progress: Progress,
    pub(super) failure: Option<io::Error>,
}

impl<'j> SuiteJob<'j> {
    pub(super) fn new(first_pass: &'j FirstPass<'j>, reading: Reading<'j>) -> Self {
        let (batch, (bundles, for_bundles, late, failure)) = (first_pass.intake.batch, Default::default());
        let turns = Turns::new(batch, first_pass.room, !first_pass.is_remote);
        let progress = Progress::new(0.0, first_pass.intake.suite.0.list.len());
        Self { batch, first_pass, reading: Some(reading), bundles, for_bundles, turns, late, progress, failure }
    }

    /// Reads no more, and only saves the searches that it has. No piece may be out.
    pub(super) fn abandon(&mut self) {
        (self.reading, self.turns.is_abandoned) = (None, true);
    }

    /// From now on, what is left needs nothing but its rows. No piece may be out.
    pub(super) fn leave_the_cluster(&mut self) {
        self.turns.is_local = true;
        std::mem::take(&mut self.bundles).dismiss().for_each(|fate| self.take_late(Ok(fate)));
    }

    /// Takes a case whose place among the rows was left open.
    fn take_late(&mut self, fate: io::Result<Fate<'j>>) {
        match fate {
            Ok(Fate::Done(done)) => {
                self.progress.done += done.share;
                self.late.push(done);
            }
            Ok(Fate::Waits(waiting)) => _ = self.turns.add(waiting),
            Err(failure) => self.failure = Some(failure),
        }
    }

    /// Takes the next case of the suite from the first pass.
    fn place(&mut self, passed: Passed<'j>) -> Place<Done> {
        match passed {
            Passed::Here(Fate::Done(done)) => {
                self.progress.done += done.share;
                Place::Filled(done)
            }
            Passed::Here(Fate::Waits(waiting)) => Place::Open(self.turns.add(waiting)),
            Passed::ForBundle(case) => Place::Open(self.bundles.add(case)),
        }
    }
}

impl<'j> Job for SuiteJob<'j> {
    type Piece = SuitePiece<'j>;
    type Report = Report;

    const REPORT_EVERY: Duration = Reading::REPORT_EVERY;

    fn next(&mut self, worker: Worker) -> Option<SuitePiece<'j>> {
        let limits = || [self.batch.time_limit, Some(self.first_pass.time_for(1.0))];
        match (worker.role, &mut self.reading) {
            (Role::Remote(_), _) if let Some(bundle) = self.bundles.next(worker.crew, limits()) => {
                Some(SuitePiece::Bundle(bundle))
            }
            (_, None) => self.turns.next(worker).map(SuitePiece::Turn),
            (Role::Remote(_), Some(_)) => None,
            (_, Some(reading)) => self.bundles.has_room().then(|| reading.next(worker))?.map(SuitePiece::Cases),
        }
    }

    fn finish(&mut self, piece: SuitePiece<'j>, time: Range<Duration>) {
        match piece {
            SuitePiece::Cases(cases) => {
                self.reading.as_mut().expect("its pieces are back before it ends").finish(cases, time)
            }
            SuitePiece::Bundle(bundle) => {
                self.bundles.finish(bundle, self.first_pass.room).into_iter().for_each(|fate| self.take_late(fate));
            }
            SuitePiece::Turn(piece) => self.turns.finish(piece, time).into_iter().for_each(|fate| self.take_late(fate)),
        }
    }

    fn report(&mut self) -> Report {
        let passed = self.reading.as_mut().map(|reading| reading.report().results).unwrap_or_default();
        self.reading.take_if(|reading| reading.is_over());
        let mut places = Vec::with_capacity(passed.len());
        for passed in passed {
            match passed {
                Ok(passed) => places.push(self.place(passed)),
                Err(failure) => self.failure = Some(failure),
            }
        }
        // An earlier bound still holds.
        self.progress.most_time_left = self.turns.most_time_left().or(self.progress.most_time_left);
        self.progress.hard_gardens = self.turns.unfinished();
        let (late, failure) = (std::mem::take(&mut self.late), self.failure.take());
        Report { places, late, in_hand: self.turns.standings(), progress: self.progress, failure }
    }

    fn is_over(&self) -> bool {
        let is_reported = self.late.is_empty() && self.failure.is_none();
        self.reading.is_none() && self.bundles.is_empty() && self.turns.unfinished() == 0 && is_reported
            || !self.turns.is_local && self.batch.settings.stop.check().is_err()
    }
}

impl Piece for SuitePiece<'_> {
    fn run(&mut self) {
        match self {
            Self::Cases(cases) => cases.run(),
            Self::Bundle(bundle) => bundle.run(),
            Self::Turn(TurnPiece::Search(_, piece)) => piece.run(),
            Self::Turn(TurnPiece::Chore(work, outcome)) => *outcome = work.take().map(|work| work()),
        }
    }
}

impl<'j> Portable for SuiteJob<'j> {
    fn request(&mut self, piece: &SuitePiece<'j>) -> (Briefing, String) {
        match piece {
            SuitePiece::Turn(TurnPiece::Search(position, piece)) => self.turns.search_at(*position).request(piece),
            SuitePiece::Bundle(bundle) => {
                let briefing = self.for_bundles.get_or_insert_with(|| Brief::sealed(&self.batch.settings, None));
                (briefing.clone(), seal(&bundle.order()))
            }
            _ => unreachable!("only searches and bundles are given to remote workers"),
        }
    }

    fn accept(piece: &mut SuitePiece<'j>, reply: &str) -> bool {
        match piece {
            SuitePiece::Turn(TurnPiece::Search(_, piece)) => SearchJob::accept(piece, reply),
            SuitePiece::Bundle(bundle) => unseal(reply).is_some_and(|attempts| bundle.accept(attempts)),
            _ => false,
        }
    }
}
