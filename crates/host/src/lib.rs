//! The machine's files: output that harms nothing, locks, and sealed lines. This crate knows no grid, and prints nothing.
//!
//! It serves gridwave's own crates, and promises nothing: any release may change it.

mod fingerprint;
mod lock;
mod output;
mod replacement;
mod seal;

pub use fingerprint::fingerprint;
pub use lock::Lock;
pub use output::{Output, cannot_write, write_new};
pub use replacement::{Replacement, is_forbidden};
pub use seal::{Heading, lines_of, seal, unseal};
