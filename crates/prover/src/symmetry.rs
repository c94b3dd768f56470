//! The turns and flips that leave a garden and its question as they are, and the one placement of each orbit that is searched.
//!
//! A symmetry takes a placement to an *image*, which grows as many flowers. All the images of a placement are its *orbit*.
//! The sites have a fixed order, from the middle outwards, and a subset *leads* its orbit if no image of it comes earlier in
//! that order. Where the search places a rare colour first, that colour's sites are compared first.
//!
//! ```text
//!     6 2 7      The order of the sites of an open board. The subset 1 2 leads, and stands for 1 3, 1 4 and 1 5 too.
//!     3 1 4      The subset 2 8 leads, and stands for seven others. No subset leads that has 3 but not 2.
//!     8 5 9
//! ```
//!
//! A [folded](Task::folded) task stands for the orbits whose leaders it holds. Stored tasks depend on all of these rules.

use std::ops::ControlFlow;

use gridwave_core::{Cell, Garden, Soil};

use crate::best::{Best, Coloured};
use crate::sizes::Sizes;
use crate::task::{Mark, Task};

/// With more sites, the images would take longer to make than anyone waits for a stop.
const MOST_SITES: usize = 1 << 16;

/// Those of one garden.
#[derive(Debug, Default)]
pub(crate) struct Symmetries {
    /// For each that moves the sites in a way of its own, where it takes each site.
    images: Vec<Vec<u16>>,
    /// The sites, from the middle outwards. Those of one orbit stand together.
    order: Vec<u16>,
    /// For each site, its place in that order.
    ranks: Vec<u16>,
}

impl Symmetries {
    pub(crate) fn of(garden: &Garden) -> Self {
        let sites = Some(garden.sites()).filter(|sites| sites.len() <= MOST_SITES).unwrap_or_default();
        // Any symmetry keeps the middle of the sites where it is. In half cells, that is a whole number.
        let doubled = |cell: &Cell| [2 * cell.row as isize, 2 * cell.col as isize];
        let along = |axis: usize| sites.iter().map(move |site| doubled(site)[axis]);
        let middle = [0, 1].map(|axis| (along(axis).min().unwrap_or(0) + along(axis).max().unwrap_or(0)) / 2);
        let from_middle = |cell: &Cell| [0, 1].map(|axis| doubled(cell)[axis] - middle[axis]);
        let moved = |cell: &Cell, turn: usize| {
            let mut offsets = from_middle(cell);
            offsets.rotate_left(turn / 4);
            let [row, col] =
                [0, 1].map(|axis| middle[axis] + offsets[axis] * if turn >> axis & 1 == 1 { -1 } else { 1 });
            let whole =
                |halves: isize, end: usize| usize::try_from(halves / 2).ok().filter(|&at| halves % 2 == 0 && at < end);
            Some(Cell::new(whole(row, garden.rows())?, whole(col, garden.cols())?))
        };
        let image = |turn: usize| {
            let image = sites.iter().map(|site| Some(sites.binary_search(&moved(site, turn)?).ok()? as u16));
            let image = image.collect::<Option<Vec<u16>>>().filter(|image| !image.is_sorted())?;
            let keeps = |fixed: &[Cell]| {
                fixed.iter().all(|site| moved(site, turn).is_some_and(|to| fixed.binary_search(&to).is_ok()))
            };
            garden.question().fixed().into_iter().all(keeps).then_some(())?;
            let mut land = Cell::all(garden.rows(), garden.cols()).filter(|&cell| garden.soil(cell) != Soil::Lake);
            land.all(|cell| moved(&cell, turn).is_some_and(|to| garden.soil(to) != Soil::Lake)).then_some(image)
        };
        let mut images: Vec<_> = (1..8).filter_map(image).collect();
        if images.is_empty() {
            return Self::default();
        }
        images.sort_unstable();
        images.dedup();
        let mut order: Vec<u16> = (0..sites.len()).map(|site| site as u16).collect();
        order.sort_by_cached_key(|&site| {
            let [down, across] = from_middle(&sites[usize::from(site)]);
            (down * down + across * across, images.iter().map(|image| image[usize::from(site)]).fold(site, u16::min))
        });
        let mut ranks = vec![0; sites.len()];
        order.iter().enumerate().for_each(|(rank, &site)| ranks[usize::from(site)] = rank as u16);
        Self { images, order, ranks }
    }

