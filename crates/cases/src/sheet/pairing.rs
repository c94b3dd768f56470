//! Which row of a table each case is, where files have been changed, renamed or moved since the table was made.
//!
//! Each row goes to one case at most. The closer a case is to a row, the sooner it gets it:
//!
//! ```text
//!     the same name and grid                     t/1.in  ->  t/1.in
//!     the same grid, where the folder now is     t/1.in  ->  u/1.in      renamed
//!     the same grid                              t/1.in  ->  t/one.in    renamed
//!     the same name, or where the folder now is  t/1.in  ->  t/1.in      changed
//! ```

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::path::PathBuf;

use super::names::{holders, is_on_disk};
use super::{Key, Listed, Sheet};
use crate::paths::last_part;

/// How a case is tied to the row with this index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// It has the row's name and grid.
    Same(usize),
    /// It has the row's grid.
    Renamed(usize),
    /// It has the row's name.
    Changed(usize),
}

impl Link {
    /// The index of its row.
    pub fn row(self) -> usize {
        let (Self::Same(row) | Self::Renamed(row) | Self::Changed(row)) = self;
        row
    }
}

/// The rows of all the cases of a run.
#[derive(Debug, Default)]
pub struct Pairing {
    /// By the names and the fluids of the cases, without those that [`Sheet::row_of`] finds.
    links: HashMap<(String, Option<[usize; 2]>), Link>,
    moved: Option<Relocation>,
    /// Whether most of that folder is in both places.
    is_copied: bool,
}

impl Pairing {
    /// That of a `case` which [`Sheet::row_of`] does not find.
    pub fn link_of(&self, case: &Key) -> Option<Link> {
        self.links.get(&(case.name.clone(), case.fluids)).copied()
    }
}

/// A folder's identity in the table, and now.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Relocation([String; 2]);

impl Relocation {
    /// The outermost folders that differ between two identities of one case.
    fn between(old: &str, new: &str) -> Self {
        let [mut old, mut new] = [old, new].map(|identity| identity.rsplit_once('/').unwrap_or_default().0);
        while let Some(((old_top, one), (new_top, other))) = old.rsplit_once('/').zip(new.rsplit_once('/'))
            && one == other
        {
            (old, new) = (old_top, new_top);
        }
        Self([old, new].map(|folder| format!("{folder}/")))
    }

    fn forward(&self, identity: &str) -> Option<String> {
        Some(self.0[1].clone() + identity.strip_prefix(&self.0[0])?)
    }

    fn back(&self, identity: &str) -> Option<String> {
        Some(self.0[0].clone() + identity.strip_prefix(&self.0[1])?)
    }
}

/// A case that has no row yet.
struct Unpaired {
    key: Key,
    identity: String,
}

impl Sheet {
    /// Pairs its rows with all the `cases` of a run.
    pub fn pair(&self, cases: Vec<Key>) -> Pairing {
        let (count, mut is_taken, mut left) = (cases.len(), vec![false; self.rows.len()], Vec::new());
        for key in cases {
            match self.row_of(&key) {
                Some(row) => is_taken[row] = true,
                None => left.push(Unpaired { identity: self.names.of_case(&key.name), key }),
            }
        }
        let mut by_grid = HashMap::<u128, VecDeque<usize>>::new();
        for (index, row) in self.rows.iter().enumerate().filter(|&(index, _)| !is_taken[index]) {
            row.fingerprint.into_iter().for_each(|grid| by_grid.entry(grid).or_default().push_back(index));
        }
        let moved = self.likeliest_move(&left, &by_grid, count - left.len());
        let before_move = |case: &Unpaired| self.row_at(&moved.as_ref()?.back(&case.identity)?, &case.key);

        let in_run: HashSet<String> = left.iter().map(|case| case.identity.clone()).collect();
        let is_left_out = |row: usize| self.rows[row].on_disk().is_some_and(|place| !in_run.contains(place));

        let mut links = HashMap::new();
        let mut pair_by = |link: fn(usize) -> Link, find: &mut dyn FnMut(&Unpaired, &[bool]) -> Option<usize>| {
            left.retain(|case| {
                let Some(row) = find(case, &is_taken).filter(|&row| !is_taken[row]) else { return true };
                is_taken[row] = true;
                links.insert((case.key.name.clone(), case.key.fluids), link(row));
                false
            })
        };
        pair_by(Link::Renamed, &mut |case, _| {
            before_move(case).filter(|&row| self.rows[row].fingerprint.is_none_or(|own| case.key.grid == Some(own)))
        });
        pair_by(Link::Renamed, &mut |case, is_taken| {
            let rows = by_grid.get_mut(&case.key.grid?)?;
            while rows.pop_front_if(|row| is_taken[*row]).is_some() {}
            // A file that now has the grid of one which was not named has changed.
            rows.front().copied().filter(|&row| !(self.places.contains_key(&case.identity) && is_left_out(row)))
        });
        pair_by(Link::Changed, &mut |case, _| {
            let old = moved.as_ref().and_then(|moved| moved.back(&case.identity));
            let identity = [&case.identity].into_iter().chain(&old).find(|&own| self.places.contains_key(own))?;
            // The size line may be what has changed.
            let only = if let [row] = self.places[identity][..] { Some(row) } else { None };
            self.row_at(identity, &case.key).or(only.filter(|_| case.key.is_as_written))
        });
        let is_copied = moved.as_ref().is_some_and(|Relocation([old, _])| {
            let rows = self.rows.iter().zip(&is_taken).filter(|(row, _)| row.identities[0].starts_with(old));
            2 * rows.clone().filter(|(row, is_taken)| **is_taken && row.on_disk().is_some()).count() >= rows.count()
        });
        Pairing { links, moved, is_copied }
    }

