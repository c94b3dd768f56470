//! Working out each pair's claims.

use std::collections::BTreeMap;

use fearless_simd::prelude::*;

use super::site_ties::SiteTies;
use super::trials::{Sleeper, Trials};
use super::words::Claim;
use super::{Allowance, Claims, Context, Precedence, Sites};
use crate::bits::land::Land;
use crate::bits::late::{Fate, HAS_GREEN, HAS_RED, Late};
use crate::bits::outcomes::Outcomes;
use crate::bits::territory::{Distances, NEVER};

/// With its copies in trials and in claims.
const SLEEPER_BYTES: usize = 700;
const THREAD_BYTES: usize = 80 << 20;

#[inline(always)]
pub(super) fn claims<S: Simd, const W: usize>(
    simd: S,
    land: &Land,
    distances: &Distances,
    allowance: &Allowance,
) -> Option<(Claims, Precedence)> {
    allowance.take(Precedence::bytes(land) + SiteTies::<W>::bytes(land))?;
    let (mut precedence, mut site_ties) = (Precedence::by_distance(land, distances), SiteTies::<W>::new(land));
    for site in (0..land.sites.len()).filter(|_| allowance.tuning.ranks_ties) {
        allowance.stop.check().ok()?;
        site_ties.find(simd, land, distances, site, 0);
        for tie in site_ties.ties() {
            // Sites that keep each other from a cell come by one way, and would claim each border twice.
            // With one of them first, the other's claims are stolen.
            let Outcomes { red, flower, .. } = tie.outcomes;
            precedence.credit(tie.cell, site, (tie.rivals & !red & !flower).count());
        }
    }
    let context = Context { land, distances, precedence: &precedence, allowance };
    let mut builder = Builder {
        simd,
        context,
        site_ties,
        late: Late::new(land),
        trials: Trials::new(context),
        claims: Claims::default(),
    };
    builder.add_all()?;
    allowance.give_back(SiteTies::<W>::bytes(land));
    Some((builder.claims, precedence))
}

/// The cells that one site ties for with one rival, and that are not always green.
#[derive(Clone, Default)]
struct Unsettled {
    flowers: Vec<u32>,
    late: Vec<u32>,
    /// Coloured on time, unless further sites tie.
    unsure: Vec<u32>,
}

struct Builder<'a, S, const W: usize> {
    simd: S,
    context: Context<'a>,
    site_ties: SiteTies<W>,
    late: Late,
    trials: Trials<'a>,
    claims: Claims,
}

impl<S: Simd, const W: usize> Builder<'_, S, W> {
    #[inline(always)]
    fn add_all(&mut self) -> Option<()> {
        let (Context { land, distances, allowance, .. }, sites) = (self.context, self.context.allowance.sites);
        // A pair is added with its first site, so the second goes before, and leaves its unsure cells.
        let (mut by_rival, mut left_for) = (vec![Unsettled::default(); sites], vec![Vec::new(); sites]);
        for site in (0..sites).rev() {
            self.site_ties.find(self.simd, land, distances, site, if allowance.tuning.ranks_ties { 0 } else { site });
            self.sort_ties(site, &mut by_rival, &mut left_for);
            std::mem::take(&mut left_for[site]).into_iter().for_each(|(rival, cell)| by_rival[rival].unsure.push(cell));
            for (rival, cells) in by_rival.iter_mut().enumerate() {
                if !(cells.flowers.is_empty() && cells.unsure.is_empty()) {
                    allowance.stop.check().ok()?;
                    // The sleepers of a vast region may outgrow what a thread has to itself.
                    let scratch =
                        (SLEEPER_BYTES * (cells.late.len() + cells.unsure.len())).saturating_sub(THREAD_BYTES);
                    allowance.take(scratch)?;
                    self.add_pair([site, rival], cells)?;
                    allowance.give_back(scratch);
                    [&mut cells.flowers, &mut cells.late, &mut cells.unsure].into_iter().for_each(Vec::clear);
                }
            }
        }
        Some(())
    }

    #[inline(always)]
    fn sort_ties(&self, site: usize, by_rival: &mut [Unsettled], left_for: &mut [Vec<(usize, u32)>]) {
        for tie in self.site_ties.ties() {
            let (cell, outcomes) = (tie.cell, &tie.outcomes);
            for rival in (!outcomes.always_green).each() {
                let is_coloured = (outcomes.green | outcomes.red).has(rival);
                // Only the first in line has to beat the others, and only where a third can tie.
                match (site < rival, is_coloured) {
                    (_, true) if tie.rivals.count() == 1 || !self.context.precedence.is_before(cell, site, rival) => {}
                    (true, true) => by_rival[rival].unsure.push(cell),
                    (false, true) => left_for[rival].push((site, cell)),
                    (true, false) if outcomes.flower.has(rival) => by_rival[rival].flowers.push(cell),
                    (true, false) => by_rival[rival].late.push(cell),
                    (false, false) => {}
                }
            }
        }
    }

    #[inline(always)]
    fn add_pair(&mut self, pair: [usize; 2], cells: &Unsettled) -> Option<()> {
        let (simd, land, site_ties) = (self.simd, self.context.land, &self.site_ties);
        let [own, theirs] = pair.map(|site| self.context.distances.of(site).as_flattened());
        self.late.settle(land, &cells.late, own, |cell| match own[cell as usize].cmp(&theirs[cell as usize]) {
            std::cmp::Ordering::Less => HAS_GREEN,
            std::cmp::Ordering::Greater => HAS_RED,
            _ if cell == land.outside() => 0,
            _ => site_ties.at(cell).outcomes.fluid(pair[1]),
        });

        let (context, unsealed_by) = (self.context, self.unsealed_by());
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
        self.claims.add(&pair, sure, &self.by_stretch(&sleepers), &sleepers, context.allowance)
    }

    /// For each region that the pair seals off, the sites without which nothing blooms there.
    #[inline(always)]
    fn unsealed_by(&self) -> Vec<Sites> {
        let (Context { land, precedence, .. }, mut all) = (self.context, Vec::new());
        for (number, region) in self.late.sealed.iter().enumerate() {
            let mut unsealed_by = Sites::NONE;
            for &(flower, second) in &region.seals {
                unsealed_by = unsealed_by | precedence.within(self.simd, flower, second);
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
