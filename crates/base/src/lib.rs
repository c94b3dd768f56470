//! What all of gridwave's crates need: exact counts, seeded choices, a clock, and users' text made safe.
//! This crate opens no file and starts no thread.
//!
//! It serves gridwave's own crates, and promises nothing: any release may change it.

mod clock;
mod count;
mod counting;
mod mutex;
mod random;
mod simd;
mod text;

pub use clock::running_time;
pub use count::Count;
pub use counting::{Choice, binomial, scale};
pub use mutex::locked;
pub use random::Random;
pub use simd::{baseline, simd_level};
pub use text::{
    as_cell, as_name_cell, grouped, is_filler, is_invisible, listed, missing_shards, path_name, plural, printable,
    whole_number,
};
