//! The exact flowers of one subset's colourings.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use fearless_simd::Level;
use gridwave_base::dispatch;

use super::Tables;
use super::colourings::Colourings;
use super::lanes::Lanes;
use super::max_cut::MaxCut;
use super::patches::Patches;
use super::territory::Territory;
use super::ties::Simulation;
use super::waves::{FEW_COLOURINGS, Waves};
use crate::best::{Best, Coloured};
use crate::combination::has_more_ways;
use crate::pace::Pace;
use crate::prover::Work;
use crate::subset::Subset;
use crate::task::{Mark, Task};

/// Breaks once time is over, with what is left of the subset.
pub(super) type Flow = ControlFlow<Vec<Task>>;

pub(super) struct Scorer<'t, const W: usize> {
    tables: &'t Tables,
    territory: Territory,
    simulation: Simulation<W>,
    subset: Subset,
    /// By the numbers of sites and of greens.
    colourings: BTreeMap<[usize; 2], Colourings<W>>,
    /// For each site of the subset, the lanes in which it is green.
    green: Vec<Lanes<W>>,
    /// Absent where the garden is too large for them, or has proved too winding.
    waves: Option<&'t Waves>,
    coloured: Coloured,
    pub(super) work: Work,
}

impl<'t, const W: usize> Scorer<'t, W> {
    pub(super) fn new(tables: &'t Tables) -> Self {
        let (simulation, subset, colourings, green, coloured, work) = Default::default();
        let (territory, waves) = (Territory::new(&tables.land), tables.waves.as_ref());
        Self { tables, territory, simulation, subset, colourings, green, waves, coloured, work }
    }

    /// Decides the colourings of `sites` that give some of them these `colours`. Those must come first, and a
    /// `cut` must have `sites` as its order.
    pub(super) fn decide(
        &mut self,
        sites: &[usize],
        colours: &[(usize, Mark)],
        mut cut: Option<&mut MaxCut>,
        best: &mut Best,
        pace: &mut Pace,
    ) -> Flow {
        let Tables { sizes, land, few_colourings, level, tuning, .. } = self.tables;
        pace.spend(10);
        let cannot_tie = matches!(*sites, [one, other] if !land.can_tie(one, other));
        let are_few = colours.is_empty() && !few_colourings.is_empty();
        if cannot_tie || are_few && self.decide_few(sites, few_colourings, best, pace) {
            return pace.flow().map_break(|()| Vec::new());
        }
        let mut subset = std::mem::take(&mut self.subset);
        subset.set(sizes, sites, colours);
        let order: Vec<usize> = sites.iter().map(|site| subset.sites.partition_point(|other| other < site)).collect();
        let is_vast = has_more_ways(subset.open().len(), subset.greens_left, tuning.most_without_patches);
        let mut is_loaded = is_vast && sites.len() <= 64 && self.load(&subset.sites, best.cutoff(), pace);
        let run = |simulation: &mut Simulation<W>, green: &[_]| _ = most_flowers(*level, simulation, green, Lanes::ALL);
        let mut patches = is_loaded.then(|| pace.after(|| Patches::new(&mut self.simulation, &order, run)));
        let first_open = sites.len() - subset.open().len();
        let flow = subset.each_group(sizes, Lanes::<W>::COUNT, |step, is_group| {
            let places = if step.decided == 0 {
                0..first_open
            } else {
                first_open + step.decided - 1..first_open + step.decided
            };
            let mut goes_on = places.into_iter().all(|place| {
                let is_green = step.is_green(order[place]);
                pace.spend(30);
                patches.as_mut().is_none_or(|patches| patches.colour(place, is_green) >= best.cutoff())
                    && cut.as_mut().is_none_or(|cut| dispatch!(*level, _ => cut.allows(place, is_green, best.cutoff())))
            });
            if goes_on && !is_loaded && (is_group || cut.is_none()) {
                is_loaded = self.load(&step.sites, best.cutoff(), pace);
                goes_on = is_loaded;
            }
            if goes_on && is_group {
                self.decide_group(step, best);
                pace.spend(20 * (self.territory.tied.len() + sites.len()));
            }
            if goes_on && !is_group { ControlFlow::Continue(true) } else { pace.flow().map_continue(|()| false) }
        });
        self.subset = subset;
        flow
    }

