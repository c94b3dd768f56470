//! The machine's files and threads: output that harms nothing, sealed lines, and work spread over
//! cores. This crate knows no grid, and prints nothing.
//!
//! It serves gridwave's own crates, and promises nothing: any release may change it.

mod fingerprint;
mod lock;
mod meter;
mod output;
mod pool;
mod relay;
mod replacement;
mod seal;
mod signals;

pub use fingerprint::fingerprint;
pub use lock::Lock;
pub use meter::Meter;
pub use output::{Output, write_new};
pub use pool::{cores, pool};
pub use relay::{Handed, Item, in_order};
pub use replacement::{Replacement, is_forbidden};
pub use seal::{Heading, lines_of, seal, unseal};
pub use signals::{say_on_stop_signals, stop_signals};
