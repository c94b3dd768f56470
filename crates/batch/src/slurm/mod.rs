//! gridwave's jobs for a Slurm cluster, and the worker that does them.

mod garden;
mod messages;
mod worker;

pub use garden::{SearchEvent, search_on};
pub use worker::serve;
