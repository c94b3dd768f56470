//! PNG and GIF files.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use gridwave_core::Kind;

use crate::canvas::CLEAR;
use crate::picture::Arrangement;
use crate::scene::Scene;

/// The longest side of the grid, in pixels.
const SIDE: usize = 800;
const MOST_FRAMES: u32 = 60;
/// Near the start of each file, so that a picture of someone else's is never taken for an earlier one.
pub(crate) const MAKER: &str = "drawn by gridwave";

/// Writes `scene` at `step`.
pub fn write_png(out: impl Write, scene: &Scene, step: u32) -> io::Result<()> {
    // Up to the contest's size, each cell has a pixel of its own.
    let side = scene.rows.max(scene.cols).clamp(SIDE, *Kind::Lake.contest_sides().end());
    encode_png(out, &Arrangement::new(scene, side), step)
}

/// The last step of `scene`, for a page to hold.
pub(crate) fn png_in_base64(scene: &Scene, side: usize) -> io::Result<String> {
    let mut png = Vec::new();
    encode_png(&mut png, &Arrangement::new(scene, side), scene.last_step()).map(|()| BASE64_STANDARD.encode(png))
}

fn encode_png(out: impl Write, arrangement: &Arrangement, step: u32) -> io::Result<()> {
    let canvas = arrangement.paint(step);
    let mut encoder = png::Encoder::new(out, canvas.width as u32, canvas.height as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(arrangement.palette());
    // Filters predict shades, which a palette's numbers are not.
    encoder.set_filter(png::Filter::NoFilter);
    encoder.add_text_chunk("Comment".into(), MAKER.into())?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&canvas.pixels)?;
    Ok(writer.finish()?)
}

/// Writes `scene` from step 0 to `last`, over and over. A long one is sampled.
pub fn write_gif(out: impl Write, scene: &Scene, last: u32) -> io::Result<()> {
    let arrangement = Arrangement::new(scene, SIDE);
    let [width, height] = arrangement.size.map(|pixels| pixels as u16);
    let mut encoder = gif::Encoder::new(out, width, height, &arrangement.palette()).map_err(io::Error::other)?;
    encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
    encoder.write_raw_extension(gif::Extension::Comment.into(), &[MAKER.as_bytes()]).map_err(io::Error::other)?;
    let hundredths = (500 / last.clamp(1, MOST_FRAMES)).min(60) as u16;
    let mut shown = vec![CLEAR; arrangement.size[0] * arrangement.size[1]];
    for step in Scene::steps(last, MOST_FRAMES) {
        let pixels = arrangement.paint(step).pixels;
        let changes = pixels.iter().zip(&shown).map(|(&new, &old)| if new == old { CLEAR } else { new }).collect();
        let delay = if step == last { 250 } else { hundredths };
        let frame =
            gif::Frame { width, height, delay, transparent: Some(CLEAR), buffer: changes, ..gif::Frame::default() };
        encoder.write_frame(&frame).map_err(io::Error::other)?;
        shown = pixels;
    }
    encoder.into_inner().map(drop).map_err(io::Error::other)
}
