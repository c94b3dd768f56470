//! A scene as pixels: a caption, the grid, and a legend.

use gridwave_core::Cell;

use crate::blend::{Mixtures, TileCounts};
use crate::canvas::{BLACK, Canvas, FIRST_MIXTURE, Ink, LETTER_SIDE, Point, WHITE, palette};
use crate::scene::{Scene, rescale};
use crate::tile::Tile;

const MARGIN: usize = 14;
const LINE: usize = 22;
const LARGEST_CELL: usize = 56;
/// Room for a caption, and for a lake's legend on one line.
const NARROWEST: usize = 420;
/// A lake of one row is stretched to this, to be seen.
const THINNEST: usize = 16;

/// Where everything goes. It is the same for each step of a scene.
#[derive(Debug)]
pub(crate) struct Arrangement<'s> {
    scene: &'s Scene,
    /// The grid's size, and its corner.
    grid: Point,
    corner: Point,
    /// A cell's side, or 0 where cells share pixels.
    cell: usize,
    /// Where cells share pixels, the colours that they blend to.
    mixtures: Option<Mixtures>,
    caption_zoom: usize,
    legend: Vec<(Point, Tile)>,
    pub(crate) size: Point,
}

impl<'s> Arrangement<'s> {
    /// A layout whose grid is at most `side` pixels each way.
    pub(crate) fn new(scene: &'s Scene, side: usize) -> Self {
        let longest = scene.rows.max(scene.cols);
        let cell = (side / longest).min(LARGEST_CELL);
        let pixels =
            |cells: usize| if cell > 0 { cells * cell } else { cells.div_ceil(longest.div_ceil(side)) }.max(THINNEST);
        let (grid, width) = ([pixels(scene.cols), pixels(scene.rows)], pixels(scene.cols).max(NARROWEST));
        let longest_caption =
            [scene.last_step().saturating_sub(1), scene.last_step()].map(|step| scene.title(step).len() + 3);
        let caption_zoom = if longest_caption.iter().all(|len| 2 * LETTER_SIDE * len <= width) { 2 } else { 1 };
        let corner = [MARGIN + (width - grid[0]) / 2, 2 * MARGIN + LETTER_SIDE * caption_zoom];

        let (mut legend, mut next) = (Vec::new(), [MARGIN, corner[1] + grid[1] + MARGIN]);
        let blend = (cell == 0 && scene.is_lake()).then_some(&Tile::HalfIce);
        for &tile in scene.legend().chain(blend) {
            let needs = LINE + LETTER_SIDE * tile.look().name.len();
            if next[0] + needs > MARGIN + width {
                next = [MARGIN, next[1] + LINE];
            }
            legend.push((next, tile));
            next[0] += needs + MARGIN;
        }
        let lines = if cell == 0 { 2 } else { 1 };
        Self {
            scene,
            grid,
            corner,
            cell,
            mixtures: (cell == 0).then(|| scene.mixtures()),
            caption_zoom,
            legend,
            size: [width + 2 * MARGIN, next[1] + lines * LINE + MARGIN / 2],
        }
    }

    pub(crate) fn palette(&self) -> Vec<u8> {
        palette(self.mixtures.iter().flat_map(Mixtures::colours))
    }

    pub(crate) fn paint(&self, step: u32) -> Canvas {
        let mut canvas = Canvas::new(self.size[0], self.size[1]);
        canvas.text([MARGIN, MARGIN], &self.scene.title(step), self.caption_zoom, BLACK);
        self.paint_ground(&mut canvas, step);
        self.paint_marks(&mut canvas, step);
        for &([left, top], tile) in &self.legend {
            if is_figure(tile) {
                figure(&mut canvas, [left + 8, top + 8], 8, tile);
            } else {
                canvas.rectangle([left, top], [16, 16], BLACK);
                canvas.rectangle([left + 1, top + 1], [14, 14], tile as Ink);
            }
            canvas.text([left + LINE, top + 4], tile.look().name, 1, BLACK);
        }
        if self.mixtures.is_some() {
            let words = format!("{} x {} cells, shrunk and blended", self.scene.rows, self.scene.cols);
            canvas.text([MARGIN, self.size[1] - LINE], &words, 1, BLACK);
        }
        canvas
    }