    /// The most images that a placement has, with itself.
    pub(crate) fn count(&self) -> usize {
        self.images.len() + 1
    }
}

/// Where one symmetry takes each site. The default leaves them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Image<'s>(Option<&'s [u16]>);

impl Image<'_> {
    #[inline]
    pub(crate) fn of(self, site: usize) -> usize {
        self.0.map_or(site, |image| image[site].into())
    }
}

/// The orbits of one task. Unless that is folded, each placement is an orbit by itself.
#[derive(Debug, Default)]
pub(crate) struct Orbits<'s> {
    /// Without the one that moves nothing.
    images: &'s [Vec<u16>],
    order: &'s [u16],
    ranks: &'s [u16],
    /// The sites of the colour that is compared first.
    rare: Vec<usize>,
    /// For the subset at hand and each of its images, the ranks that are compared.
    keys: Vec<Vec<u16>>,
    /// A bit for each symmetry that gives that subset a further image.
    distinct: u8,
    sorted: Coloured,
}

impl<'s> Orbits<'s> {
    /// Nothing, if the colours of `task` show that it has no leader.
    pub(crate) fn of(task: &Task, sizes: &Sizes, symmetries: impl FnOnce() -> &'s Symmetries) -> Option<Self> {
        if !task.is_folded() {
            return Some(Self::default());
        }
        let Symmetries { images, order, ranks } = symmetries();
        let rare = task.sites(Mark::rarer(sizes).0).filter(|_| sizes.has_rare_colour()).collect();
        let mut orbits =
            Self { images, order, ranks, rare, keys: vec![Vec::new(); images.len() + 1], ..Self::default() };
        orbits.start_subset(&[]).then_some(orbits)
    }

    /// Goes on to `subset`, and says whether it leads.
    #[inline]
    pub(crate) fn start_subset(&mut self, subset: &[usize]) -> bool {
        self.images.is_empty() || self.compare_images(subset)
    }

    fn compare_images(&mut self, subset: &[usize]) -> bool {
        self.distinct = 0;
        for (at, image) in self.all().enumerate() {
            let (earlier, [key, ..]) = self.keys.split_at_mut(at) else { unreachable!("each image has a key") };
            key.clear();
            key.extend(self.rare.iter().chain(subset).map(|&site| self.ranks[image.of(site)]));
            let (of_rare, of_all) = key.split_at_mut(self.rare.len());
            of_rare.sort_unstable();
            of_all.sort_unstable();
            if earlier.first().is_some_and(|own| *key < *own) {
                return false;
            }
            self.distinct |= u8::from(!earlier.contains(key)) << at;
        }
        true
    }

    /// Every symmetry. The first moves nothing.
    pub(crate) fn all(&self) -> impl Iterator<Item = Image<'s>> + use<'s> {
        [Image(None)].into_iter().chain(self.images.iter().map(|image| Image(Some(image))))
    }

    /// One symmetry for each image of the subset at hand.
    pub(crate) fn distinct(&self) -> impl Iterator<Item = Image<'s>> + use<'s> {
        let distinct = self.distinct | 1;
        self.all().enumerate().filter(move |(at, _)| distinct >> at & 1 == 1).map(|(_, image)| image)
    }

    /// Records a colouring of the subset at hand, and its images.
    pub(crate) fn offer(&mut self, best: &mut Best, flowers: u32, green: &[usize], red: &[usize]) {
        if flowers < best.cutoff() {
            return;
        }
        for image in self.distinct() {
            for (sorted, sites) in [(&mut self.sorted.green, green), (&mut self.sorted.red, red)] {
                sorted.clear();
                sorted.extend(sites.iter().map(|&site| image.of(site)));
                sorted.sort_unstable();
            }
            best.offer(flowers, 1, &self.sorted.green, &self.sorted.red);
        }
    }

    /// A bit for each symmetry that may give some subset of the task an earlier image.
    pub(crate) fn rivals(&self) -> u8 {
        let keeps_rare = |image: &Vec<u16>| self.rare.iter().all(|&site| self.rare.contains(&image[site].into()));
        self.images.iter().rfold(0, |bits, image| bits << 1 | u8::from(keeps_rare(image)))
    }

