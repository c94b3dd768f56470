//! Working out each pair's claims. Threads take one site at a time, with all the pairs in which it is the first.

use std::collections::BTreeMap;

use fearless_simd::prelude::*;
use gridwave_base::dispatch;
use gridwave_core::Stop;

use super::site_ties::SiteTies;
use super::trials::{Sleeper, Trials};
use super::words::Claim;
use super::{Allowance, Claims, Context, Precedence, Sites};
use crate::bits::land::Land;
use crate::bits::lanes::Lanes;
use crate::bits::late::{Fate, HAS_GREEN, HAS_RED, Late};
use crate::bits::outcomes::Outcomes;
use crate::bits::territory::{Distances, NEVER};

use crate::parallel;

/// With its copies in trials and in claims.
const SLEEPER_BYTES: usize = 700;

impl Claims {
    /// Nothing, if the allowance runs out or the work is stopped.
    pub(in crate::bits) fn new(
        land: &Land,
        distances: &Distances,
        allowance: &Allowance,
        threads: usize,
    ) -> Option<(Self, Precedence)> {
        let build = if land.sites.len() <= Lanes::<2>::COUNT { claims::<2> } else { claims::<8> };
        build(land, distances, allowance, threads)
    }
}

fn claims<const W: usize>(
    land: &Land,
    distances: &Distances,
    allowance: &Allowance,
    threads: usize,
) -> Option<(Claims, Precedence)> {
    allowance.take(Precedence::bytes(land))?;
    let (sites, stop) = (0..land.sites.len(), allowance.stop().clone());
    let rank = |site_ties: &mut SiteTies<W>, site| {
        stop.check().ok()?;
        Some(dispatch!(allowance.level, simd => Standing::of(simd, land, distances, site_ties, site)))
    };
    let standings = match allowance.tuning.ranks_ties {
        true => parallel::map(threads, sites.clone(), || SiteTies::new(land), rank)?,
        false => vec![Standing::default(); sites.len()],
    };
    let wins: Vec<&[u8]> = standings.iter().map(|standing| &*standing.wins).collect();
    let precedence = Precedence::new(land, distances, &wins, threads);

    let context = Context { land, distances, precedence: &precedence, allowance };
    let builder = || Builder::<W> {
        context,
        standings: &standings,
        site_ties: SiteTies::new(land),
        by_rival: vec![Unsettled::default(); sites.len()],
        late: Late::new(land),
        trials: Trials::new(context),
    };
    let build =
        |builder: &mut Builder<W>, site| dispatch!(allowance.level, simd => builder.claims_of(simd, site, &stop));
    let mut claims = Claims::default();
    // The first site has the most pairs, and so is begun first.
    for Claims { words, pockets } in parallel::map(threads, sites.clone(), builder, build)?.into_iter().rev() {
        claims.words.append(words);
        claims.pockets.extend(pockets);
    }
    Some((claims, precedence))
}

/// How one site fares against all the others.
#[derive(Clone, Default)]
struct Standing {
    /// For each cell, the rivals that cannot keep it from there.
    wins: Vec<u8>,
    /// For each earlier site, the cells that the two tie for and colour on time, unless further sites tie.
    unsure: Vec<Vec<u32>>,
}

impl Standing {
    #[inline(always)]
    fn of<S: Simd, const W: usize>(
        simd: S,
        land: &Land,
        distances: &Distances,
        site_ties: &mut SiteTies<W>,
        site: usize,
    ) -> Self {
        site_ties.find(simd, land, distances, site, 0);
        let (mut wins, mut unsure) = (vec![0; land.cells()], vec![Vec::new(); site]);
        for tie in site_ties.ties() {
            // Sites that keep each other from a cell come by one way, and would claim each border twice.
            // With one of them first, the other's claims are stolen.
            let Outcomes { green, red, flower, always_green, .. } = tie.outcomes;
            wins[tie.cell as usize] = (tie.rivals & !red & !flower).count().min(u8::MAX.into()) as u8;
            if tie.rivals.count() > 1 {
                ((green | red) & !always_green & Lanes::before(site))
                    .each()
                    .for_each(|rival| unsure[rival].push(tie.cell));
            }
        }
        Self { wins, unsure }
    }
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
    standings: &'a [Standing],
    site_ties: SiteTies<W>,
    by_rival: Vec<Unsettled>,
    late: Late,
    trials: Trials<'a>,
}

impl<const W: usize> Builder<'_, W> {
    /// Those of `site` with each later one.
    #[inline(always)]
    fn claims_of<S: Simd>(&mut self, simd: S, site: usize, stop: &Stop) -> Option<Claims> {
        let (Context { land, distances, precedence, allowance }, mut claims) = (self.context, Claims::default());
        stop.check().ok()?;
        self.site_ties.find(simd, land, distances, site, if allowance.tuning.ranks_ties { 0 } else { site });
        self.sort_ties(site);
        self.trials.start_site();
        for rival in site + 1..allowance.sites {
            let mut cells = std::mem::take(&mut self.by_rival[rival]);
            // Only the first in line has to beat the others.
            let theirs = self.standings[rival].unsure.get(site).into_iter().flatten();
            cells.unsure.extend(theirs.filter(|&&cell| precedence.is_before(cell, rival, site)));
            if !(cells.flowers.is_empty() && cells.unsure.is_empty()) {
                stop.check().ok()?;
                // The sleepers of a vast region may outgrow all the tables.
                (SLEEPER_BYTES * (cells.late.len() + cells.unsure.len()) <= allowance.bytes).then_some(())?;
                self.add_pair(simd, [site, rival], &cells, &mut claims)?;
            }
            [&mut cells.flowers, &mut cells.late, &mut cells.unsure].into_iter().for_each(Vec::clear);
            self.by_rival[rival] = cells;
        }
        Some(claims)
    }

    #[inline(always)]
    fn sort_ties(&mut self, site: usize) {
        for tie in self.site_ties.ties() {
            let (cell, outcomes) = (tie.cell, &tie.outcomes);
            for rival in (!outcomes.always_green & !Lanes::before(site)).each() {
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
    fn add_pair<S: Simd>(&mut self, simd: S, pair: [usize; 2], cells: &Unsettled, claims: &mut Claims) -> Option<()> {
        let (land, site_ties) = (self.context.land, &self.site_ties);
        let [own, theirs] = pair.map(|site| self.context.distances.of(site).as_flattened());
        self.late.settle(land, &cells.late, own, |cell| match own[cell as usize].cmp(&theirs[cell as usize]) {
            std::cmp::Ordering::Less => HAS_GREEN,
            std::cmp::Ordering::Greater => HAS_RED,
            _ if cell == land.outside() => 0,
            _ => site_ties.at(cell).outcomes.fluid(pair[1]),
        });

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
