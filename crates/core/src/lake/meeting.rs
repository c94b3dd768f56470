//! Choosing the engine for a lake.

use super::{Lake, bits, naive, queue};
use crate::{Engine, Settings, Stopped};

impl Lake {
    /// The first day on which the swans can meet.
    ///
    /// With `bits` this takes O(log days) passes over four bits a cell; `queue` takes one pass and
    /// up to ten bytes a cell; `naive` takes a pass a day.
    ///
    /// ```
    /// use gridwave_core::{Cell, Lake, Settings};
    ///
    /// let frozen = Lake::new(3, 3, [Cell::new(0, 0), Cell::new(2, 2)], |_| false)?;
    /// assert_eq!(frozen.meeting_day(&Settings::default()), Ok(2));
    /// # Ok::<(), gridwave_core::Invalid>(())
    /// ```
    pub fn meeting_day(&self, settings: &Settings) -> Result<u32, Stopped> {
        match settings.engine {
            Engine::Bits => bits::meeting_day(&self.water, self.swans.map(|swan| self.stored(swan)), settings),
            Engine::Queue => queue::meeting_day(self, &settings.stop),
            Engine::Naive => naive::meeting_day(self, &settings.stop),
        }
    }
}
