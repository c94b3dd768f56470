//! What a cell can look like. Each tile differs from its neighbours in letter and in lightness,
//! so that no picture depends on telling red from green.

/// In the order of the legend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tile {
    Swan,
    Route,
    FirstWater,
    Melted,
    Ice,
    Flower,
    GreenFluid,
    Green,
    RedFluid,
    Red,
    Site,
    Land,
    Lake,
    FixedGreen,
    FixedRed,
    Barred,
    BarredFlower,
    SomeIce,
    HalfIce,
    MostlyIce,
}

pub(crate) type Rgb = [u8; 3];

pub(crate) struct Look {
    pub(crate) name: &'static str,
    pub(crate) letter: char,
    pub(crate) colour: Rgb,
    /// The nearest of a terminal's 256 colours.
    pub(crate) terminal_colour: u8,
}

impl Tile {
    pub(crate) const COUNT: usize = Self::MostlyIce as usize + 1;
    pub(crate) const OF_LAKE: &[Self] = &[Self::Swan, Self::Route, Self::FirstWater, Self::Melted, Self::Ice];
    pub(crate) const OF_GARDEN: &[Self] =
        &[Self::Flower, Self::GreenFluid, Self::Green, Self::RedFluid, Self::Red, Self::Site, Self::Land, Self::Lake];
    /// A legend has those of these that its picture has.
    pub(crate) const OF_QUESTION: &[Self] = &[Self::FixedGreen, Self::FixedRed, Self::Barred, Self::BarredFlower];
    pub(crate) const PARTLY_ICE: &[Self] = &[Self::SomeIce, Self::HalfIce, Self::MostlyIce];

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        [Self::OF_LAKE, Self::OF_GARDEN, Self::OF_QUESTION, Self::PARTLY_ICE].into_iter().flatten().copied()
    }

    /// Whether it is one of a few, which no other mark may hide.
    pub(crate) fn is_piece(self) -> bool {
        matches!(self, Self::Swan | Self::GreenFluid | Self::RedFluid | Self::FixedGreen | Self::FixedRed)
    }

    pub(crate) fn look(self) -> Look {
        let (name, letter, colour, terminal_colour) = match self {
            Self::Swan => ("swan", 'L', [255, 221, 51], 220),
            Self::Route => ("route", 'o', [226, 88, 0], 166),
            Self::FirstWater => ("first water", '.', [16, 82, 156], 25),
            Self::Melted => ("melted", '~', [122, 189, 240], 117),
            Self::Ice => ("ice", 'X', [228, 236, 242], 254),
            Self::Flower => ("flower", '*', [255, 221, 51], 220),
            Self::GreenFluid => ("green fluid", 'G', [0, 104, 74], 29),
            Self::Green => ("green", '-', [140, 216, 184], 115),
            Self::RedFluid => ("red fluid", 'R', [124, 24, 8], 88),
            Self::Red => ("red", '+', [212, 92, 64], 167),
            Self::Site => ("unused site", 'o', [150, 134, 104], 137),
            Self::Land => ("dry land", '.', [240, 232, 214], 230),
            Self::Lake => ("lake", '#', [38, 56, 88], 237),
            Self::FixedGreen => ("fixed green", 'g', [0, 104, 74], 29),
            Self::FixedRed => ("fixed red", 'r', [124, 24, 8], 88),
            Self::Barred => ("barred site", 'x', [255, 255, 255], 231),
            Self::BarredFlower => ("barred, with a flower", '%', [255, 221, 51], 220),
            Self::SomeIce => ("some ice", ':', [95, 135, 175], 67),
            Self::HalfIce => ("about half ice", '%', [122, 159, 199], 110),
            Self::MostlyIce => ("mostly ice", 'x', [175, 215, 215], 152),
        };
        Look { name, letter, colour, terminal_colour }
    }
}

impl Look {
    pub(crate) fn is_dark(&self) -> bool {
        let [red, green, blue] = self.colour.map(u32::from);
        3 * red + 6 * green + blue < 1300
    }
}
