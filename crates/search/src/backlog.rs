//! The steps that nobody has yet, handed out in pieces that take about equally long.

use std::ops::Range;
use std::time::Duration;

use crate::partial::Steps;

#[derive(Debug)]
pub(crate) struct Backlog(Steps);

impl Backlog {
    pub(crate) fn new(steps: Steps) -> Self {
        Self(steps)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn len(&self) -> u128 {
        crate::partial::count(&self.0)
    }

    /// The first `size` steps, or fewer if they are not consecutive.
    pub(crate) fn take(&mut self, size: u128) -> Option<Range<u128>> {
        let first = self.0.first()?;
        let piece = first.start..first.end.min(first.start.saturating_add(size.max(1)));
        self.0.remove(piece.clone());
        Some(piece)
    }

    pub(crate) fn give_back(&mut self, steps: Range<u128>) {
        if !steps.is_empty() {
            self.0.insert(steps);
        }
    }
}

/// The size for a piece that should take `wanted`, after `done` steps `took` some time.
///
/// A bound can change the rate a thousandfold from one piece to the next, so this is only a guess:
/// a piece that overruns gives back the rest.
pub(crate) fn next_size(done: u128, took: Duration, wanted: Duration) -> u128 {
    let growth = (wanted.as_secs_f64() / took.as_secs_f64().max(1e-9)).min(16.0);
    (done as f64 * growth).ceil() as u128
}
