//! Writing the part of one shard.

use std::io::{self, BufWriter, Write};

use gridwave_host::{fingerprint, seal};
use gridwave_search::Shard;

use super::format::{Ending, HEADING, Line};
use crate::done::Done;
use crate::formats::Row;

pub(crate) struct PartWriter<W: Write> {
    out: BufWriter<W>,
    ending: Ending,
    suite: u128,
}

impl<W: Write> PartWriter<W> {
    pub(crate) fn new(out: W, shard: Shard) -> io::Result<Self> {
        let mut out = BufWriter::with_capacity(1 << 16, out);
        writeln!(out, "{HEADING}")?;
        Ok(Self {
            out,
            ending: Ending {
                shard: [shard.index(), shard.count()],
                rows: 0,
                cases: 0,
                suite: String::new(),
                sweep: false,
            },
            suite: 0,
        })
    }

    /// Takes every row of the suite, in order.
    pub(crate) fn add(&mut self, Done { record, is_own, is_disputed, .. }: &Done) -> io::Result<()> {
        let (grid, mark) = (record.fingerprint.unwrap_or(0), if *is_disputed { "!" } else { "" });
        let expected = record.expected.map(|answer| answer.to_string()).unwrap_or_default();
        self.suite = fingerprint(format_args!("{:032x} {grid:032x} {expected}{mark} {}", self.suite, record.title()));
        self.ending.sweep |= record.origin.is_swept;
        if *is_own {
            self.out.write_all(seal(&Line::Row(self.ending.cases, Row::of(record).into())).as_bytes())?;
            self.ending.rows += 1;
        }
        self.ending.cases += 1;
        Ok(())
    }

    pub(crate) fn is_of_the_suite_of(&self, other: &Ending) -> bool {
        other.suite == format!("{:032x}", self.suite)
    }

    pub(crate) fn finish(mut self, is_whole: bool) -> io::Result<()> {
        if is_whole {
            self.out.write_all(
                seal(&Line::End(Ending { suite: format!("{:032x}", self.suite), ..self.ending })).as_bytes(),
            )?;
        }
        self.out.flush()
    }
}
