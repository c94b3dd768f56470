//! The program that `srun` starts.

use std::io;
use std::time::{Duration, Instant};

use gridwave_core::Settings;
use gridwave_host::{seal, unseal};
use gridwave_runtime::{InOrder, Post, Threads, cpus};
use gridwave_search::Brief;

use crate::job::BundleOrder;

/// A worker replies after this long, with what it has done of a piece, and starts no more of a bundle.
const WORK_TIME: Duration = Duration::from_millis(500);

/// Works for the driver of a [`Cluster`](crate::Cluster), at the other end of standard input and output, until that hangs
/// up. The engine is the driver's.
pub fn serve(settings: &Settings) -> io::Result<()> {
    let (mut post, threads) = (Post::open(io::stdin().lock())?, Threads::start(Some(cpus()))?);
    while let Some(brief) = post.briefing::<Brief>()? {
        let opened = brief.open(settings).ok_or_else(|| io::Error::other("the worker has no such engine or garden"))?;
        post.serve(|request| match &opened {
            (_, Some(search)) => search.reply(request, &threads, WORK_TIME),
            (settings, None) => reply_to_bundle(&unseal(request)?, settings, &threads),
        })?;
    }
    Ok(())
}

fn reply_to_bundle(order: &BundleOrder, settings: &Settings, threads: &Threads) -> Option<String> {
    let (started, mut attempts) = (Instant::now(), Vec::new());
    let attempt = |index: usize| {
        (index == 0 || started.elapsed() < WORK_TIME).then(|| order.attempt(&order.cases[index], settings))?
    };
    let keep = |done: gridwave_runtime::Results<_>| {
        attempts.extend(done.results);
        Ok(())
    };
    threads.run(&mut InOrder::new(order.cases.len(), &std::iter::once, &attempt), keep).ok()?;
    Some(seal(&attempts))
}