    /// Decides a `group` of the loaded subset's colourings, which fit in the lanes.
    fn decide_group(&mut self, group: &Subset, best: &mut Best) {
        let (open, greens, sizes) = (group.open(), group.greens_left, &self.tables.sizes);
        let colourings =
            self.colourings.entry([open.len(), greens]).or_insert_with(|| Colourings::new(open.len(), greens));
        self.green.clear();
        self.green.extend((0..sizes.fluids).map(|at| if group.is_green(at) { Lanes::ALL } else { Lanes::NONE }));
        let open = (0..sizes.fluids).filter(|&position| group.is_open(position));
        open.zip(&colourings.green).for_each(|(position, &lanes)| self.green[position] = lanes);
        self.work.simulated += 1;
        let (flowers, winners) = most_flowers(self.tables.level, &mut self.simulation, &self.green, colourings.lanes);
        if flowers >= best.cutoff() {
            // The lanes are in order, and their mirrors in the opposite order.
            let (count, kept) = (winners.count() as usize, best.goal.kept());
            for (at, lane) in winners.each().enumerate() {
                if at < kept || count - at <= kept {
                    let sites = self.coloured.split(&group.sites, |position| self.green[position].has(lane));
                    best.offer_colouring(sizes, flowers, sites);
                } else {
                    best.count += sizes.placements_per_colouring();
                }
            }
        }
    }

    /// Decides these colourings of `sites` by waves, and says whether it did: they may be too many, or
    /// the waves may give up. Each has a bit for each site, which is set for green.
    pub(super) fn decide_few(&mut self, sites: &[usize], greens: &[u16], best: &mut Best, pace: &mut Pace) -> bool {
        let Some(waves) = self.waves.filter(|_| greens.len() <= FEW_COLOURINGS) else { return false };
        let mut counts = [0; FEW_COLOURINGS];
        for (count, greens) in counts.iter_mut().zip(greens) {
            let Coloured { green, red } = self.coloured.split(sites, |position| greens >> position & 1 == 1);
            pace.spend(self.tables.land.cells());
            let Some(flowers) = dispatch!(self.tables.level, simd => waves.flowers(simd, green, red)) else {
                self.waves = None;
                return false;
            };
            *count = flowers;
        }
        for (flowers, greens) in counts.into_iter().zip(greens) {
            if flowers >= best.cutoff() {
                let sites = self.coloured.split(sites, |position| greens >> position & 1 == 1);
                sites.green.sort_unstable();
                sites.red.sort_unstable();
                best.offer_colouring(&self.tables.sizes, flowers, sites);
            }
        }
        self.work.simulated += 1;
        true
    }

    /// Gets ready to simulate `subset`, if it has as many as `cutoff` tied cells.
    fn load(&mut self, subset: &[usize], cutoff: u32, pace: &mut Pace) -> bool {
        let Tables { land, distances, level, .. } = self.tables;
        match distances {
            Some(distances) => dispatch!(*level, simd => self.territory.look_up(simd, distances, subset)),
            None => self.territory.flood(land, subset),
        }
        pace.spend(land.cells() + 100);
        if self.territory.tied.len() < cutoff as usize {
            return false;
        }
        self.territory.sort(subset.len());
        self.simulation.load(land, &self.territory, subset.len());
        true
    }
}

#[inline(never)]
fn most_flowers<const W: usize>(
    level: Level,
    simulation: &mut Simulation<W>,
    green: &[Lanes<W>],
    lanes: Lanes<W>,
) -> (u32, Lanes<W>) {
    dispatch!(level, _ => simulation.most_flowers(green, lanes))
}
