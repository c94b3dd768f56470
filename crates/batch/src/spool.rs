//! What has to wait for a hard garden. Past a few megabytes it waits on the disk, so memory does not grow with the cases.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::time::Duration;

use gridwave_core::{Cell, Kind, Placement};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::formats::from_one;
use crate::record::{Origin, Record, Verdict};
use crate::task::Done;

const MOST_IN_MEMORY: usize = 8 << 20;

/// Values, one after another.
#[derive(Debug)]
pub(crate) struct Spool {
    file: tempfile::SpooledTempFile,
    end: u64,
}

impl Default for Spool {
    fn default() -> Self {
        Self { file: tempfile::spooled_tempfile(MOST_IN_MEMORY), end: 0 }
    }
}

impl Spool {
    /// The place of the next value that is added.
    pub(crate) fn end(&self) -> u64 {
        self.end
    }

    /// Returns its place.
    pub(crate) fn add(&mut self, value: &impl Serialize) -> io::Result<u64> {
        let (json, place) = (serde_json::to_vec(value)?, self.end);
        let bytes = [&(json.len() as u64).to_le_bytes(), json.as_slice()].concat();
        self.file.seek(SeekFrom::Start(place)).and_then(|_| self.file.write_all(&bytes)).map_err(explained)?;
        self.end += bytes.len() as u64;
        Ok(place)
    }

    /// The value at `place`, and the place of the next.
    pub(crate) fn read<T: DeserializeOwned>(&mut self, place: u64) -> io::Result<(T, u64)> {
        let mut length = [0; 8];
        self.file.seek(SeekFrom::Start(place)).and_then(|_| self.file.read_exact(&mut length)).map_err(explained)?;
        let mut json = vec![0; u64::from_le_bytes(length) as usize];
        self.file.read_exact(&mut json).map_err(explained)?;
        Ok((serde_json::from_slice(&json)?, place + (length.len() + json.len()) as u64))
    }
}

fn explained(error: io::Error) -> io::Error {
    io::Error::other(format!("cannot keep waiting results in {}: {error}", std::env::temp_dir().display()))
}

/// A [`Done`] of gridwave's own, in a form for the spool.
#[derive(Serialize, Deserialize)]
pub(crate) struct Spooled {
    names: (String, Option<String>, String),
    size: Option<(usize, usize)>,
    answers: (Option<String>, Option<u64>),
    time: Option<Duration>,
    garden: (Option<String>, Option<[usize; 3]>, Option<[u32; 2]>),
    placement: Option<[Vec<[usize; 2]>; 2]>,
    notes: (Option<String>, Vec<String>),
    place: (Origin, bool, u128),
}

impl From<Done> for Spooled {
    fn from(Done { record, is_own, fingerprint }: Done) -> Self {
        Self {
            names: (record.case, record.problem.map(|kind| kind.to_string()), record.verdict.to_string()),
            size: record.size,
            answers: (record.answer, record.expected),
            time: record.time,
            garden: (record.placements.map(|count| count.to_string()), record.amounts, record.bounds),
            placement: record.placement.map(|best| [best.green(), best.red()].map(from_one)),
            notes: (record.cause, record.warnings),
            place: (record.origin, is_own, fingerprint),
        }
    }
}

impl From<Spooled> for Done {
    fn from(spooled: Spooled) -> Self {
        let Spooled { names: (case, problem, verdict), size, answers: (answer, expected), time, .. } = spooled;
        let Spooled {
            garden: (placements, amounts, bounds),
            notes: (cause, warnings),
            place: (origin, is_own, fingerprint),
            ..
        } = spooled;
        let cells = |sites: Vec<[usize; 2]>| sites.into_iter().map(|[row, col]| Cell::new(row - 1, col - 1)).collect();
        let record = Record {
            case,
            problem: [Kind::Lake, Kind::Garden].into_iter().find(|kind| Some(kind.to_string()) == problem),
            size,
            answer,
            expected,
            verdict: Verdict::named(&verdict).expect("it was written from a verdict"),
            time,
            placements: placements.and_then(|count| count.parse().ok()),
            amounts,
            bounds,
            placement: spooled.placement.map(|[green, red]| Placement::unchecked(cells(green), cells(red))),
            cause,
            warnings,
            program: None,
            memory_kb: None,
            origin,
            checkpoint: None,
        };
        Self { record, is_own, fingerprint }
    }
}
