//! What the driver and a worker say to each other. A change here needs a new protocol number.

use std::time::Duration;

use gridwave_cluster::Briefing;
use gridwave_core::{Garden, Settings};
use gridwave_search::Piece;
use serde::{Deserialize, Serialize};

use crate::attempt::Attempt;

#[derive(Serialize, Deserialize)]
pub(super) struct Brief {
    pub(super) engine: String,
    /// The garden that pieces are of. Bundles need none.
    pub(super) garden: Option<String>,
}

pub(super) fn briefing(settings: &Settings, garden: Option<&Garden>) -> Briefing {
    Briefing::new(&Brief { engine: settings.engine.name().into(), garden: garden.map(Garden::to_string) })
}

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    Piece(Piece),
    /// Cases in the contest's format, and the time for each.
    Bundle(Vec<String>, Option<Duration>),
}

#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    Piece(gridwave_search::Reply),
    /// One for each case, and absent for those that the worker did not come to.
    Bundle(Vec<Option<Attempt>>),
}
