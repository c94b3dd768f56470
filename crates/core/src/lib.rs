//! The two problems of gridwave: their grids, their text form, and how to solve one lake or replay
//! one garden placement. This crate opens no file and starts no thread.
//!
//! ```
//! use gridwave_core::{Lake, Settings};
//!
//! let lake: Lake = "1 6\nLXXXXL\n".parse()?;
//! assert_eq!(lake.meeting_day(&Settings::default()), Ok(2));
//! # Ok::<(), gridwave_core::ReadError>(())
//! ```

mod cell;
mod garden;
mod generate;
mod invalid;
mod kind;
mod lake;
mod problem;
mod read;
mod settings;
mod simd;
mod stop;

pub use cell::Cell;
pub use garden::{Bloom, Garden, Growth, Placement, Question, Soil};
pub use generate::{Recipe, Shape};
pub use gridwave_base::Count;
pub use invalid::Invalid;
pub use kind::Kind;
pub use lake::{Lake, Thaw};
pub use problem::Problem;
pub use read::{Entry, ReadError, Reader};
pub use settings::{Engine, Settings};
pub use simd::InstructionSet;
pub use stop::{Stop, Stopped};

/// What gridwave's other crates need. It promises nothing: any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::garden::QueueEngine;
    pub use crate::read::Entries;
}
