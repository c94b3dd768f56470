//! Pixels in a small palette, and the few shapes that pictures need.

use font8x8::legacy::BASIC_LEGACY;

use crate::tile::{Rgb, Tile};

/// A place in the palette. Each tile has the one of its own number, and these follow.
pub(crate) type Ink = u8;
pub(crate) const WHITE: Ink = Tile::COUNT as Ink;
pub(crate) const BLACK: Ink = WHITE + 1;
/// Never painted: a GIF's frame uses it where the last frame shows through.
pub(crate) const CLEAR: Ink = BLACK + 1;
pub(crate) const FIRST_MIXTURE: Ink = CLEAR + 1;

pub(crate) const LETTER_SIDE: usize = 8;

pub(crate) fn palette(mixtures: impl Iterator<Item = Rgb>) -> Vec<u8> {
    let others: [Rgb; 3] = [[255, 255, 255], [24, 28, 34], [0, 0, 0]];
    Tile::all().map(|tile| tile.look().colour).chain(others).chain(mixtures).flatten().collect()
}

#[derive(Clone, Debug)]
pub(crate) struct Canvas {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) pixels: Vec<Ink>,
}

/// Across, then down.
pub(crate) type Point = [usize; 2];

impl Canvas {
    pub(crate) fn new(width: usize, height: usize) -> Self {
        Self { width, height, pixels: vec![WHITE; width * height] }
    }

    pub(crate) fn rectangle(&mut self, [left, top]: Point, [width, height]: Point, ink: Ink) {
        for row in self.pixels.chunks_mut(self.width).skip(top).take(height) {
            row.iter_mut().skip(left).take(width).for_each(|pixel| *pixel = ink);
        }
    }

    /// A line of `thickness` along a row or a column, or in general the box that holds both ends.
    pub(crate) fn stroke(&mut self, from: Point, to: Point, thickness: usize, ink: Ink) {
        let corner = [0, 1].map(|axis| from[axis].min(to[axis]).saturating_sub(thickness / 2));
        self.rectangle(corner, [0, 1].map(|axis| from[axis].abs_diff(to[axis]) + thickness), ink);
    }

    pub(crate) fn disc(&mut self, [x, y]: Point, radius: usize, ink: Ink) {
        for down in 0..radius {
            let reach = (radius * radius - down * (down + 1)).isqrt().min(x);
            self.rectangle([x - reach, y + down], [2 * reach, 1], ink);
            self.rectangle([x - reach, y.saturating_sub(down + 1)], [2 * reach, 1], ink);
        }
    }

    /// ASCII `text`, with each dot of its letters `zoom` pixels wide.
    pub(crate) fn text(&mut self, [left, top]: Point, text: &str, zoom: usize, ink: Ink) {
        for (place, glyph) in text.bytes().filter_map(|byte| BASIC_LEGACY.get(usize::from(byte))).enumerate() {
            for (y, x) in (0..LETTER_SIDE)
                .flat_map(|y| (0..LETTER_SIDE).map(move |x| (y, x)))
                .filter(|&(y, x)| glyph[y] >> x & 1 == 1)
            {
                self.rectangle([left + (place * LETTER_SIDE + x) * zoom, top + y * zoom], [zoom, zoom], ink);
            }
        }
    }
}
