//! The exact flowers of one subset's colourings.

use std::ops::Range;

use fearless_simd::dispatch;

use super::Tables;
use super::colourings::Colourings;
use super::lanes::Lanes;
use super::territory::Territory;
use super::ties::Simulation;
use super::waves::Waves;
use crate::best::{Best, Coloured};
use crate::pace::Pace;

/// Up to this many colourings of a subset, waves are quicker than finding its ties.
pub(super) const FEW_COLOURINGS: usize = 8;

pub(super) struct Scorer<'t, const W: usize> {
    tables: &'t Tables,
    territory: Territory,
    simulation: Simulation<W>,
    colourings: Colourings<W>,
    /// Absent where the garden is too large for them, or has proved too winding.
    waves: Option<&'t Waves>,
    coloured: Coloured,
    pub(super) simulated: u64,
}

impl<'t, const W: usize> Scorer<'t, W> {
    pub(super) fn new(tables: &'t Tables) -> Self {
        let (territory, colourings) = (Territory::new(&tables.land), Colourings::new(tables.order));
        Self {
            tables,
            territory,
            colourings,
            waves: tables.waves.as_ref(),
            simulation: Simulation::default(),
            coloured: Coloured::default(),
            simulated: 0,
        }
    }

    /// Decides the colourings of `subset` in `ranks` until `pace` is over, and removes them.
    pub(super) fn decide(&mut self, subset: &[usize], ranks: &mut Range<u128>, best: &mut Best, pace: &mut Pace) {
        let square = |position: usize| self.tables.land.on_dark_square[subset[position]];
        let cannot_tie = subset.len() == 2 && square(0) != square(1);
        let few = self.tables.few_colourings.get(ranks.start as usize..ranks.end.min(usize::MAX as u128) as usize);
        pace.spend(10);
        if cannot_tie
            || few.is_some_and(|few| self.decide_few(subset, few, best, pace))
            || !self.load(subset, best.floor(), pace)
        {
            ranks.start = ranks.end;
        }
        while !ranks.is_empty() {
            self.decide_block(subset, ranks, best);
            pace.spend(20 * (self.territory.tied.len() + subset.len()));
            if pace.is_over() {
                break;
            }
        }
    }

    /// The same for three sites, each of which grows at most its entry of `bounds` in a colour of its own.
    pub(super) fn decide_trio(
        &mut self,
        subset: &[usize],
        bounds: [u32; 3],
        ranks: &mut Range<u128>,
        best: &mut Best,
        pace: &mut Pace,
    ) {
        let (mut hopeful, mut count) = ([0; 3], 0);
        for &greens in &self.tables.few_colourings[ranks.start as usize..ranks.end as usize] {
            let alone = if greens.count_ones() == 1 { greens } else { !greens }.trailing_zeros();
            hopeful[count] = greens;
            count += usize::from(bounds[alone as usize] >= best.floor());
        }
        if count == 0 || self.decide_few(subset, &hopeful[..count], best, pace) {
            ranks.start = ranks.end;
        } else {
            self.decide(subset, ranks, best, pace);
        }
    }

    /// Decides those of `ranks` that share a block with the first, for the loaded `subset`, and removes them.
    fn decide_block(&mut self, subset: &[usize], ranks: &mut Range<u128>, best: &mut Best) {
        let width = Lanes::<W>::COUNT as u128;
        let (number, first_lane) = (ranks.start / width, ranks.start % width);
        let end_lane = width.min(ranks.end - number * width);
        let lanes = Lanes::before(end_lane as usize) & !Lanes::before(first_lane as usize);
        let green = self.colourings.block(number);
        let (flowers, winners) = dispatch!(self.tables.level, _ => self.simulation.most_flowers(green, lanes));
        if flowers >= best.floor() {
            // Mirrors come in the opposite order, so only the very first is known without looking.
            let listed = if best.goal.kept() == 1 { 1 } else { winners.count() };
            for lane in winners.each().take(listed as usize) {
                let step = self.coloured.split(subset, |position| green[position].has(lane));
                best.offer_step(&self.tables.order, flowers, step);
            }
            best.count += u128::from(winners.count() - listed) * self.tables.order.placements_per_step();
        }
        ranks.start += end_lane - first_lane;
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
            if flowers >= best.floor() {
                let step = self.coloured.split(sites, |position| greens >> position & 1 == 1);
                step.green.sort_unstable();
                step.red.sort_unstable();
                best.offer_step(&self.tables.order, flowers, step);
            }
        }
        self.simulated += 1;
        true
    }

    /// The most flowers among `lanes` of a block that `green` gives, and the first lane with as many,
    /// unless the subset has fewer than `floor` tied cells.
    pub(super) fn try_block(
        &mut self,
        subset: &[usize],
        green: &[Lanes<W>],
        lanes: Lanes<W>,
        floor: u32,
        pace: &mut Pace,
    ) -> Option<(u32, usize)> {
        self.load(subset, floor, pace).then_some(())?;
        pace.spend(20 * self.territory.tied.len());
        let (flowers, winners) = dispatch!(self.tables.level, _ => self.simulation.most_flowers(green, lanes));
        Some((flowers, winners.each().next()?))
    }

    /// Gets ready to simulate `subset`, if it has as many as `floor` tied cells.
    fn load(&mut self, subset: &[usize], floor: u32, pace: &mut Pace) -> bool {
        let Tables { land, distances, level, .. } = self.tables;
        match distances {
            Some(distances) => dispatch!(*level, simd => self.territory.look_up(simd, distances, subset)),
            None => self.territory.flood(land, subset),
        }
        pace.spend(land.cells() + 100);
        if self.territory.tied.len() < floor as usize {
            return false;
        }
        self.territory.sort(subset.len());
        self.simulation.load(land, &self.territory, subset.len());
        self.simulated += 1;
        true
    }
}
