//! A faulty solver: a method, and a few mistakes, each made in one of its ways.

use gridwave_core::Kind;

use super::mistakes::{Approach, Mistake, Slip};

/// The cap of the solver that stands for `caps-the-days`. A program's own is learnt from its answers.
const USUAL_CAP: u64 = 10;
/// The orders in which programs list the four directions.
const ORDERS: [&str; 8] = ["UDLR", "DURL", "URDL", "RDLU", "DRUL", "LRUD", "RLDU", "ULDR"];

/// A solver that follows one method, with some slips.
#[derive(Clone, Debug)]
pub struct Model {
    pub(super) approach: Approach,
    slips: Vec<(&'static Mistake, u8)>,
    pub(super) directions: &'static str,
    /// Whether a lake's search starts at the second swan.
    pub(super) is_reversed: bool,
    pub(super) cap: u64,
}

/// What a solver does on a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prediction {
    /// It prints this.
    Count(u64),
    /// It prints nothing.
    Silent,
    /// Its search ends without an answer. A program may then hang, crash or print anything.
    Lost,
}

impl Prediction {
    pub(crate) fn count(self) -> Option<u64> {
        if let Self::Count(count) = self { Some(count) } else { None }
    }
}

impl Model {
    /// The solver that stands for `mistake`.
    pub fn of(mistake: &'static Mistake) -> Self {
        Self { slips: vec![(mistake, 0)], ..Self::plain(mistake.approaches[0], USUAL_CAP) }
    }

    /// Every solver that makes `mistake` alone.
    pub fn every_way(kind: Kind, mistake: &'static Mistake) -> impl Iterator<Item = Self> {
        Self::all(kind, 1, USUAL_CAP).filter(|model| model.has(mistake.slip))
    }

    fn plain(approach: Approach, cap: u64) -> Self {
        Self { approach, slips: Vec::new(), directions: ORDERS[0], is_reversed: false, cap }
    }

    /// Each method, with no mistake.
    pub(super) fn faultless(kind: Kind) -> impl Iterator<Item = Self> {
        Mistake::all(kind)[0].approaches.iter().map(|&approach| Self::plain(approach, USUAL_CAP))
    }

    /// Every solver with exactly `count` mistakes. One that caps the days does so at `cap`.
    pub(crate) fn all(kind: Kind, count: usize, cap: u64) -> impl Iterator<Item = Self> {
        let start: Box<dyn Iterator<Item = (Self, usize)>> =
            Box::new(Self::faultless(kind).map(move |model| (Self { cap, ..model }, 0)));
        let add_one = move |(model, from): (Self, usize)| {
            let approach = model.approach;
            let later = Mistake::all(kind)
                .iter()
                .zip(1..)
                .skip(from)
                .filter(move |(mistake, _)| mistake.approaches.contains(&approach));
            later.flat_map(|(mistake, next)| (0..mistake.ways).map(move |way| (mistake, way, next))).map(
                move |(mistake, way, next)| {
                    let mut model = model.clone();
                    model.slips.push((mistake, way));
                    (model, next)
                },
            )
        };
        (0..count)
            .fold(start, |models, _| Box::new(models.flat_map(add_one)))
            .flat_map(|(model, _)| model.in_each_style())
    }

    /// With each choice that a right solver is free in, and that its mistakes make matter.
    fn in_each_style(self) -> impl Iterator<Item = Self> {
        let has_any = |slips: &[Slip]| slips.iter().any(|&slip| self.has(slip));
        let orders = if has_any(&[Slip::ResumesFromOneCell, Slip::LooksAfterEachCell, Slip::IgnoresArrivalTime]) {
            ORDERS.len()
        } else {
            1
        };
        let has_two_ends = has_any(&[
            Slip::ResumesFromOneCell,
            Slip::SwanCellIsNotWater,
            Slip::OtherPondsMeltNothing,
            Slip::LakeMissesAnEdge,
        ]);
        let styles = ORDERS[..orders].iter().flat_map(move |&directions| {
            [(directions, false), (directions, true)].into_iter().take(1 + usize::from(has_two_ends))
        });
        styles.map(move |(directions, is_reversed)| Self { directions, is_reversed, ..self.clone() })
    }

    /// The way in which it makes this mistake, if it does.
    pub(super) fn way(&self, slip: Slip) -> Option<u8> {
        self.slips.iter().find(|(mistake, _)| mistake.slip == slip).map(|&(_, way)| way)
    }

    pub(super) fn has(&self, slip: Slip) -> bool {
        self.way(slip).is_some()
    }

    pub(super) fn has_only(&self, is_allowed: impl Fn(Slip) -> bool) -> bool {
        self.slips.iter().all(|(mistake, _)| is_allowed(mistake.slip))
    }

    pub(crate) fn ids(&self) -> Vec<&'static str> {
        self.slips.iter().map(|(mistake, _)| mistake.id).collect()
    }

    /// The same solver with each one of its mistakes mended, and that mistake's id.
    pub(crate) fn mended(&self) -> impl Iterator<Item = (&'static str, Self)> {
        (0..self.slips.len()).map(|at| {
            let mut model = self.clone();
            (model.slips.remove(at).0.id, model)
        })
    }

    /// Follows "a solver".
    pub(crate) fn description(&self) -> String {
        let clause = |(mistake, _): &(&Mistake, u8)| match mistake.slip {
            Slip::CapsTheDays => format!("that {} at {}", mistake.sentence, self.cap),
            _ => format!("that {}", mistake.sentence),
        };
        self.slips.iter().map(clause).collect::<Vec<_>>().join("; and ")
    }
}
