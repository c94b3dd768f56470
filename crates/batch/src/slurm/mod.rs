//! A suite as a job for a Slurm cluster, and the worker that does it, or a search's job.

mod cases;
mod turns;
mod worker;

use std::time::Duration;

pub(crate) use cases::solve_on;
pub use worker::serve;

/// A bundle is cases in the contest's format, the time for each, and that of a garden's first turn.
/// A change here needs a new protocol number.
type Request = gridwave_search::internal::Request<(Vec<String>, Option<Duration>, Duration)>;
/// A bundle has an attempt for each case, but for those that the worker did not come to.
type Reply = gridwave_search::internal::Answer<Vec<Option<crate::attempt::Attempt>>>;
