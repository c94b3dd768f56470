//! Working out each pair's claims, and packing them into words.

use std::sync::OnceLock;

use fearless_simd::prelude::*;

use super::duels::{Duels, Outcomes};
use super::precedence::Precedence;
use super::trials::{Doubt, Trials};
use super::{Claims, Means, Pocket, Sites, Word, Words};
use crate::bits::land::Land;
use crate::bits::late::{Fate, GREEN, Late, RED};
use crate::bits::territory::Distances;

#[inline(always)]
pub(super) fn claims<S: Simd, const W: usize>(
    simd: S,
    land: &Land,
    distances: &Distances,
    more_thieves: &[Sites],
    means: &Means,
) -> Option<Claims> {
    let scaffolding = Precedence::bytes(land) + Duels::<W>::bytes(land);
    means.take(scaffolding)?;
    let mut drafter = Drafter::<S, W> {
        simd,
        land,
        distances,
        more_thieves,
        means,
        precedence: Precedence::by_distance(land, distances),
        duels: Duels::new(land),
        late: Late::new(land),
        trials: Trials::new(land, distances, means),
        doubts: Vec::new(),
        drafts: Drafts::new(land),
        claims: Claims::default(),
    };
    let outcome = drafter.draft_all();
    means.give_back(scaffolding);
    outcome.map(|()| drafter.claims)
}

/// A claim before it is packed.
#[derive(Clone, Copy, Debug)]
struct Draft {
    /// The cell, or the first of a stretch of corridor.
    head: u32,
    thieves: Sites,
    /// Absent for a sure claim.
    wakers: Option<Sites>,
}

/// The claims of one pair.
struct Drafts {
    drafts: Vec<Draft>,
    /// For each head, where its draft is, if it has one.
    places: Vec<u32>,
}

impl Drafts {
    fn new(land: &Land) -> Self {
        Self { drafts: Vec::new(), places: vec![0; land.cells()] }
    }

    #[inline(always)]
    fn add(&mut self, pair: [usize; 2], mut draft: Draft) {
        if let Some(wakers) = &mut draft.wakers {
            *wakers = *wakers & !draft.thieves;
            pair.into_iter().for_each(|site| wakers.flip_if(site, wakers.has(site)));
        }
        if draft.wakers == Some(Sites::NONE) || pair.iter().any(|&site| draft.thieves.has(site)) {
            return;
        }
        let place = &mut self.places[draft.head as usize];
        if let Some(stretch) = self.drafts.get_mut(*place as usize).filter(|stretch| stretch.head == draft.head) {
            stretch.thieves = stretch.thieves & draft.thieves;
            stretch.wakers = stretch.wakers.zip(draft.wakers).map(|(some, more)| some | more);
        } else {
            *place = self.drafts.len() as u32;
            self.drafts.push(draft);
        }
    }

    /// Moves the drafts into `words`.
    #[inline(always)]
    fn pack(&mut self, pair: [usize; 2], sites: usize, means: &Means, words: &mut Words) -> Option<()> {
        for drafts in self.drafts.chunks(64) {
            let mut word = Word { pair: pair.map(|site| site as u32), ..Word::EMPTY };
            let halves = 1 + usize::from(drafts.iter().any(|draft| draft.wakers.is_some()));
            let mut effects: Box<[u64]> = vec![0; halves * sites].into();
            means.take_for_word(size_of_val(&*effects))?;
            for (draft, bit) in drafts.iter().zip((0..).map(|at| 1 << at)) {
                word.claims |= bit;
                draft.thieves.each().take_while(|&site| site < sites).for_each(|site| effects[site] |= bit);
                if let Some(wakers) = draft.wakers {
                    word.asleep |= bit;
                    wakers.each().for_each(|site| effects[sites + site] |= bit);
                }
            }
            words.0.push((word, effects));
        }
        self.drafts.clear();
        Some(())
    }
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
    land: &'a Land,
    distances: &'a Distances,
    more_thieves: &'a [Sites],
    means: &'a Means,
    precedence: Precedence,
    duels: Duels<W>,
    late: Late,
    trials: Trials<'a>,
    doubts: Vec<Doubt>,
    drafts: Drafts,
    claims: Claims,
}

