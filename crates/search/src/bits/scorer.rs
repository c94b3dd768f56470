//! The exact flowers of one subset's colourings.

use std::ops::Range;

use fearless_simd::dispatch;

use super::Tables;
use super::colourings::Colourings;
use super::lanes::Lanes;
use super::territory::Territory;
use super::ties::Simulation;
use super::waves::Waves;
use crate::pace::Pace;
use crate::partial::{Best, Coloured};

/// Up to this many colourings of a subset, waves are quicker than finding its ties.
const FEW_COLOURINGS: u128 = 8;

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

    /// Decides the colourings of `subset`, which start at `first_step`, that lie within `steps`. Where
    /// a bound has left only some `hopeful`, the rest may go untried.
    /// If `pace` is then over, or ends it sooner, returns the first step not done.
    pub(super) fn decide(
        &mut self,
        subset: &[usize],
        first_step: u128,
        steps: &Range<u128>,
        hopeful: Option<&[usize]>,
        best: &mut Best,
        pace: &mut Pace,
    ) -> Option<u128> {
        let mut ranks =
            steps.start.saturating_sub(first_step)..self.tables.order.colourings.min(steps.end - first_step);
        let square = |position: usize| self.tables.land.on_dark_square[subset[position]];
        let cannot_tie = subset.len() == 2 && square(0) != square(1);
        pace.spend(10);
        if cannot_tie
            || self.decide_few(subset, &mut ranks, hopeful, best, pace)
            || !self.load(subset, best.floor(), pace)
        {
            ranks.start = ranks.end;
        }
        while !ranks.is_empty() {
            self.decide_block(subset, &mut ranks, best);
            pace.spend(20 * (self.territory.tied.len() + subset.len()));
            if pace.is_over() {
                break;
            }
        }
        pace.is_over().then_some(first_step + ranks.start)
    }

    /// Decides those of `ranks` that share a block with the first, for the loaded `subset`, and removes them.
    fn decide_block(&mut self, subset: &[usize], ranks: &mut Range<u128>, best: &mut Best) {
        let width = Lanes::<W>::COUNT as u128;
        let (number, first_lane) = (ranks.start / width, ranks.start % width);
        let end_lane = width.min(ranks.end - number * width);
        let lanes = Lanes::before(end_lane as usize) & !Lanes::before(first_lane as usize);
        let green = self.colourings.block(number);
        let (flowers, winners) = dispatch!(self.tables.level, _ => self.simulation.most_flowers(green, lanes));
        if let Some(lane) = winners.first().filter(|_| flowers >= best.floor()) {
            let Coloured { green, red } = self.coloured.split(subset, |position| green[position].has(lane));
            best.offer(flowers, u128::from(winners.count()) * self.tables.order.placements_per_step(), green, red);
        }
        ranks.start += end_lane - first_lane;
    }

    /// Decides `ranks` by waves if few are hopeful, and says whether it did. If the waves give up
    /// midway, `ranks` keeps what is left.
    fn decide_few(
        &mut self,
        subset: &[usize],
        ranks: &mut Range<u128>,
        hopeful: Option<&[usize]>,
        best: &mut Best,
        pace: &mut Pace,
    ) -> bool {
        if hopeful.map_or(self.tables.order.colourings, |hopeful| hopeful.len() as u128) > FEW_COLOURINGS {
            return false;
        }
        let all: [usize; FEW_COLOURINGS as usize] = std::array::from_fn(|rank| rank);
        for &rank in hopeful.unwrap_or(&all) {
            if ranks.contains(&(rank as u128)) {
                let Some(()) = self.decide_one(subset, rank, best, pace) else { return false };
                ranks.start = rank as u128 + 1;
            }
        }
        self.simulated += 1;
        true
    }

    /// Decides one colouring by waves, unless they give up.
    fn decide_one(&mut self, subset: &[usize], rank: usize, best: &mut Best, pace: &mut Pace) -> Option<()> {
        let waves = self.waves?;
        let green = self.colourings.block((rank / Lanes::<W>::COUNT) as u128);
        let Coloured { green, red } =
            self.coloured.split(subset, |position| green[position].has(rank % Lanes::<W>::COUNT));
        let flowers = dispatch!(self.tables.level, simd => waves.flowers(simd, green, red));
        self.waves.take_if(|_| flowers.is_none());
        pace.spend(self.tables.land.cells());
        flowers.map(|flowers| best.offer(flowers, self.tables.order.placements_per_step(), green, red))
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
        Some((flowers, winners.first()?))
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
