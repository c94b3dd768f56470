//! Which cases to try, in what order: tiny ones, then larger, then the extremes, then all sorts.

use gridwave_base::Random;
use gridwave_core::Kind;
use gridwave_core::{Recipe, Shape};

/// Cases of one size.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stage {
    kind: Kind,
    seed: u64,
    /// `None` is the contest's full size.
    longest_side: Option<usize>,
    pub(super) cases: usize,
}

impl Stage {
    pub(super) fn small(kind: Kind, seed: u64, longest_side: usize) -> Self {
        Self { kind, seed, longest_side: Some(longest_side), cases: 60 }
    }

    pub(super) fn is_extreme(&self) -> bool {
        self.longest_side.is_none()
    }

    pub(super) fn recipe(&self, index: usize) -> Recipe {
        let shapes = Shape::all(self.kind);
        let Some(longest) = self.longest_side else {
            return Recipe::new(shapes[index % shapes.len()], self.seed % 1_000_000 + index as u64);
        };
        // Every other case is a plain random one: among small cases, those differ the most.
        let (shapes, turn) = if index.is_multiple_of(2) { (&shapes[..1], index) } else { (shapes, index / 2) };
        Recipe::new(shapes[0], self.seed.wrapping_add(index as u64 % 2)).variation(shapes, turn, longest)
    }
}

/// The stages, without end.
pub(super) fn stages(kind: Kind, seed: u64) -> impl Iterator<Item = Stage> {
    let sides: &[usize] = match kind {
        Kind::Lake => &[3, 5, 8, 16, 40, 150, 600],
        Kind::Garden => &[3, 4, 5, 8, 16, 50],
    };
    let mut random = Random::new(seed);
    sides.iter().map(Some).chain([None]).cycle().map(move |side| match side {
        Some(&side) => Stage::small(kind, random.seed(), side),
        None => Stage { kind, seed: random.seed(), longest_side: None, cases: Shape::all(kind).len() },
    })
}
