//! A solved case, in the form that faulty solvers read.

use gridwave_batch::Solver;
use gridwave_core::{Cell, Kind, Placement, Problem, Settings, Soil};

/// Ice in a lake, and lake in a garden.
pub(super) const BLOCKED: u8 = 1;
/// Water, or land.
pub(super) const OPEN: u8 = 2;
/// A swan, or a site.
pub(super) const MARKED: u8 = 3;

/// A case and its answer.
#[derive(Clone, Debug)]
pub struct Board {
    /// The case.
    pub problem: Problem,
    /// Its answer.
    pub right: u64,
    /// A garden's best placement, if that is known.
    pub best: Option<Placement>,
    /// In reading order.
    pub(super) symbols: Vec<u8>,
}

impl Board {
    /// `problem`, whose answer is known to be `right`.
    pub fn new(problem: Problem, right: u64) -> Self {
        let (rows, cols) = problem.size();
        let mut symbols = Vec::with_capacity(rows * cols);
        match &problem {
            // Its text is made eight cells at a time.
            Problem::Lake(lake) => lake.to_string().lines().skip(1).for_each(|row| {
                symbols.extend(row.bytes().map(|cell| BLOCKED + u8::from(cell != b'X') + u8::from(cell == b'L')));
            }),
            Problem::Garden(garden) => symbols.extend(Cell::all(rows, cols).map(|cell| match garden.soil(cell) {
                Soil::Lake => BLOCKED,
                Soil::Land => OPEN,
                Soil::Site => MARKED,
            })),
        }
        Self { problem, right, best: None, symbols }
    }

    /// Solves `problem`, unless `settings` stop that.
    pub fn solved(problem: Problem, settings: &Settings) -> Option<Self> {
        let solver = Solver::new(settings.clone()).threads(std::num::NonZeroUsize::MIN);
        let outcome = solver.solve(&problem);
        let (right, best) = (outcome.answer()?, outcome.placement());
        Some(Self { best, ..Self::new(problem, right.into()) })
    }

    /// Which problem it is a case of.
    pub fn kind(&self) -> Kind {
        self.problem.kind()
    }

    /// The cells of ice, or of lake.
    pub fn blocked(&self) -> usize {
        self.symbols.iter().filter(|&&symbol| symbol == BLOCKED).count()
    }
}
