//! The unfinished searches of a journal. All the lines of one garden combine, so no line that is added can set it back.

use std::collections::BTreeMap;

use gridwave_search::Saved;

use super::line;
use crate::attempt::Attempt;

/// Their lines, by their gardens' fingerprints. A search takes less memory as text.
#[derive(Debug, Default)]
pub(super) struct Searches {
    lines: BTreeMap<u128, Vec<String>>,
    /// The length of the lines that a later one has followed.
    pub(super) outdated_bytes: usize,
}

impl Searches {
    /// Takes the next `line` of the journal, which is of this `case`.
    pub(super) fn add(&mut self, case: u128, line: &str, is_solved: bool) {
        self.outdated_bytes += self.lines_of(case).last().map_or(0, String::len);
        if is_solved {
            self.lines.remove(&case);
        } else {
            self.lines.entry(case).or_default().push(line.into());
        }
    }

    pub(super) fn cases(&self) -> impl Iterator<Item = u128> {
        self.lines.keys().copied()
    }

    pub(super) fn lines_of(&self, case: u128) -> &[String] {
        self.lines.get(&case).map_or(&[], Vec::as_slice)
    }

    /// The same, with one line for each garden.
    pub(super) fn compacted(self) -> Self {
        let compact = |(case, lines): (u128, Vec<String>)| match lines.len() {
            1 => Some((case, lines)),
            _ => Some((case, vec![line::write(case, &Attempt::unfinished(&combined(&lines)?)).trim_end().into()])),
        };
        Self { lines: self.lines.into_iter().filter_map(compact).collect(), outdated_bytes: 0 }
    }
}

/// All that these `lines` of one garden know.
pub(super) fn combined(lines: &[String]) -> Option<Saved> {
    let searches = lines.iter().filter_map(|text| line::read(text)?.1.saved());
    searches.reduce(|known, next| next.combine(&known).unwrap_or(known))
}
