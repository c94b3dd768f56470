//! Working out each pair's claims.

use std::collections::BTreeMap;

use fearless_simd::prelude::*;

use super::duels::Duels;
use super::trials::{Doubt, Trials};
use super::words::Claim;
use super::{Claims, Ground, Means, Precedence, Sites};
use crate::bits::land::Land;
use crate::bits::late::{Fate, GREEN, Late, RED};
use crate::bits::outcomes::Outcomes;
use crate::bits::territory::{Distances, NEVER};

/// With its copies in trials and in claims.
const DOUBT_BYTES: usize = 700;
const THREAD_BYTES: usize = 80 << 20;

#[inline(always)]
pub(super) fn claims<S: Simd, const W: usize>(
    simd: S,
    land: &Land,
    distances: &Distances,
    means: &Means,
) -> Option<(Claims, Precedence)> {
    means.take(Precedence::bytes(land) + Duels::<W>::bytes(land))?;
    let (mut precedence, mut duels) = (Precedence::by_distance(land, distances), Duels::<W>::new(land));
    for site in (0..land.sites.len()).filter(|_| means.ranks_ties) {
        means.stop.check().ok()?;
        duels.fight(simd, land, distances, site, 0);
        for contest in duels.contests() {
            // Sites that keep each other from a cell come by one way, and would claim each border twice.
            // With one of them first, the other's claims are stolen.
            let Outcomes { red, flower, .. } = contest.outcomes;
            precedence.credit(contest.cell, site, (contest.rivals & !red & !flower).count());
        }
    }
    let ground = Ground { land, distances, precedence: &precedence, means };
    let mut drafter =
        Drafter { simd, ground, duels, late: Late::new(land), trials: Trials::new(ground), claims: Claims::default() };
    drafter.draft_all()?;
    means.give_back(Duels::<W>::bytes(land));
    Some((drafter.claims, precedence))
}

/// The cells that one site ties for with one rival, and does not firmly win.
#[derive(Clone, Default)]
struct Unsettled {
    flowers: Vec<u32>,
    late: Vec<u32>,
    /// Coloured on time, unless further sites tie.
    shaky: Vec<u32>,
}

struct Drafter<'a, S, const W: usize> {
    simd: S,
    ground: Ground<'a>,
    duels: Duels<W>,
    late: Late,
    trials: Trials<'a>,
    claims: Claims,
}

