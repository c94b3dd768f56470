//! What the driver and a worker say to each other: a greeting, then one sealed line per message.

use serde::{Deserialize, Serialize};

use crate::partial::{Best, Steps};

/// A worker's first line is this, then [`PROTOCOL`]. Every release must keep it, to be refused clearly.
pub(super) const GREETING: &str = "gridwave worker, protocol ";
pub(super) const PROTOCOL: &str = "1";

/// The driver's first message.
#[derive(Serialize, Deserialize)]
pub(super) struct Briefing {
    pub(super) garden: String,
    pub(super) engine: String,
}

/// Each later message.
#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub(super) steps: std::ops::Range<u128>,
    pub(super) best: Best,
    /// The worker replies after this long, with what it has done by then.
    pub(super) millis: u64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Reply {
    pub(super) done: Steps,
    pub(super) best: Best,
    pub(super) simulated: u64,
}