    /// The move that most of the cases which are `left` have made, if those are more than have `stayed`.
    fn likeliest_move(
        &self,
        left: &[Unpaired],
        by_grid: &HashMap<u128, VecDeque<usize>>,
        stayed: usize,
    ) -> Option<Relocation> {
        let identity = |row: usize| &*self.rows[row].identities[0];
        // Among rows with one grid, that with the case's own file name is the likeliest.
        let by_name: HashMap<_, _> = (by_grid.iter())
            .flat_map(|(&grid, rows)| rows.iter().map(move |&row| ((grid, last_part(identity(row))), row)))
            .collect();
        let row_of = |case: &Unpaired| {
            by_name.get(&(case.key.grid?, last_part(&case.identity))).or(by_grid.get(&case.key.grid?)?.front()).copied()
        };
        let mut votes = BTreeMap::<Relocation, usize>::new();
        for (case, row) in left.iter().filter_map(|case| Some((case, row_of(case)?))) {
            *votes.entry(Relocation::between(identity(row), &case.identity)).or_default() += 1;
        }
        let (moved, count) = votes.into_iter().min_by_key(|&(_, count)| Reverse(count))?;
        (count > stayed).then_some(moved)
    }

    /// Those of the `unmatched` rows whose cases a run on `paths` should have met, and the number of those that it
    /// leaves out.
    ///
    /// Any row under one of the paths is such. So is every other, unless some of those are of files that exist: then the
    /// run was meant for only a part of the table. The inputs that were `not_read` have their own rows, for all they hold.
    pub fn missing<'s>(
        &'s self,
        unmatched: impl Iterator<Item = &'s Listed>,
        pairing: &Pairing,
        paths: &[PathBuf],
        not_read: &[&str],
    ) -> (Vec<&'s Listed>, usize) {
        let places = |row: &'s Listed| {
            let moved = pairing.moved.as_ref().and_then(|moved| moved.forward(&row.identities[0]));
            match row.on_disk() {
                Some(place) => [place.clone()].into_iter().chain(moved.filter(|_| pairing.is_copied)).collect(),
                None => Vec::from_iter(row.identities.iter().cloned().chain(moved)),
            }
        };
        let is_under = |places: &[String], tops: &HashSet<String>| {
            places.iter().flat_map(|place| holders(place)).any(|holder| tops.contains(holder))
        };
        let not_read = not_read.iter().map(|name| self.names.of_case(name)).collect();
        let named = paths.iter().map(|path| self.names.of_argument(path)).collect();
        let mut rows: Vec<_> = unmatched.map(|row| (row, places(row))).collect();
        rows.retain(|(_, places)| !is_under(places, &not_read));
        let count = rows.len();
        if rows.iter().any(|(_, places)| !is_under(places, &named) && places.iter().any(|place| is_on_disk(place))) {
            rows.retain(|(_, places)| is_under(places, &named));
        }
        (rows.iter().map(|&(row, _)| row).collect(), count - rows.len())
    }
}
