//! The garden's rules, literally: advance each colour a second, then intersect.
//! This is the `naive` engine, and what pictures are drawn from.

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
    /// Lets `placement`, which must be one of `garden`'s, spread to the end. Takes O(cells).
    pub fn new(garden: &Garden, placement: &Placement) -> Self {
        let (rows, cols) = (garden.rows(), garden.cols());
        let mut bloom = Self { cols, reached: vec![None; rows * cols], flowers: 0, seconds: 0 };
        let [mut green, mut red] = [placement.green(), placement.red()].map(|sites| Fluid::on(garden, sites));
        for second in 0.. {
            if green.front.is_empty() && red.front.is_empty() {
                break;
            }
            for &cell in green.front.iter().chain(&red.front) {
                let at = cell.row * cols + cell.col;
                let growth = match (green.has_come[at], red.has_come[at]) {
                    (true, true) => Growth::Flower,
                    (true, false) => Growth::Green,
                    _ => Growth::Red,
                };
                bloom.reached[at] = Some((growth, second));
            }
            bloom.flowers += green.front.iter().filter(|&&cell| bloom.is_flower(cell)).count() as u32;
            bloom.seconds = second;
            green.advance(garden, &bloom);
            red.advance(garden, &bloom);
        }
        bloom
    }

    fn is_flower(&self, cell: Cell) -> bool {
        matches!(self.at(cell), Some((Growth::Flower, _)))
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

/// Where one colour has come, and the cells that it came to in the last second.
struct Fluid {
    has_come: Vec<bool>,
    front: Vec<Cell>,
}

impl Fluid {
    fn on(garden: &Garden, sites: &[Cell]) -> Self {
        let mut has_come = vec![false; garden.rows() * garden.cols()];
        sites.iter().for_each(|site| has_come[site.row * garden.cols() + site.col] = true);
        Self { has_come, front: sites.into() }
    }

    /// It goes on from each cell that is no flower, to the land around that nothing had reached.
    fn advance(&mut self, garden: &Garden, bloom: &Bloom) {
        for from in std::mem::take(&mut self.front).into_iter().filter(|&cell| !bloom.is_flower(cell)) {
            from.neighbours(garden.rows(), garden.cols()).for_each(|cell| {
                let has_come = &mut self.has_come[cell.row * garden.cols() + cell.col];
                if !*has_come && garden.soil(cell) != Soil::Lake && bloom.at(cell).is_none() {
                    *has_come = true;
                    self.front.push(cell);
                }
            });
        }
    }
}