impl<S: Simd, const W: usize> Drafter<'_, S, W> {
    #[inline(always)]
    fn draft_all(&mut self) -> Option<()> {
        let sites = self.land.sites.len();
        for site in 0..sites {
            self.means.stop.check().ok()?;
            self.duels.fight(self.simd, self.land, self.distances, site);
            for contest in self.duels.contests() {
                // Sites that keep each other from a cell come by one way, and would claim each border twice.
                // With one of them first, the other's claims are stolen.
                let Outcomes { red, flower, .. } = contest.outcomes;
                self.precedence.credit(contest.cell, site, (contest.rivals & !red & !flower).count());
            }
        }
        // A pair is drafted with its first site, so the second goes before, and leaves its shaky cells.
        let (mut by_rival, mut left_for) = (vec![Unsettled::default(); sites], vec![Vec::new(); sites]);
        for site in (0..sites).rev() {
            self.duels.fight(self.simd, self.land, self.distances, site);
            self.sort_contests(site, &mut by_rival, &mut left_for);
            std::mem::take(&mut left_for[site]).into_iter().for_each(|(rival, cell)| by_rival[rival].shaky.push(cell));
            for (rival, cells) in by_rival.iter_mut().enumerate() {
                if !(cells.flowers.is_empty() && cells.shaky.is_empty()) {
                    self.means.stop.check().ok()?;
                    self.draft_pair([site, rival], cells)?;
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
                // Only the first in line has to beat the others.
                match (site < rival, is_coloured) {
                    (_, true) if !self.precedence.is_before(cell, site, rival) => {}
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
        let (simd, land, duels) = (self.simd, self.land, &self.duels);
        let [own, theirs] = pair.map(|site| self.distances.of(site).as_flattened());
        self.late.settle(land, &cells.late, own, |cell| match own[cell as usize].cmp(&theirs[cell as usize]) {
            std::cmp::Ordering::Less => GREEN,
            std::cmp::Ordering::Greater => RED,
            _ if cell == land.outside() => 0,
            _ => {
                let outcomes = &duels.at(cell).outcomes;
                GREEN * u8::from(outcomes.green.has(pair[1])) + RED * u8::from(outcomes.red.has(pair[1]))
            }
        });
        let (wakers, large) = self.pocket_wakers();

        for &cell in &cells.flowers {
            self.claim(pair, cell, cell, None);
        }
        self.doubts.clear();
        for &cell in &cells.shaky {
            self.doubt(pair, cell, self.precedence.within(simd, cell, own[cell as usize]));
        }
        for &cell in &cells.late {
            match self.late.fate(cell) {
                Fate::Blooms => self.claim(pair, cell, self.late.head(cell), None),
                Fate::Coloured(second) => self.doubt(pair, cell, self.precedence.within(simd, cell, second)),
                Fate::Sealed(pocket) => self.doubt(pair, cell, wakers[pocket]),
            }
        }
        self.trials.thin_out(simd, (&self.precedence, &self.late), pair, &mut self.doubts);
        for &Doubt { cell, thieves, wakers } in &self.doubts {
            self.drafts.add(pair, Draft { head: self.late.head(cell), thieves, wakers: Some(wakers) });
        }
        self.drafts.pack(pair, land.sites.len(), self.means, &mut self.claims.words)?;
        for (pocket, inside) in large {
            self.draft_pocket(pair, pocket, inside)?;
        }
        Some(())
    }

    /// What wakes the claims in each pocket. Large pockets are listed apart, each with the sites inside that wake it.
    #[inline(always)]
    fn pocket_wakers(&self) -> (Vec<Sites>, Vec<(usize, Sites)>) {
        let (mut wakers, mut large) = (Vec::new(), Vec::new());
        for (number, pocket) in self.late.pockets.iter().enumerate() {
            let mut disturbing = Sites::NONE;
            for &(flower, second) in &pocket.seals {
                disturbing = disturbing | self.precedence.within(self.simd, flower, second);
            }
            // It takes two to bloom, so one of each colour of square need not wake anything.
            let (mut inside, mut has_one) = (Sites::NONE, [false; 2]);
            for (site, &cell) in self.land.sites.iter().enumerate() {
                if self.late.pocket_of(cell) == Some(number) {
                    inside.flip_if(
                        site,
                        std::mem::replace(&mut has_one[usize::from(self.land.on_dark_square[site])], true),
                    );
                }
            }
            let is_large = inside.any() && pocket.cells.len() >= self.means.least_pocket;
            large.extend(is_large.then_some((number, inside)));
            wakers.push(if is_large { disturbing } else { disturbing | inside });
        }
        (wakers, large)
    }

    #[inline(always)]
    fn draft_pocket(&mut self, pair: [usize; 2], number: usize, inside: Sites) -> Option<()> {
        let mut cells = std::mem::take(&mut self.late.pockets[number].cells);
        cells.sort_unstable();
        self.means.take(cells.len() * (size_of::<Sites>() + size_of::<[u32; 4]>()))?;
        let (mut rough, mut thieves) = (Words::default(), Vec::with_capacity(cells.len()));
        for &cell in &cells {
            self.claim(pair, cell, self.late.head(cell), Some(inside));
            let own = self.thieves(pair, cell);
            thieves.push(if pair.iter().any(|&site| own.has(site)) { Sites::ALL } else { own });
        }
        self.drafts.pack(pair, self.land.sites.len(), self.means, &mut rough)?;
        let (pair, land) = (pair.map(|site| site as u32), self.land.part(&cells));
        self.claims.pockets.push(Pocket { pair, rough, land, thieves, own: OnceLock::new() });
        Some(())
    }

    #[inline(always)]
    fn claim(&mut self, pair: [usize; 2], cell: u32, head: u32, wakers: Option<Sites>) {
        self.drafts.add(pair, Draft { head, thieves: self.thieves(pair, cell), wakers });
    }

    #[inline(always)]
    fn doubt(&mut self, pair: [usize; 2], cell: u32, wakers: Sites) {
        let thieves = self.thieves(pair, cell);
        if !pair.iter().any(|&site| thieves.has(site)) {
            self.doubts.push(Doubt { cell, thieves, wakers });
        }
    }

    #[inline(always)]
    fn thieves(&self, pair: [usize; 2], cell: u32) -> Sites {
        self.precedence.before(self.simd, cell, pair)
            | self.more_thieves.get(cell as usize).copied().unwrap_or(Sites::NONE)
    }
}
