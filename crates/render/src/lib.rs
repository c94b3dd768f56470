//! Pictures of a thaw or a bloom, for the terminal and as PNG or GIF, and the HTML report.
//! This crate solves nothing: it is given the day or the placement to draw.
//!
//! It serves the `gridwave` program, and has no API of its own.

mod canvas;
mod image;
mod picture;
mod report;
mod scene;
mod terminal;
mod tile;

/// Shared between gridwave's own crates. Not part of the API: it may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::image::{write_gif, write_png};
    pub use crate::report::{Column, Report};
    pub use crate::scene::Scene;
    pub use crate::terminal::{Window, draw};
}
