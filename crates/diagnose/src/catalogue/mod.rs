//! The mistakes that solvers make, and solvers that make any few of them in any usual method.
//! `stress`, `judge` and `audit` all read this one catalogue.

mod board;
mod garden;
mod ground;
mod lake;
mod mistakes;
mod model;
mod ponds;

pub use board::Board;
pub use mistakes::Mistake;
pub use model::{Model, Prediction};

use gridwave_core::{Kind, Stop, Stopped};

impl Model {
    /// What it does on `board`.
    pub fn predict(&self, board: &Board, stop: &Stop) -> Result<Prediction, Stopped> {
        self.solve(board, u64::MAX, stop)
    }

    /// Whether it fails on `board`, which can be quicker to tell.
    pub fn fails(&self, board: &Board, stop: &Stop) -> Result<bool, Stopped> {
        self.solve(board, board.right + 1, stop).map(|prediction| prediction != Prediction::Count(board.right))
    }

    /// An answer of `enough` or more need not be exact.
    fn solve(&self, board: &Board, enough: u64, stop: &Stop) -> Result<Prediction, Stopped> {
        match board.kind() {
            Kind::Lake => lake::solve(board, self, stop),
            Kind::Garden => garden::solve(board, self, enough, stop),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::samples::Samples;

    fn simulated(board: &Board, model: &Model) -> Result<Prediction, Stopped> {
        match board.kind() {
            Kind::Lake => lake::simulate(board, model, &Stop::default()),
            Kind::Garden => garden::simulate(board, model, u64::MAX, &Stop::default()),
        }
    }

    #[test]
    fn every_method_is_right_where_it_makes_no_mistake() {
        for kind in [Kind::Lake, Kind::Garden] {
            for board in Samples::small(kind, 1).take(300).map(|sample| sample.solved()) {
                let right = Ok(Prediction::Count(board.right));
                for model in Model::faultless(kind) {
                    assert_eq!(simulated(&board, &model), right, "{model:?} on\n{}", board.problem);
                }
            }
        }
    }

    #[test]
    fn shortcuts_give_what_simulating_does() {
        for kind in [Kind::Lake, Kind::Garden] {
            let (models, stop) = (Model::all(kind, 1, 10).collect::<Vec<_>>(), Stop::default());
            for board in Samples::small(kind, 2).take(60).map(|sample| sample.solved()) {
                for model in &models {
                    let literal = simulated(&board, model);
                    assert_eq!(model.predict(&board, &stop), literal, "{model:?} on\n{}", board.problem);
                    assert_eq!(model.fails(&board, &stop), Ok(literal != Ok(Prediction::Count(board.right))));
                }
            }
        }
    }
}
