//! The garden's rules, literally: advance each colour a second, then intersect.
//! This is the `naive` engine, and what pictures are drawn from.

use std::collections::BTreeSet;

use crate::{Cell, Garden, Placement, Soil};

/// What a cell that was reached became.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Growth {
    /// Green came first.
    Green,
    /// Red came first.
    Red,
    /// Both came in the same second.
    Flower,
}

/// The whole course of one placement.
///
/// ```
/// use gridwave_core::{Bloom, Cell, Garden, Placement};
///
/// let garden: Garden = "2 2 1 1\n2 1\n1 2\n".parse()?;
/// let placement = Placement::new(&garden, vec![Cell::new(0, 0)], vec![Cell::new(1, 1)])?;
/// assert_eq!(Bloom::new(&garden, &placement).flowers(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Bloom {
    cols: usize,
    reached: Vec<Option<(Growth, u32)>>,
    flowers: u32,
    seconds: u32,
}

impl Bloom {
    /// Lets `placement`, which must be one of `garden`'s, spread to the end. Takes O(cells log cells).
    pub fn new(garden: &Garden, placement: &Placement) -> Self {
        let reached = vec![None; garden.rows() * garden.cols()];
        let mut bloom = Self { cols: garden.cols(), reached, flowers: 0, seconds: 0 };
        let mut green: BTreeSet<Cell> = placement.green().iter().copied().collect();
        let mut red: BTreeSet<Cell> = placement.red().iter().copied().collect();
        let mut second = 0;
        while !green.is_empty() || !red.is_empty() {
            let flowers = &green & &red;
            let (only_green, only_red) = (&green - &flowers, &red - &flowers);
            for (cells, growth) in [(&only_green, Growth::Green), (&only_red, Growth::Red), (&flowers, Growth::Flower)]
            {
                for cell in cells {
                    bloom.reached[cell.row * bloom.cols + cell.col] = Some((growth, second));
                }
            }
            bloom.flowers += flowers.len() as u32;
            bloom.seconds = second;
            (green, red) = (bloom.advance(garden, &only_green), bloom.advance(garden, &only_red));
            second += 1;
        }
        bloom
    }

    fn advance(&self, garden: &Garden, front: &BTreeSet<Cell>) -> BTreeSet<Cell> {
        let around = front.iter().flat_map(|cell| cell.neighbours(garden.rows(), garden.cols()));
        around.filter(|&cell| garden.soil(cell) != Soil::Lake && self.at(cell).is_none()).collect()
    }

    /// What `cell`, which must lie in the garden, became and in which second, if anything reached it.
    pub fn at(&self, cell: Cell) -> Option<(Growth, u32)> {
        self.reached[cell.row * self.cols + cell.col]
    }

    /// The number of flowers at the end.
    pub fn flowers(&self) -> u32 {
        self.flowers
    }

    /// The last second in which anything spread.
    pub fn seconds(&self) -> u32 {
        self.seconds
    }
}
