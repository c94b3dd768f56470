//! Finding the cases in files, folders and archives, pairing them with their answers, and loading
//! them: `path -> Input -> Case`. This crate solves nothing and prints nothing.
//!
//! It serves gridwave's own crates, and promises nothing: any release may change it.

mod answers;
mod archive;
mod error;
mod expected;
mod find;
mod input;
mod load;
mod naming;
mod sequel;
mod source;
mod text;
mod tree;
mod validate;
mod words;

pub use error::LoadError;
pub use expected::{Listed, Sheet};
pub use find::{Inputs, check_replaceable, is_gridwaves};
pub use input::Input;
pub use load::{Case, Cases};
pub use naming::AnswerNamer;
pub use sequel::sequel;
pub use tree::{TreeFile, files_under, is_archive};

/// The header of gridwave's CSV, by which a file of results is told from a case. Columns are only ever added at the end.
pub const COLUMNS: &str = "case,problem,rows,cols,answer,expected,verdict,time_ms,placements,green,red,note";
