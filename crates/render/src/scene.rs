//! A thaw or a bloom, step by step.
//!
//! Shrinking blends the cells that share a place, which would lose whatever is small. So swans, routes,
//! fluids, barred sites and flowers are *marks*, drawn over the ground at any scale.

use gridwave_base::plural;
use gridwave_core::{Bloom, Cell, Garden, Growth, Lake, Placement, Problem, Soil, Thaw};

use crate::blend::{Mixtures, TileCounts, covered};
use crate::tile::Tile;

/// What happens in one case, from step 0 to the answer. A step is a day or a second.
#[derive(Debug)]
pub struct Scene {
    pub(crate) rows: usize,
    pub(crate) cols: usize,
    ground: Backdrop,
    /// Each with the step that it appears in. Later ones are drawn on top.
    marks: Vec<(Cell, Tile, u32)>,
    last_step: u32,
    is_unproved: bool,
}

#[derive(Debug)]
enum Backdrop {
    Lake(Thaw),
    Garden(Garden, Bloom),
}

impl Scene {
    fn new((rows, cols): (usize, usize), last_step: u32, ground: Backdrop, marks: Vec<(Cell, Tile, u32)>) -> Self {
        Self { rows, cols, ground, marks, last_step, is_unproved: false }
    }

    /// The thaw of `lake` until `day`, on which the swans meet.
    fn of_lake(lake: &Lake, day: u32) -> Self {
        let thaw = Thaw::new(lake);
        let route = thaw.route(day).unwrap_or_default().into_iter().map(|cell| (cell, Tile::Route, day));
        let marks = route.chain(lake.swans().map(|swan| (swan, Tile::Swan, 0))).collect();
        Self::new((lake.rows(), lake.cols()), day, Backdrop::Lake(thaw), marks)
    }

    /// The way to `answer`, which for a garden is that of `placement`.
    pub fn of(problem: &Problem, answer: u32, placement: Option<&Placement>) -> Option<Self> {
        match problem {
            Problem::Lake(lake) => Some(Self::of_lake(lake, answer)),
            Problem::Garden(garden) => placement.map(|placement| Self::of_garden(garden, placement)),
        }
    }

    /// The spread of `placement`, which must be one of `garden`'s.
    pub fn of_garden(garden: &Garden, placement: &Placement) -> Self {
        let (rows, cols, bloom) = (garden.rows(), garden.cols(), Bloom::new(garden, placement));
        let flowers = Cell::all(rows, cols).filter_map(|cell| match bloom.at(cell) {
            Some((Growth::Flower, second)) => Some((cell, Tile::Flower, second)),
            _ => None,
        });
        let question = garden.question();
        let barred = question.barred().iter().flat_map(|&cell| {
            let flower = bloom.at(cell).filter(|&(growth, _)| growth == Growth::Flower);
            [(cell, Tile::Barred, 0)].into_iter().chain(flower.map(|(_, second)| (cell, Tile::BarredFlower, second)))
        });
        // In a placement of one's own, every fluid is fixed, and so none stands out.
        let [fixed_green, fixed_red] = question.fixed().map(|sites| if garden.is_placed() { &[] } else { sites });
        let colours = [
            (placement.green(), fixed_green, [Tile::GreenFluid, Tile::FixedGreen]),
            (placement.red(), fixed_red, [Tile::RedFluid, Tile::FixedRed]),
        ];
        let fluids = colours.into_iter().flat_map(|(cells, fixed, tiles)| {
            cells.iter().map(move |cell| (*cell, tiles[usize::from(fixed.binary_search(cell).is_ok())], 0))
        });
        let marks = flowers.chain(barred).chain(fluids).collect();
        Self::new((rows, cols), bloom.seconds(), Backdrop::Garden(garden.clone(), bloom), marks)
    }

    /// The same, labelled as only the best placement so far.
    #[must_use]
    pub fn unproved(self) -> Self {
        Self { is_unproved: true, ..self }
    }

    /// Whether it is labelled so.
    pub fn is_unproved(&self) -> bool {
        self.is_unproved
    }

    /// The day on which the swans meet, or the last second in which anything spreads.
    pub fn last_step(&self) -> u32 {
        self.last_step
    }

    /// At most `frames` steps, evenly spread from 0 to `last`.
    pub fn steps(last: u32, frames: u32) -> impl Iterator<Item = u32> {
        let gaps = last.min(frames - 1);
        (0..=gaps).map(move |frame| (u64::from(last) * u64::from(frame) / u64::from(gaps.max(1))) as u32)
    }

