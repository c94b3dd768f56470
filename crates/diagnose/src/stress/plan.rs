//! Which cases to try, in what order: tiny ones, one for each known mistake, small ones, the worst for the slow methods,
//! larger ones, the extremes, and round again.

use gridwave_base::Random;
use gridwave_core::{Cell, Kind, Recipe, Shape, Stop};

use crate::catalogue::{Mistake, Model};
use crate::drawn;
use crate::samples::{Sample, Samples};

/// Cases of one sort.
pub(super) struct Stage<'s> {
    pub(super) samples: Box<dyn Iterator<Item = Sample> + 's>,
    /// Whether they are all to be tried, however long the program takes.
    pub(super) is_whole: bool,
    /// Whether they are all to be tried even after the budget has ended.
    pub(super) is_needed: bool,
}

impl<'s> Stage<'s> {
    fn new(samples: impl Iterator<Item = Sample> + 's, is_whole: bool) -> Self {
        Self { samples: Box::new(samples), is_whole, is_needed: false }
    }
}

/// The stages, without end.
pub(super) fn stages(kind: Kind, seed: u64, stop: &Stop) -> impl Iterator<Item = Stage<'_>> {
    let sides: &[usize] = match kind {
        Kind::Lake => &[5, 8, 16, 40, 150, 600],
        Kind::Garden => &[4, 5, 8, 16, 50],
    };
    let mut random = Random::new(seed);
    (0..).flat_map(move |round| {
        let of_side = |side, count, seed| Stage::new(Samples::new(kind, seed, &[side]).take(count), false);
        let mut stages = vec![of_side(3, 20, random.seed())];
        stages.extend(sides.iter().map(|&side| of_side(side, 60, random.seed())));
        stages.insert(1, Stage::new(telling(kind, random.seed(), stop), round == 0));
        if round == 0 {
            stages.insert(5, Stage { is_needed: true, ..Stage::new(awkward(kind).chain(worst(kind)), true) });
        }
        stages.push(Stage::new(extremes(kind, random.seed()), true));
        stages
    })
}

/// For each mistake in the catalogue, a small case that catches it.
pub(super) fn telling(kind: Kind, seed: u64, stop: &Stop) -> impl Iterator<Item = Sample> {
    let first =
        move |(mistake, number)| Samples::telling(kind, seed.wrapping_add(number), &Model::of(mistake), 2000, stop);
    Mistake::all(kind).iter().zip(0..).filter_map(first)
}

fn shaped(kind: Kind, name: &str, side: Option<usize>) -> Option<Sample> {
    let mut recipe = Recipe::new(Shape::named(kind, name)?, 1);
    (recipe.rows, recipe.cols) = (side, side);
    Sample::of(recipe)
}

/// Cases that take a right solver no time. They make a queue explode if cells are marked late, and a recursion go deep.
pub(super) fn awkward(kind: Kind) -> impl Iterator<Item = Sample> {
    let thin = |rows: usize, cols: usize| {
        Some(drawn::lake((rows, cols), [Cell::new(0, 0), Cell::new(rows - 1, cols - 1)], |_| true).into())
    };
    let samples = match kind {
        Kind::Lake => vec![shaped(kind, "most-days", Some(30)), thin(1, 1500), thin(1500, 1), thin(30, 30)],
        Kind::Garden => {
            [false, true].map(|winds| Some(drawn::garden(30, winds, [0, usize::MAX], [1, 1]).into())).into()
        }
    };
    samples.into_iter().flatten()
}

/// For each slow method that is known, the case of full size on which it is slowest.
pub(super) fn worst(kind: Kind) -> impl Iterator<Item = Sample> {
    let (shapes, drawn): (&[&str], _) = match kind {
        Kind::Lake => (&["most-days", "rescan"], Vec::new()),
        Kind::Garden => {
            (&["most-placements", "most-flowers"], vec![drawn::longest_spreading(), drawn::longest_meeting()])
        }
    };
    shapes.iter().filter_map(move |name| shaped(kind, name, None)).chain(drawn.into_iter().map(Sample::from))
}

/// Cases like the `slowest` so far, but as large as the contest allows.
pub(super) fn like(slowest: Recipe, seed: u64) -> impl Iterator<Item = Sample> {
    [(4, 3), (5, 5), (3, 3)].into_iter().zip(0..).filter_map(move |((green, red), more)| {
        let recipe = Recipe::new(slowest.shape, seed % 1_000_000 + more);
        Sample::of(if slowest.shape.kind() == Kind::Garden { recipe.amounts(10, green, red) } else { recipe })
    })
}

/// Each shape at the contest's full size, those that try a program hardest first.
pub(super) fn extremes(kind: Kind, seed: u64) -> impl Iterator<Item = Sample> {
    let mut shapes = Shape::all(kind).to_vec();
    shapes.sort_by_key(|shape| !matches!(shape.name(), "most-days" | "rescan" | "most-placements" | "most-flowers"));
    shapes.into_iter().filter_map(move |shape| Sample::of(Recipe::new(shape, seed % 1_000_000)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_seed_has_a_case_for_every_mistake() {
        for (kind, seed) in
            [Kind::Lake, Kind::Garden].into_iter().flat_map(|kind| (0..12).map(move |at| (kind, at << 20)))
        {
            assert_eq!(
                telling(kind, seed, &Stop::default()).count(),
                Mistake::all(kind).len(),
                "{kind:?}, seed {seed}"
            );
        }
    }
}
