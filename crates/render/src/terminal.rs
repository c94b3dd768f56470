//! A scene as coloured letters. Without the colours, the letters say the same.

use std::fmt::Write;

use anstyle::{Ansi256Color, Style};
use gridwave_core::Cell;

use crate::blend::TileCounts;
use crate::scene::{Scene, rescale};
use crate::tile::Tile;

/// The room for a drawing, in characters.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    /// Lines.
    pub height: usize,
    /// Characters in a line.
    pub width: usize,
}

impl Window {
    /// Whether `scene` can be drawn with every cell.
    pub fn fits(self, scene: &Scene) -> bool {
        self.size_for(scene) == (scene.rows, scene.cols)
    }

    /// The rows and columns of tiles to draw.
    fn size_for(self, scene: &Scene) -> (usize, usize) {
        // The caption, the scale and the prompt take a line each.
        let lines = |is_whole| self.height.saturating_sub(legend(scene, is_whole, self.width).len() + 3).max(2);
        let (height, width) = (lines(false), self.width.max(2));
        if scene.rows <= lines(true) && scene.cols <= width {
            return (scene.rows, scene.cols);
        }
        // A character is twice as tall as it is wide.
        let shrink = (scene.rows as f64 / height as f64).max(scene.cols as f64 / width as f64);
        let cols = (2.0 * scene.cols as f64 / shrink) as usize;
        (((scene.rows as f64 / shrink).round() as usize).clamp(1, height), cols.clamp(1, width.min(scene.cols)))
    }
}

/// `scene` at `step`, with a caption and a legend, shrunk to `window` if need be.
pub fn draw(scene: &Scene, step: u32, window: Window) -> String {
    let (height, width) = window.size_for(scene);
    let mut tiles = scene.ground(step, height, width, TileCounts::tile);
    for (cell, tile) in scene.marks(step) {
        let place = Cell::new(rescale(cell.row, scene.rows, height), rescale(cell.col, scene.cols, width));
        // Swans or fluids that fall on one tile stand side by side.
        let index = |cell: Cell| cell.row * width + cell.col;
        let is_free = |cell: &Cell| !tiles[index(*cell)].is_piece();
        let near = |cell: Cell| [cell].into_iter().chain(cell.neighbours(height, width));
        let at = index(near(place).chain(near(place).flat_map(near).flat_map(near)).find(is_free).unwrap_or(place));
        tiles[at] = tile;
    }

    let is_whole = (height, width) == (scene.rows, scene.cols);
    let gap = if is_whole && 2 * width <= window.width { " " } else { "" };
    let mut text = format!("{}\n", scene.caption(step));
    for row in tiles.chunks(width) {
        row.chunk_by(|one, next| one == next)
            .for_each(|run| text += &painted(run[0], &format!("{}{gap}", run[0].look().letter).repeat(run.len())));
        text.push('\n');
    }
    legend(scene, is_whole, window.width).iter().for_each(|line| _ = writeln!(text, "{line}"));
    if !is_whole {
        let rule = if !scene.is_lake() { ", each the commonest of its cells" } else { "" };
        let _ = writeln!(text, "{} x {} cells, shrunk to {height} x {width}{rule}", scene.rows, scene.cols);
    }
    text
}

fn legend(scene: &Scene, is_whole: bool, width: usize) -> Vec<String> {
    let (mut lines, mut used): (Vec<String>, _) = (Vec::new(), width);
    let blends = if is_whole || !scene.is_lake() { &[] } else { Tile::PARTLY_ICE };
    for &tile in scene.legend().chain(blends) {
        let look = tile.look();
        let (entry, len) = (format!("{} {}", painted(tile, &look.letter.to_string()), look.name), look.name.len() + 2);
        match lines.last_mut().filter(|_| used + 3 + len <= width) {
            Some(line) => (*line, used) = (format!("{line}   {entry}"), used + 3 + len),
            None => {
                lines.push(entry);
                used = len;
            }
        }
    }
    lines
}

fn painted(tile: Tile, text: &str) -> String {
    let look = tile.look();
    let is_ground = matches!(tile, Tile::Ice | Tile::Melted | Tile::Land | Tile::Green);
    let ink = Ansi256Color(if look.is_dark() {
        255
    } else if is_ground {
        243
    } else {
        16
    });
    let style = Style::new().bg_color(Some(Ansi256Color(look.terminal_colour).into())).fg_color(Some(ink.into()));
    format!("{style}{text}{style:#}")
}
