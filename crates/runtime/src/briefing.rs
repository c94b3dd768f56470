//! What a remote worker needs to know for many pieces.

use std::sync::Arc;

use gridwave_host::seal;
use serde::Serialize;

/// What starts a briefing's line. Any other line from the driver is a request.
pub(crate) const BRIEFING: &str = "briefing ";

/// It is sent only to a worker to which it is new. Clones share its line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Briefing(pub(crate) Arc<str>);

impl Briefing {
    /// Seals `value`, once for all the workers.
    pub fn new(value: &impl Serialize) -> Self {
        Self(format!("{BRIEFING}{}", seal(value)).into())
    }
}
