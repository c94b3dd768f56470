//! What a block of cells looks like when it has one pixel or one character.

use std::ops::Range;

use crate::tile::{Rgb, Tile};

/// How many cells of a block are of each tile.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TileCounts([u32; Tile::COUNT]);

impl TileCounts {
    pub(crate) fn add(&mut self, tile: Tile) {
        self.0[tile as usize] += 1;
    }

    pub(crate) fn of(&self, tile: Tile) -> u32 {
        self.0[tile as usize]
    }

    /// Ice that shares a block with water has tiles of its own, since it decides whether swans can pass.
    pub(crate) fn tile(&self) -> Tile {
        let (ice, cells) = (self.of(Tile::Ice), self.0.iter().sum::<u32>());
        if 0 < ice && ice < cells {
            return Tile::PARTLY_ICE[(3 * u64::from(ice) / u64::from(cells)) as usize];
        }
        Tile::all().max_by_key(|&tile| self.of(tile)).expect("there are tiles")
    }
}

/// The cells of `of` that place `at` of `len` covers. There is at least one.
pub(crate) fn covered(at: usize, len: usize, of: usize) -> Range<usize> {
    let start = |at: usize| (at as u64 * of as u64 / len as u64) as usize;
    start(at)..start(at + 1).max(start(at) + 1)
}

/// Every mixture of some tiles' colours in a few equal parts, so that all fit a palette of 256.
#[derive(Debug)]
pub(crate) struct Mixtures {
    tiles: &'static [Tile],
    parts: u32,
    /// Each mixture's parts of each tile, as the digits of a number, in order.
    recipes: Vec<u32>,
}

impl Mixtures {
    pub(crate) fn new(tiles: &'static [Tile], parts: u32) -> Self {
        let mut mixtures = Self { tiles, parts, recipes: Vec::new() };
        let all = 0..(parts + 1).pow(tiles.len() as u32);
        mixtures.recipes = all.filter(|&recipe| mixtures.shares(recipe).sum::<u32>() == parts).collect();
        mixtures
    }

    fn shares(&self, recipe: u32) -> impl Iterator<Item = u32> {
        (0..self.tiles.len() as u32).rev().map(move |digit| recipe / (self.parts + 1).pow(digit) % (self.parts + 1))
    }

    pub(crate) fn colours(&self) -> impl Iterator<Item = Rgb> {
        self.recipes.iter().map(|&recipe| {
            [0, 1, 2].map(|channel| {
                let own = self.tiles.iter().map(|tile| u32::from(tile.look().colour[channel]));
                (own.zip(self.shares(recipe)).map(|(own, share)| own * share).sum::<u32>() / self.parts) as u8
            })
        })
    }

    /// The index of the colour that is nearest to `counts`. It is the running total that is rounded, so the parts add up.
    pub(crate) fn index_of(&self, counts: &TileCounts) -> usize {
        let cells = self.tiles.iter().map(|&tile| u64::from(counts.of(tile))).sum::<u64>().max(1);
        let (mut recipe, mut counted, mut given) = (0, 0, 0);
        for &tile in self.tiles {
            counted += u64::from(counts.of(tile));
            let due = ((2 * counted * u64::from(self.parts) + cells) / (2 * cells)) as u32;
            (recipe, given) = (recipe * (self.parts + 1) + due - given, due);
        }
        self.recipes.binary_search(&recipe).unwrap_or_default()
    }
}
