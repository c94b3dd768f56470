//! A suite on this machine's threads: a first turn for every case, and then the rest for the hard gardens.

use std::collections::BTreeMap;
use std::io;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use gridwave_core::{Problem, Stop};
use gridwave_runtime::{cores, pool};
use gridwave_search::Search;

use crate::attempt::Attempt;
use crate::backlog::{Backlog, Hard, Lent};
use crate::batch::Batch;
use crate::event::{Event, Progress, Standing};
use crate::intake::Intake;
use crate::solver::Solver;
use crate::task::{Done, Need, Task, Turn};

const REPORT_EVERY: Duration = Duration::from_millis(50);

/// What the threads share.
struct Run<'j> {
    batch: &'j Batch,
    backlog: Mutex<Backlog<'j>>,
    /// By their positions in the suite.
    in_hand: Mutex<BTreeMap<(usize, usize), Standing>>,
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn solve(intake: &Intake, mut each: impl FnMut(Event<Done>) -> io::Result<()>) -> io::Result<()> {
    let Intake { batch, suite, .. } = intake;
    let (threads, total) = (cores(batch.jobs), suite.0.list.len());
    let run = Run { batch, backlog: Backlog::new(batch.budget.is_some()).into(), in_hand: Mutex::default() };
    let first_turn = batch.first_turn(total, threads);
    intake.spread(
        |case| run.first_turn(intake.begin(case), first_turn),
        |event| match event {
            Event::Finished(turn) => {
                let row = locked(&run.backlog).add(turn)?;
                row.map_or(Ok(()), |done| each(Event::Finished(done)))
            }
            Event::Progress(progress) => run.report(progress, &mut each),
            _ => Ok(()),
        },
    )?;
    let all = Progress { done: total as f64, total, workers: None };
    if locked(&run.backlog).unfinished() > 0 {
        run.later_turns(threads, || run.report(all, &mut each))?;
        locked(&run.backlog).close()?;
        run.report(all, &mut each)?;
    }
    Ok(())
}

impl<'j> Run<'j> {
    fn first_turn(&self, need: Need<'j>, time: Duration) -> Turn<'j> {
        let (task, problem, saved) = match need {
            Need::Nothing(done) => return Turn::Over(done),
            Need::Solving(task, problem, saved) => (task, problem, saved),
        };
        let settings = self.batch.settings.within(task.time_left());
        if let Problem::Garden(garden) = &problem {
            let search = Solver::new(settings.within(Some(time))).search(garden, saved.map(|saved| *saved));
            return self.search(task, search, |_| ());
        }
        let outcome = Solver::new(settings).solve(&problem);
        Turn::Over(task.finish(&problem, Attempt::of(&outcome)))
    }

    fn search(&self, mut task: Task<'j>, search: Search, note_share: impl Fn(f64)) -> Turn<'j> {
        let (started, position, mut is_listed) = (Instant::now(), task.done.record.position(), false);
        let findings = search.run_watched(|so_far| {
            task.save_now_and_then(started.elapsed(), so_far);
            locked(&self.in_hand).insert(position, Standing::of(&task.done.record.case, so_far));
            note_share(so_far.share_decided());
            is_listed = true;
        });
        if is_listed {
            locked(&self.in_hand).remove(&position);
        }
        // A search that was stopped has also taken the time for the tables that it did not finish.
        task.end_turn(if findings.is_finished() { findings.effort().elapsed } else { started.elapsed() }, findings)
    }

    /// A thread that finds no garden waiting helps with the others, as any idle thread of the pool does.
    fn later_turns(&self, threads: usize, mut report: impl FnMut() -> io::Result<()>) -> io::Result<()> {
        let ((failures, failed), abandoned) = (mpsc::channel(), Stop::default());
        let senders = Mutex::new(vec![failures; threads]);
        pool(threads)?.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, _| {
                let failures = locked(&senders).pop();
                if let Some((error, failures)) = self.take_turns(threads, &abandoned).err().zip(failures) {
                    let _ = failures.send(error);
                }
            });
            let outcome = loop {
                match failed.recv_timeout(REPORT_EVERY).map_or_else(|idle| report().map(|()| idle), Err) {
                    Ok(RecvTimeoutError::Timeout) => {}
                    over => break over.map(drop),
                }
            };
            abandoned.cancel();
            outcome
        })
    }

    fn take_turns(&self, threads: usize, abandoned: &Stop) -> io::Result<()> {
        while self.batch.settings.stop.check().and(abandoned.check()).is_ok() {
            let Some(Lent { number, hard: Hard { task, saved }, time }) = locked(&self.backlog).take(threads)? else {
                break;
            };
            let (garden, solver) =
                (saved.garden().clone(), Solver::new(self.batch.settings.within(task.time_left()).within(time)));
            let search = solver.search(&garden, Some(saved)).expecting(task.done.record.expected);
            let turn = self.search(task, search, |share| locked(&self.backlog).note_share(number, share));
            locked(&self.backlog).hand_in(number, turn)?;
        }
        Ok(())
    }

    /// Hands on the rows that are ready, and says how far the run is. `progress` counts a first turn as all of a case.
    fn report(&self, progress: Progress, each: &mut impl FnMut(Event<Done>) -> io::Result<()>) -> io::Result<()> {
        let next_row = || locked(&self.backlog).next_row();
        while let Some(done) = next_row()? {
            each(Event::Finished(done))?;
        }
        let (in_hand, undone) = (locked(&self.in_hand).values().cloned().collect(), locked(&self.backlog).undone());
        each(Event::InHand(in_hand))?;
        each(Event::Progress(Progress { done: progress.done - undone, ..progress }))
    }
}
