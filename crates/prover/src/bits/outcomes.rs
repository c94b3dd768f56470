//! What happens on time to a cell that one site ties for, against every rival at once.
//!
//! The site is green, and each lane holds one rival, in red. What reaches a cell at its distance has
//! come along shortest paths, so one pass in order of distance decides it.
//!
//! A site that beats two rivals one at a time may still lose to both, if each cuts off one of its
//! ways. So the pass also keeps a set of rivals against which the cell is *always green*: against all together,
//! and therefore in any company and any colours, since less red or more green never takes a cell from green.
//!
//! ```text
//!     G . * . R      G and R tie for *, a and b. Green and red both come to *, so it is a flower.
//!     . # a # #      The only way to a is through that flower, so nothing comes to it on time.
//!     . . b # #      Green has another way to b, and red has none, so b is green.
//! ```

use super::lanes::Lanes;
use super::late::{HAS_GREEN, HAS_RED};

/// The rivals against which a cell ends so, on time. One that does not tie counts as beaten.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outcomes<const W: usize> {
    pub(super) green: Lanes<W>,
    pub(super) red: Lanes<W>,
    pub(super) flower: Lanes<W>,
    /// Against all of these together, the cell is green.
    pub(super) always_green: Lanes<W>,
    /// Against all of these together, it is not red.
    never_red: Lanes<W>,
}

impl<const W: usize> Outcomes<W> {
    pub(super) const UNTIED: Self = Self {
        green: Lanes::ALL,
        red: Lanes::NONE,
        flower: Lanes::NONE,
        always_green: Lanes::ALL,
        never_red: Lanes::ALL,
    };
    /// Those of a place from which nothing comes.
    pub(super) const DRY: Self = Self { green: Lanes::NONE, always_green: Lanes::NONE, ..Self::UNTIED };

    /// Those of a cell that `rivals` tie for, from those of the cells `before` it on the site's shortest paths. The
    /// `direct` rivals come to it straight from land of their own.
    #[inline(always)]
    pub(super) fn after<'a>(before: impl IntoIterator<Item = &'a Self>, rivals: Lanes<W>, direct: Lanes<W>) -> Self {
        let (mut green, mut red) = (Lanes::NONE, direct);
        // Green is sure to come by any one way, but red must be kept off all of them.
        let (mut green_comes, mut no_red_comes) = (Lanes::NONE, rivals & !direct);
        for before in before {
            (green, red) = (green | before.green, red | before.red);
            green_comes = larger(green_comes, before.always_green & rivals);
            no_red_comes = no_red_comes & before.never_red;
        }
        Self {
            green: green & !red | !rivals,
            red: red & !green & rivals,
            flower: green & red & rivals,
            always_green: green_comes & no_red_comes | !rivals,
            never_red: larger(green_comes, no_red_comes) | !rivals,
        }
    }

    /// The fluid that the cell passes on, against `rival`.
    #[inline(always)]
    pub(super) fn fluid(&self, rival: usize) -> u8 {
        HAS_GREEN * u8::from(self.green.has(rival)) + HAS_RED * u8::from(self.red.has(rival))
    }
}

#[inline(always)]
fn larger<const W: usize>(one: Lanes<W>, other: Lanes<W>) -> Lanes<W> {
    let is_larger = one.count() >= other.count();
    Lanes(std::array::from_fn(|word| std::hint::select_unpredictable(is_larger, one.0[word], other.0[word])))
}

#[cfg(test)]
mod tests {
    use gridwave_core::Growth;

    use super::*;
    use crate::bits::territory::NEVER;
    use crate::bits::tests::{all_sites, bloom};

    #[test]
    fn outcomes_are_those_of_the_rules_against_each_rival_and_against_all() {
        for (garden, land, distances, mut random) in all_sites(12) {
            let (site, cells) = (random.below(land.cells()), 0..land.cells());
            let seconds = |site: usize, cell: usize| distances.of(site).as_flattened()[cell];
            let alone: Vec<_> =
                cells.clone().map(|rival| (rival != site).then(|| bloom(&garden, &[site], &[rival]))).collect();
            let (mut order, mut outcomes) =
                (cells.clone().collect::<Vec<_>>(), vec![Outcomes::<2>::UNTIED; land.cells()]);
            order.sort_by_key(|&cell| seconds(site, cell));
            for &cell in order[1..].iter().filter(|&&cell| seconds(site, cell) < NEVER) {
                let (due, around) = (seconds(site, cell), land.neighbours[cell].map(|next| next as usize));
                let rivals = Lanes::of(cells.clone().filter(|&rival| rival != site && seconds(rival, cell) == due));
                let is_direct = |&rival: &usize| around.iter().any(|&next| seconds(rival, next) < seconds(site, next));
                let before = around.iter().filter(|&&next| seconds(site, next) < due).map(|&next| &outcomes[next]);
                let own = Outcomes::after(before, rivals, Lanes::of(rivals.each().filter(is_direct)));
                outcomes[cell] = own;
                for rival in rivals.each() {
                    let end = alone[rival].as_ref().unwrap().at(garden.sites()[cell]);
                    let expected =
                        [Growth::Green, Growth::Red, Growth::Flower].map(|growth| end == Some((growth, due)));
                    assert_eq!([own.green, own.red, own.flower].map(|lanes| lanes.has(rival)), expected);
                }
                let beaten: Vec<_> = (own.always_green & rivals).each().collect();
                assert!(
                    beaten.is_empty()
                        || bloom(&garden, &[site], &beaten).at(garden.sites()[cell]) == Some((Growth::Green, due))
                );
            }
        }
    }
}
