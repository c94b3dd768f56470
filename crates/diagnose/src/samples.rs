//! Cases to try, without end. All are valid for the contest.

use gridwave_base::Random;
use gridwave_core::{Kind, Problem, Recipe, Settings, Shape, Stop};

use crate::catalogue::{Board, Model};

pub(crate) const MOST_TINY_CELLS: usize = 900;

/// A case, and what made it, unless it was changed since.
#[derive(Clone, Debug)]
pub struct Sample {
    /// The case.
    pub problem: Problem,
    pub(crate) recipe: Option<Recipe>,
}

impl Sample {
    /// What `recipe` makes, if that is valid for the contest.
    pub fn of(recipe: Recipe) -> Option<Self> {
        let problem = recipe.make().ok().filter(|problem| problem.beyond_contest().is_empty())?;
        Some(Self { problem, recipe: Some(recipe) })
    }

    /// It with its answer. A case of the contest takes only a moment.
    pub fn solved(&self) -> Board {
        Board::solved(self.problem.clone(), &Settings::default()).expect("nothing stops the solver")
    }
}

impl From<Problem> for Sample {
    fn from(problem: Problem) -> Self {
        Self { problem, recipe: None }
    }
}

/// The cells that the usual method visits.
pub fn work(problem: &Problem) -> u128 {
    let placements =
        if let Problem::Garden(garden) = problem { garden.placements().to_u128().unwrap_or(u128::MAX) } else { 1 };
    placements.saturating_mul((problem.size().0 * problem.size().1) as u128)
}

/// Whether `problem` is too small for any solver that ends to need a second.
pub(crate) fn is_tiny(problem: &Problem) -> bool {
    match problem {
        Problem::Lake(_) => work(problem) <= MOST_TINY_CELLS as u128,
        Problem::Garden(garden) => work(problem) <= 2500 && garden.sites().len() <= 6,
    }
}

/// Random cases of every shape, whose longest sides take turns.
#[derive(Debug)]
pub struct Samples {
    kind: Kind,
    sides: Vec<usize>,
    random: Random,
    made: usize,
}

impl Samples {
    /// Those of this `kind` that `seed` decides.
    pub fn new(kind: Kind, seed: u64, sides: &[usize]) -> Self {
        Self { kind, sides: sides.into(), random: Random::new(seed), made: 0 }
    }

    /// Those that are too small for any solver that ends to need a second.
    pub fn small(kind: Kind, seed: u64) -> impl Iterator<Item = Sample> {
        let sides: &[usize] = if kind == Kind::Lake { &[3, 4, 6, 5, 9, 30] } else { &[3, 4, 5, 7, 12] };
        let winding = move |at: u64| (at % 20 == 19).then(|| Self::winding(kind, seed.wrapping_add(at))).flatten();
        let mixed = Self::new(kind, seed, sides).zip(0..).flat_map(move |(sample, at)| [Some(sample), winding(at)]);
        mixed.flatten().filter(|sample| is_tiny(&sample.problem))
    }

    /// A garden whose two fluids may take long to meet, as those of a small random one hardly ever do.
    fn winding(kind: Kind, seed: u64) -> Option<Sample> {
        let shape = Shape::named(kind, "spiral").filter(|_| kind == Kind::Garden)?;
        let mut recipe = Recipe::new(shape, seed % 1_000_000_000).size(24, 24);
        recipe.sites = Some(2);
        Sample::of(recipe)
    }

    /// The first of `tries` small cases that `model` fails.
    pub fn telling(kind: Kind, seed: u64, model: &Model, tries: usize, stop: &Stop) -> Option<Sample> {
        let mut samples = Self::small(kind, seed).take(tries).take_while(|_| stop.check().is_ok());
        samples.find(|sample| model.fails(&sample.solved(), stop) == Ok(true))
    }
}

impl Iterator for Samples {
    type Item = Sample;

    fn next(&mut self) -> Option<Sample> {
        loop {
            let (shapes, random, side) =
                (Shape::all(self.kind), &mut self.random, self.sides[self.made % self.sides.len()]);
            self.made += 1;
            // Every other case is a plain random one: among small cases, those differ the most.
            let shape = shapes[if random.chance(1, 2) { 0 } else { random.below(shapes.len()) }];
            let mut recipe = Recipe::new(shape, random.seed() % 1_000_000_000);
            let shortest = *self.kind.contest_sides().start();
            let mut length = || Some(random.between(shortest, side).max(random.between(shortest, side)));
            (recipe.rows, recipe.cols) = (length(), length());
            if self.kind == Kind::Garden && random.chance(2, 3) {
                recipe.sites = Some(random.between(2, 6));
            }
            if let Some(sample) = Sample::of(recipe) {
                return Some(sample);
            }
        }
    }
}
