//! The two problems of gridwave: their grids, their text form, and how to solve one lake or replay
//! one garden placement. This crate opens no file and starts no thread.
//!
//! ```
//! use gridwave_core::{Problem, Settings};
//!
//! let Problem::Lake(lake) = "1 6\nLXXXXL\n".parse()? else { unreachable!() };
//! assert_eq!(lake.meeting_day(&Settings::default()), Ok(2));
//! # Ok::<(), gridwave_core::ReadError>(())
//! ```

mod cell;
mod counting;
mod garden;
mod generate;
mod lake;
mod problem;
mod random;
mod read;
mod settings;
mod simd;
mod stop;

pub use cell::Cell;
pub use garden::{Bloom, Garden, Growth, Placement, Soil};
pub use lake::Lake;
pub use problem::{Invalid, Kind, Problem};
pub use read::{Entry, ReadError, Reader};
pub use settings::{Engine, Settings};
pub use simd::InstructionSet;
pub use stop::{Stop, Stopped};

/// Shared between gridwave's own crates. Not part of the API: it may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::counting::{binomial, plural, scale};
    pub use crate::garden::QueueEngine;
    pub use crate::generate::{Recipe, Shape};
    pub use crate::lake::Thaw;
    pub use crate::random::Random;
    pub use crate::read::{departures, is_filler, over_the_limit};

    /// The flag behind [`Stop::cancel`](crate::Stop::cancel), for a signal handler to set.
    pub fn cancel_flag(stop: &crate::Stop) -> std::sync::Arc<std::sync::atomic::AtomicBool> {
        stop.cancelled.clone()
    }

    /// The token that runs a kernel on `instructions`.
    pub fn level(instructions: crate::InstructionSet) -> fearless_simd::Level {
        instructions.level
    }
}
