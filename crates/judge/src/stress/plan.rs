//! Which cases to try, in what order: tiny ones, one for each known mistake, larger ones, the extremes, and round again.

use gridwave_base::Random;
use gridwave_core::{Kind, Recipe, Shape, Stop};

use crate::catalogue::{Mistake, Model};
use crate::samples::{Sample, Samples};

/// Cases of one sort.
pub(super) struct Stage<'s> {
    pub(super) samples: Box<dyn Iterator<Item = Sample> + 's>,
    /// Whether they are all to be tried, however long the program takes.
    pub(super) is_whole: bool,
}

/// The stages, without end.
pub(super) fn stages(kind: Kind, seed: u64, stop: &Stop) -> impl Iterator<Item = Stage<'_>> {
    let sides: &[usize] = match kind {
        Kind::Lake => &[5, 8, 16, 40, 150, 600],
        Kind::Garden => &[4, 5, 8, 16, 50],
    };
    let mut random = Random::new(seed);
    (0..).flat_map(move |round| {
        let mut of_side = |side, count| Stage {
            samples: Box::new(Samples::new(kind, random.seed(), &[side]).take(count)),
            is_whole: false,
        };
        let mut stages: Vec<Stage> = [of_side(3, 20)]
            .into_iter()
            .chain(sides.iter().map(|&side| of_side(side, 60)).collect::<Vec<_>>())
            .collect();
        stages.insert(1, Stage { samples: Box::new(telling(kind, random.seed(), stop)), is_whole: round == 0 });
        stages.push(Stage { samples: Box::new(extremes(kind, random.seed())), is_whole: true });
        stages
    })
}

/// For each mistake in the catalogue, a small case that catches it.
pub(super) fn telling(kind: Kind, seed: u64, stop: &Stop) -> impl Iterator<Item = Sample> {
    let first = move |(mistake, number)| {
        Samples::telling(kind, seed.wrapping_add(number), &Model::of(mistake), 2000, stop)
            .next()
            .map(|(sample, _)| sample)
    };
    Mistake::all(kind).iter().zip(0..).filter_map(first)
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
