//! The program that `srun` starts: it reads pieces of work, and writes their results.

use std::io::{self, BufRead, Write};
use std::num::NonZeroUsize;
use std::time::Duration;

use gridwave_core::{Engine, Problem, Settings};

use super::wire::{Briefing, GREETING, PROTOCOL, Request};
use crate::ledger::{Ledger, Outcome, Piece};
use crate::partial::Partial;
use crate::plan::Plan;
use crate::seal::{seal, unseal};
use crate::team::{self, Assignment};

/// Serves the driver at the other end of `input` and `output`, until `input` ends.
pub fn serve(input: impl BufRead, mut output: impl Write, settings: Settings) -> io::Result<()> {
    let garbled = || io::Error::new(io::ErrorKind::InvalidData, "the worker got a garbled message");
    writeln!(output, "{GREETING}{PROTOCOL}")?;
    output.flush()?;
    remove_broadcast_copy();

    let mut lines = input.lines();
    let Some(line) = lines.next().transpose()? else { return Ok(()) };
    let briefing: Briefing = unseal(&line).ok_or_else(garbled)?;
    let (Ok(Problem::Garden(garden)), Some(engine)) = (briefing.garden.parse(), Engine::named(&briefing.engine)) else {
        return Err(garbled());
    };
    let settings = settings.with_engine(engine);
    let plan = Plan::new(&garden, &settings);
    for line in lines {
        let is_sound = |request: &Request| request.piece.tasks.iter().all(|task| task.fits(&plan.order));
        let Request { piece: Piece { tasks, best }, millis } = unseal(&line?).filter(is_sound).ok_or_else(garbled)?;
        let ledger = Ledger::new(Partial { left: tasks, best, ceiling: None });
        let assignment = Assignment { searches: true, threads: Some(cpus()), ..Assignment::default() };
        let stop = settings.stop.within(Some(Duration::from_millis(millis)));
        let ledger = team::run(&plan, ledger, assignment, &stop, |_| (), |()| ());
        let Partial { left, best, .. } = ledger.partial();
        output.write_all(seal(&Outcome { left, best, simulated: ledger.effort.simulated }).as_bytes())?;
        output.flush()?;
    }
    Ok(())
}

/// The CPUs that Slurm gave this step. It may not pin the step to them, so the machine cannot be asked.
fn cpus() -> NonZeroUsize {
    // The second may be left over from the job that started `srun`; the first is set for each step.
    let named = |name| std::env::var(name).ok()?.parse().ok();
    ["SLURM_CPUS_ON_NODE", "SLURM_CPUS_PER_TASK"].into_iter().find_map(named).unwrap_or(NonZeroUsize::MIN)
}

/// Slurm leaves the copy that `--bcast` makes, and a running program does not need its file.
fn remove_broadcast_copy() {
    let is_copy = |path: &std::path::PathBuf| {
        path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("slurm_bcast_"))
    };
    if let Some(copy) = std::env::current_exe().ok().filter(is_copy) {
        let _ = std::fs::remove_file(copy);
    }
}
