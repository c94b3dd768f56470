//! Working out each pair's claims. Threads take one site at a time, with all the pairs in which it is the first.

use std::collections::BTreeMap;
use std::ops::Range;

use fearless_simd::prelude::*;
use gridwave_base::dispatch;
use gridwave_core::Stop;

use super::listed::Listed;
use super::site_ties::{SiteTies, Tie, with_lanes};
use super::standing::Standings;
use super::trials::{Sleeper, Trials};
use super::words::Claim;
use super::{Claims, Context, Sites};
use crate::bits::land::Land;
use crate::bits::lanes::Lanes;
use crate::bits::late::{Fate, HAS_GREEN, HAS_RED, Late, Sealed};
use crate::bits::territory::NEVER;
use crate::parallel;

/// With its copies in trials and in claims.
const SLEEPER_BYTES: usize = 700;

/// The most that a thread takes while it makes claims.
pub(in crate::bits) fn building_bytes(land: &Land) -> usize {
    land.cells() * (200 + with_lanes!(land, W => size_of::<Tie<W>>()))
}

/// The claims of each of `sites` with all the later ones, with the trials of this `grade`. Each comes with the work that it
/// took, in very rough nanoseconds. Nothing, if the allowance runs out or the work is stopped.
pub(super) fn rows(
    context: Context,
    standings: &Standings,
    sites: Range<usize>,
    grade: usize,
    threads: usize,
) -> Option<Vec<(Claims, usize)>> {
    let (Context { land, allowance, .. }, stop) = (context, context.allowance.stop().clone());
    with_lanes!(land, W => {
        let builder = || Builder::<W> {
            context,
            standings,
            site_ties: SiteTies::new(land),
            by_rival: vec![Unsettled::default(); allowance.sites],
            late: Late::new(land),
            trials: Trials::new(context, allowance.tuning.grades[grade]),
        };
        let build =
            |builder: &mut Builder<W>, site| dispatch!(allowance.level, simd => builder.claims_of(simd, site, &stop));
        parallel::map(threads, sites, builder, build)
    })
}

/// The cells that one site ties for with one rival, and that are not always green.
#[derive(Clone, Default)]
struct Unsettled {
    flowers: Vec<u32>,
    late: Vec<u32>,
    /// Coloured on time, unless further sites tie.
    unsure: Vec<u32>,
}

/// One thread's buffers.
struct Builder<'a, const W: usize> {
    context: Context<'a>,
    standings: &'a Standings,
    site_ties: SiteTies<W>,
    by_rival: Vec<Unsettled>,
    late: Late,
    trials: Trials<'a>,
}

