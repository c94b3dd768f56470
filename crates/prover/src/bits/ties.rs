//! Simulating the tied cells of one subset, with one colouring in each lane.
//!
//! A tied cell is visited first at its distance. Flowers block, so in some lanes nothing comes then,
//! and the cell stays free for whatever comes later. Its neighbours are at most a second farther
//! off, so it waits two more seconds for them; after that, only a late neighbour can wake it.
//!
//! ```text
//!     A . 1 . B      lane    A  B      1        2                    3
//!     . # 2 # #       0      g  r      flower   green, 2 s late      green
//!     . . 3 # #       1      g  g      green    green                green
//! ```

use super::land::Land;
use super::lanes::{Counters, Lanes};
use super::territory::{NEVER, Territory};

/// The lanes in which a cell holds each colour. A flower holds neither.
#[derive(Clone, Copy, Debug)]
struct Fluid<const W: usize> {
    green: Lanes<W>,
    red: Lanes<W>,
}

impl<const W: usize> Fluid<W> {
    const DRY: Self = Self { green: Lanes::NONE, red: Lanes::NONE };
}

#[derive(Clone, Copy, Debug)]
struct TiedCell {
    second: u32,
    /// When fluid last came to it.
    last: u32,
    /// Where each neighbour's fluid is kept.
    neighbours: [u32; 4],
    /// The distance of each neighbour, which it holds nothing before.
    reached: [u32; 4],
}

/// Fluids are kept for the subset's sites, which stand for their whole territories, then for the tied
/// cells, then once more for a neighbour that has nothing yet.
#[derive(Debug, Default)]
pub(super) struct Simulation<const W: usize> {
    sites: usize,
    cells: Vec<TiedCell>,
    fluids: Vec<Fluid<W>>,
    free: Vec<Lanes<W>>,
    /// The cells to visit again in the next second, each once.
    waiting: Vec<u32>,
    is_waiting: Vec<bool>,
    arrivals: Vec<(u32, Fluid<W>)>,
    flowers: Counters<W>,
}

impl<const W: usize> Simulation<W> {
    pub(super) fn bytes(land: &Land) -> usize {
        land.cells() * (size_of::<TiedCell>() + 3 * size_of::<Lanes<W>>())
    }

    /// Takes the tied cells of a subset of `sites` sites from its sorted `territory`.
    #[inline(always)]
    pub(super) fn load(&mut self, land: &Land, territory: &Territory, sites: usize) {
        self.sites = sites;
        self.cells.clear();
        self.cells.extend(territory.tied.iter().map(|&cell| {
            let around = land.neighbours[cell as usize];
            TiedCell {
                second: territory.seconds[cell as usize],
                last: territory.seconds[cell as usize],
                neighbours: around.map(|next| territory.owners[next as usize]),
                reached: around.map(|next| territory.seconds[next as usize]),
            }
        }));
        let tied = self.cells.len();
        self.fluids.resize(sites + tied + 1, Fluid::DRY);
        self.fluids[sites + tied] = Fluid::DRY;
        self.free.resize(tied, Lanes::NONE);
        self.is_waiting.resize(tied, false);
    }

    /// The most flowers among `lanes`, and the lanes that grow as many. `green` has each site's green lanes.
    #[inline(always)]
    pub(super) fn most_flowers(&mut self, green: &[Lanes<W>], lanes: Lanes<W>) -> (u32, Lanes<W>) {
        for (fluid, &green) in self.fluids.iter_mut().zip(green) {
            *fluid = Fluid { green, red: !green };
        }
        self.flowers.reset(self.cells.len());
        let (mut next, mut second) = (0, 0);
        while next < self.cells.len() || !self.waiting.is_empty() {
            second = if self.waiting.is_empty() { self.cells[next].second } else { second + 1 };
            // Neighbours can share a second, so all that is late is read before any of it is written.
            self.read_late_arrivals(second);
            while self.cells.get(next).is_some_and(|cell| cell.second == second) {
                (self.fluids[self.sites + next], self.free[next]) = (Fluid::DRY, lanes);
                self.take(next, self.arriving(next, second));
                self.wait_if_free(next);
                next += 1;
            }
            self.write_late_arrivals(second);
        }
        self.flowers.highest(lanes)
    }

    /// After one simulation of all lanes, the second by which the tied cell with this `number` has a colour
    /// in them all, or [`NEVER`] if it stays dry in some. Nothing, if it blooms in any.
    pub(super) fn settled(&self, number: u32) -> Option<u32> {
        let (Fluid { green, red }, cell) = (self.fluids[number as usize], number as usize - self.sites);
        let second = if self.free[cell].any() { NEVER } else { self.cells[cell].last };
        (green | red | self.free[cell] == Lanes::ALL).then_some(second)
    }

