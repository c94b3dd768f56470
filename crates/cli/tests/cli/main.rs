//! The program, tested from a shell.
#![cfg(unix)]

mod account;
mod allocation;
mod audit;
mod budget;
mod classes;
mod compare;
mod docs;
mod exchange;
mod explain;
mod feedback;
mod journal;
mod judge;
mod outputs;
mod pictures;
#[cfg(target_os = "linux")]
mod processes;
mod promises;
mod questions;
mod report;
mod results;
#[cfg(target_os = "linux")]
mod sandbox;
mod search;
mod shards;
mod slow;
mod slurm;
mod sources;
mod store;
mod stress;
mod support;
