//! Simulating the tied cells of one subset, with one colouring in each lane.
//!
//! A tied cell is visited first at its distance. Flowers block, so in some lanes nothing comes then,
//! and the cell stays free for whatever comes later. Its neighbours are at most a second farther
//! off, so it waits two more seconds for them; after that, only a late neighbour can wake it.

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
