//! Placements to start from: lattices with the colours chequered, from a single line to a square.
//!
//! Fluids that stand close together in a line have long, narrow territories, and so long borders. Lakes blur such
//! stripes, so the best shape depends on the garden. No small moves lead from one shape to another.
//!
//! Where one colour has more fluids, its surplus either takes some of the other's points, or lies in a *heap* around the
//! first point. A heap leaves the rest of the land to a lattice that has as many of each colour.

use gridwave_base::Random;
use gridwave_core::{Cell, Garden};

use crate::chance::fraction;
use crate::map::{Map, Maps, square};

/// The shape of a start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    lines: usize,
    is_upright: bool,
    has_heap: bool,
    /// The colour of the squares that it stands on.
    square: usize,
    /// Where each line starts and ends, within its share of the garden, from 0 to 1.
    ends: [f64; 2],
}

impl Lattice {
    /// With the heaps last, since they are grown from the end.
    pub(crate) fn all(garden: &Garden) -> Vec<Self> {
        let heaps = [false, true].into_iter().filter(|&has_heap| !has_heap || garden.green() != garden.red());
        heaps.flat_map(|has_heap| Self::all_with(garden, has_heap)).collect()
    }

    fn all_with(garden: &Garden, has_heap: bool) -> impl Iterator<Item = Self> {
        let lines = std::iter::successors(Some(1), |lines| Some(lines + 1 + lines / 4));
        let turns = move |lines| {
            (0..4).map(move |turn| Self { lines, is_upright: turn > 1, has_heap, square: turn % 2, ends: [0.5; 2] })
        };
        lines.take_while(move |lines| lines * lines <= points(garden, has_heap)).flat_map(turns)
    }

    /// One with about as many lines, which may be shifted and tilted.
    pub(crate) fn similar(self, garden: &Garden, random: &mut Random) -> Self {
        // A few fluids often do best in one line, but only in just the right place.
        let is_line = random.chance(3, points(garden, self.has_heap));
        let is_similar = |other: &Self| {
            if is_line { other.lines == 1 } else { other.lines.abs_diff(self.lines) <= 1 + self.lines / 4 }
        };
        let all: Vec<Self> = Self::all_with(garden, self.has_heap).filter(is_similar).collect();
        let start = fraction(random);
        let ends = [start, (start + 0.8 * (fraction(random) - 0.5)).clamp(0.0, 1.0)];
        Self { ends, ..all[random.below(all.len())] }
    }

    /// A site near each of its points, with the green ones first.
    pub(crate) fn sites(self, garden: &Garden, maps: &Maps, random: &mut Random) -> Vec<usize> {
        let (map, fluids) = (maps.on(self.square), points(garden, self.has_heap));
        let (mut is_used, mut placed) = (vec![false; garden.sites().len()], Vec::new());
        let mut spare = map.sites().chain(maps.on(1 - self.square).sites());
        for point in 0..fluids {
            let (line, step) = (point % self.lines, point / self.lines);
            let aim = self.point(map, line, step, fluids.div_ceil(self.lines));
            let tries = (0..24).map(|round| map.near(aim, (map.spacing << (round / 8)) / 2, random));
            let nearest = tries.filter(|&site| !is_used[site]).min_by_key(|&site| apart(garden.sites()[site], aim));
            let site = nearest.or_else(|| spare.find(|&site| !is_used[site])).expect("each fluid has a site");
            is_used[site] = true;
            placed.push((site, (line + step) % 2));
        }
        let first = garden.sites()[placed[0].0];
        random.draw(&mut placed, fluids);
        placed.sort_by_key(|&(_, colour)| colour);
        let mut sites: Vec<usize> = placed.into_iter().map(|(site, _)| site).collect();
        if self.has_heap {
            let mut heap: Vec<usize> = (0..is_used.len()).filter(|&site| !is_used[site]).collect();
            let surplus = garden.green().abs_diff(garden.red());
            // A site on the other colour of square would spoil the ties.
            let cost = |&site: &usize| {
                (square(garden.sites()[site]) != square(first), apart(garden.sites()[site], first), site)
            };
            heap.select_nth_unstable_by_key(surplus - 1, cost);
            sites.splice(..0, heap[..surplus].iter().copied());
            sites.rotate_left(if garden.green() < garden.red() { garden.red() } else { 0 });
        }
        sites
    }

    fn point(self, map: &Map, line: usize, step: usize, steps: usize) -> Cell {
        let along = (step as f64 + 0.5) / steps as f64;
        let mut shares =
            [(line as f64 + self.ends[0] + along * (self.ends[1] - self.ends[0])) / self.lines as f64, along];
        shares.rotate_left(self.is_upright.into());
        let ([first, last], between) =
            (map.corners, |share: f64, low: usize, high: usize| low + (share * (high - low) as f64) as usize);
        Cell::new(between(shares[0], first.row, last.row), between(shares[1], first.col, last.col))
    }
}

/// The number of fluids that stand in a lattice of `garden`.
fn points(garden: &Garden, has_heap: bool) -> usize {
    if has_heap { 2 * garden.green().min(garden.red()) } else { garden.green() + garden.red() }
}

/// The square of the distance in a straight line.
pub(crate) fn apart(one: Cell, other: Cell) -> u64 {
    (one.row.abs_diff(other.row) as u64).pow(2) + (one.col.abs_diff(other.col) as u64).pow(2)
}
