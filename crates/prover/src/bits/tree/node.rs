//! One node of the tree: its sites, and the claims that can still count below it.

use super::palette::Palette;
use crate::bits::claims::{ClaimsTable, Context, Newcomer, Pocket, Word};
use crate::task::Mark;

/// In place of a lane: a site that is chosen has this and its position, and one that is ruled out has the other.
const CHOSEN: u16 = 1 << 14;
const BARRED: u16 = 1 << 15;

#[derive(Clone, Debug, Default)]
pub(super) struct Node<'t> {
    pub(super) chosen: Vec<usize>,
    pub(super) palette: Palette,
    /// The sites that may yet be chosen, in order. Each has the lane of its place here.
    pub(super) candidates: Vec<usize>,
    /// How many of them are to be chosen.
    pub(super) wanted: usize,
    /// For each site, its lane, [`CHOSEN`] or [`BARRED`].
    pub(super) lanes: Vec<u16>,
    /// The claims of two chosen sites.
    pub(super) held: Vec<Word<'t>>,
    /// The claims of a candidate, which is first in its pair, and a chosen site.
    pub(super) offered: Vec<Word<'t>>,
    /// The claims of two candidates.
    pub(super) open: Vec<Word<'t>>,
    /// If every fluid of one colour is placed, a bit for the position of each. A claim counts only if just one of its rivals
    /// is there.
    pub(super) needs: Option<u64>,
    /// Whether some of the claims are those of an opened pocket.
    pub(super) is_in_pocket: bool,
    /// The pockets to open once their pair is chosen.
    shut: Vec<&'t Pocket>,
    /// The number of candidates whose words the lists hold.
    pub(super) tidied_at: usize,
    /// Scratch for [`pick`].
    places: Vec<u32>,
}

impl<'t> Node<'t> {
    /// Takes its claims from the tables, for the sites that it has been given.
    pub(super) fn start(&mut self, claims: &'t ClaimsTable, context: Context) {
        self.reset(context.land.sites.len());
        self.offered.clear();
        self.is_in_pocket = false;
        let chosen: Vec<Newcomer> = self.chosen.iter().map(|&site| context.newcomer(site)).collect();
        let mut tables: Vec<_> = self.chosen.iter().chain(&self.candidates).map(|&site| claims.of(site)).collect();
        while let Some(claims) = tables.pop() {
            for word in claims.words.iter() {
                self.admit(word, &chosen);
            }
            for pocket in &claims.pockets {
                let (states, is_worth_it) = (self.states(pocket.pair), pocket.is_worth_opening(context));
                match (is_worth_it && states == [CHOSEN; 2]).then(|| pocket.open(context)).flatten() {
                    Some(own) => {
                        self.is_in_pocket = true;
                        tables.push(own);
                    }
                    None if states.contains(&BARRED) => {}
                    None => {
                        self.shut.extend((is_worth_it && states != [CHOSEN; 2]).then_some(pocket));
                        pocket.coarse.iter().for_each(|word| self.admit(word, &chosen));
                    }
                }
            }
        }
    }

    /// Becomes the child of `parent` that chooses `site`, with the candidates that it has been given.
    #[inline(always)]
    pub(super) fn choose(&mut self, parent: &Self, site: usize) {
        self.chosen.clone_from(&parent.chosen);
        self.chosen.push(site);
        (self.wanted, self.needs) = (parent.wanted - 1, parent.needs);
    }

    /// Then takes over the claims of `parent`, but for the open ones. If that opens a pocket, it starts afresh instead,
    /// and says so.
    #[inline(always)]
    pub(super) fn follow(&mut self, parent: &Self, claims: &'t ClaimsTable, context: Context) -> bool {
        let site = self.chosen[parent.chosen.len()];
        self.reset(parent.lanes.len());
        self.is_in_pocket = parent.is_in_pocket;
        for &pocket in &parent.shut {
            match self.states(pocket.pair) {
                [CHOSEN, CHOSEN] => {
                    self.start(claims, context);
                    return true;
                }
                [BARRED, _] | [_, BARRED] => {}
                _ => self.shut.push(pocket),
            }
        }

        let Self { held, offered, lanes, places, .. } = self;
        let (is_candidate, newcomer) = (|site: u16| lanes[site as usize] < CHOSEN, site as u16);
        let effects = context.newcomer(site);
        held.extend(parent.held.iter().map(|word| word.after(effects)));
        // What the node had before is written over.
        offered.resize(parent.offered.len(), Word::default());
        let (all, mut len) = (offered.as_mut_slice(), 0);
        for word in &parent.offered {
            let word = word.after(effects);
            if word.pair[0] == newcomer {
                held.push(word);
            }
            all[len] = word;
            len += usize::from(is_candidate(word.pair[0]) & (word.claims != 0));
        }
        offered.truncate(len);
        held.retain(|word| word.claims != 0);
        // The newcomer neither steals nor wakes its own claims.
        let partner = |word: &Word| word.pair[0] ^ word.pair[1] ^ newcomer;
        let with_it = pick(&parent.open, places, |word| (word.pair[0] == newcomer) | (word.pair[1] == newcomer));
        let with_it = with_it.iter().map(|&at| &parent.open[at as usize]).filter(|word| is_candidate(partner(word)));
        offered.extend(with_it.map(|word| word.of([partner(word), newcomer])));
        false
    }

