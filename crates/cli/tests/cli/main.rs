//! The program, tested from a shell.
#![cfg(unix)]

mod docs;
mod judge;
mod pictures;
mod promises;
mod report;
mod results;
mod search;
mod slurm;
mod stress;
mod support;
