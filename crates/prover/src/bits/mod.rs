//! The `bits` engine: choose the sites first, then decide all their colourings at once.
//!
//! Each stage is dearer than the one before it, and sees fewer subsets:
//!
//! 1. [`claims`] works out, once, which cells each pair of sites can make bloom.
//! 2. [`tree`] chooses sites one by one, and drops every branch whose claims cannot match the best.
//! 3. [`territory`] finds the tied cells of a subset that is left, and [`ties`] simulates them, one
//!    colouring a lane. Where only a few colourings are left, [`waves`] tries them one by one.
//!
//! Three fluids have [`trios`] in place of the first two. Where no table would pay or fit, every subset
//! goes to the third. In a garden with [symmetries](crate::symmetry), each stage sees one subset of each orbit.

mod claims;
mod colourings;
mod engine;
mod land;
mod lanes;
mod late;
mod max_cut;
mod outcomes;
mod patches;
mod scorer;
mod tables;
mod territory;
#[cfg(test)]
pub(crate) mod tests;
mod ties;
mod tree;
mod trios;
mod tuning;
mod waves;

pub(crate) use tables::Tables;
pub(crate) use tuning::{Tuning, level_of};
