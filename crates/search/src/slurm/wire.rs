//! What the driver and a worker say to each other: a greeting, then one sealed line per message.

use serde::{Deserialize, Serialize};

use crate::ledger::Piece;

/// A worker's first line is this, then [`PROTOCOL`]. Every release must keep it, to be refused clearly.
pub(super) const GREETING: &str = "gridwave worker, protocol ";
pub(super) const PROTOCOL: &str = "2";

/// The driver's first message.
#[derive(Serialize, Deserialize)]
pub(super) struct Briefing {
    pub(super) garden: String,
    pub(super) engine: String,
}

/// Each later message. The reply is an [`Outcome`](crate::ledger::Outcome).
#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub(super) piece: Piece,
    /// The worker replies after this long, with what it has done by then.
    pub(super) millis: u64,
}
