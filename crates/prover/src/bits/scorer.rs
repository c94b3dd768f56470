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
use crate::subset::{Subset, colours_of};
use crate::symmetry::Orbits;
use crate::task::{Mark, Task};

/// Breaks once time is over, with what is left of the subset.
pub(super) type Flow = ControlFlow<Vec<Task>>;

pub(super) struct Scorer<'t, const W: usize> {
    tables: &'t Tables,
    territory: Territory,
    simulation: Simulation<W>,
    /// These two are of the task at hand.
    colours: Vec<(usize, Mark)>,
    pub(super) orbits: Orbits<'t>,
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
        let (simulation, colours, orbits, subset, colourings, green, coloured, work) = Default::default();
        let (territory, waves) = (Territory::new(&tables.land), tables.waves.as_ref());
        Self { tables, territory, simulation, colours, orbits, subset, colourings, green, waves, coloured, work }
    }

    /// Goes on to `task`, and says whether anything of it is to be searched.
    pub(super) fn start(&mut self, task: &Task) -> bool {
        let Some(orbits) = Orbits::of(task, &self.tables.sizes, || &self.tables.symmetries) else { return false };
        (self.colours, self.orbits) = (colours_of(task), orbits);
        true
    }

    /// Decides the colourings of a subset of the task. The `sites` that the task gives a colour must come first.
    ///
    /// A `palette` has all the colourings that matter, each with a bit for each site that is green. A `cut` must have
    /// `sites` as its order.
    pub(super) fn decide(
        &mut self,
        sites: &[usize],
        palette: Option<&[u16]>,
        cut: Option<&mut MaxCut>,
        best: &mut Best,
        pace: &mut Pace,
    ) -> Flow {
        pace.spend(10);
        let cannot_tie = matches!(*sites, [one, other] if !self.tables.land.can_tie(one, other));
        if cannot_tie || !self.orbits.start_subset(sites) {
            return pace.flow().map_break(|()| Vec::new());
        }
        if let Some(palette) = palette.filter(|palette| palette.len() <= Lanes::<W>::COUNT) {
            self.green.clear();
            self.green.resize(sites.len(), Lanes::NONE);
            for (lane, greens) in palette.iter().enumerate() {
                (0..)
                    .zip(&mut self.green)
                    .for_each(|(position, lanes)| lanes.flip_if(lane, greens >> position & 1 == 1));
            }
            return self.decide_lanes(sites, palette.len(), best, pace);
        }
        let mut subset = std::mem::take(&mut self.subset);
        subset.set(&self.tables.sizes, sites, &self.colours);
        let flow = if has_more_ways(subset.open().len(), subset.greens_left, Lanes::<W>::COUNT) {
            self.decide_in_groups(&mut subset, cut, best, pace)
        } else {
            let count = self.colour_lanes(&subset).count() as usize;
            self.decide_lanes(&subset.sites, count, best, pace)
        };
        self.subset = subset;
        flow
    }

    /// Decides the colourings of `sites` that are in the first `count` lanes of [`green`](Self::green).
    fn decide_lanes(&mut self, sites: &[usize], count: usize, best: &mut Best, pace: &mut Pace) -> Flow {
        if self.decide_by_waves(sites, count, best, pace).is_none() && self.load(sites, best.cutoff(), pace) {
            self.simulate(sites, Lanes::before(count), best, pace);
        }
        pace.flow().map_break(|()| Vec::new())
    }

    /// Decides the colourings of a `subset` that do not fit in the lanes together.
    fn decide_in_groups(
        &mut self,
        subset: &mut Subset,
        mut cut: Option<&mut MaxCut>,
        best: &mut Best,
        pace: &mut Pace,
    ) -> Flow {
        let Tables { sizes, level, tuning, .. } = self.tables;
        let is_vast = has_more_ways(subset.open().len(), subset.greens_left, tuning.most_without_patches);
        let mut is_loaded = is_vast && sizes.fluids <= 64 && self.load(&subset.sites, best.cutoff(), pace);
        let run = |simulation: &mut Simulation<W>, green: &[_]| _ = most_flowers(*level, simulation, green, Lanes::ALL);
        let mut patches = is_loaded.then(|| pace.after(|| Patches::new(&mut self.simulation, &subset.given, run)));
        let first_open = sizes.fluids - subset.open().len();
        subset.each_group(sizes, Lanes::<W>::COUNT, |step, is_group| {
            let places = if step.decided == 0 {
                0..first_open
            } else {
                first_open + step.decided - 1..first_open + step.decided
            };
            let mut goes_on = places.into_iter().all(|place| {
                let is_green = step.is_green(step.given[place]);
                pace.spend(30);
                patches.as_mut().is_none_or(|patches| patches.colour(place, is_green) >= best.cutoff())
                    && cut.as_mut().is_none_or(|cut| dispatch!(*level, _ => cut.allows(place, is_green, best.cutoff())))
            });
            if goes_on && !is_loaded && (is_group || cut.is_none()) {
                is_loaded = self.load(&step.sites, best.cutoff(), pace);
                goes_on = is_loaded;
            }
            if goes_on && is_group {
                let lanes = self.colour_lanes(step);
                self.simulate(&step.sites, lanes, best, pace);
            }
            if goes_on && !is_group { ControlFlow::Continue(true) } else { pace.flow().map_continue(|()| false) }
        })
    }

    /// Gives each colouring of a `group` a lane of [`green`](Self::green), and returns those lanes. They must fit.
    fn colour_lanes(&mut self, group: &Subset) -> Lanes<W> {
        let (open, greens, positions) = (group.open().len(), group.greens_left, 0..group.sites.len());
        let colourings = self.colourings.entry([open, greens]).or_insert_with(|| Colourings::new(open, greens));
        self.green.clear();
        self.green.extend(positions.clone().map(|at| if group.is_green(at) { Lanes::ALL } else { Lanes::NONE }));
        let open = positions.filter(|&position| group.is_open(position));
        open.zip(&colourings.green).for_each(|(position, &lanes)| self.green[position] = lanes);
        colourings.lanes
    }

    /// Decides the colourings in these `lanes` of the `sites` that are loaded.
    fn simulate(&mut self, sites: &[usize], lanes: Lanes<W>, best: &mut Best, pace: &mut Pace) {
        self.work.simulated += 1;
        pace.spend(20 * (self.territory.tied.len() + sites.len()));
        let (flowers, winners) = most_flowers(self.tables.level, &mut self.simulation, &self.green, lanes);
        if flowers >= best.cutoff() {
            self.offer_lanes(sites, flowers, winners, best);
        }
    }

    /// Counts the colourings of `sites` in the lanes of the `winners`, with their mirrors and images, and records the first
    /// few of each kind.
    fn offer_lanes(&mut self, sites: &[usize], flowers: u32, winners: Lanes<W>, best: &mut Best) {
        let (mut moved, mirrors) = (Vec::new(), self.tables.sizes.placements_per_colouring());
        for image in self.orbits.distinct() {
            if best.only_counts(flowers, sites.iter().map(|&site| image.of(site))) {
                best.count = best.count.saturating_add(mirrors * u128::from(winners.count()));
                continue;
            }
            moved.clear();
            moved.extend(sites.iter().map(|&site| image.of(site)).zip(0..));
            moved.sort_unstable();
            for swapped in [Lanes::NONE, Lanes::ALL].into_iter().take(mirrors as usize) {
                let (mut left, mut uncounted) = (winners, winners.count().into());
                for _ in 0..best.goal.kept().min(winners.count() as usize) {
                    // The first placement has each site green that any of its peers has green.
                    let (Coloured { green, red }, mut peers) = (self.coloured.split(&[], |_| false), left);
                    for &(site, position) in &moved {
                        let greens = peers & (self.green[position] ^ swapped);
                        peers = if greens.any() { greens } else { peers };
                        if greens.any() { green.push(site) } else { red.push(site) }
                    }
                    best.offer(flowers, std::mem::take(&mut uncounted), green, red);
                    left = left ^ peers;
                }
            }
        }
    }

    /// Decides the colourings in the first `count` lanes one by one. Nothing, if they are too many or the waves give up.
    fn decide_by_waves(&mut self, sites: &[usize], count: usize, best: &mut Best, pace: &mut Pace) -> Option<()> {
        let (waves, mut most, mut winners) = (self.waves.filter(|_| count <= FEW_COLOURINGS)?, 0, Lanes::NONE);
        for lane in 0..count {
            let Coloured { green, red } = self.coloured.split(sites, |position| self.green[position].has(lane));
            pace.spend(self.tables.land.cells());
            let flowers = dispatch!(self.tables.level, simd => waves.flowers(simd, green, red));
            self.waves.take_if(|_| flowers.is_none());
            if flowers? > most {
                (most, winners) = (flowers?, Lanes::NONE);
            }
            winners.flip_if(lane, flowers? == most);
        }
        self.work.simulated += 1;
        if most >= best.cutoff() {
            self.offer_lanes(sites, most, winners, best);
        }
        Some(())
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