impl<S: Simd, const W: usize> Drafter<'_, S, W> {
    #[inline(always)]
    fn draft_all(&mut self) -> Option<()> {
        let (Ground { land, distances, means, .. }, sites) = (self.ground, self.ground.means.sites);
        // A pair is drafted with its first site, so the second goes before, and leaves its shaky cells.
        let (mut by_rival, mut left_for) = (vec![Unsettled::default(); sites], vec![Vec::new(); sites]);
        for site in (0..sites).rev() {
            self.duels.fight(self.simd, land, distances, site, if means.ranks_ties { 0 } else { site });
            self.sort_contests(site, &mut by_rival, &mut left_for);
            std::mem::take(&mut left_for[site]).into_iter().for_each(|(rival, cell)| by_rival[rival].shaky.push(cell));
            for (rival, cells) in by_rival.iter_mut().enumerate() {
                if !(cells.flowers.is_empty() && cells.shaky.is_empty()) {
                    means.stop.check().ok()?;
                    // The doubts of a vast region may outgrow what a thread has to itself.
                    let scratch = (DOUBT_BYTES * (cells.late.len() + cells.shaky.len())).saturating_sub(THREAD_BYTES);
                    means.take(scratch)?;
                    self.draft_pair([site, rival], cells)?;
                    means.give_back(scratch);
                    [&mut cells.flowers, &mut cells.late, &mut cells.shaky].into_iter().for_each(Vec::clear);
                }
            }
        }
        Some(())
    }

    #[inline(always)]
    fn sort_contests(&self, site: usize, by_rival: &mut [Unsettled], left_for: &mut [Vec<(usize, u32)>]) {
        for contest in self.duels.contests() {
            let (cell, outcomes) = (contest.cell, &contest.outcomes);
            for rival in (!outcomes.firm).each() {
                let is_coloured = (outcomes.green | outcomes.red).has(rival);
                // Only the first in line has to beat the others, and only where a third can tie.
                match (site < rival, is_coloured) {
                    (_, true)
                        if contest.rivals.count() == 1 || !self.ground.precedence.is_before(cell, site, rival) => {}
                    (true, true) => by_rival[rival].shaky.push(cell),
                    (false, true) => left_for[rival].push((site, cell)),
                    (true, false) if outcomes.flower.has(rival) => by_rival[rival].flowers.push(cell),
                    (true, false) => by_rival[rival].late.push(cell),
                    (false, false) => {}
                }
            }
        }
    }

    #[inline(always)]
    fn draft_pair(&mut self, pair: [usize; 2], cells: &Unsettled) -> Option<()> {
        let (simd, land, duels) = (self.simd, self.ground.land, &self.duels);
        let [own, theirs] = pair.map(|site| self.ground.distances.of(site).as_flattened());
        self.late.settle(land, &cells.late, own, |cell| match own[cell as usize].cmp(&theirs[cell as usize]) {
            std::cmp::Ordering::Less => GREEN,
            std::cmp::Ordering::Greater => RED,
            _ if cell == land.outside() => 0,
            _ => duels.at(cell).outcomes.fluid(pair[1]),
        });

        let (ground, breakers) = (self.ground, self.breakers());
        let sure_claim = |cell| Claim { thieves: ground.precedence.thieves(simd, cell, &pair), wakers: None };
        let (mut sure, mut doubts) = (Vec::new(), Vec::new());
        for &cell in &cells.flowers {
            sure.push(sure_claim(cell));
        }
        for &cell in &cells.shaky {
            doubts.push(Doubt::new(simd, ground, &pair, cell, own[cell as usize]));
        }
        for &cell in &cells.late {
            match self.late.fate(cell) {
                Fate::Blooms => sure.push(sure_claim(cell)),
                Fate::Coloured(second) => doubts.push(Doubt::new(simd, ground, &pair, cell, second)),
                Fate::Sealed(region) => {
                    let doubt = Doubt::new(simd, ground, &pair, cell, NEVER);
                    doubts.push(Doubt { wakers: doubt.wakers & breakers[region], ..doubt });
                }
            }
        }
        self.trials.thin_out(simd, &pair, &mut doubts);
        self.claims.add(&pair, sure, &self.by_stretch(&doubts), &doubts, ground.means)
    }

    /// For each region that the pair seals off, the sites without which nothing blooms there.
    #[inline(always)]
    fn breakers(&self) -> Vec<Sites> {
        let (Ground { land, precedence, .. }, mut all) = (self.ground, Vec::new());
        for (number, region) in self.late.sealed.iter().enumerate() {
            let mut breakers = Sites::NONE;
            for &(flower, second) in &region.seals {
                breakers = breakers | precedence.within(self.simd, flower, second);
            }
            // It takes two to bloom, so one site inside on each colour of square can be left out.
            let (mut inside, mut has_one) = (Sites::NONE, [false; 2]);
            for site in (0..land.sites.len()).filter(|&site| self.late.region_of(land.sites[site]) == Some(number)) {
                inside.flip_if(site, std::mem::replace(&mut has_one[usize::from(land.on_dark_square[site])], true));
            }
            all.push(breakers | inside);
        }
        all
    }

    /// The claims of `doubts`, with one for each stretch of corridor.
    fn by_stretch(&self, doubts: &[Doubt]) -> Vec<Claim> {
        let mut stretches: BTreeMap<u32, Claim> = BTreeMap::new();
        for (cell, claim) in doubts.iter().filter_map(|doubt| Some((doubt.cell, doubt.claim()?))) {
            let stretch = stretches.entry(self.late.head(cell)).or_insert(claim);
            stretch.thieves = stretch.thieves & claim.thieves;
            stretch.wakers = stretch.wakers.zip(claim.wakers).map(|(some, more)| some | more);
        }
        stretches.into_values().collect()
    }
}
