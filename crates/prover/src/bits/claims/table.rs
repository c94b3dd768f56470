//! The claims of a whole garden, which get better while it is searched.
//!
//! They are first made with few [`trials`](super::trials), since nobody knows how long the search will be. Each subset that
//! they let through earns its work as *credit*. That pays for pockets to be opened, and for each site's claims to be made again in
//! a higher *grade*, with more trials. A node takes the latest ones when it is started from a task.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use gridwave_core::Settings;

use super::build::{self, building_bytes};
use super::standing::Standings;
use super::{Allowance, Claims, Context, Form};
use crate::bits::Tuning;
use crate::bits::land::Land;
use crate::bits::territory::Distances;
use crate::bits::tuning::GRADES;
use crate::sizes::Sizes;

#[derive(Debug)]
pub(in crate::bits) struct ClaimsTable {
    pub(in crate::bits) allowance: Allowance,
    standings: Standings,
    /// For each site, its claims with all the later ones, in each grade that has been made, and what those cost.
    rows: Vec<[OnceLock<(Claims, usize)>; GRADES]>,
    /// The rows that have been made or begun, over all grades.
    begun: AtomicUsize,
}

impl ClaimsTable {
    /// In the quickest form that fits in so many `bytes`. Nothing, if none does or the work is stopped.
    pub(in crate::bits) fn new(
        (land, distances, sizes): (&Land, &Distances, &Sizes),
        settings: &Settings,
        tuning: Tuning,
        bytes: usize,
        threads: usize,
    ) -> Option<Self> {
        let bytes = bytes.checked_sub(Standings::bytes(land))?;
        let standings = match tuning.ranks_ties {
            true => Standings::new(land, distances, settings, threads)?,
            false => Standings::unranked(land, distances, threads),
        };
        let mut forms = [Form::Tabled, Form::Listed].into_iter().skip((sizes.sites > tuning.most_tabled).into());
        // Nothing is given back meanwhile, so whether a form fits does not depend on the order in which threads work.
        let (rows, allowance) = forms.find_map(|form| {
            let allowance = Allowance::new(sizes, settings, bytes, tuning, form);
            let context = Context { land, distances, precedence: &standings.precedence, allowance: &allowance };
            Some((build::rows(context, &standings, 0..sizes.sites, 0, threads)?, allowance))
        })?;
        let in_grades = |first| {
            let mut grades: [_; GRADES] = Default::default();
            grades[0] = OnceLock::from(first);
            grades
        };
        let begun = if allowance.form == Form::Tabled { 1 } else { GRADES } * rows.len();
        let rows = rows.into_iter().map(in_grades).collect();
        Some(Self { allowance, standings, rows, begun: begun.into() })
    }

    pub(in crate::bits) fn context<'t>(&'t self, land: &'t Land, distances: &'t Distances) -> Context<'t> {
        Context { land, distances, precedence: &self.standings.precedence, allowance: &self.allowance }
    }

    /// What it takes now.
    pub(in crate::bits) fn bytes(&self, land: &Land) -> usize {
        Standings::bytes(land) + self.allowance.taken()
    }

    /// The claims of `site` with all the later ones.
    pub(in crate::bits) fn of(&self, site: usize) -> &Claims {
        &self.latest(site).0
    }

    fn latest(&self, site: usize) -> &(Claims, usize) {
        self.rows[site].iter().rev().find_map(OnceLock::get).expect("every row has its first grade")
    }

    /// Notes that no bound ruled out `subset`, and that it took so much `work`. It stands for all those since the last
    /// that was noted.
    pub(in crate::bits) fn note_let_through(&self, subset: &[usize], work: usize, context: Context) {
        self.allowance.earn((self.allowance.tuning.noted_one_in * work) as isize);
        subset.iter().for_each(|&site| self.of(site).note_let_through(subset, context));
    }

    /// Makes the next row, if there is credit for it.
    pub(in crate::bits) fn improve(&self, context: Context) {
        let row = self.begun.load(Ordering::Relaxed);
        let (site, grade) = (row % self.rows.len(), row / self.rows.len());
        let Some(place) = self.rows[site].get(grade) else { return };
        let make = || {
            // Another thread may have begun it.
            self.begun.compare_exchange(row, row + 1, Ordering::Relaxed, Ordering::Relaxed).ok()?;
            let build = || build::rows(context, &self.standings, site..site + 1, grade, 1)?.pop();
            // Without room or time, the row keeps the grade that it has.
            let (claims, cost) = self.allowance.lend(building_bytes(context.land), build)?;
            place.set((claims, cost)).ok().map(|()| cost)
        };
        self.allowance.afford(self.allowance.tuning.cost_of_next_grade * self.latest(site).1, || make().unwrap_or(0));
    }
}
