//! The lines of a part.
//!
//! Case `c` of input `i`, both from 0, belongs to shard `(i + c) % N + 1`. Each pair of a sweep counts as a case, and each
//! gap as a further input.
//!
//! The `suite` of the last line starts as 0. For each row of the whole run, it becomes the XXH3-128 of four things with
//! spaces between them: itself, the grid's fingerprint (0 if it has none), the expected answer if there is one, and the
//! [title](crate::Record::title). A `!` follows the answer where a table makes the case `WA` before it is solved.
//!
//! Format 1 has no gaps and no sweeps, and its records have no `fingerprint`.

use std::fs::File;
use std::io;
use std::path::Path;

use gridwave_host::{Heading, lines_of, unseal};
use gridwave_search::Shard;
use serde::{Deserialize, Serialize};

use crate::formats::Row;

pub(super) const HEADING: Heading = Heading { kind: "batch part", version: 2 };

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Line {
    /// With the number of its case in the whole suite, from 0.
    Row(u64, Box<Row>),
    End(Ending),
}

/// The last line, which an interrupted shard lacks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ending {
    pub(super) shard: [usize; 2],
    pub(super) rows: u64,
    /// The number of cases in the whole suite, and its fingerprint.
    pub(super) cases: u64,
    pub(super) suite: String,
    /// Whether the gardens have the fluids of a sweep.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) sweep: bool,
}

impl Ending {
    pub(crate) fn in_file(path: &Path) -> Option<Self> {
        check(path).ok().map(|(ending, _)| ending)
    }

    pub(crate) fn is_of(&self, shard: Shard) -> bool {
        self.shard == [shard.index(), shard.count()]
    }
}

pub(super) fn read(text: &[u8]) -> Option<Line> {
    unseal(str::from_utf8(text).ok()?)
}

/// The ending of a sound part, and where its rows start.
pub(super) fn check(path: &Path) -> io::Result<(Ending, u64)> {
    if path.exists() && !path.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut lines = lines_of(File::open(path)?);
    let heading = lines.next().transpose()?.unwrap_or_default();
    HEADING.check(&String::from_utf8_lossy(&heading), "a part of a batch").map_err(io::Error::other)?;
    let mut last = None;
    for (rows, text) in (0..).zip(lines) {
        let damaged = |how| io::Error::other(format!("it is damaged: line {} {how}", rows + 2));
        match read(&text?).ok_or_else(|| damaged("does not match its checksum"))? {
            Line::Row(number, _) if last.replace(number) < Some(number) => {}
            Line::End(end) if end.rows == rows && Shard::new(end.shard[0], end.shard[1]).is_some() => {
                return Ok((end, heading.len() as u64));
            }
            _ => return Err(damaged("does not follow from those before it")),
        }
    }
    Err(io::Error::other("it is unfinished: it lacks its last line"))
}
