//! The exit codes.

use std::process::ExitCode;

/// Where several apply, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    Success,
    Unproved,
    FoundWrong,
    CouldNotRun,
    Interrupted,
}

impl Exit {
    pub(crate) fn code(self) -> u8 {
        match self {
            Self::Success => 0,
            Self::FoundWrong => 1,
            Self::CouldNotRun => 2,
            Self::Unproved => 3,
            Self::Interrupted => 130,
        }
    }

    /// This if `applies`, and otherwise success.
    pub(crate) fn when(self, applies: bool) -> Self {
        if applies { self } else { Self::Success }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        exit.code().into()
    }
}
