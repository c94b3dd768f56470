//! What the driver and a worker say to each other. A change here needs a new protocol number.

use gridwave_search::Piece;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Brief {
    pub(super) garden: String,
    pub(super) engine: String,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub(super) piece: Piece,
    /// The worker replies after this long, with what it has done by then.
    pub(super) millis: u64,
}
