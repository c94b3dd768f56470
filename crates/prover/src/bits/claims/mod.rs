//! Which cells can bloom, judged two sites at a time.
//!
//! What has happened to a cell by second t depends only on the chosen sites within t of it. So let
//! each pair of sites grow alone, in opposite colours, and see what becomes of the cells that it ties for:
//!
//! | Alone, the cell | The pair's *claim* on it is |
//! |---|---|
//! | blooms, on time or late | *sure* |
//! | takes a colour late, at second T | *asleep*, until a third site within T is chosen |
//! | is never reached | asleep, until a site can disturb a flower that seals it off, or two lie inside the seal |
//! | takes a colour on time | none, if no further ties can change that ([`outcomes`](super::outcomes)); else asleep until one comes |
//!
//! A chosen site that goes before the pair ([`precedence`]) *steals* the claim. Every flower of a
//! placement then has a claim that is awake, is not stolen, and whose pair has opposite colours.
//!
//! ```text
//!     A . 1 . B      A and B claim 1, 2 and 3, all sure.
//!     . . 2 . .      C is nearer to 3, and steals it.
//!     . . 3 . C      With C chosen, A and B grow at most two flowers between them.
//! ```
//!
//! A corridor is entered only at its ends, so a late stretch of one holds at most one flower, and
//! its sleeping cells are one claim.
//!
//! [`trials`] thin out the sites that wake claims. Where a pair still has a whole region asleep, a
//! [`pocket`] takes it apart.

mod allowance;
mod build;
mod pocket;
mod precedence;
mod site_ties;
mod trials;
mod words;

use super::land::Land;
use super::lanes::Lanes;
use super::territory::Distances;
pub(super) use allowance::Allowance;
pub(super) use pocket::Pocket;
pub(super) use precedence::Precedence;
pub(super) use words::Word;
use words::Words;

/// A set of sites.
pub(super) type Sites = Lanes<8>;
pub(super) const MOST_SITES: usize = Sites::COUNT;

/// The claims on a garden, or on one pocket.
#[derive(Debug, Default)]
pub(super) struct Claims {
    pub(super) words: Words,
    pub(super) pockets: Vec<Pocket>,
}

/// What claims are made from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Context<'t> {
    pub(super) land: &'t Land,
    pub(super) distances: &'t Distances,
    pub(super) precedence: &'t Precedence,
    pub(super) allowance: &'t Allowance,
}

impl Claims {
    /// Nothing, if the allowance runs out or the work is stopped.
    pub(super) fn new(
        land: &Land,
        distances: &Distances,
        allowance: &Allowance,
        threads: usize,
    ) -> Option<(Self, Precedence)> {
        let build = if land.sites.len() <= Lanes::<2>::COUNT { build::claims::<2> } else { build::claims::<8> };
        build(land, distances, allowance, threads)
    }
}
