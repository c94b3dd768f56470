//! Making cases. The same recipe gives the same case on every platform.

mod draft;
mod gardens;
mod lakes;

use crate::{Invalid, Kind, Problem};
use draft::Draft;
use gardens::Siting;
use gridwave_base::Random;

/// A named family of lakes or gardens.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    name: &'static str,
    about: &'static str,
    maker: Maker,
}

#[derive(Clone, Copy, Debug)]
enum Maker {
    Lake(fn(&mut Draft) -> lakes::Made),
    Garden(gardens::Terrain, Siting),
}

const fn lake(name: &'static str, make: fn(&mut Draft) -> lakes::Made, about: &'static str) -> Shape {
    Shape { name, about, maker: Maker::Lake(make) }
}

const fn garden(name: &'static str, land: gardens::Terrain, sites: Siting, about: &'static str) -> Shape {
    Shape { name, about, maker: Maker::Garden(land, sites) }
}

const OF_LAKES: &[Shape] = &[
    lake("random", lakes::random, "any share of water, with the swans anywhere"),
    lake("most-days", lakes::most_days, "solid ice, with the swans in opposite corners"),
    lake("zero", lakes::zero, "the swans can meet at once"),
    lake("row", lakes::row, "one row"),
    lake("column", lakes::column, "one column"),
    lake("maze", lakes::plugged_maze, "a maze of water with a few plugs of ice"),
    lake("spiral", lakes::winding, "one channel that winds to the middle, with one plug of ice"),
    lake("ponds", lakes::ponds, "ice with small scattered ponds"),
    lake("rescan", lakes::rescan, "open water and a long wait: the worst for searching afresh each day"),
    lake("checkerboard", lakes::checkerboard, "the most ice melting on one day: the worst for small queues"),
];

const OF_GARDENS: &[Shape] = &[
    garden("lakes", gardens::lakes, Siting::Anywhere, "a fifth of the cells are lake"),
    garden("open", gardens::open, Siting::Anywhere, "all land"),
    garden("maze", draft::maze, Siting::Anywhere, "a maze with one way between any two cells"),
    garden("spiral", gardens::winding, Siting::Anywhere, "one path that winds to the middle: the longest spread"),
    garden("cut-off", gardens::cut_off, Siting::Anywhere, "islands, some of which no fluid reaches"),
    garden(
        "most-placements",
        gardens::open,
        Siting::MostPlacements,
        "all land, ten sites, seven fluids: the slowest to search",
    ),
    garden(
        "most-flowers",
        gardens::open,
        Siting::MostTies,
        "all land, ten fluids in a row, with a line of flowers between each two",
    ),
];

impl Shape {
    /// The shapes of a problem. The first is its plain random one.
    pub fn all(kind: Kind) -> &'static [Self] {
        match kind {
            Kind::Lake => OF_LAKES,
            Kind::Garden => OF_GARDENS,
        }
    }

    /// The shape of `kind` called `name`.
    pub fn named(kind: Kind, name: &str) -> Option<Self> {
        Self::all(kind).iter().copied().find(|shape| shape.name == name)
    }

    /// Its name, such as `spiral`.
    pub fn name(self) -> &'static str {
        self.name
    }

    /// What it is, in a line.
    pub fn about(self) -> &'static str {
        self.about
    }

    /// The problem that it is a shape of.
    pub fn kind(self) -> Kind {
        match self.maker {
            Maker::Lake(_) => Kind::Lake,
            Maker::Garden(..) => Kind::Garden,
        }
    }
}

/// What to make. Whatever is left open is chosen within the contest's limits.
///
/// ```
/// use gridwave_core::{Kind, Recipe, Shape};
///
/// let recipe = Recipe::new(Shape::named(Kind::Lake, "most-days").unwrap(), 1).size(1, 4);
/// assert_eq!(recipe.make()?.to_string(), "1 4\nLXXL\n");
/// # Ok::<(), gridwave_core::Invalid>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Recipe {
    /// The family.
    pub shape: Shape,
    /// Decides every random choice.
    pub seed: u64,
    /// By default, the most that the contest allows.
    pub rows: Option<usize>,
    /// By default, the most that the contest allows.
    pub cols: Option<usize>,
    /// A garden's number of sites.
    pub sites: Option<usize>,
    /// A garden's number of green fluids.
    pub green: Option<usize>,
    /// A garden's number of red fluids.
    pub red: Option<usize>,
}