    pub(crate) fn caption(&self, step: u32) -> String {
        let last = self.last_step;
        let flowers = || plural(self.marks(step).filter(|&(_, tile)| tile == Tile::Flower).count(), "flower");
        match self.ground {
            Backdrop::Lake(_) if step == last => format!("Day {step}: the swans meet"),
            Backdrop::Lake(_) if step < last => format!("Day {step}: the swans will meet on day {last}"),
            Backdrop::Lake(_) => format!("Day {step}: the swans met on day {last}"),
            Backdrop::Garden(..) if step < last => format!("Second {step} of {last}: {} so far", flowers()),
            Backdrop::Garden(..) if self.is_unproved => format!("Best so far, not proved: {}", flowers()),
            Backdrop::Garden(..) => format!("{} after {}", flowers(), plural(last as usize, "second")),
        }
    }

    /// The same for an image, which is seen without the words that a command prints beside it.
    pub(crate) fn title(&self, step: u32) -> String {
        let is_own = matches!(&self.ground, Backdrop::Garden(garden, _) if garden.is_placed());
        format!("{}{}", if is_own { "Your placement. " } else { "" }, self.caption(step))
    }

    pub(crate) fn is_lake(&self) -> bool {
        matches!(self.ground, Backdrop::Lake(_))
    }

    pub(crate) fn legend(&self) -> impl Iterator<Item = &'static Tile> {
        let of_question = Tile::OF_QUESTION.iter().filter(|&&tile| self.marks.iter().any(|mark| mark.1 == tile));
        if self.is_lake() { Tile::OF_LAKE } else { Tile::OF_GARDEN }.iter().chain(of_question)
    }

    pub(crate) fn marks(&self, step: u32) -> impl Iterator<Item = (Cell, Tile)> {
        self.marks.iter().filter(move |&&(.., from)| from <= step).map(|&(cell, tile, _)| (cell, tile))
    }

    /// The colours that its ground can blend to.
    pub(crate) fn mixtures(&self) -> Mixtures {
        match self.ground {
            Backdrop::Lake(_) => Mixtures::new(&[Tile::FirstWater, Tile::Melted, Tile::Ice], 18),
            Backdrop::Garden(..) => Mixtures::new(&[Tile::Green, Tile::Red, Tile::Site, Tile::Land, Tile::Lake], 6),
        }
    }

    /// The ground at `step`, stretched or shrunk to `height` rows of `width` places, each as `look` makes it.
    pub(crate) fn ground<T: Copy>(
        &self,
        step: u32,
        height: usize,
        width: usize,
        look: impl Fn(&TileCounts) -> T,
    ) -> Vec<T> {
        let blocks: Vec<_> = (0..width).map(|at| covered(at, width, self.cols)).collect();
        let mut places = Vec::with_capacity(height * width);
        let mut rows_above = 0..0;
        for rows in (0..height).map(|at| covered(at, height, self.rows)) {
            if std::mem::replace(&mut rows_above, rows.clone()) == rows {
                places.extend_from_within(places.len() - width..);
                continue;
            }
            places.extend(blocks.iter().map(|cols| {
                let mut counts = TileCounts::default();
                rows.clone()
                    .for_each(|row| cols.clone().for_each(|col| counts.add(self.tile(Cell::new(row, col), step))));
                look(&counts)
            }));
        }
        places
    }

    fn tile(&self, cell: Cell, step: u32) -> Tile {
        match &self.ground {
            Backdrop::Lake(thaw) => match thaw.melts_on(cell) {
                0 => Tile::FirstWater,
                day if day <= step => Tile::Melted,
                _ => Tile::Ice,
            },
            Backdrop::Garden(garden, bloom) => {
                match (bloom.at(cell).filter(|&(_, second)| second <= step), garden.soil(cell)) {
                    (Some((Growth::Green, _)), _) => Tile::Green,
                    (Some((Growth::Red, _)), _) => Tile::Red,
                    (Some((Growth::Flower, _)), _) => Tile::Flower,
                    (None, Soil::Site) => Tile::Site,
                    (None, Soil::Land) => Tile::Land,
                    (None, Soil::Lake) => Tile::Lake,
                }
            }
        }
    }
}

/// Where the middle of place `at` of `len` falls among `of` places.
pub(crate) fn rescale(at: usize, len: usize, of: usize) -> usize {
    ((2 * at as u64 + 1) * of as u64 / (2 * len as u64)) as usize
}
