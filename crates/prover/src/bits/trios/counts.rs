//! The counts of one lone site. A rival's row is worked out only if it may matter.

use fearless_simd::{mask16x32, prelude::*, u16x32};

use super::races::{Cells, Races};
use super::{Trios, Vector};
use crate::bits::land::Land;
use crate::bits::lanes::Lanes;
use crate::bits::late::{Fate, HAS_RED, Late};
use crate::bits::territory::Distances;

/// A claim on `cell`, which a third site wakes if it is within so many `seconds` of `place`.
#[derive(Clone, Copy, Debug)]
struct Sleeper {
    cell: u32,
    place: u32,
    seconds: u16,
}

#[derive(Debug)]
enum AnyRaces {
    Few(Races<2>),
    More(Races<8>),
    Most(Races<{ Trios::WIDEST }>),
}

/// One thread's counts.
#[derive(Debug)]
pub(in crate::bits) struct Counts<'t> {
    trios: &'t Trios,
    land: &'t Land,
    distances: &'t Distances,
    races: AnyRaces,
    late: Late,
    /// The cells that the lone site reaches, nearest first.
    order: Vec<u32>,
    /// By rival, in the order of its kind.
    cells: Vec<Cells>,
    sleepers: Vec<Sleeper>,
    rows: Vec<Vector>,
    has_row: Vec<bool>,
}

impl<'t> Counts<'t> {
    pub(in crate::bits) fn new(trios: &'t Trios, land: &'t Land, distances: &'t Distances) -> Self {
        let rivals = trios.kinds[0].len().max(trios.kinds[1].len());
        let races = match rivals.div_ceil(Lanes::<1>::COUNT) {
            ..=2 => AnyRaces::Few(Races::new(land)),
            3..=8 => AnyRaces::More(Races::new(land)),
            _ => AnyRaces::Most(Races::new(land)),
        };
        let (rows, (order, cells, sleepers, has_row)) = (vec![[0; 32]; rivals * trios.vectors], Default::default());
        Self { trios, land, distances, races, late: Late::new(land), order, cells, sleepers, rows, has_row }
    }

    /// Every two sites that may grow `cutoff` flowers against the `lone` one, each with its bound. The lower is first.
    #[inline(always)]
    pub(in crate::bits) fn hopeful<S: Simd>(&mut self, simd: S, lone: usize, cutoff: u32) -> Vec<([usize; 2], u32)> {
        let (trios, mut hopeful) = (self.trios, Vec::new());
        let [kind, others] =
            [true, false].map(|is_own| &trios.kinds[usize::from(self.land.on_dark_square[lone] == is_own)]);
        self.race(simd, lone, kind);
        let most = |cells: &Cells| (cells.flowers.len() + cells.late.len() + cells.unsure.len()) as u32;
        // One of the two has at least half.
        for rival in (0..kind.len()).filter(|&rival| kind[rival] != lone) {
            if 2 * most(&self.cells[rival]) < cutoff {
                continue;
            }
            self.fill_row(simd, lone, kind, rival);
            for (third, &site) in kind.iter().enumerate().filter(|&(third, &site)| third != rival && site != lone) {
                let own = self.count(rival, site);
                if 2 * own >= cutoff && own + most(&self.cells[third]) >= cutoff {
                    self.fill_row(simd, lone, kind, third);
                    let theirs = self.count(third, kind[rival]);
                    if own + theirs >= cutoff && (own, rival) > (theirs, third) {
                        hopeful.push(([kind[rival], site], own + theirs));
                    }
                }
            }
            if most(&self.cells[rival]) >= cutoff {
                let counted = others.iter().map(|&site| ([kind[rival], site], self.count(rival, site)));
                hopeful.extend(counted.filter(|&(_, count)| count >= cutoff));
            }
        }
        hopeful.iter_mut().for_each(|(pair, _)| pair.sort_unstable());
        hopeful.sort_unstable();
        hopeful
    }

