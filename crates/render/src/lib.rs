//! Pictures of a thaw or a bloom, for the terminal and as PNG or GIF, and the HTML report.
//! This crate solves nothing: it is given the day or the placement to draw.
//!
//! It serves gridwave's own crates, and promises nothing: any release may change it.

mod audit;
mod blend;
mod canvas;
mod feedback;
mod image;
mod medium;
mod page;
mod picture;
mod report;
mod scene;
mod terminal;
mod tile;
mod trace;

pub use audit::AuditPage;
pub use feedback::{Example, Feedback};
pub use image::{write_gif, write_png};
pub use medium::Medium;
pub use page::PageTop;
pub use report::{CaseRow, Column, Drawing, GradeRow, Report, RunRow, VerdictLabel};
pub use scene::Scene;
pub use terminal::{Window, draw};
pub use trace::{Moment, Trace};