    /// Takes over the open claims of `parent` among the `live` lanes. Most nodes end before they need them.
    /// `may_count` is given the sites and the lanes of a pair, and says whether its claims are needed.
    #[inline(always)]
    pub(super) fn follow_open(
        &mut self,
        parent: &Self,
        live: &[usize],
        may_count: Option<impl Fn([u16; 2], [usize; 2]) -> bool>,
        context: Context,
    ) {
        if self.wanted > 1 {
            self.bar_all_but(live);
            let Self { open, lanes, places, chosen, .. } = self;
            let (lanes, site) = (lanes.as_slice(), context.newcomer(chosen[parent.chosen.len()]));
            let is_open = |word: &Word| lanes[word.pair[0] as usize] | lanes[word.pair[1] as usize] < CHOSEN;
            let mut picked = pick(&parent.open, places, is_open);
            if let Some(may_count) = may_count {
                let mut kept = 0;
                for at in 0..picked.len() {
                    let pair = parent.open[picked[at] as usize].pair;
                    picked[kept] = picked[at];
                    kept += usize::from(may_count(pair, pair.map(|site| lanes[site as usize].into())));
                }
                picked = &mut picked[..kept];
            }
            open.extend(picked.iter().map(|&at| parent.open[at as usize].after(site)));
        }
    }

    /// Drops the words that only candidates outside the `live` lanes need, once those are many. Each
    /// child would have to pass over them.
    #[inline(always)]
    pub(super) fn tidy(&mut self, live: &[usize]) {
        if 4 * live.len() <= 3 * self.tidied_at {
            self.tidied_at = live.len();
            self.bar_all_but(live);
            let lanes = self.lanes.as_slice();
            for words in [&mut self.offered, &mut self.open] {
                let (all, mut len) = (words.as_mut_slice(), 0);
                for at in 0..all.len() {
                    let word = all[at];
                    all[len] = word;
                    let is_barred = (lanes[word.pair[0] as usize] | lanes[word.pair[1] as usize]) & BARRED != 0;
                    len += usize::from(!is_barred & (word.claims != 0));
                }
                words.truncate(len);
            }
        }
    }

    #[inline(always)]
    pub(super) fn bar_all_but(&mut self, live: &[usize]) {
        self.candidates.iter().for_each(|&site| self.lanes[site] = BARRED);
        live.iter().for_each(|&lane| self.lanes[self.candidates[lane]] = lane as u16);
    }

    #[inline(always)]
    fn reset(&mut self, sites: usize) {
        self.lanes.clear();
        self.lanes.resize(sites, BARRED);
        self.chosen.iter().zip(CHOSEN..).for_each(|(&site, position)| self.lanes[site] = position);
        self.candidates.iter().zip(0..).for_each(|(&site, lane)| self.lanes[site] = lane);
        self.held.clear();
        self.open.clear();
        self.shut.clear();
        self.tidied_at = self.candidates.len();
    }

    /// The place of `site` among the candidates.
    #[inline(always)]
    pub(super) fn lane(&self, site: u16) -> usize {
        self.lanes[site as usize].into()
    }

    /// The place of `site` among the chosen.
    #[inline(always)]
    pub(super) fn position(&self, site: u16) -> usize {
        (self.lanes[site as usize] - CHOSEN).into()
    }

    /// Whether `site` is chosen, barred or a candidate.
    pub(super) fn mark(&self, site: usize) -> Mark {
        match self.lanes[site] {
            BARRED => Mark::Barred,
            CHOSEN.. => Mark::Chosen,
            _ => Mark::Candidate,
        }
    }

    /// [`CHOSEN`], [`BARRED`], or 0 for a candidate.
    #[inline(always)]
    fn states(&self, pair: [u16; 2]) -> [u16; 2] {
        pair.map(|site| self.lanes[site as usize] & (CHOSEN | BARRED))
    }

    #[inline(always)]
    fn admit(&mut self, word: Word<'t>, chosen: &[Newcomer]) {
        let is_among = |positions: u64, site: u16| {
            self.lanes[site as usize] & CHOSEN != 0 && positions >> self.position(site) & 1 == 1
        };
        let (list, word) = match self.states(word.pair) {
            [BARRED, _] | [_, BARRED] => return,
            _ if self.needs.is_some_and(|needs| is_among(needs, word.rivals[0]) == is_among(needs, word.rivals[1])) => {
                return;
            }
            [CHOSEN, CHOSEN] => (&mut self.held, word),
            [CHOSEN, _] => (&mut self.offered, word.of([word.pair[1], word.pair[0]])),
            [_, CHOSEN] => (&mut self.offered, word),
            _ if self.wanted < 2 => return,
            _ => (&mut self.open, word),
        };
        let word = chosen.iter().fold(word, |word, &site| word.after(site));
        list.extend((word.claims != 0).then_some(word));
    }
}

/// The places of the `words` that are wanted and not empty. They are picked without a branch, which would be a coin toss.
#[inline(always)]
fn pick<'p>(words: &[Word], places: &'p mut Vec<u32>, is_wanted: impl Fn(&Word) -> bool) -> &'p mut [u32] {
    if places.len() < words.len() {
        places.resize(words.len(), 0);
    }
    let (places, mut len) = (places.as_mut_slice(), 0);
    for (word, at) in words.iter().zip(0..) {
        places[len] = at;
        len += usize::from(is_wanted(word) & (word.claims != 0));
    }
    &mut places[..len]
}
