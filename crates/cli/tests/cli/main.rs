//! The program, tested from a shell.
#![cfg(unix)]

mod audit;
mod docs;
mod exchange;
mod explain;
mod journal;
mod judge;
mod pictures;
#[cfg(target_os = "linux")]
mod processes;
mod promises;
mod report;
mod results;
#[cfg(target_os = "linux")]
mod sandbox;
mod search;
mod shards;
mod slurm;
mod sources;
mod stress;
mod support;
