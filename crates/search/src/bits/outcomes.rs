//! What happens on time to a cell that one site ties for, against every rival at once.
//!
//! The site is green, and each lane holds one rival, in red. What reaches a cell at its distance has
//! come along shortest paths, so one pass in order of distance decides it.
//!
//! A site that beats two rivals one at a time may still lose to both, if each cuts off one of its
//! ways. So the pass also keeps a set of rivals that it beats *firmly*: all together, and therefore in
//! any company and any colours, since less red or more green never takes a cell from green.

use super::lanes::Lanes;
use super::late::{GREEN, RED};

/// The rivals against which a cell ends so, on time. One that does not tie counts as beaten.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outcomes<const W: usize> {
    pub(super) green: Lanes<W>,
    pub(super) red: Lanes<W>,
    pub(super) flower: Lanes<W>,
    /// Against all of these together, the cell is green.
    pub(super) firm: Lanes<W>,
    /// Against all of these together, it is not red.
    never_red: Lanes<W>,
}

impl<const W: usize> Outcomes<W> {
    pub(super) const UNCONTESTED: Self =
        Self { green: Lanes::ALL, red: Lanes::NONE, flower: Lanes::NONE, firm: Lanes::ALL, never_red: Lanes::ALL };
    /// Those of a place from which nothing comes.
    pub(super) const DRY: Self = Self { green: Lanes::NONE, firm: Lanes::NONE, ..Self::UNCONTESTED };

    /// Those of a cell that `rivals` tie for, from those of the cells `before` it on the site's shortest paths. The
    /// `flanking` rivals come to it straight from land of their own.
    #[inline(always)]
    pub(super) fn after<'a>(before: impl IntoIterator<Item = &'a Self>, rivals: Lanes<W>, flanking: Lanes<W>) -> Self {
        let (mut green, mut red) = (Lanes::NONE, flanking);
        // Green is sure to come by any one way, but red must be kept off all of them.
        let (mut green_comes, mut no_red_comes) = (Lanes::NONE, rivals & !flanking);
        for before in before {
            (green, red) = (green | before.green, red | before.red);
            green_comes = larger(green_comes, before.firm & rivals);
            no_red_comes = no_red_comes & before.never_red;
        }
        Self {
            green: green & !red | !rivals,
            red: red & !green & rivals,
            flower: green & red & rivals,
            firm: green_comes & no_red_comes | !rivals,
            never_red: larger(green_comes, no_red_comes) | !rivals,
        }
    }

    /// The fluid that the cell passes on, against `rival`.
    #[inline(always)]
    pub(super) fn fluid(&self, rival: usize) -> u8 {
        GREEN * u8::from(self.green.has(rival)) + RED * u8::from(self.red.has(rival))
    }
}

#[inline(always)]
fn larger<const W: usize>(one: Lanes<W>, other: Lanes<W>) -> Lanes<W> {
    let is_larger = one.count() >= other.count();
    Lanes(std::array::from_fn(|word| std::hint::select_unpredictable(is_larger, one.0[word], other.0[word])))
}
