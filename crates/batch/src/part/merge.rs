//! Joining the parts of a sharded batch into the rows of one run.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};
use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use gridwave_base::{missing_shards, path_name};
use gridwave_host::{Heading, lines_of};

use super::format::{Ending, HEADING, Line, check, read};
use crate::formats::Row;
use crate::journal::Contents;
use crate::record::{Origin, Record};

/// Rows that are read ahead, among all the parts. There may be too many parts to keep open.
const READ_AHEAD: usize = 50_000;

/// Files that were found to be all the shards of one batch, each once and each finished.
#[derive(Debug)]
pub struct Parts {
    cursors: Vec<Cursor>,
    is_sweep: bool,
}

#[derive(Debug)]
struct Cursor {
    path: PathBuf,
    offset: u64,
    ahead: VecDeque<(u64, Box<Row>)>,
}

impl Parts {
    /// Whether the file at `path` starts as a part of a batch does.
    pub fn is_part(path: &Path) -> bool {
        path.is_file() && Heading::kind_in(path).is_ok_and(|kind| kind.as_deref() == Some(HEADING.kind))
    }

    /// Checks the parts at `paths`, or names each that is damaged, unfinished, foreign, repeated or missing.
    pub fn open(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Vec<String>> {
        let (mut parts, mut faults) = (Vec::new(), Vec::new());
        for path in paths {
            match check(path.as_ref()) {
                Ok((ending, offset)) => {
                    parts.push((ending, Cursor { path: path.as_ref().into(), offset, ahead: VecDeque::new() }))
                }
                Err(error) => faults.push(format!("{}: {error}", path_name(path))),
            }
        }
        // The odd one out is foreign, wherever it is in the list.
        let mut votes = BTreeMap::new();
        parts.iter().for_each(|(ending, _)| *votes.entry((&ending.suite, ending.shard[1])).or_insert(0) += 1);
        let Some((model, other)) =
            parts.iter().rev().max_by_key(|(ending, _)| votes[&(&ending.suite, ending.shard[1])])
        else {
            return Err(if faults.is_empty() { vec!["there are no parts".into()] } else { faults });
        };
        let (other, count, mut names) = (path_name(&other.path), model.shard[1], BTreeMap::new());
        for (Ending { shard: [index, of], suite, .. }, Cursor { path, .. }) in &parts {
            let name = path_name(path);
            if *suite != model.suite {
                faults.push(format!(
                    "{name} is foreign: its cases, their names or their answers are not those of {other}"
                ));
            } else if *of != count {
                faults.push(format!("{name} is foreign: it is shard {index}/{of}, but {other} is one of {count}"));
            } else if let Some(first) = names.insert(*index, name.clone()) {
                faults.push(format!("{name} repeats shard {index}/{of}, which {first} holds"));
            }
        }
        faults.extend(missing_shards(names.into_keys(), count));
        if faults.is_empty() && parts.iter().map(|(ending, _)| ending.rows).sum::<u64>() != model.cases {
            faults.push(format!("the parts do not have a row for each of the {} cases", model.cases));
        }
        let (is_sweep, cursors) = (model.sweep, parts.into_iter().map(|(_, cursor)| cursor).collect());
        if faults.is_empty() { Ok(Self { cursors, is_sweep }) } else { Err(faults) }
    }

    /// Gives `each` their rows, in the suite's order.
    pub fn read(mut self, mut each: impl FnMut(Record)) -> io::Result<()> {
        let (share, mut fronts) = (READ_AHEAD.div_ceil(self.cursors.len()), BinaryHeap::new());
        for (index, cursor) in self.cursors.iter_mut().enumerate() {
            fronts.extend(cursor.front(share)?.map(|number| Reverse((number, index))));
        }
        while let Some(Reverse((_, index))) = fronts.pop() {
            let (_, row) = self.cursors[index].ahead.pop_front().expect("it is among the fronts");
            each(Record { origin: Origin { is_swept: self.is_sweep, ..Origin::default() }, ..(*row).into() });
            fronts.extend(self.cursors[index].front(share)?.map(|number| Reverse((number, index))));
        }
        Ok(())
    }
}

impl Contents {
    /// Those of the part of a batch at `path`.
    pub fn of_part(path: &Path) -> io::Result<Self> {
        let (mut cursor, mut contents) =
            (Cursor { path: path.into(), offset: check(path)?.1, ahead: VecDeque::new() }, Self::default());
        while cursor.front(READ_AHEAD)?.is_some() {
            for (_, row) in cursor.ahead.drain(..) {
                match row.summary() {
                    Some(garden) => contents.gardens.push(garden),
                    None => contents.lakes += usize::from(row.has_answer()),
                }
            }
        }
        Ok(contents)
    }
}

impl Cursor {
    /// The number of its next row, if it has one. It reads `share` rows at a time.
    fn front(&mut self, share: usize) -> io::Result<Option<u64>> {
        if self.ahead.is_empty() {
            let mut file = File::open(&self.path)?;
            file.seek(SeekFrom::Start(self.offset))?;
            for text in lines_of(file).take(share) {
                let text = text?;
                let changed = || io::Error::other(format!("{} changed while it was read", path_name(&self.path)));
                let Line::Row(number, row) = read(&text).ok_or_else(changed)? else { break };
                self.offset += text.len() as u64;
                self.ahead.push_back((number, row));
            }
        }
        Ok(self.ahead.front().map(|&(number, _)| number))
    }
}