impl Recipe {
    /// A case of `shape` at the contest's full size.
    pub fn new(shape: Shape, seed: u64) -> Self {
        Self { shape, seed, rows: None, cols: None, sites: None, green: None, red: None }
    }

    /// Sets the rows and the columns.
    #[must_use]
    pub fn size(self, rows: usize, cols: usize) -> Self {
        Self { rows: Some(rows), cols: Some(cols), ..self }
    }

    /// Sets a garden's numbers of sites, green fluids and red fluids.
    #[must_use]
    pub fn amounts(self, sites: usize, green: usize, red: usize) -> Self {
        Self { sites: Some(sites), green: Some(green), red: Some(red), ..self }
    }

    /// The `index`th recipe of a suite that takes turns among `shapes`. Sides that this recipe leaves
    /// open are drawn up to `longest`, small ones as often as large ones.
    #[must_use]
    pub fn variation(&self, shapes: &[Shape], index: usize, longest: usize) -> Self {
        let shape = shapes.get(index % shapes.len().max(1)).copied().unwrap_or(self.shape);
        let mut random = Random::new(Random::new(self.seed).seed().wrapping_add(index as u64));
        let fluids = self.green.unwrap_or(1).saturating_add(self.red.unwrap_or(1));
        let cells_needed = self.sites.unwrap_or(0).max(fluids);
        let shortest = *shape.kind().contest_sides().start();
        let ceiling = (2usize << random.between(1, longest.max(2).ilog2() as usize)).min(longest).max(shortest);
        // The longer of two draws, since the very smallest grids are few and much alike.
        let mut side = || random.between(shortest, ceiling).max(random.between(shortest, ceiling));
        let rows = self.rows.unwrap_or_else(&mut side);
        let rows = if self.rows.is_none() {
            rows.max(cells_needed.div_ceil(self.cols.unwrap_or(longest).max(1)))
        } else {
            rows
        };
        let cols = self.cols.unwrap_or_else(|| side().max(cells_needed.div_ceil(rows.max(1))));
        Self { shape, seed: random.seed(), rows: Some(rows), cols: Some(cols), ..*self }
    }

    /// The `index`th of `count` recipes that take turns among `shapes`. Sides that this recipe leaves
    /// open grow from tiny to large, and the last few cases are of the contest's full size.
    #[must_use]
    pub fn in_suite(&self, shapes: &[Shape], index: usize, count: usize) -> Self {
        let longest = *self.shape.kind().contest_sides().end();
        let varied = count - count.div_ceil(5).min(Shape::all(self.shape.kind()).len());
        let doublings = (index as u64 + 1) * u64::from(longest.ilog2()) / varied.max(1) as u64;
        let recipe = self.variation(shapes, index, (4 << doublings.min(10)).min(longest));
        if index < varied { recipe } else { Self { rows: self.rows, cols: self.cols, ..recipe } }
    }

    /// Makes the case, unless the sizes allow none.
    pub fn make(&self) -> Result<Problem, Invalid> {
        let kind = self.shape.kind();
        let longest = *kind.contest_sides().end();
        let (rows, cols) = (self.rows.unwrap_or(longest), self.cols.unwrap_or(longest));
        kind.check_size(rows, cols)?;
        if rows * cols < 2 {
            return Err(Invalid::OneCell(kind));
        }
        let mut draft = Draft { rows, cols, random: Random::new(self.seed) };
        match self.shape.maker {
            Maker::Lake(make) => make(&mut draft).map(Problem::Lake),
            Maker::Garden(land, sites) => {
                sites.make(&mut draft, land, [self.sites, self.green, self.red]).map(Problem::Garden)
            }
        }
    }
}
