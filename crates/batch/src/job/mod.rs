//! A suite as a job.
//!
//! A [first pass](first_pass) reads every case, and solves those that are cheap. On a cluster, those travel in
//! [bundles]. The other gardens then take [turns]. The [rows] are put back in the suite's order.

mod bundles;
mod first_pass;
mod rows;
mod shelf;
mod solve;
mod suite_job;
#[cfg(test)]
mod tests;
mod turns;
mod waiting;

pub(crate) use bundles::BundleOrder;
pub(crate) use solve::solve;
