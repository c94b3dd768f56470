//! How to solve. No setting changes an answer.

use std::time::Duration;

use crate::{InstructionSet, Stop};

/// One of three independent ways to solve each problem.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// Bit rows for the lake; vector lanes and bounds for the garden.
    #[default]
    Bits,
    /// The standard breadth-first searches.
    Queue,
    /// The rules, literally: the oracle that the others are tested against.
    Naive,
}

impl Engine {
    /// Every engine, fastest first.
    pub const ALL: &[Self] = &[Self::Bits, Self::Queue, Self::Naive];

    /// The engine called `name`.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|engine| engine.name() == name)
    }

    /// `bits`, `queue` or `naive`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Bits => "bits",
            Self::Queue => "queue",
            Self::Naive => "naive",
        }
    }
}

/// How to solve, and when to give up.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// The method.
    pub engine: Engine,
    /// The vector instructions that [`Engine::Bits`] uses.
    pub instructions: InstructionSet,
    /// Ends the work early.
    pub stop: Stop,
}

impl Settings {
    /// These settings with another engine.
    #[must_use]
    pub fn with_engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// These settings with another instruction set.
    #[must_use]
    pub fn with_instructions(self, instructions: InstructionSet) -> Self {
        Self { instructions, ..self }
    }

    /// A copy that also stops `limit` from now, if there is a limit.
    #[must_use]
    pub fn within(&self, limit: Option<Duration>) -> Self {
        Self { stop: self.stop.within(limit), ..*self }
    }

    /// The same, but time for which the process is stopped, as by Ctrl-Z, does not count.
    #[must_use]
    pub fn within_running(&self, limit: Option<Duration>) -> Self {
        Self { stop: self.stop.within_running(limit), ..*self }
    }

    /// These settings with another [`Stop`].
    #[must_use]
    pub fn with_stop(self, stop: Stop) -> Self {
        Self { stop, ..self }
    }
}
