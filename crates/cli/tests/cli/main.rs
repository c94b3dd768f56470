//! The program, tested from a shell.
#![cfg(unix)]

mod docs;
mod exchange;
mod journal;
mod judge;
mod pictures;
mod promises;
mod report;
mod results;
mod search;
mod shards;
mod slurm;
mod stress;
mod support;
