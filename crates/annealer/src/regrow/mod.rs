//! A grown garden in which fluids can be moved. Only what a move changes is grown again.
//!
//! A move that is stopped gives nothing, and leaves the growth of no further use.

mod cells;
mod change;
mod frames;

use fearless_simd::Level;
use gridwave_core::{Garden, Stop};

use cells::Cells;
use change::{Change, GREEN, NONE, RED};
use frames::Frames;

#[derive(Debug)]
enum Method {
    Frames(Box<Frames>),
    Cells(Box<Cells>),
}

#[derive(Debug)]
pub(crate) struct Growth {
    pub(crate) garden: Garden,
    method: Method,
    /// The site of each fluid, with the green ones first. It is empty until they are placed.
    pub(crate) sites: Vec<usize>,
    /// For each site, its fluid.
    fluids: Vec<Option<u16>>,
    pub(crate) flowers: u32,
    changes: Vec<Change>,
}

impl Growth {
    /// `garden` without a fluid. Its frames may take so many `bytes`.
    pub(crate) fn new(garden: &Garden, level: Level, bytes: usize) -> Self {
        let method = match Self::frame_bytes(garden, bytes) / Frames::bytes_per_second(garden) {
            0 => Method::Cells(Cells::new(garden).into()),
            seconds => Method::Frames(Frames::new(garden, level, seconds).into()),
        };
        let fluids = vec![None; garden.sites().len()];
        Self { garden: garden.clone(), method, sites: Vec::new(), fluids, flowers: 0, changes: Vec::new() }
    }

    /// How many of so many `bytes` its frames have a use for.
    pub(crate) fn frame_bytes(garden: &Garden, bytes: usize) -> usize {
        // Past this, most blocks are idle in most frames.
        let useful_seconds = 2 * (garden.rows() + garden.cols()) + 100;
        bytes.min(useful_seconds.saturating_mul(Frames::bytes_per_second(garden)))
    }

    pub(crate) fn fluid_on(&self, site: usize) -> Option<usize> {
        self.fluids[site].map(usize::from)
    }

    /// Puts the fluids on these `sites`.
    pub(crate) fn place(&mut self, sites: &[usize], stop: &Stop) -> Option<()> {
        self.try_move(&sites.iter().copied().enumerate().collect::<Vec<_>>(), 0, stop)?;
        if let Method::Frames(frames) = &mut self.method {
            frames.shorten();
        }
        Some(())
    }

    /// The flowers with some fluids `moved`, each to a site. The move is kept if they are `enough`.
    pub(crate) fn try_move(&mut self, moved: &[(usize, usize)], enough: u32, stop: &Stop) -> Option<u32> {
        let left = moved.iter().filter_map(|&(fluid, _)| self.sites.get(fluid));
        self.changes.clear();
        self.changes.extend(left.map(|&site| Change { cell: self.garden.sites()[site], fluid: NONE }));
        self.changes.extend(moved.iter().map(|&(fluid, site)| put(&self.garden, fluid, site)));
        let flowers = self.flowers.strict_add_signed(self.gain(stop)?);
        match (&mut self.method, flowers >= enough) {
            (Method::Frames(frames), true) => frames.keep(),
            (Method::Frames(frames), false) => frames.undo(),
            (Method::Cells(cells), true) => cells.keep(),
            (Method::Cells(cells), false) => cells.undo(),
        }
        if flowers >= enough {
            self.flowers = flowers;
            moved.iter().filter_map(|&(fluid, _)| self.sites.get(fluid)).for_each(|&site| self.fluids[site] = None);
            self.sites.resize(self.garden.green() + self.garden.red(), 0);
            moved.iter().for_each(|&(fluid, site)| (self.sites[fluid], self.fluids[site]) = (site, Some(fluid as u16)));
        }
        Some(flowers)
    }

    fn gain(&mut self, stop: &Stop) -> Option<i32> {
        match &mut self.method {
            Method::Cells(cells) => cells.change(&self.changes, stop),
            Method::Frames(frames) => frames.change(&self.changes, stop).or_else(|| {
                stop.check().ok()?;
                let (mut cells, placed) = (Cells::new(&self.garden), self.sites.iter().enumerate());
                cells.change(&placed.map(|(fluid, &site)| put(&self.garden, fluid, site)).collect::<Vec<_>>(), stop)?;
                cells.keep();
                self.method = Method::Cells(cells.into());
                self.gain(stop)
            }),
        }
    }

    /// The work since this was last asked, in very rough nanoseconds.
    pub(crate) fn take_work(&mut self) -> usize {
        match &mut self.method {
            Method::Frames(frames) => 10 * std::mem::take(&mut frames.work),
            Method::Cells(cells) => 15 * std::mem::take(&mut cells.work),
        }
    }
}

fn put(garden: &Garden, fluid: usize, site: usize) -> Change {
    Change { cell: garden.sites()[site], fluid: if fluid < garden.green() { GREEN } else { RED } }
}
