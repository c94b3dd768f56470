//! Finding the cases in files, folders and archives, pairing them with their answers, and loading
//! them: `path -> Input -> Case`. This crate solves nothing and prints nothing.
//!
//! It serves gridwave's own crates, and promises nothing: any release may change it.

mod answers;
mod archive;
mod asking;
mod error;
mod find;
mod gap;
mod input;
mod load;
mod naming;
mod paths;
mod sequel;
mod sheet;
mod source;
mod table;
mod text;
mod tree;
mod validate;
mod words;

pub use asking::Sweep;
pub use error::{LoadError, TableError, Unread};
pub use find::Inputs;
pub use gap::{Gap, GapKind};
pub use input::Input;
pub use load::{Case, Cases};
pub use naming::AnswerNamer;
pub use paths::{folder_of, last_part, naturally};
pub use sequel::sequel;
pub use sheet::{Claim, Key, Link, Listed, Pairing, Sheet};
pub use table::{COLUMNS, is_table_of};
pub use tree::{TreeFile, files_under, is_archive};