    /// Compares the subsets that have these `marks` with their images under the `rivals`, as far as the marks go. Those
    /// that always give a later image are taken from the rivals. Breaks if no subset leads.
    pub(crate) fn next_to_decide(
        &self,
        rivals: &mut u8,
        marks: impl Fn(usize) -> Mark,
    ) -> ControlFlow<(), Option<Next>> {
        let mut next: Option<Next> = None;
        for (image, bit) in self.images.iter().zip((0..).map(|at| 1 << at)) {
            let pairs = self.order.iter().map(|&site| [site, image[usize::from(site)]].map(usize::from));
            let is_open = |&[site, other]: &[usize; 2]| {
                site != other && (marks(site) != marks(other) || marks(site) == Mark::Candidate)
            };
            let first = pairs.take_while(|_| *rivals & bit != 0).find(is_open);
            let (site, is_barred) = match first.map(|pair| (pair, pair.map(&marks))) {
                Some((_, [Mark::Barred, Mark::Chosen])) => return ControlFlow::Break(()),
                Some(([site, _], [Mark::Candidate, _])) => (site, false),
                Some(([_, other], [own, Mark::Candidate])) => (other, own == Mark::Barred),
                _ => {
                    *rivals &= !bit;
                    continue;
                }
            };
            let urgency = |next: &Next| (!next.is_barred, self.ranks[next.site]);
            next = next.into_iter().chain([Next { site, is_barred }]).min_by_key(urgency);
        }
        ControlFlow::Continue(next)
    }
}

/// A candidate on which it depends whether a subset leads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Next {
    pub(crate) site: usize,
    /// Whether no leader has it.
    pub(crate) is_barred: bool,
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use gridwave_base::Random;
    use proptest::prelude::*;

    use super::*;
    use crate::bits::tests::{seeded, symmetric_gardens};
    use crate::combination::Combination;

    fn folded<'s>(sizes: &Sizes, symmetries: &'s Symmetries) -> Orbits<'s> {
        Orbits::of(&Task::whole(sizes).folded(true), sizes, || symmetries).unwrap()
    }

    #[test]
    fn only_what_keeps_the_sites_and_the_land_is_a_symmetry() {
        let count = |grid: &str| Symmetries::of(&grid.parse().unwrap()).count();
        assert_eq!(count("3 3 1 1\n212\n111\n212"), 8);
        assert_eq!(count("3 4 1 1\n2120\n1110\n2120"), 8);
        assert_eq!(count("3 3 1 1\n202\n111\n212"), 2);
        assert_eq!(count("3 4 1 1\n2121\n1110\n2120"), 1);
        assert_eq!(count("1 3 1 1\n222"), 2);
    }

    /// Stored tasks depend on it.
    #[test]
    fn the_order_of_the_sites_stays_as_it_is() {
        let order = |side| Symmetries::of(&Garden::new(side, side, 1, 1, vec![Soil::Site; side * side]).unwrap()).order;
        assert_eq!(order(3), [4, 1, 3, 5, 7, 0, 2, 6, 8]);
        assert_eq!(order(4), [5, 6, 9, 10, 1, 2, 4, 7, 8, 11, 13, 14, 0, 3, 12, 15]);
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn each_subset_is_the_image_of_one_leader_and_no_marks_lose_a_leader(garden in symmetric_gardens(3), seed: u64) {
            let (sizes, symmetries, mut random) = (Sizes::of(&garden), Symmetries::of(&garden), Random::new(seed));
            let (mut orbits, mut seen) = (folded(&sizes, &symmetries), BTreeSet::new());
            for subset in Combination::all(sizes.sites, sizes.fluids) {
                let leads = orbits.start_subset(&subset);
                for image in orbits.distinct().filter(|_| leads) {
                    prop_assert!(seen.insert(subset.iter().map(|&site| image.of(site)).collect::<BTreeSet<_>>()));
                }
                let own = |site| if subset.contains(&site) { Mark::Chosen } else { Mark::Barred };
                prop_assert_eq!(orbits.next_to_decide(&mut orbits.rivals(), own).is_continue(), leads);
                let marks: Vec<_> = (0..sizes.sites).map(|site| if random.chance(1, 3) { Mark::Candidate } else { own(site) }).collect();
                let is_lost = match orbits.next_to_decide(&mut orbits.rivals(), |site| marks[site]) {
                    ControlFlow::Continue(next) => next.is_some_and(|next| next.is_barred && subset.contains(&next.site)),
                    ControlFlow::Break(()) => true,
                };
                prop_assert!(!(leads && is_lost));
            }
            prop_assert_eq!(seen.len() as u128, sizes.subsets);
        }
    }
}
