//! Running a suite's job, on threads or on a cluster.

use std::io;

use gridwave_runtime::{ClusterError, InOrder, News, Threads, cores, drive};

use super::first_pass::FirstPass;
use super::rows::Rows;
use super::suite_job::{Report, SuiteJob};
use super::waiting::WaitingRoom;
use crate::done::Done;
use crate::event::{Event, Progress};
use crate::intake::Intake;

/// Solves the cases of `intake`, and gives `each` their rows in order.
pub(crate) fn solve(intake: &Intake, mut each: impl FnMut(Event<Done>) -> io::Result<()>) -> Result<(), ClusterError> {
    let (batch, inputs, room) = (intake.batch, intake.suite.0.list.len(), WaitingRoom::default());
    let (cluster, is_remote) = (batch.cluster.as_ref(), batch.cluster.is_some());
    let crew = cluster.map_or_else(|| cores(batch.jobs), |cluster| cluster.size());
    let first_pass = FirstPass { intake, room: &room, fair_share: batch.fair_share(inputs, crew), is_remote };
    let (open, take) = (|index| intake.open(index), |case| first_pass.take(case));
    let (mut job, mut rows) = (SuiteJob::new(&first_pass, InOrder::new(inputs, &open, &take)), Rows::default());
    let mut tell = |news: News<Report>| match news {
        News::Report(Report { places, late, in_hand, progress, failure }, workers) => {
            failure.map_or(Ok(()), Err)?;
            rows.add(places, late, |done| each(Event::Finished(done)))?;
            each(Event::InHand(in_hand))?;
            each(Event::Progress(Progress { workers: is_remote.then_some(workers), ..progress }))
        }
        News::Ready(threads) => each(Event::Ready(threads)),
        News::Trouble(words) => each(Event::Trouble(words.into())),
    };
    let driven = cluster.map_or(Ok(()), |cluster| {
        // A driver cannot wait for this later.
        intake.pair_with_the_table();
        let driven = drive(cluster, &mut job, &mut tell);
        job.leave_the_cluster();
        driven
    });
    let threads = if is_remote { Threads::new(batch.jobs) } else { Threads::start(batch.jobs)? };
    let outcome = driven.and_then(|()| Ok(threads.run(&mut job, |report| tell(News::Report(report, 0)))?));
    if outcome.is_err() {
        job.abandon();
        threads.run(&mut job, |_| Ok(()))?;
    }
    outcome
}
