//! What a job is, and the two things that run one: rayon's threads and Slurm's workers. This crate knows no garden and no
//! case, and prints nothing.
//!
//! It serves gridwave's own crates, and promises nothing but [`Cluster`] and [`ClusterError`], which others re-export.

mod job;
mod meter;
mod pool;
mod relay;
mod signals;
mod slurm;

pub use job::{Job, Loan, News};
pub use meter::Meter;
pub use pool::{cores, pool};
pub use relay::{Handed, Item, in_order};
pub use signals::{say_on_stop_signals, stop_signals};
pub use slurm::{Briefing, Cluster, ClusterError, Post, cpus, drive};