    /// After one simulation of all lanes, those in which a tied `cell` blooms.
    #[inline(always)]
    pub(super) fn blooms(&self, cell: usize) -> Lanes<W> {
        let Fluid { green, red } = self.fluids[self.sites + cell];
        !(green | red | self.free[cell])
    }

    /// For each tied cell, a bit for each site whose colour may change what becomes of it. There must be at most 64.
    pub(super) fn influences(&self) -> Vec<u64> {
        let mut all: Vec<u64> = (0..self.sites).map(|site| 1 << site).chain(self.cells.iter().map(|_| 0)).collect();
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (at, cell) in (self.sites..).zip(&self.cells) {
                let around = || {
                    cell.neighbours
                        .into_iter()
                        .map(|next| next as usize)
                        .zip(cell.reached)
                        .filter(|&(_, reached)| reached != NEVER)
                };
                // A neighbour in a territory is sure to pass its fluid on, so nothing later matters.
                let last =
                    around().filter(|&(next, _)| next < self.sites).map(|(_, reached)| reached).min().unwrap_or(NEVER);
                let sites =
                    around().filter(|&(_, reached)| reached <= last).fold(0, |sites, (next, _)| sites | all[next]);
                has_grown |= std::mem::replace(&mut all[at], sites) != sites;
            }
        }
        all.split_off(self.sites)
    }

    #[inline(always)]
    fn read_late_arrivals(&mut self, second: u32) {
        while let Some(cell) = self.waiting.pop() {
            self.is_waiting[cell as usize] = false;
            self.arrivals.push((cell, self.arriving(cell as usize, second)));
        }
    }

    #[inline(always)]
    fn write_late_arrivals(&mut self, second: u32) {
        while let Some((cell, fluid)) = self.arrivals.pop() {
            let TiedCell { second: due, neighbours, reached, .. } = self.cells[cell as usize];
            if (fluid.green | fluid.red).any() {
                self.take(cell as usize, fluid);
                self.cells[cell as usize].last = second;
                for (neighbour, reached) in neighbours.into_iter().zip(reached) {
                    if reached <= second && neighbour as usize >= self.sites {
                        self.wait_if_free(neighbour as usize - self.sites);
                    }
                }
            }
            if second < due + 2 {
                self.wait_if_free(cell as usize);
            }
        }
    }

    /// What reaches the free lanes of `cell` in `second`.
    #[inline(always)]
    fn arriving(&self, cell: usize, second: u32) -> Fluid<W> {
        let TiedCell { neighbours, reached, .. } = self.cells[cell];
        let (mut green, mut red) = (Lanes::NONE, Lanes::NONE);
        for (neighbour, reached) in neighbours.into_iter().zip(reached) {
            let source = std::hint::select_unpredictable(reached < second, neighbour as usize, self.fluids.len() - 1);
            (green, red) = (green | self.fluids[source].green, red | self.fluids[source].red);
        }
        Fluid { green: green & self.free[cell], red: red & self.free[cell] }
    }

    #[inline(always)]
    fn take(&mut self, cell: usize, Fluid { green, red }: Fluid<W>) {
        let held = &mut self.fluids[self.sites + cell];
        *held = Fluid { green: held.green | green & !red, red: held.red | red & !green };
        self.free[cell] = self.free[cell] & !(green | red);
        self.flowers.add_one(green & red);
    }

    #[inline(always)]
    fn wait_if_free(&mut self, cell: usize) {
        if self.free[cell].any() && !std::mem::replace(&mut self.is_waiting[cell], true) {
            self.waiting.push(cell as u32);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bits::colourings::Colourings;
    use crate::bits::tests::{all_sites, bloom};

    #[test]
    fn each_lane_grows_what_the_rules_say() {
        let (Colourings { green, lanes }, mut simulation) = (Colourings::<1>::new(5, 2), Simulation::default());
        for (garden, land, _, mut random) in all_sites(200) {
            let (mut sites, mut territory) = (
                (0..land.cells()).filter(|&site| land.on_dark_square[site]).collect::<Vec<_>>(),
                Territory::new(&land),
            );
            random.draw(&mut sites, 5);
            territory.flood(&land, &sites[..5]);
            territory.sort(5);
            simulation.load(&land, &territory, 5);
            let by_the_rules = |lane| {
                let [green, red] = [true, false].map(|is_green| {
                    (0..5).filter(|&at| green[at].has(lane) == is_green).map(|at| sites[at]).collect::<Vec<_>>()
                });
                bloom(&garden, &green, &red).flowers()
            };
            let flowers: Vec<u32> = lanes.each().map(by_the_rules).collect();
            lanes
                .each()
                .for_each(|lane| assert_eq!(simulation.most_flowers(&green, Lanes::of([lane])).0, flowers[lane]));
            let most = *flowers.iter().max().unwrap();
            assert_eq!(
                simulation.most_flowers(&green, lanes),
                (most, Lanes::of(lanes.each().filter(|&lane| flowers[lane] == most)))
            );
        }
    }
}
