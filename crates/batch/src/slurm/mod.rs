//! gridwave's jobs for a Slurm cluster, and the worker that does them.

mod cases;
mod garden;
mod messages;
mod worker;

pub(crate) use cases::solve_on;
pub use garden::{SearchEvent, search_on};
pub use worker::serve;