    fn paint_ground(&self, canvas: &mut Canvas, step: u32) {
        let ([left, top], [width, height]) = (self.corner, self.grid);
        canvas.rectangle([left - 1, top - 1], [width + 2, height + 2], BLACK);
        let rows = canvas.pixels.chunks_mut(canvas.width).skip(top);
        let ink = |counts: &TileCounts| match &self.mixtures {
            Some(mixtures) if counts.of(Tile::Flower) == 0 => FIRST_MIXTURE + mixtures.index_of(counts) as Ink,
            Some(_) => Tile::Flower as Ink,
            None => counts.tile() as Ink,
        };
        for (row, inks) in rows.zip(self.scene.ground(step, height, width, ink).chunks(width)) {
            row[left..][..width].copy_from_slice(inks);
        }
        if self.cell >= THINNEST {
            (1..self.scene.cols).for_each(|col| canvas.rectangle([left + col * self.cell, top], [1, height], WHITE));
            (1..self.scene.rows).for_each(|row| canvas.rectangle([left, top + row * self.cell], [width, 1], WHITE));
        }
    }

    fn paint_marks(&self, canvas: &mut Canvas, step: u32) {
        let (mut last_on_route, thickness) = (None, (self.cell / 4).max(2));
        for (cell, tile) in self.scene.marks(step) {
            let middle = self.middle(cell);
            match tile {
                Tile::Route => {
                    canvas.stroke(last_on_route.replace(middle).unwrap_or(middle), middle, thickness, tile as Ink)
                }
                Tile::Flower if self.cell >= 8 => figure(canvas, middle, self.cell / 2 - 1, tile),
                Tile::Flower => canvas.stroke(middle, middle, self.cell.max(3), tile as Ink),
                Tile::Barred | Tile::BarredFlower => figure(canvas, middle, (self.cell / 3).max(5), tile),
                _ => figure(canvas, middle, (self.cell * 2 / 5).max(8), tile),
            }
        }
    }

    fn middle(&self, cell: Cell) -> Point {
        [
            self.corner[0] + rescale(cell.col, self.scene.cols, self.grid[0]),
            self.corner[1] + rescale(cell.row, self.scene.rows, self.grid[1]),
        ]
    }
}

fn is_figure(tile: Tile) -> bool {
    tile.is_piece() || matches!(tile, Tile::Flower | Tile::Barred | Tile::BarredFlower)
}

/// A disc with the tile's letter, a square for what a question has set, or for a flower its petals.
fn figure(canvas: &mut Canvas, [x, y]: Point, radius: usize, tile: Tile) {
    if tile == Tile::Flower {
        let (petal, reach) = (radius / 2, radius - radius / 2);
        for (radius, ink) in [(petal, BLACK), (petal - 1, WHITE)] {
            [[x - reach, y], [x + reach, y], [x, y - reach], [x, y + reach]]
                .into_iter()
                .for_each(|middle| canvas.disc(middle, radius, ink));
        }
        canvas.disc([x, y], petal, BLACK);
        return canvas.disc([x, y], petal - 1, tile as Ink);
    }
    let (look, zoom) = (tile.look(), (radius / 7).max(1));
    let ink = if look.is_dark() { WHITE } else { BLACK };
    for (radius, ink) in [(radius, ink), (radius - 1, tile as Ink)] {
        match Tile::OF_QUESTION.contains(&tile) {
            true => canvas.stroke([x, y], [x, y], 2 * radius, ink),
            false => canvas.disc([x, y], radius, ink),
        }
    }
    canvas.text([x, y].map(|middle| middle - zoom * 7 / 2), &look.letter.to_string(), zoom, ink);
}
