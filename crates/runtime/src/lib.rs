//! What a [`Job`] is, and the two things that run one: rayon's [`Threads`], and Slurm's workers through [`drive`]. This
//! crate knows no garden and no case, and prints nothing.
//!
//! It serves gridwave's own crates, and promises nothing but [`Cluster`] and [`ClusterError`], which others re-export.

mod briefing;
mod in_order;
mod job;
mod machine;
mod signals;
mod slurm;
mod threads;

pub use briefing::Briefing;
pub use in_order::{InOrder, Item, Items, Results};
pub use job::{Job, Piece, Portable, Role, Worker};
pub use machine::{cores, memory_budget, pool};
pub use signals::{say_on_stop_signals, stop_signals};
pub use slurm::{Cluster, ClusterError, News, Post, cpus, drive, worker_memory};
pub use threads::Threads;
