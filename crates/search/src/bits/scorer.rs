//! The exact flowers of one subset's colourings.

use std::ops::Range;

use fearless_simd::dispatch;

use super::Tables;
use super::colourings::Colourings;
use super::lanes::Lanes;
use super::territory::Territory;
use super::ties::Simulation;
use crate::pace::Pace;
use crate::partial::{Best, Coloured};

pub(super) struct Scorer<'t, const W: usize> {
    tables: &'t Tables,
    territory: Territory,
    simulation: Simulation<W>,
    colourings: Colourings<W>,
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
            simulation: Simulation::default(),
            coloured: Coloured::default(),
            simulated: 0,
        }
    }

    /// Decides the colourings of `subset`, which start at `first_step`, that lie within `steps`.
    /// If `pace` is then over, or ends it sooner, returns the first step not done.
    pub(super) fn decide(
        &mut self,
        subset: &[usize],
        first_step: u128,
        steps: &Range<u128>,
        best: &mut Best,
        pace: &mut Pace,
    ) -> Option<u128> {
        let order = &self.tables.order;
        let (mut next, end) = (steps.start.saturating_sub(first_step), order.colourings.min(steps.end - first_step));
        if !self.load(subset, best.floor(), pace) {
            return pace.is_over().then_some(first_step + end);
        }
        let width = Lanes::<W>::COUNT as u128;
        while next < end {
            let (number, first_lane) = (next / width, next % width);
            let end_lane = width.min(end - number * width);
            let lanes = Lanes::before(end_lane as usize) & !Lanes::before(first_lane as usize);
            let green = self.colourings.block(number);
            let (flowers, winners) = dispatch!(self.tables.level, _ => self.simulation.most_flowers(green, lanes));
            if let Some(lane) = winners.first().filter(|_| flowers >= best.floor()) {
                let Coloured { green, red } = self.coloured.split(subset, |position| green[position].has(lane));
                best.offer(flowers, u128::from(winners.count()) * order.placements_per_step(), green, red);
            }
            next += end_lane - first_lane;
            pace.spend(20 * (self.territory.tied.len() + subset.len()));
            if pace.is_over() {
                return Some(first_step + next);
            }
        }
        None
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
        let square = |&site: &usize| land.on_dark_square[site];
        if floor > 0 && subset.len() == 2 && square(&subset[0]) != square(&subset[1]) {
            pace.spend(10);
            return false;
        }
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
