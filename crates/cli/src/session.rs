//! What every command has: the instruction set, Ctrl-C, saved work, and a voice on standard error.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result};
use gridwave_batch::Record;
use gridwave_core::{Engine, InstructionSet, Settings};
use gridwave_search::Store;

use crate::console;
use crate::earlier::EarlierOutputs;
use crate::exit::Exit;

pub(crate) struct Session {
    /// The default engine, stopped by Ctrl-C.
    pub(crate) settings: Settings,
    pub(crate) quiet: bool,
    pub(crate) is_fresh: bool,
    pub(crate) store: Arc<Store>,
    pub(crate) earlier: EarlierOutputs,
    /// While there is nothing to save, Ctrl-C ends the program at once, even in a blocked read.
    exits_at_once: Arc<AtomicBool>,
}

impl Session {
    /// For a command that writes to these `outputs`, and may have named an `engine`.
    pub(crate) fn start(
        instructions: InstructionSet,
        quiet: bool,
        is_fresh: bool,
        engine: Option<Engine>,
        outputs: Vec<&Path>,
    ) -> Result<Self> {
        let (is_interrupted, exits_at_once) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicBool::new(true)));
        let settings = Settings::default().with_instructions(instructions).with_stop(is_interrupted.clone().into());
        let earlier = EarlierOutputs::among(outputs, exits_at_once.clone())?;
        for signal in gridwave_runtime::stop_signals() {
            signal_hook::flag::register_conditional_shutdown(
                signal,
                Exit::Interrupted.code().into(),
                exits_at_once.clone(),
            )?;
            signal_hook::flag::register(signal, is_interrupted.clone())?;
        }
        let store = Store::of_user().fresh(is_fresh).only_proofs_by(engine).into();
        Ok(Self { settings, quiet, is_fresh, store, earlier, exits_at_once })
    }

    pub(crate) fn how_to_resume(&self) -> &'static str {
        if self.is_fresh { "run the command without --fresh to resume" } else { "run the same command to resume" }
    }

    /// From now on, Ctrl-C stops the work and leaves the command to save and report it.
    pub(crate) fn defer_interrupts(&self) {
        self.exits_at_once.store(false, Ordering::SeqCst);
    }

    /// Runs `wait`, which may block for ever, so that Ctrl-C ends the program.
    pub(crate) fn interruptible<T>(&self, wait: impl FnOnce() -> T) -> T {
        self.with_exit_at_once(true, wait)
    }

    /// Runs `work`, which Ctrl-C only stops, so that it can be saved.
    pub(crate) fn saving_on_interrupt<T>(&self, work: impl FnOnce() -> T) -> T {
        self.with_exit_at_once(false, work)
    }

    fn with_exit_at_once<T>(&self, exits: bool, work: impl FnOnce() -> T) -> T {
        let before = self.exits_at_once.swap(exits, Ordering::SeqCst);
        let result = work();
        self.exits_at_once.store(before, Ordering::SeqCst);
        result
    }

    pub(crate) fn is_interrupted(&self) -> bool {
        self.settings.stop.is_cancelled()
    }

    pub(crate) fn say(&self, message: impl Display) {
        if !self.quiet {
            console::remark(message);
        }
    }

    pub(crate) fn warn_of(&self, record: &Record) {
        record.warnings.iter().for_each(|warning| self.warn(format_args!("{}: {warning}", record.case)));
    }

    pub(crate) fn warn(&self, message: impl Display) {
        if !self.quiet {
            console::warning(message);
        }
    }
}

/// The set that `GRIDWAVE_SIMD` forces, or else the widest.
pub(crate) fn chosen_instructions() -> Result<InstructionSet> {
    let Some(name) = std::env::var_os("GRIDWAVE_SIMD").filter(|name| !name.is_empty()) else {
        return Ok(InstructionSet::default());
    };
    let name = name.to_string_lossy();
    InstructionSet::named(&name).with_context(|| {
        let available: Vec<_> = InstructionSet::available().map(InstructionSet::name).collect();
        format!(
            "GRIDWAVE_SIMD is `{name}`, {}: unset it, or choose from {}",
            lack(&name, has_older_avx512()),
            available.join(", ")
        )
    })
}

fn lack(name: &str, has_older_avx512: bool) -> &'static str {
    match has_older_avx512 && name.eq_ignore_ascii_case("avx512") {
        true => "which needs the AVX-512 of Ice Lake, Zen 4 or later, and this CPU's is older",
        false => "which this CPU does not have",
    }
}

fn has_older_avx512() -> bool {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return is_x86_feature_detected!("avx512f");
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    false
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cpu_with_an_older_avx512_is_not_told_that_it_has_none() {
        assert_eq!(
            [("avx512", true), ("avx512", false), ("neon", true)]
                .map(|(name, has)| super::lack(name, has).contains("older")),
            [true, false, false]
        );
    }
}
