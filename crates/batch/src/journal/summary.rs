//! What a journal holds, for `gridwave saved`.

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::path::Path;

use gridwave_search::Summary;

use super::error::{Damage, JournalError};
use super::scan::scan;
use super::searches::{Searches, combined};

/// The work in a journal or a part of a batch.
#[derive(Debug, Default)]
pub struct Contents {
    /// Each garden, solved or not.
    pub gardens: Vec<Summary>,
    /// The number of solved lakes.
    pub lakes: usize,
    /// What could not be read.
    pub damage: Option<Damage>,
}

impl Contents {
    /// The file is only read, so a run may be using it.
    pub fn of_journal(path: &Path) -> Result<Self, JournalError> {
        let (mut searches, mut gardens, mut lakes) = (Searches::default(), BTreeMap::new(), HashSet::new());
        let found = scan(File::open(path)?, |case, attempt, line| {
            searches.add(case, line, attempt.answer.is_some());
            match attempt.summary() {
                Some(solved) => _ = gardens.insert(case, Summary { fingerprint: Some(case), ..solved }),
                None => lakes.extend(attempt.answer.map(|_| case)),
            }
            Ok(())
        })?;
        for case in searches.cases() {
            if let Some(saved) = combined(searches.lines_of(case)) {
                gardens.entry(case).or_insert_with(|| saved.summary());
            }
        }
        Ok(Self { gardens: gardens.into_values().collect(), lakes: lakes.len(), damage: found.damage })
    }
}