impl<const W: usize> Builder<'_, W> {
    /// Those of `site` with each later one.
    #[inline(always)]
    fn claims_of<S: Simd>(&mut self, simd: S, site: usize, stop: &Stop) -> Option<(Claims, usize)> {
        let (Context { land, distances, precedence, allowance }, mut claims) = (self.context, Claims::default());
        stop.check().ok()?;
        self.site_ties.find(simd, land, distances, site, if allowance.tuning.ranks_ties { 0 } else { site });
        self.sort_ties(site);
        let mut work = land.cells() * (8 + allowance.sites / 16) + 60 * self.site_ties.ties().count();
        for rival in site + 1..allowance.sites {
            let mut cells = std::mem::take(&mut self.by_rival[rival]);
            // Only the first in line has to beat the others.
            let theirs = self.standings.unsure[rival].get(site).into_iter().flatten();
            cells.unsure.extend(theirs.filter(|&&cell| precedence.is_before(cell, rival, site)));
            if !(cells.flowers.is_empty() && cells.unsure.is_empty()) {
                stop.check().ok()?;
                work += 500 + 50 * (cells.flowers.len() + cells.late.len() + cells.unsure.len());
                self.settle([site, rival], &cells);
                match self.context.is_tabled() {
                    true => self.add_tabled(simd, [site, rival], &cells, &mut claims)?,
                    false => claims.words.add_listed(&self.listed(site, &cells), [site, rival], allowance)?,
                }
            }
            [&mut cells.flowers, &mut cells.late, &mut cells.unsure].into_iter().for_each(Vec::clear);
            self.by_rival[rival] = cells;
        }
        Some((claims, work + std::mem::take(&mut self.trials.work)))
    }

    #[inline(always)]
    fn sort_ties(&mut self, site: usize) {
        let later = !Lanes::before(site);
        for tie in self.site_ties.ties() {
            let (cell, outcomes) = (tie.cell, &tie.outcomes);
            for rival in (!outcomes.always_green & later).each() {
                let cells = &mut self.by_rival[rival];
                if outcomes.flower.has(rival) {
                    cells.flowers.push(cell);
                } else if !(outcomes.green | outcomes.red).has(rival) {
                    cells.late.push(cell);
                } else if tie.rivals.count() > 1 && self.context.precedence.is_before(cell, site, rival) {
                    // Only where a third can tie.
                    cells.unsure.push(cell);
                }
            }
        }
    }

    #[inline(always)]
    fn settle(&mut self, pair: [usize; 2], cells: &Unsettled) {
        let (land, site_ties) = (self.context.land, &self.site_ties);
        let [own, theirs] = pair.map(|site| self.context.distances.of(site).as_flattened());
        self.late.settle(land, &cells.late, own, |cell| match own[cell as usize].cmp(&theirs[cell as usize]) {
            std::cmp::Ordering::Less => HAS_GREEN,
            std::cmp::Ordering::Greater => HAS_RED,
            _ if cell == land.outside() => 0,
            _ => site_ties.at(cell).outcomes.fluid(pair[1]),
        });
    }

    /// The claims of `site` on `cells`, which are settled.
    fn listed(&self, site: usize, cells: &Unsettled) -> Vec<Listed> {
        let due = self.context.distances.of(site).as_flattened();
        let claim = |cell: u32, woken_within| Listed { cell, due: due[cell as usize], woken_within };
        // What wakes a sealed cell lies inside or disturbs a seal, and no way inside is longer than the region is large.
        let last_seal = |region: &Sealed| region.seals.iter().map(|&(_, second)| second).max().unwrap_or(0);
        let reaches: Vec<u32> =
            self.late.sealed.iter().map(|region| last_seal(region) + region.cells.len() as u32).collect();
        let woken_within = |cell| match self.late.fate(cell) {
            Fate::Blooms => None,
            Fate::Coloured(second) => Some(second),
            Fate::Sealed(region) => Some(reaches[region]),
        };
        let flowers = cells.flowers.iter().map(|&cell| claim(cell, None));
        let unsure = cells.unsure.iter().map(|&cell| claim(cell, Some(due[cell as usize])));
        flowers.chain(unsure).chain(cells.late.iter().map(|&cell| claim(cell, woken_within(cell)))).collect()
    }

    /// Adds the claims of `pair` on `cells`, which are settled.
    #[inline(always)]
    fn add_tabled<S: Simd>(&mut self, simd: S, pair: [usize; 2], cells: &Unsettled, claims: &mut Claims) -> Option<()> {
        // The sleepers of a vast region may outgrow all the tables.
        (SLEEPER_BYTES * (cells.late.len() + cells.unsure.len()) <= self.context.allowance.bytes).then_some(())?;
        let own = self.context.distances.of(pair[0]).as_flattened();
        let (context, unsealed_by) = (self.context, self.unsealed_by(simd));
        let sure_claim = |cell| Claim { stolen_by: context.precedence.stolen_by(simd, cell, &pair), woken_by: None };
        let (mut sure, mut sleepers) = (Vec::new(), Vec::new());
        for &cell in &cells.flowers {
            sure.push(sure_claim(cell));
        }
        for &cell in &cells.unsure {
            sleepers.push(Sleeper::new(simd, context, &pair, cell, own[cell as usize]));
        }
        for &cell in &cells.late {
            match self.late.fate(cell) {
                Fate::Blooms => sure.push(sure_claim(cell)),
                Fate::Coloured(second) => sleepers.push(Sleeper::new(simd, context, &pair, cell, second)),
                Fate::Sealed(region) => {
                    let sleeper = Sleeper::new(simd, context, &pair, cell, NEVER);
                    sleepers.push(Sleeper { woken_by: sleeper.woken_by & unsealed_by[region], ..sleeper });
                }
            }
        }
        self.trials.thin_out(simd, &pair, &mut sleepers);
        claims.add(&pair, sure, &self.by_stretch(&sleepers), &sleepers, context.allowance)
    }

    /// For each region that the pair seals off, the sites without which nothing blooms there.
    #[inline(always)]
    fn unsealed_by<S: Simd>(&self, simd: S) -> Vec<Sites> {
        let (Context { land, precedence, .. }, mut all) = (self.context, Vec::new());
        for (number, region) in self.late.sealed.iter().enumerate() {
            let mut unsealed_by = Sites::NONE;
            for &(flower, second) in &region.seals {
                unsealed_by = unsealed_by | precedence.within(simd, flower, second);
            }
            // It takes two to bloom, so one site inside on each colour of square can be left out.
            let (mut inside, mut has_one) = (Sites::NONE, [false; 2]);
            for site in (0..land.sites.len()).filter(|&site| self.late.region_of(land.sites[site]) == Some(number)) {
                inside.flip_if(site, std::mem::replace(&mut has_one[usize::from(land.on_dark_square[site])], true));
            }
            all.push(unsealed_by | inside);
        }
        all
    }

    /// The claims of `sleepers`, with one for each stretch of corridor.
    fn by_stretch(&self, sleepers: &[Sleeper]) -> Vec<Claim> {
        let mut stretches: BTreeMap<u32, Claim> = BTreeMap::new();
        for (cell, claim) in sleepers.iter().filter_map(|sleeper| Some((sleeper.cell, sleeper.claim()?))) {
            let stretch = stretches.entry(self.late.head(cell)).or_insert(claim);
            stretch.stolen_by = stretch.stolen_by & claim.stolen_by;
            stretch.woken_by = stretch.woken_by.zip(claim.woken_by).map(|(some, more)| some | more);
        }
        stretches.into_values().collect()
    }
}
