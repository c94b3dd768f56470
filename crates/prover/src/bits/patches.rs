//! Ruling out colourings of one subset by what really grows, where they are millions.
//!
//! What becomes of a tied cell depends on the colours of only a few sites. Cells that share those make a *patch*, and each
//! patch gets a table of its flowers in every colouring of its own sites. Once some sites have a colour, a patch grows at
//! most the best of the entries that agree with them. The sum over the patches is the bound.
//!
//! ```text
//!     A 1 B 2 C      The cell 1 depends on A and B, and 2 on B and C. With A and B both green, the first patch grows
//!                    nothing, and the second at most one flower.
//! ```

use super::lanes::Lanes;
use super::ties::Simulation;

/// Patches are joined up to this many sites. One cell may need up to the second number, or else it counts as a flower.
const JOINED_SITES: u32 = 9;
const WIDEST_CELL: u32 = 13;

#[derive(Debug, Default)]
pub(super) struct Patches {
    /// For each patch, a binary tree with its root at 1. A step down is the colour of its next site, and a node holds the
    /// most flowers below it.
    trees: Vec<Vec<u32>>,
    /// For each place in the order of the sites, the patches that the site is in, each with its sites before that one.
    by_place: Vec<Vec<(usize, Vec<usize>)>>,
    /// The bound, by the number of sites that have a colour.
    bounds: Vec<u32>,
    is_green: Vec<bool>,
}

impl Patches {
    /// Those of the subset in `simulation`, whose positions get their colours in this `order`.
    pub(super) fn new<const W: usize>(
        simulation: &mut Simulation<W>,
        order: &[usize],
        mut run: impl FnMut(&mut Simulation<W>, &[Lanes<W>]),
    ) -> Self {
        let influences = simulation.influences();
        let mut cells: Vec<usize> = (0..influences.len()).collect();
        cells.sort_by_key(|&cell| std::cmp::Reverse(influences[cell].count_ones()));
        let too_wide = cells.partition_point(|&cell| influences[cell].count_ones() > WIDEST_CELL);
        let mut groups: Vec<(u64, Vec<usize>)> = Vec::new();
        for &cell in &cells[too_wide..] {
            let own = influences[cell];
            let fits = |sites: u64| own & !sites == 0 || own & sites != 0 && (own | sites).count_ones() <= JOINED_SITES;
            match groups.iter_mut().filter(|group| fits(group.0)).min_by_key(|group| (own & !group.0).count_ones()) {
                Some((sites, cells)) => {
                    *sites |= own;
                    cells.push(cell);
                }
                None => groups.push((own, vec![cell])),
            }
        }

        let (by_place, is_green) = (vec![Vec::new(); order.len()], vec![false; order.len()]);
        let mut patches =
            Self { trees: Vec::new(), by_place, bounds: vec![too_wide as u32; order.len() + 1], is_green };
        for (sites, cells) in groups {
            let places: Vec<usize> = (0..order.len()).filter(|&place| sites >> order[place] & 1 == 1).collect();
            let (entries, mut green) = (1 << places.len(), vec![Lanes::NONE; order.len()]);
            let mut tree = vec![0; 2 * entries];
            for (first, leaves) in (0..).step_by(Lanes::<W>::COUNT).zip(tree[entries..].chunks_mut(Lanes::<W>::COUNT)) {
                for (bit, &place) in places.iter().rev().enumerate() {
                    green[order[place]] = Lanes::with_bit(first, bit);
                }
                run(simulation, &green);
                let used = Lanes::before(leaves.len());
                cells
                    .iter()
                    .flat_map(|&cell| (simulation.blooms(cell) & used).each())
                    .for_each(|lane| leaves[lane] += 1);
            }
            (1..entries).rev().for_each(|node| tree[node] = tree[2 * node].max(tree[2 * node + 1]));
            for (at, &place) in places.iter().enumerate() {
                patches.by_place[place].push((patches.trees.len(), places[..at].to_vec()));
            }
            patches.bounds[0] += tree[1];
            patches.trees.push(tree);
        }
        patches
    }

    /// Colours the site at `place`, after those before it. Returns the most flowers that can then grow.
    pub(super) fn colour(&mut self, place: usize, is_green: bool) -> u32 {
        self.is_green[place] = is_green;
        let loss = |(patch, before): &(usize, Vec<usize>)| {
            let node = before.iter().fold(1, |node, &place| 2 * node + usize::from(self.is_green[place]));
            self.trees[*patch][node] - self.trees[*patch][2 * node + usize::from(is_green)]
        };
        self.bounds[place + 1] = self.bounds[place] - self.by_place[place].iter().map(loss).sum::<u32>();
        self.bounds[place + 1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bits::territory::Territory;
    use crate::bits::tests::{all_sites, bloom};

    #[test]
    fn the_bound_falls_to_what_the_rules_grow() {
        for (garden, land, _, mut random) in all_sites(150) {
            let mut sites: Vec<usize> =
                (0..land.cells()).filter(|&site| land.on_dark_square[site] || random.chance(1, 8)).collect();
            let (count, mut territory, mut simulation) =
                (random.between(2, 22), Territory::new(&land), Simulation::<2>::default());
            let mut order: Vec<usize> = (0..count).collect();
            random.draw(&mut sites, count);
            random.draw(&mut order, count);
            territory.flood(&land, &sites[..count]);
            territory.sort(count);
            simulation.load(&land, &territory, count);
            let is_exact = simulation.influences().iter().all(|sites| sites.count_ones() <= WIDEST_CELL);
            let mut patches = Patches::new(&mut simulation, &order, |simulation, green| {
                _ = simulation.most_flowers(green, Lanes::ALL)
            });
            for _ in 0..10 {
                let is_green: Vec<bool> =
                    (0..count).map(|place| place == 0 || place > 1 && random.chance(1, 2)).collect();
                let [green, red] = [true, false].map(|colour| {
                    (0..count)
                        .filter(|&place| is_green[place] == colour)
                        .map(|place| sites[order[place]])
                        .collect::<Vec<_>>()
                });
                let (flowers, bounds) = (
                    bloom(&garden, &green, &red).flowers(),
                    (0..count).map(|place| patches.colour(place, is_green[place])).collect::<Vec<_>>(),
                );
                assert!(
                    bounds.iter().all(|&bound| bound >= flowers) && (bounds[count - 1] == flowers || !is_exact),
                    "{bounds:?} {flowers}"
                );
            }
        }
    }
}
