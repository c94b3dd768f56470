//! The names of the store's files, such as `50x50-60-sites-FINGERPRINT-1-of-1-any-40123ms-CHECK.search`.
//!
//! After the garden and the shard come whose record it is, the time that it took, and a check of its text. A name from
//! search format 3 has a goal in place of those three.

use std::time::Duration;

use gridwave_core::{Engine, Garden};
use gridwave_host::fingerprint;

use crate::saved::Saved;
use crate::shard::Shard;

const ENDING: &str = ".search";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Name(pub(super) String);

/// How the names of a garden's files start. It is quicker to make than a fingerprint, and tells people something.
pub(super) fn size_of(garden: &Garden) -> String {
    format!("{}x{}-{}-sites-", garden.rows(), garden.cols(), garden.sites().len())
}

/// How the names of the files of one search start.
pub(super) fn stem_of(garden: &Garden, shard: Shard) -> String {
    format!("{}{:032x}-{}-of-{}-", size_of(garden), fingerprint(garden), shard.index, shard.count)
}

impl Name {
    /// That of `saved`, which is `text` when it is stored. No other text gets it.
    pub(super) fn of(saved: &Saved, text: &str, cross_check: Option<Engine>) -> Self {
        let (stem, owner) = (stem_of(&saved.garden, saved.shard()), cross_check.map_or("any", Engine::name));
        Self(format!("{stem}{owner}-{}ms-{:016x}{ENDING}", saved.time().as_millis(), fingerprint(text) as u64))
    }

    /// Nothing, if a file that is called so is not the store's.
    pub(super) fn read(name: String) -> Option<Self> {
        name.ends_with(ENDING).then_some(Self(name))
    }

    fn word(&self, at: usize) -> Option<&str> {
        self.0.split('-').nth(at)
    }

    pub(super) fn fingerprint(&self) -> Option<u128> {
        u128::from_str_radix(self.word(3)?, 16).ok()
    }

    pub(super) fn stem(&self) -> &str {
        self.0.match_indices('-').nth(6).map_or(&self.0, |(end, _)| &self.0[..=end])
    }

    /// The engine that has this record for itself.
    pub(super) fn cross_check(&self) -> Option<Engine> {
        Engine::named(self.word(7)?)
    }

    pub(super) fn time(&self) -> Duration {
        Duration::from_millis(self.word(8).and_then(|word| word.strip_suffix("ms")?.parse().ok()).unwrap_or(0))
    }
}
