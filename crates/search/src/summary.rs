//! What `gridwave saved` says of a record.

use std::time::{Duration, SystemTime};

use gridwave_core::{Engine, Garden, Question};
use gridwave_host::fingerprint;
use gridwave_prover::Sizes;

use crate::saved::Saved;
use crate::shard::Shard;

/// One garden's saved work. What an earlier release did not store is `None`.
#[derive(Clone, Debug, Default)]
pub struct Summary {
    /// What it was last called.
    pub name: Option<String>,
    /// That of its grid, with its question.
    pub fingerprint: Option<u128>,
    /// What it was asked.
    pub question: Question,
    /// That of its [cells alone](Self::cells_of).
    pub cells: Option<u128>,
    /// Its rows, columns, sites, green fluids and red ones.
    pub size: Option<[usize; 5]>,
    /// Absent for a whole search.
    pub shard: Option<Shard>,
    /// The engine that has this record for itself, to check another's proof.
    pub cross_check: Option<Engine>,
    /// The most flowers found.
    pub best: u32,
    /// What no placement exceeds.
    pub upper_bound: u32,
    /// From 0 to 1.
    pub share_decided: Option<f64>,
    /// The time that its runs have taken.
    pub time: Option<Duration>,
    /// When it last changed.
    pub date: Option<SystemTime>,
}

impl Summary {
    /// The [`size`](Self::size) of `garden`.
    pub fn size_of(garden: &Garden) -> [usize; 5] {
        [garden.rows(), garden.cols(), garden.sites().len(), garden.green(), garden.red()]
    }

    /// A fingerprint that `garden` has with any fluids and any question.
    pub fn cells_of(garden: &Garden) -> u128 {
        fingerprint(garden.ask(&Question::default().fluids(1, 1)).expect("a garden has two sites"))
    }

    /// Its date, such as `2026-01-31T23:59:00Z`, unless that is unknown or is none that gridwave can have written.
    pub fn date_text(&self) -> Option<String> {
        let is_likely = |date: &SystemTime| {
            date.duration_since(SystemTime::UNIX_EPOCH).is_ok_and(|since| since.as_secs() <= u32::MAX.into())
        };
        self.date.filter(is_likely).map(|date| humantime::format_rfc3339_seconds(date).to_string())
    }

    /// Enough of a `fingerprint` to tell one user's gardens apart.
    pub fn id_of(fingerprint: u128) -> String {
        format!("{:08x}", fingerprint >> 96)
    }
}

impl Saved {
    #[doc(hidden)]
    pub fn summary(&self) -> Summary {
        let (garden, record, history) = (&self.garden, &self.record, &self.record.history);
        Summary {
            name: history.name.clone(),
            fingerprint: Some(fingerprint(garden)),
            question: garden.question().clone(),
            cells: Some(Summary::cells_of(garden)),
            size: Some(Summary::size_of(garden)),
            shard: self.shard_of_part(),
            cross_check: None,
            best: record.best().flowers,
            upper_bound: record.upper_bound,
            share_decided: Some(match self.shard() {
                Shard::WHOLE if record.is_proved() => 1.0,
                _ => record.share_decided(&Sizes::of(garden)),
            }),
            time: Some(self.time()).filter(|time| !time.is_zero()),
            date: (history.date > 0).then(|| SystemTime::UNIX_EPOCH + Duration::from_secs(history.date.into())),
        }
    }
}