    #[inline(always)]
    fn race<S: Simd>(&mut self, simd: S, lone: usize, kind: &[usize]) {
        let seconds = self.distances.of(lone).as_flattened();
        self.distances.sort_cells(lone, &mut self.order);
        self.cells.resize(kind.len(), Cells::default());
        self.cells
            .iter_mut()
            .flat_map(|cells| [&mut cells.flowers, &mut cells.late, &mut cells.unsure])
            .for_each(Vec::clear);
        self.has_row.clear();
        self.has_row.resize(kind.len(), false);
        let (tables, own, first) = ((self.trios, self.land), (seconds, &*self.order), self.trios.columns[kind[0]]);
        match &mut self.races {
            AnyRaces::Few(races) => races.run(simd, tables, own, first, &mut self.cells),
            AnyRaces::More(races) => races.run(simd, tables, own, first, &mut self.cells),
            AnyRaces::Most(races) => races.run(simd, tables, own, first, &mut self.cells),
        }
    }

    #[inline(always)]
    fn count(&self, rival: usize, third: usize) -> u32 {
        self.rows[rival * self.trios.vectors..].as_flattened()[self.trios.columns[third]].into()
    }

    #[inline(always)]
    fn fill_row<S: Simd>(&mut self, simd: S, lone: usize, kind: &[usize], rival: usize) {
        if !std::mem::replace(&mut self.has_row[rival], true) {
            self.find_sleepers(lone, rival);
            self.add_up(simd, lone, kind, rival);
        }
    }

    fn find_sleepers(&mut self, lone: usize, rival: usize) {
        let Self { late, races, cells, sleepers, land, .. } = self;
        late.settle(land, &cells[rival].late, self.distances.of(lone).as_flattened(), |cell| match &*races {
            AnyRaces::Few(races) => races.fluid(cell, rival),
            AnyRaces::More(races) => races.fluid(cell, rival),
            AnyRaces::Most(races) => races.fluid(cell, rival),
        });
        sleepers.clear();
        sleepers.extend(cells[rival].late.iter().filter(|&&cell| late.fluid(cell) != HAS_RED).map(|&cell| {
            let (place, seconds) = match late.fate(cell) {
                Fate::Coloured(second) => (cell, second as u16),
                // Alone, a third site grows nothing inside the seal.
                Fate::Sealed(region) if let [(seal, second)] = late.sealed[region].seals[..] => (seal, second as u16),
                Fate::Sealed(_) | Fate::Blooms => (cell, u16::MAX),
            };
            Sleeper { cell, place, seconds }
        }));
    }

    fn add_up<S: Simd>(&mut self, simd: S, lone: usize, kind: &[usize], rival: usize) {
        let (trios, Cells { flowers, unsure, .. }) = (self.trios, &self.cells[rival]);
        let (seconds, first) = (self.distances.of(lone).as_flattened(), trios.columns[kind[0]] / 32);
        let own = |cell: u32| seconds[cell as usize] as u16;
        simd.vectorize(
            #[inline(always)]
            || {
                for (vector, counts) in self.rows[rival * trios.vectors..][..trios.vectors].iter_mut().enumerate() {
                    let mut sum = u16x32::splat(simd, 0);
                    for &cell in flowers {
                        add_where(&mut sum, trios.distances(simd, cell, vector).simd_ge(own(cell)));
                    }
                    for &Sleeper { cell, place, seconds } in &self.sleepers {
                        let wakes = trios.distances(simd, place, vector).simd_le(seconds);
                        add_where(&mut sum, trios.distances(simd, cell, vector).simd_ge(own(cell)) & wakes);
                    }
                    // A cell that is green against each of two rivals may still bloom against both.
                    for &cell in unsure.iter().filter(|_| (first..first + kind.len().div_ceil(32)).contains(&vector)) {
                        let green = match &self.races {
                            AnyRaces::Few(races) => races.green(cell, vector - first),
                            AnyRaces::More(races) => races.green(cell, vector - first),
                            AnyRaces::Most(races) => races.green(cell, vector - first),
                        };
                        let is_tied = trios.distances(simd, cell, vector).simd_eq(own(cell));
                        add_where(&mut sum, is_tied & mask16x32::from_bitmask(simd, green.into()));
                    }
                    *counts = sum.to_array();
                }
            },
        );
    }
}

#[inline(always)]
fn add_where<S: Simd>(sum: &mut u16x32<S>, is_so: mask16x32<S>) {
    // A true lane is -1.
    *sum -= is_so.to_vector().bitcast::<u16x32<S>>();
}
